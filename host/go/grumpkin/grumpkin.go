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

// G1 keeps bases in G1 on a backend. It has MultiExp, MultiExpContext, Backend and Close.
type G1 = native.Engine[curve.G1Affine, fr.Element]

// NewG1 checks the bases and precomputes their table. It keeps no reference to them.
func NewG1(bases []curve.G1Affine, options optimsm.Options) (*G1, error) {
	return NewG1Context(context.Background(), bases, options)
}

// NewG1Context is NewG1, but stops soon after ctx is done.
func NewG1Context(ctx context.Context, bases []curve.G1Affine, options optimsm.Options) (*G1, error) {
	_, generator := curve.Generators()
	group := native.Group[curve.G1Affine, fr.Element]{Name: "grumpkin", Generator: generator, Scalar: fr.NewElement(3)}
	group.Multiple.ScalarMultiplication(&generator, big.NewInt(3))
	return group.New(ctx, bases, options)
}
