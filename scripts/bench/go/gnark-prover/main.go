// Times gnark's Groth16 prover and ours in turns on BN254, and prints each circuit's best seconds in JSON.
package main

import (
	"encoding/json"
	"log"
	"math"
	"math/big"
	"math/rand"
	"os"
	"runtime"
	"time"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/frontend/cs/r1cs"
	"github.com/consensys/gnark/logger"
	"github.com/consensys/gnark/std/hash/mimc"
	"github.com/consensys/gnark/std/rangecheck"

	"optimsm"
	"optimsm/gnark"
)

const (
	turns    = 9
	domain   = 1 << 16
	wordBits = 64
)

// A circuit has some private words and their public sum. `more` makes nearly all its constraints.
type circuit struct {
	Words []frontend.Variable
	Sum   frontend.Variable `gnark:",public"`

	more func(frontend.API, []frontend.Variable)
}

func (c *circuit) Define(api frontend.API) error {
	api.AssertIsEqual(api.Add(0, 0, c.Words...), c.Sum)
	c.more(api, c.Words)
	return nil
}

func hashes(api frontend.API, words []frontend.Variable) {
	hash := must(mimc.NewMiMC(api))
	hash.Write(words...)
	api.AssertIsDifferent(hash.Sum(), 0)
}

func bits(api frontend.API, words []frontend.Variable) {
	for _, word := range words {
		api.ToBinary(word, wordBits)
	}
}

func ranges(api frontend.API, words []frontend.Variable) {
	checker := rangecheck.New(api)
	for _, word := range words {
		checker.Check(word, wordBits)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func timed(work func()) float64 {
	runtime.GC() // so that neither prover is timed while it collects the other's garbage
	began := time.Now()
	work()
	return time.Since(began).Seconds()
}

func measure(title string, words int, more func(frontend.API, []frontend.Variable)) map[string]any {
	field := ecc.BN254.ScalarField()
	ccs := must(frontend.Compile(field, r1cs.NewBuilder, &circuit{Words: make([]frontend.Variable, words), more: more}))
	if count := ccs.GetNbConstraints(); count <= domain/2 || count > domain {
		log.Fatalf("%s has %d constraints", title, count)
	}
	pk, vk, err := groth16.Setup(ccs)
	check(err)
	assignment, sum, random := circuit{}, new(big.Int), rand.New(rand.NewSource(1))
	for range words {
		word := new(big.Int).SetUint64(random.Uint64())
		assignment.Words, assignment.Sum = append(assignment.Words, word), sum.Add(sum, word)
	}
	witness := must(frontend.NewWitness(&assignment, field))

	var prover *gnark.Prover
	opening := timed(func() { prover = must(gnark.NewProver(ccs, pk, vk, optimsm.Options{Backend: "cpu"})) })
	defer prover.Close()
	var theirs, ours groth16.Proof
	byGnark, byUs := math.Inf(1), math.Inf(1)
	for range turns {
		byGnark = min(byGnark, timed(func() { theirs = must(groth16.Prove(ccs, pk, witness)) }))
		byUs = min(byUs, timed(func() { ours = must(prover.Prove(witness)) }))
		check(groth16.Verify(theirs, vk, must(witness.Public())))
		check(groth16.Verify(ours, vk, must(witness.Public())))
	}
	return map[string]any{
		"title": title, "constraints": ccs.GetNbConstraints(),
		"opening": opening, "gnark": byGnark, "ours": byUs,
	}
}

func main() {
	logger.Disable()
	check(json.NewEncoder(os.Stdout).Encode([]map[string]any{
		measure("MiMC", 198, hashes),
		measure("bits", 1000, bits),
		measure("range checks", 7000, ranges),
	}))
}
