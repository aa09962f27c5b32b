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

// G1 keeps bases in G1 on a backend. It has MultiExp, MultiExpContext, Backend and Close.
type G1 = native.Engine[curve.G1Affine, fr.Element]

// NewG1 checks the bases and precomputes their table. It keeps no reference to them.
func NewG1(bases []curve.G1Affine, options optimsm.Options) (*G1, error) {
	return NewG1Context(context.Background(), bases, options)
}

// NewG1Context is NewG1, but stops soon after ctx is done.
func NewG1Context(ctx context.Context, bases []curve.G1Affine, options optimsm.Options) (*G1, error) {
	_, _, generator, _ := curve.Generators()
	group := native.Group[curve.G1Affine, fr.Element]{Name: "bls12-381", Generator: generator, Scalar: fr.NewElement(3)}
	group.Multiple.ScalarMultiplication(&generator, big.NewInt(3))
	return group.New(ctx, bases, options)
}

// G2 keeps bases in G2 on a backend. It has MultiExp, MultiExpContext, Backend and Close.
type G2 = native.Engine[curve.G2Affine, fr.Element]

// NewG2 checks the bases and precomputes their table. It keeps no reference to them.
func NewG2(bases []curve.G2Affine, options optimsm.Options) (*G2, error) {
	return NewG2Context(context.Background(), bases, options)
}

// NewG2Context is NewG2, but stops soon after ctx is done.
func NewG2Context(ctx context.Context, bases []curve.G2Affine, options optimsm.Options) (*G2, error) {
	_, _, _, generator := curve.Generators()
	group := native.Group[curve.G2Affine, fr.Element]{Name: "bls12-381-g2", Generator: generator, Scalar: fr.NewElement(3)}
	group.Multiple.ScalarMultiplication(&generator, big.NewInt(3))
	return group.New(ctx, bases, options)
}
