package gnark_test

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha512"
	"errors"
	"fmt"
	"hash"
	"math/big"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/consensys/gnark-crypto/ecc"
	bls12381 "github.com/consensys/gnark-crypto/ecc/bls12-381"
	"github.com/consensys/gnark-crypto/ecc/bls12-381/fp"
	"github.com/consensys/gnark/backend"
	"github.com/consensys/gnark/backend/groth16"
	keys381 "github.com/consensys/gnark/backend/groth16/bls12-381"
	keys "github.com/consensys/gnark/backend/groth16/bn254"
	"github.com/consensys/gnark/backend/groth16/bn254/mpcsetup"
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/constraint"
	cs "github.com/consensys/gnark/constraint/bn254"
	"github.com/consensys/gnark/constraint/solver"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/frontend/cs/r1cs"
	"github.com/consensys/gnark/frontend/cs/scs"
	"github.com/consensys/gnark/logger"
	"github.com/consensys/gnark/std/lookup/logderivlookup"

	"optimsm"
	"optimsm/gnark"
)

var (
	curves = []ecc.ID{ecc.BN254, ecc.BLS12_381}
	onCPU  = optimsm.Options{Backend: "cpu"}
)

func init() { logger.Disable() }

// chain says that X, squared so many times, is Y. `more` adds to the circuit.
type chain struct {
	X         frontend.Variable
	Y, Unused frontend.Variable `gnark:",public"`

	steps int
	more  func(api frontend.API, c *chain, squares []frontend.Variable)
}

func (c *chain) Define(api frontend.API) error {
	squares := []frontend.Variable{c.X}
	for i := range c.steps {
		squares = append(squares, api.Mul(squares[i], squares[i]))
	}
	api.AssertIsEqual(squares[c.steps], c.Y)
	if c.more != nil {
		c.more(api, c, squares)
	}
	return nil
}

func commit(api frontend.API, wires ...frontend.Variable) frontend.Variable {
	challenge := must(api.(frontend.Committer).Commit(wires...))
	api.AssertIsDifferent(challenge, 0)
	return challenge
}

func oneCommitment(api frontend.API, c *chain, squares []frontend.Variable) {
	commit(api, c.Y, squares[1], squares[3])
}

// The second takes a wire of the first, and the first's own.
func twoCommitments(api frontend.API, c *chain, squares []frontend.Variable) {
	first := commit(api, squares[0], squares[1])
	commit(api, c.Y, first, squares[1], squares[2], api.Mul(first, squares[4]))
}

