package gnark

// A gnark circuit may commit to some wires while it is being solved, and gets the hash of that
// Pedersen commitment as a new wire. The proof has the commitments, and one proof of knowledge for all.

import (
	"context"
	"errors"
	"fmt"
	"hash"
	"math/big"
	"slices"
	"sync"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/constraint/solver"
	"github.com/consensys/gnark/frontend/cs"

	"optimsm"
)

const (
	scalarBytes   = 32          // on both curves
	foldingDomain = "G16-BSB22" // of the challenge that joins the proofs of knowledge
)

var oneTask = ecc.MultiExpConfig{NbTasks: 1}

// gnark's option holds one hash with its state, which any number of proofs may be given at once.
var hashing sync.Mutex

type summer[G1, S any] interface {
	MultiExpAt(ctx context.Context, offset uint64, scalars []S) (G1, error)
	Backend() string
	Close()
}

// A commitmentTable keeps the bases of all a circuit's commitments in one engine.
type commitmentTable[G1, S any] struct {
	wires      constraint.Groth16Commitments
	hashPoints []G1  // of the verifying key, for the wires that take the hashes
	bases      []G1  // each commitment's basis, followed by that times σ
	starts     []int // of each basis there
	engine     summer[G1, S]
}

// An opening has what one proof has committed to.
type opening[G1, S any] struct {
	lock        sync.Mutex // the solver may run several hints at once
	hash        hash.Hash
	values      [][]S
	commitments []G1
	knowledge   []G1
	failure     error // of a sum, which the solver would wrap
}

func (o *opening[G1, S]) wipe() {
	for _, values := range o.values {
		clear(values)
	}
}

func (p *prover[G1, G2, S, Point, Scalar]) openCommitments(ctx context.Context, wires constraint.Groth16Commitments, key setup[G1, G2], options optimsm.Options) error {
	if len(wires) == 0 {
		return nil
	}
	table := commitmentTable[G1, S]{wires: wires, hashPoints: slices.Clone(key.IC[len(key.IC)-len(wires):])}
	for _, each := range key.commitments {
		table.starts = append(table.starts, len(table.bases))
		table.bases = append(append(table.bases, each.basis...), each.timesSigma...)
	}
	engine, err := p.newEngine(ctx, table.bases, options)
	if err != nil {
		return fmt.Errorf("the commitment keys: %w", err)
	}
	table.engine = engine
	p.commitments = table
	return nil
}

func (p *prover[G1, G2, S, Point, Scalar]) newOpening(toField hash.Hash) *opening[G1, S] {
	if toField == nil {
		toField = p.newHash([]byte(constraint.CommitmentDst))
	}
	count := len(p.commitments.wires)
	return &opening[G1, S]{hash: toField, values: make([][]S, count), commitments: make([]G1, count), knowledge: make([]G1, count)}
}

// commitHint takes the place of gnark's hint for a commitment. That gets the commitment's number, then
// the values that only its hash takes, then the private ones.
func (p *prover[G1, G2, S, Point, Scalar]) commitHint(ctx context.Context, o *opening[G1, S]) solver.Option {
	return solver.OverrideHint(solver.GetHintID(cs.Bsb22CommitmentComputePlaceholder), func(_ *big.Int, in, out []*big.Int) error {
		o.lock.Lock()
		defer o.lock.Unlock()
		i := in[0].Int64()
		firstPrivate := 1 + len(p.commitments.wires[i].PublicAndCommitmentCommitted)
		o.values[i] = make([]S, len(in)-firstPrivate)
		for j, value := range in[firstPrivate:] {
			Scalar(&o.values[i][j]).SetBigInt(value)
		}
		commitment, err := p.commitments.engine.MultiExpAt(ctx, uint64(p.commitments.starts[i]), o.values[i])
		if err != nil {
			o.failure = err
			return err
		}
		o.commitments[i] = commitment

		hashing.Lock()
		defer hashing.Unlock()
		defer o.hash.Reset()
		o.hash.Write(constraint.SerializeCommitment(Point(&commitment).Marshal(), in[1:firstPrivate], scalarBytes))
		digest := o.hash.Sum(nil)
		var wire S
		Scalar(&wire).SetBytes(digest[:min(o.hash.Size(), scalarBytes)])
		Scalar(&wire).BigInt(out[0])
		return nil
	})
}

// finishCommitments gives the proof of knowledge, which it has verified, and the point that the
// commitments and their hashes add to the sum of a verifier's public values.
func (p *prover[G1, G2, S, Point, Scalar]) finishCommitments(ctx context.Context, o *opening[G1, S], wires []S) (knowledge, committed G1, err error) {
	table := p.commitments
	if len(table.wires) == 0 {
		return knowledge, committed, nil
	}
	var hashes []S
	var transcript []byte
	for i, values := range o.values {
		if o.knowledge[i], err = table.engine.MultiExpAt(ctx, uint64(table.starts[i]+len(values)), values); err != nil {
			return knowledge, committed, err
		}
		hashes = append(hashes, wires[table.wires[i].CommitmentIndex])
		transcript = append(transcript, Scalar(&hashes[i]).Marshal()...)
	}
	challenge, err := p.challenge(transcript, []byte(foldingDomain), 1)
	if err != nil {
		return knowledge, committed, err
	}
	_, foldErr := Point(&knowledge).Fold(o.knowledge, challenge[0], oneTask)
	_, sumErr := Point(&committed).MultiExp(table.hashPoints, hashes, oneTask)
	for i := range o.commitments {
		Point(&committed).Add(&committed, &o.commitments[i])
	}
	if err := errors.Join(foldErr, sumErr, p.checkKnowledge(o.commitments, knowledge, challenge[0])); err != nil {
		return knowledge, committed, p.blameDevice(o, refuse("the commitments do not verify, so a key is damaged: %v", err))
	}
	return knowledge, committed, nil
}

// blameDevice gives ErrDevice in place of an error about the input, if gnark-crypto finds another sum
// for a commitment than the engine did, and the bases are sound.
func (p *prover[G1, G2, S, Point, Scalar]) blameDevice(o *opening[G1, S], err error) error {
	if !errors.Is(err, optimsm.ErrInput) {
		return err
	}
	for i, values := range o.values {
		bases := p.commitments.bases[p.commitments.starts[i]:]
		for half, got := range []G1{o.commitments[i], o.knowledge[i]} {
			var right G1
			own := bases[half*len(values):][:len(values)]
			if _, failure := Point(&right).MultiExp(own, values, ecc.MultiExpConfig{}); failure != nil || got == right {
				continue
			}
			if bad := slices.IndexFunc(own, func(base G1) bool { return !Point(&base).IsInSubGroup() }); bad >= 0 {
				return refuse("the key of commitment %d is damaged: point %d is not in the subgroup", i, bad)
			}
			return fmt.Errorf("%w: %s gave a wrong sum for commitment %d", optimsm.ErrDevice, p.commitments.engine.Backend(), i)
		}
	}
	return err
}
