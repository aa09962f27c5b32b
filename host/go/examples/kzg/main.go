// Commits to a polynomial and opens it at a point, and has gnark-crypto verify the opening.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/big"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254/kzg"

	"optimsm"
	"optimsm/bn254"
)

const size = 256

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// divide gives f(z), and the coefficients of (f(x) - f(z)) / (x - z).
func divide(f []fr.Element, z fr.Element) (fr.Element, []fr.Element) {
	partial := make([]fr.Element, len(f)+1)
	for i := len(f) - 1; i >= 0; i-- {
		partial[i].Mul(&partial[i+1], &z).Add(&partial[i], &f[i])
	}
	return partial[0], partial[1:len(f)]
}

func main() {
	backend := flag.String("backend", "auto", "fpga, cuda, cpu, sim, ...")
	flag.Parse()

	setup := must(kzg.NewSRS(size, big.NewInt(42))) // a real one comes from a ceremony
	engine := must(bn254.NewG1(setup.Pk.G1, optimsm.Options{Backend: *backend}))
	defer engine.Close()

	f := make(fr.Vector, size)
	for i := range f {
		must(f[i].SetRandom())
	}
	z := fr.NewElement(7)
	value, quotient := divide(f, z)
	commitment := must(engine.MultiExp(f))
	proof := kzg.OpeningProof{H: must(engine.MultiExp(quotient)), ClaimedValue: value}

	fmt.Println("verified:", kzg.Verify(&commitment, &proof, z, setup.Vk) == nil)
}
