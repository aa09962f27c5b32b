// Proves knowledge of a cube root, and has gnark verify the proof.
package main

import (
	"flag"
	"fmt"
	"log"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/frontend/cs/r1cs"
	"github.com/consensys/gnark/logger"

	"optimsm"
	"optimsm/gnark"
)

type cube struct {
	Root frontend.Variable
	Cube frontend.Variable `gnark:",public"`
}

func (c *cube) Define(api frontend.API) error {
	api.AssertIsEqual(api.Mul(c.Root, c.Root, c.Root), c.Cube)
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	backend := flag.String("backend", "auto", "fpga, cuda, cpu, sim, ...")
	flag.Parse()
	logger.Disable()

	field := ecc.BN254.ScalarField()
	ccs := must(frontend.Compile(field, r1cs.NewBuilder, &cube{}))
	pk, vk, err := groth16.Setup(ccs) // real keys come from a ceremony
	if err != nil {
		log.Fatal(err)
	}
	prover := must(gnark.NewProver(ccs, pk, vk, optimsm.Options{Backend: *backend}))
	defer prover.Close()

	witness := must(frontend.NewWitness(&cube{Root: 3, Cube: 27}, field))
	proof := must(prover.Prove(witness)) // in place of groth16.Prove(ccs, pk, witness)
	fmt.Println("verified:", groth16.Verify(proof, vk, must(witness.Public())) == nil)
}
