// Code generated from internal/generate/curve.go.tmpl. DO NOT EDIT.

// Package grumpkin computes multi-scalar multiplications on gnark-crypto's grumpkin.
package grumpkin

import (
	"context"
	"math/big"

	curve "github.com/consensys/gnark-crypto/ecc/grumpkin"
	"github.com/consensys/gnark-crypto/ecc/grumpkin/fr"

	"optimsm"
	"optimsm/internal/native"
)

// G1 keeps bases in G1 on a backend. It has MultiExp, MultiExpContext, MultiExpAt, Save, Len,
// Backend and Close.
type G1 = native.Engine[curve.G1Affine, fr.Element]

func groupG1() native.Group[curve.G1Affine, fr.Element] {
	_, generator := curve.Generators()
	group := native.Group[curve.G1Affine, fr.Element]{Name: "grumpkin", Generator: generator, Scalar: fr.NewElement(3)}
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

// LoadG1 opens a table file of grumpkin.
func LoadG1(path string, options optimsm.Options) (*G1, error) {
	return LoadG1Context(context.Background(), path, options)
}

// LoadG1Context is LoadG1, but stops soon after ctx is done.
func LoadG1Context(ctx context.Context, path string, options optimsm.Options) (*G1, error) {
	return groupG1().Load(ctx, path, options)
}
