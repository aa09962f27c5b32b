// Times gnark-crypto's MSM, or with -optimsm our package's, for scripts/bench/peers.py, which describes the exchange.
package main

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/consensys/gnark-crypto/ecc"
	bls "github.com/consensys/gnark-crypto/ecc/bls12-381"
	blsfr "github.com/consensys/gnark-crypto/ecc/bls12-381/fr"
	bn "github.com/consensys/gnark-crypto/ecc/bn254"
	bnfr "github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"optimsm"
	"optimsm/bn254"
)

const scalarBytes = 32

type element[E any] interface {
	*E
	SetBytesCanonical([]byte) error
}

type point[P, S any] interface {
	*P
	MultiExp([]P, []S, ecc.MultiExpConfig) (*P, error)
	Marshal() []byte
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func readScalars[S any, Scalar element[S]](path string) []S {
	content, err := os.ReadFile(path)
	check(err)
	scalars := make([]S, len(content)/scalarBytes)
	for i := range scalars {
		record := content[i*scalarBytes:][:scalarBytes]
		slices.Reverse(record)
		check(Scalar(&scalars[i]).SetBytesCanonical(record))
	}
	return scalars
}

func serve[S, P any, Scalar element[S], Point point[P, S]](multiExp func([]S) (P, error)) {
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		scalars := readScalars[S, Scalar](requests.Text())
		runtime.GC() // the garbage of reading is not the MSM's to collect

		began := time.Now()
		sum, err := multiExp(scalars)
		elapsed := time.Since(began)
		check(err)
		fmt.Printf("%.9f %x\n", elapsed.Seconds(), Point(&sum).Marshal())
	}
}

func serveGnark[S, P any, Scalar element[S], Point point[P, S]](bases []P) {
	serve[S, P, Scalar, Point](func(scalars []S) (sum P, err error) {
		_, err = Point(&sum).MultiExp(bases[:len(scalars)], scalars, ecc.MultiExpConfig{})
		return sum, err
	})
}

func read[P any](decoder interface{ Decode(any) error }) (bases []P) {
	check(decoder.Decode(&bases))
	return bases
}

func main() {
	isOurs := flag.Bool("optimsm", false, "time our package, on bn254")
	flag.Parse()
	content, err := os.ReadFile(flag.Arg(1))
	check(err)
	blsFile := bls.NewDecoder(bytes.NewReader(content), bls.NoSubgroupChecks())
	bnFile := bn.NewDecoder(bytes.NewReader(content), bn.NoSubgroupChecks())
	switch curve := flag.Arg(0); {
	case *isOurs:
		engine, err := bn254.NewG1(read[bn.G1Affine](bnFile), optimsm.Options{Backend: "cpu"})
		check(err)
		serve(engine.MultiExp)
	case curve == "bls12-381":
		serveGnark[blsfr.Element](read[bls.G1Affine](blsFile))
	case curve == "bls12-381-g2":
		serveGnark[blsfr.Element](read[bls.G2Affine](blsFile))
	case curve == "bn254":
		serveGnark[bnfr.Element](read[bn.G1Affine](bnFile))
	case curve == "bn254-g2":
		serveGnark[bnfr.Element](read[bn.G2Affine](bnFile))
	default:
		log.Fatal("unknown curve ", curve)
	}
}
