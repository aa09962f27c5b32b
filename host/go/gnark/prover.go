package gnark

import (
	"context"
	"hash"
	"math/big"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend"
	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/constraint/solver"

	"optimsm"
	"optimsm/internal/native"
)

// The methods of gnark-crypto's G1Affine and fr.Element that a proof needs.
type (
	point[G1, S any] interface {
		*G1
		Add(a, b *G1) *G1
		MultiExp([]G1, []S, ecc.MultiExpConfig) (*G1, error)
		Fold([]G1, S, ecc.MultiExpConfig) (*G1, error)
		Marshal() []byte
		IsInSubGroup() bool
	}
	scalar[S any] interface {
		*S
		SetBigInt(*big.Int) *S
		SetBytes([]byte) *S
		BigInt(*big.Int) *big.Int
		Marshal() []byte
	}
)

// curveTools are what gnark has once for each curve, with no interface over them.
type curveTools[G1 comparable, G2, S any] struct {
	root           S // of the key's domain
	newEngine      func(context.Context, []G1, optimsm.Options) (*native.Engine[G1, S], error)
	newHash        func(domain []byte) hash.Hash
	challenge      func(message, domain []byte, count int) ([]S, error)
	holdsOwn       func(vector any) bool
	vectors        func(solved any) (wires, a, b, c []S)
	checkKnowledge func(commitments []G1, knowledge G1, challenge S) error
	proof          func(points native.Points[G1, G2], commitments []G1, knowledge G1) groth16.Proof
}

type prover[G1 comparable, G2, S any, Point point[G1, S], Scalar scalar[S]] struct {
	curveTools[G1, G2, S]
	system      constraint.ConstraintSystem
	library     *native.Prover
	commitments commitmentTable[G1, S]
	isClosed    atomic.Bool

	// gnark's lookup tables and GKR keep values of the witness in the constraint system while it is solved.
	stateful []resetter
	solving  sync.Mutex
}

type resetter interface{ Reset() }

func open[G1 comparable, G2, S any, Point point[G1, S], Scalar scalar[S]](
	ctx context.Context, ccs constraint.ConstraintSystem, system *constraint.System, key setup[G1, G2],
	options optimsm.Options, tools curveTools[G1, G2, S],
) (onCurve, error) {
	commitments, isForGroth16 := system.CommitmentInfo.(constraint.Groth16Commitments)
	if system.Type != constraint.SystemR1CS || !isForGroth16 {
		return nil, refuse("the constraint system is not an R1CS, so it is not for Groth16")
	}
	whole, err := key.forLibrary(system, commitments)
	if err != nil {
		return nil, err
	}
	p := &prover[G1, G2, S, Point, Scalar]{curveTools: tools, system: ccs}
	for _, each := range system.Blueprints {
		if blueprint, hasState := each.(resetter); hasState {
			p.stateful = append(p.stateful, blueprint)
		}
	}
	if p.library, err = native.NewProver(ctx, whole, options); err != nil {
		return nil, err
	}
	if err := p.openCommitments(ctx, commitments, key, options); err != nil {
		p.library.Close()
		return nil, err
	}
	return p, nil
}

func (p *prover[G1, G2, S, Point, Scalar]) prove(ctx context.Context, fullWitness witness.Witness, config backend.ProverConfig) (groth16.Proof, error) {
	if p.isClosed.Load() {
		return nil, refuse("the prover is closed")
	}
	if fullWitness == nil || !p.holdsOwn(fullWitness.Vector()) {
		return nil, refuse("the witness is not one of %s", p.library.Info.Curve)
	}
	opening := p.newOpening(config.HashToFieldFn)
	defer opening.wipe()
	solved, err := p.solve(fullWitness, append(slices.Clip(config.SolverOpts), p.commitHint(ctx, opening)))
	if opening.failure != nil {
		return nil, opening.failure
	}
	if err != nil {
		return nil, err
	}
	wires, a, b, c := p.vectors(solved)
	defer func() {
		for _, secrets := range [][]S{wires, a, b, c} {
			clear(secrets)
		}
	}()

	knowledge, committed, err := p.finishCommitments(ctx, opening, wires)
	if err != nil {
		return nil, err
	}
	solution := native.Solution[G1, S]{Witness: wires, A: a, B: b, Root: p.root, Committed: committed}
	points, err := native.ProveRows[G2](ctx, p.library, solution)
	if err != nil {
		return nil, p.blameDevice(opening, err)
	}
	return p.proof(points, opening.commitments, knowledge), nil
}

func (p *prover[G1, G2, S, Point, Scalar]) solve(fullWitness witness.Witness, options []solver.Option) (any, error) {
	if len(p.stateful) != 0 {
		p.solving.Lock()
		defer p.solving.Unlock()
	}
	defer func() {
		for _, blueprint := range p.stateful {
			blueprint.Reset()
		}
	}()
	return p.system.Solve(fullWitness, options...)
}

func (p *prover[G1, G2, S, Point, Scalar]) backend() string { return p.library.Info.Backend }

func (p *prover[G1, G2, S, Point, Scalar]) close() {
	p.isClosed.Store(true)
	p.library.Close()
	if p.commitments.engine != nil {
		p.commitments.engine.Close()
	}
}
