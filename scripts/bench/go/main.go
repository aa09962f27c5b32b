// Times gnark-crypto's MSM for scripts/bench/peers.py, which describes the exchange.
package main

import (
	"bufio"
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
)

const countBytes, scalarBytes = 4, 32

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

func readRecords[T any](path string, skip, size int, decode func([]byte) T) (values []T) {
	content, err := os.ReadFile(path)
	check(err)
	for record := range slices.Chunk(content[skip:], size) {
		values = append(values, decode(record))
	}
	return values
}

func decode[E any, Pointer element[E]](bigEndian []byte) (value E) {
	check(Pointer(&value).SetBytesCanonical(bigEndian))
	return value
}

func serve[S, P any, Scalar element[S], Point point[P, S]](bases []P) {
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		scalars := readRecords(requests.Text(), 0, scalarBytes, func(record []byte) S {
			slices.Reverse(record)
			return decode[S, Scalar](record)
		})
		runtime.GC() // the garbage of reading is not the MSM's to collect

		var sum P
		began := time.Now()
		_, err := Point(&sum).MultiExp(bases[:len(scalars)], scalars, ecc.MultiExpConfig{})
		elapsed := time.Since(began)
		check(err)
		fmt.Printf("%.9f %x\n", elapsed.Seconds(), Point(&sum).Marshal())
	}
}

func main() {
	switch curve, path := os.Args[1], os.Args[2]; curve {
	case "bls12-381":
		serve[blsfr.Element](readRecords(path, countBytes, 96, func(xy []byte) (base bls.G1Affine) {
			check(base.X.SetBytesCanonical(xy[:48]))
			check(base.Y.SetBytesCanonical(xy[48:]))
			return base
		}))
	case "bn254":
		serve[bnfr.Element](readRecords(path, countBytes, 64, func(xy []byte) (base bn.G1Affine) {
			check(base.X.SetBytesCanonical(xy[:32]))
			check(base.Y.SetBytesCanonical(xy[32:]))
			return base
		}))
	default:
		log.Fatal("unknown curve ", curve)
	}
}