func lookup(api frontend.API, c *chain, squares []frontend.Variable) {
	table := logderivlookup.New(api)
	for _, square := range squares {
		table.Insert(square)
	}
	api.AssertIsEqual(table.Lookup(api.Sub(api.IsZero(c.X), -c.steps))[0], c.Y)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type instance struct {
	curve ecc.ID
	steps int
	ccs   constraint.ConstraintSystem
	pk    groth16.ProvingKey
	vk    groth16.VerifyingKey
}

func setUp(curve ecc.ID, circuit chain) instance {
	ccs := must(frontend.Compile(curve.ScalarField(), r1cs.NewBuilder, &circuit, frontend.IgnoreUnconstrainedInputs()))
	pk, vk, err := groth16.Setup(ccs)
	return must(instance{curve, circuit.steps, ccs, pk, vk}, err)
}

func (in instance) open(t *testing.T, options optimsm.Options) *gnark.Prover {
	t.Helper()
	prover, err := gnark.NewProver(in.ccs, in.pk, in.vk, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(prover.Close)
	return prover
}

// witness is for that X, and satisfies the circuit if Y is off by nothing.
func (in instance) witness(x, offBy int64) witness.Witness {
	y := new(big.Int).Exp(big.NewInt(x), new(big.Int).Lsh(big.NewInt(1), uint(in.steps)), in.curve.ScalarField())
	return must(frontend.NewWitness(&chain{X: x, Y: y.Add(y, big.NewInt(offBy)), Unused: 9}, in.curve.ScalarField()))
}

// verifies has gnark verify a proof for that X, after it has been saved and read.
func (in instance) verifies(t *testing.T, prover *gnark.Prover, x int64) {
	t.Helper()
	full := in.witness(x, 0)
	proof, err := prover.Prove(full)
	if err != nil {
		t.Error(err)
		return
	}
	var saved bytes.Buffer
	must(proof.WriteTo(&saved))
	read := groth16.NewProof(in.curve)
	must(read.ReadFrom(&saved))
	if err := groth16.Verify(read, in.vk, must(full.Public())); err != nil {
		t.Error(err)
	}
	if groth16.Verify(read, in.vk, must(in.witness(x, 1).Public())) == nil {
		t.Error("the proof holds for another Y")
	}
}

func refused(t *testing.T, err error, cause string) {
	t.Helper()
	if !errors.Is(err, optimsm.ErrInput) || !strings.Contains(err.Error(), cause) {
		t.Errorf("wanted %q, got %v", cause, err)
	}
}

func TestGnarkVerifiesProofsWithNoOneAndTwoCommitments(t *testing.T) {
	for _, curve := range curves {
		for count, more := range []func(frontend.API, *chain, []frontend.Variable){nil, oneCommitment, twoCommitments} {
			in := setUp(curve, chain{steps: 70, more: more})
			if got := len(in.ccs.GetCommitments().CommitmentIndexes()); got != count {
				t.Fatalf("the circuit has %d commitments, not %d", got, count)
			}
			for _, name := range []string{"cpu", "sim"} {
				t.Run(fmt.Sprint(curve, count, name), func(t *testing.T) {
					prover := in.open(t, optimsm.Options{Backend: name})
					if prover.Backend() != name {
						t.Error(prover.Backend())
					}
					in.verifies(t, prover, 3)
				})
			}
		}
	}
}

func TestEverySizeOfDomain(t *testing.T) {
	for _, curve := range curves {
		for _, steps := range []int{0, 1, 2, 3, 4, 15, 16, 31, 63, 64, 255, 2100} {
			in := setUp(curve, chain{steps: steps})
			prover := in.open(t, optimsm.Options{Backend: "cpu", NoPrecompute: true})
			in.verifies(t, prover, 5)
			in.verifies(t, prover, 0)
		}
	}
}

func TestCommitmentsToNoPrivateWireAndWithNoUse(t *testing.T) {
	in := setUp(ecc.BN254, chain{steps: 4, more: func(api frontend.API, c *chain, _ []frontend.Variable) {
		must(api.(frontend.Committer).Commit(c.Y))
	}})
	in.verifies(t, in.open(t, onCPU), 3)
}

func TestGoroutinesShareAProverWithALookupTable(t *testing.T) {
	in := setUp(ecc.BN254, chain{steps: 200, more: lookup})
	prover := in.open(t, onCPU)
	var callers sync.WaitGroup
	for x := range int64(8) {
		callers.Add(1)
		go func() {
			defer callers.Done()
			in.verifies(t, prover, x+2)
		}()
	}
	callers.Wait()
}

func TestKeysThatWereSavedAndAreThenOverwritten(t *testing.T) {
	in := setUp(ecc.BN254, chain{steps: 9, more: twoCommitments})
	var saved bytes.Buffer
	must(in.ccs.WriteTo(&saved))
	in.ccs = groth16.NewCS(in.curve)
	must(in.ccs.ReadFrom(&saved))
	must(in.pk.WriteTo(&saved))
	pk := new(keys.ProvingKey)
	must(pk.ReadFrom(&saved))
	in.pk = pk
	must(in.vk.WriteTo(&saved))
	in.vk = groth16.NewVerifyingKey(in.curve)
	must(in.vk.ReadFrom(&saved))

	prover := in.open(t, onCPU)
	clear(pk.G1.A)
	clear(pk.CommitmentKeys[0].Basis)
	in.verifies(t, prover, 3)
}

func TestACeremonysKeyHasALargerDomainThanTheCircuitNeeds(t *testing.T) {
	const domain = 64
	in := setUp(ecc.BN254, chain{steps: 9, more: oneCommitment})
	powers := mpcsetup.NewPhase1(domain)
	powers.Contribute()
	commons := must(mpcsetup.VerifyPhase1(domain, []byte("beacon"), powers))
	var circuits mpcsetup.Phase2
	circuits.Initialize(in.ccs.(*cs.R1CS), &commons)
	circuits.Contribute()
	var err error
	if in.pk, in.vk, err = mpcsetup.VerifyPhase2(in.ccs.(*cs.R1CS), &commons, []byte("beacon"), &circuits); err != nil {
		t.Fatal(err)
	}
	if got := len(in.pk.(*keys.ProvingKey).G1.Z); got != domain-1 || in.ccs.GetNbConstraints() > domain/2 {
		t.Fatal(got, in.ccs.GetNbConstraints())
	}
	in.verifies(t, in.open(t, onCPU), 3)
}

// A slowHash lets other goroutines in while it holds input.
type slowHash struct{ hash.Hash }

func (h slowHash) Sum(prefix []byte) []byte {
	time.Sleep(20 * time.Millisecond)
	return h.Hash.Sum(prefix)
}

func TestGoroutinesShareAnOptionThatHoldsAHash(t *testing.T) {
	in := setUp(ecc.BN254, chain{steps: 9, more: oneCommitment})
	prover, option := in.open(t, onCPU), backend.WithProverHashToFieldFunction(slowHash{sha512.New()})
	verdicts := make(chan error, 4)
	for x := range cap(verdicts) {
		go func() {
			full := in.witness(int64(x+2), 0)
			proof := must(prover.Prove(full, option))
			verdicts <- groth16.Verify(proof, in.vk, must(full.Public()), backend.WithVerifierHashToFieldFunction(sha512.New()))
		}()
	}
	for range cap(verdicts) {
		if err := <-verdicts; err != nil {
			t.Error(err)
		}
	}
}

func TestAWitnessThatFailsIsGnarksOwnError(t *testing.T) {
	in := setUp(ecc.BN254, chain{steps: 9, more: oneCommitment})
	prover := in.open(t, onCPU)
	_, err := prover.Prove(in.witness(3, 1))
	_, gnarks := groth16.Prove(in.ccs, in.pk, in.witness(3, 1))
	var unsatisfied *cs.UnsatisfiedConstraintError
	if !errors.As(err, &unsatisfied) || err.Error() != gnarks.Error() {
		t.Errorf("ours is %v, and gnark's %v", err, gnarks)
	}
	public := must(in.witness(3, 0).Public())
	_, err = prover.Prove(public)
	_, gnarks = groth16.Prove(in.ccs, in.pk, public)
	if err == nil || err.Error() != gnarks.Error() {
		t.Errorf("ours is %v, and gnark's %v", err, gnarks)
	}
	in.verifies(t, prover, 3)
}

func triple(_ *big.Int, in, out []*big.Int) error {
	out[0].Mul(in[0], big.NewInt(3))
	return nil
}

func TestGnarksOptionsHold(t *testing.T) {
	in := setUp(ecc.BN254, chain{steps: 9, more: func(api frontend.API, c *chain, squares []frontend.Variable) {
		twoCommitments(api, c, squares)
		api.AssertIsEqual(must(api.NewHint(triple, 1, c.X))[0], api.Mul(c.X, 3))
	}})
	prover, full := in.open(t, onCPU), in.witness(3, 0)
	if _, err := prover.Prove(full); err == nil || !strings.Contains(err.Error(), "missing hint") {
		t.Error(err)
	}
	for _, newHash := range []func() hash.Hash{sha1.New, sha512.New} { // shorter and longer than a scalar
		proof := must(prover.Prove(full, backend.WithSolverOptions(solver.WithHints(triple)), backend.WithProverHashToFieldFunction(newHash())))
		if err := groth16.Verify(proof, in.vk, must(full.Public()), backend.WithVerifierHashToFieldFunction(newHash())); err != nil {
			t.Error(err)
		}
		if groth16.Verify(proof, in.vk, must(full.Public())) == nil {
			t.Error("the proof has the default hash")
		}
	}
}

func TestPartsThatDoNotBelongTogetherAreRefused(t *testing.T) {
	in, again := setUp(ecc.BN254, chain{steps: 9}), setUp(ecc.BN254, chain{steps: 9})
	plonk := must(frontend.Compile(ecc.BN254.ScalarField(), scs.NewBuilder, &chain{steps: 9}, frontend.IgnoreUnconstrainedInputs()))
	otherCurve := setUp(ecc.BLS12_381, chain{steps: 9})
	for cause, wrong := range map[string]instance{
		"not on BN254 or BLS12-381": setUp(ecc.BLS12_377, chain{steps: 1}),
		"not an R1CS":               {ccs: plonk, pk: in.pk, vk: in.vk},
		"is on bn254":               {ccs: in.ccs, pk: otherCurve.pk, vk: in.vk},
		"system is nil":             {ccs: (*cs.R1CS)(nil), pk: in.pk, vk: in.vk},
		"<nil>":                     {ccs: in.ccs, pk: in.pk},
		"different setups":          {ccs: in.ccs, pk: in.pk, vk: again.vk},
		"11 constraints":            {ccs: setUp(ecc.BN254, chain{steps: 10}).ccs, pk: in.pk, vk: in.vk},
		"and 1 commitments":         {ccs: setUp(ecc.BN254, chain{steps: 6, more: oneCommitment}).ccs, pk: in.pk, vk: in.vk},
	} {
		_, err := gnark.NewProver(wrong.ccs, wrong.pk, wrong.vk, onCPU)
		refused(t, err, cause)
	}
	prover := in.open(t, onCPU)
	for _, full := range []witness.Witness{nil, otherCurve.witness(3, 0)} {
		_, err := prover.Prove(full)
		refused(t, err, "not one of bn254")
	}
}

func TestADamagedKeyGivesNoProof(t *testing.T) {
	for cause, damage := range map[string]func(*keys.ProvingKey){
		"the proof does not verify":     func(pk *keys.ProvingKey) { pk.G1.Z[1] = pk.G1.Z[2] },
		"the commitments do not verify": func(pk *keys.ProvingKey) { pk.CommitmentKeys[1].BasisExpSigma[0] = pk.G1.Alpha },
		"the root does not generate":    func(pk *keys.ProvingKey) { pk.Domain.Generator.Square(&pk.Domain.Generator) },
	} {
		in := setUp(ecc.BN254, chain{steps: 9, more: twoCommitments})
		damage(in.pk.(*keys.ProvingKey))
		proof, err := in.open(t, onCPU).Prove(in.witness(3, 0))
		refused(t, err, cause)
		if proof != nil {
			t.Error("there is a proof")
		}
	}
}

func TestAnUncheckedCommitmentKeyIsBlamedAndNoDevice(t *testing.T) {
	in := setUp(ecc.BLS12_381, chain{steps: 9, more: oneCommitment})
	// (0, 2) is on y² = x³ + 4, and has order 3.
	outsider := bls12381.G1Affine{Y: fp.NewElement(2)}
	base := &in.pk.(*keys381.ProvingKey).CommitmentKeys[0].Basis[1]
	base.Add(base, &outsider)
	prover := in.open(t, optimsm.Options{Backend: "cpu", SkipSubgroupCheck: true})
	failures := 0
	for x := range int64(12) { // a scalar that is a multiple of 3 hides the damage
		if _, err := prover.Prove(in.witness(1<<62+x, 0)); err != nil {
			refused(t, err, "damaged")
			failures++
		}
	}
	if failures == 0 {
		t.Error("every proof was made")
	}
}

func TestCancellingAndClosing(t *testing.T) {
	for _, circuit := range []chain{{steps: 9}, {steps: 9, more: oneCommitment}} {
		in := setUp(ecc.BN254, circuit)
		prover := in.open(t, onCPU)
		ctx, cancel := context.WithCancel(context.Background())
		midway := func(*backend.ProverConfig) error { cancel(); return nil }
		if _, err := prover.ProveContext(ctx, in.witness(3, 0), midway); !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
		in.verifies(t, prover, 3)
		prover.Close()
		_, err := prover.Prove(in.witness(3, 0))
		refused(t, err, "the prover is closed")
	}
}
