// Package gnark makes gnark's Groth16 proofs on Alveo U55C cards, GPUs and CPUs. It takes gnark's
// own constraint systems, keys, witnesses and options, on BN254 and BLS12-381.
package gnark

import (
	"context"
	"fmt"

	"github.com/consensys/gnark/backend"
	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/constraint"
	bls12381 "github.com/consensys/gnark/constraint/bls12-381"
	bn254 "github.com/consensys/gnark/constraint/bn254"

	"optimsm"
)

// A Prover keeps one circuit's key with its tables on a backend. Goroutines may share it.
type Prover struct {
	onCurve onCurve
}

type onCurve interface {
	prove(context.Context, witness.Witness, backend.ProverConfig) (groth16.Proof, error)
	backend() string
	close()
}

// NewProver checks that the keys have one setup and the constraint system's sizes, and precomputes their
// tables. It keeps a reference to the constraint system, and none to the keys.
func NewProver(ccs constraint.ConstraintSystem, pk groth16.ProvingKey, vk groth16.VerifyingKey, options optimsm.Options) (*Prover, error) {
	return NewProverContext(context.Background(), ccs, pk, vk, options)
}

// NewProverContext is NewProver, but stops soon after ctx is done.
func NewProverContext(ctx context.Context, ccs constraint.ConstraintSystem, pk groth16.ProvingKey, vk groth16.VerifyingKey, options optimsm.Options) (*Prover, error) {
	var prover Prover
	var err error
	switch system := ccs.(type) {
	case *bn254.R1CS:
		prover.onCurve, err = openBN254(ctx, system, pk, vk, options)
	case *bls12381.R1CS:
		prover.onCurve, err = openBLS12381(ctx, system, pk, vk, options)
	default:
		err = refuse("the constraint system is not on BN254 or BLS12-381")
	}
	if err != nil {
		return nil, err
	}
	return &prover, nil
}

// Prove is gnark's groth16.Prove, but verifies the proof before it returns it. A witness that does
// not satisfy the circuit gives the error of gnark's solver.
func (prover *Prover) Prove(fullWitness witness.Witness, options ...backend.ProverOption) (groth16.Proof, error) {
	return prover.ProveContext(context.Background(), fullWitness, options...)
}

// ProveContext is Prove, but stops soon after ctx is done and gnark's solver has finished. The
// prover stays usable.
func (prover *Prover) ProveContext(ctx context.Context, fullWitness witness.Witness, options ...backend.ProverOption) (groth16.Proof, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	config, err := backend.NewProverConfig(options...)
	if err != nil {
		return nil, err
	}
	return prover.onCurve.prove(ctx, fullWitness, config)
}

// Backend gives the name of the backend that sums G1.
func (prover *Prover) Backend() string { return prover.onCurve.backend() }

// Close waits for the sums under way, then frees the tables and the devices. It may be repeated.
func (prover *Prover) Close() { prover.onCurve.close() }

func refuse(format string, values ...any) error {
	return fmt.Errorf("%w: %s", optimsm.ErrInput, fmt.Sprintf(format, values...))
}
