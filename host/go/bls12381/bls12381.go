// Code generated from internal/generate/curve.go.tmpl. DO NOT EDIT.

// Package bls12381 computes multi-scalar multiplications on gnark-crypto's bls12-381.
package bls12381

import (
	"context"
	"math/big"

	curve "github.com/consensys/gnark-crypto/ecc/bls12-381"
	"github.com/consensys/gnark-crypto/ecc/bls12-381/fr"

	"optimsm"
	"optimsm/internal/native"
)

// G1 keeps bases in G1 on a backend. It has MultiExp, MultiExpContext, MultiExpAt, Save, Len,
// Backend and Close.
type G1 = native.Engine[curve.G1Affine, fr.Element]

func groupG1() native.Group[curve.G1Affine, fr.Element] {
	_, _, generator, _ := curve.Generators()
	group := native.Group[curve.G1Affine, fr.Element]{Name: "bls12-381", Generator: generator, Scalar: fr.NewElement(3)}
	group.Multiple.ScalarMultiplication(&generator, big.NewInt(3))
	return group
}

// NewG1 checks the bases and precomputes their table. It keeps no reference to them.
func NewG1(bases []curve.G1Affine, options optimsm.Options) (*G1, error) {
	return NewG1Context(context.Background(), bases, options)
}

// NewG1Context is NewG1, but stops soon after ctx is done.
func NewG1Context(ctx context.Context, bases []curve.G1Affine, options optimsm.Options) (*G1, error) {
	return groupG1().New(ctx, bases, options)
}

// LoadG1 opens a table file of bls12-381.
func LoadG1(path string, options optimsm.Options) (*G1, error) {
	return LoadG1Context(context.Background(), path, options)
}

// LoadG1Context is LoadG1, but stops soon after ctx is done.
func LoadG1Context(ctx context.Context, path string, options optimsm.Options) (*G1, error) {
	return groupG1().Load(ctx, path, options)
}

// G2 keeps bases in G2 on a backend. It has MultiExp, MultiExpContext, MultiExpAt, Save, Len,
// Backend and Close.
type G2 = native.Engine[curve.G2Affine, fr.Element]

func groupG2() native.Group[curve.G2Affine, fr.Element] {
	_, _, _, generator := curve.Generators()
	group := native.Group[curve.G2Affine, fr.Element]{Name: "bls12-381-g2", Generator: generator, Scalar: fr.NewElement(3)}
	group.Multiple.ScalarMultiplication(&generator, big.NewInt(3))
	return group
}

// NewG2 checks the bases and precomputes their table. It keeps no reference to them.
func NewG2(bases []curve.G2Affine, options optimsm.Options) (*G2, error) {
	return NewG2Context(context.Background(), bases, options)
}

// NewG2Context is NewG2, but stops soon after ctx is done.
func NewG2Context(ctx context.Context, bases []curve.G2Affine, options optimsm.Options) (*G2, error) {
	return groupG2().New(ctx, bases, options)
}

// LoadG2 opens a table file of bls12-381-g2.
func LoadG2(path string, options optimsm.Options) (*G2, error) {
	return LoadG2Context(context.Background(), path, options)
}

// LoadG2Context is LoadG2, but stops soon after ctx is done.
func LoadG2Context(ctx context.Context, path string, options optimsm.Options) (*G2, error) {
	return groupG2().Load(ctx, path, options)
}
