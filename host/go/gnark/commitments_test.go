package gnark

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/frontend/cs/r1cs"

	"optimsm"
)

type committing struct{ X frontend.Variable }

func (c *committing) Define(api frontend.API) error {
	challenge, err := api.(frontend.Committer).Commit(c.X)
	api.AssertIsDifferent(challenge, c.X)
	return err
}

// A faultyEngine doubles some of its sums.
type faultyEngine struct {
	summer[bn254.G1Affine, fr.Element]
	isWrong func(offset uint64) bool
}

func (engine faultyEngine) MultiExpAt(ctx context.Context, offset uint64, scalars []fr.Element) (bn254.G1Affine, error) {
	sum, err := engine.summer.MultiExpAt(ctx, offset, scalars)
	if engine.isWrong(offset) {
		sum.Add(&sum, &sum)
	}
	return sum, err
}

func TestAWrongSumForACommitmentIsTheDevicesFault(t *testing.T) {
	ccs, compiling := frontend.Compile(ecc.BN254.ScalarField(), r1cs.NewBuilder, &committing{})
	pk, vk, settingUp := groth16.Setup(ccs)
	full, assigning := frontend.NewWitness(&committing{X: 5}, ecc.BN254.ScalarField())
	opened, opening := NewProver(ccs, pk, vk, optimsm.Options{Backend: "cpu"})
	if err := errors.Join(compiling, settingUp, assigning, opening); err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	table := &opened.onCurve.(*prover[bn254.G1Affine, bn254.G2Affine, fr.Element, *bn254.G1Affine, *fr.Element]).commitments
	sound := table.engine
	for name, isWrong := range map[string]func(uint64) bool{
		"the commitment":         func(offset uint64) bool { return offset == 0 },
		"the proof of knowledge": func(offset uint64) bool { return offset != 0 },
		"both, which then agree": func(uint64) bool { return true },
	} {
		table.engine = faultyEngine{sound, isWrong}
		if _, err := opened.Prove(full); !errors.Is(err, optimsm.ErrDevice) || !strings.Contains(err.Error(), "commitment 0") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
