package optimsm_test

import (
	"context"
	"errors"
	"math/big"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/consensys/gnark-crypto/ecc"
	gnark377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	gnark381 "github.com/consensys/gnark-crypto/ecc/bls12-381"
	gnark315 "github.com/consensys/gnark-crypto/ecc/bls24-315"
	gnark254 "github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	gnarkGrumpkin "github.com/consensys/gnark-crypto/ecc/grumpkin"

	"optimsm"
	"optimsm/bls12377"
	"optimsm/bls12381"
	"optimsm/bls24315"
	"optimsm/bn254"
	"optimsm/grumpkin"
	"optimsm/internal/native"
)

type point[P, S any] interface {
	*P
	ScalarMultiplicationBase(*big.Int) *P
	MultiExp([]P, []S, ecc.MultiExpConfig) (*P, error)
}

type scalar[S any] interface {
	*S
	SetBigInt(*big.Int) *S
}

func refused(t *testing.T, err, kind error, cause string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), cause) {
		t.Errorf("wanted %v with %q, got %v", kind, cause, err)
	}
}

func check[P comparable, S any, Point point[P, S], Scalar scalar[S]](
	t *testing.T, open func([]P, optimsm.Options) (*native.Engine[P, S], error), backends ...string,
) {
	bases, scalars := make([]P, 9), make([]S, 9)
	for i := range bases {
		Point(&bases[i]).ScalarMultiplicationBase(big.NewInt(int64(i%5 - 1))) // -G, infinity, G, ...
		Scalar(&scalars[i]).SetBigInt(new(big.Int).Exp(big.NewInt(int64(-i-1)), big.NewInt(301), nil))
	}
	for _, backend := range backends {
		engine, err := open(bases, optimsm.Options{Backend: backend})
		if err != nil || engine.Backend() != backend {
			t.Fatal(backend, err)
		}
		for _, count := range []int{9, 4, 0} {
			var want P
			if _, err := Point(&want).MultiExp(bases[:count], scalars[:count], ecc.MultiExpConfig{}); err != nil {
				t.Fatal(err)
			}
			if sum, err := engine.MultiExp(scalars[:count]); err != nil || sum != want {
				t.Errorf("%T on %s, %d scalars: %v", want, backend, count, err)
			}
		}
		_, err = engine.MultiExp(make([]S, 10))
		refused(t, err, optimsm.ErrInput, "10 scalars are too many for 9 points")
		engine.Close()
		engine.Close()
		_, err = engine.MultiExp(scalars)
		refused(t, err, optimsm.ErrInput, "closed")
	}
}

func TestSumsEqualGnarkCryptos(t *testing.T) {
	check[gnark254.G1Affine](t, bn254.NewG1, "cpu", "sim")
	check[gnark381.G1Affine](t, bls12381.NewG1, "cpu", "sim")
	check[gnark377.G1Affine](t, bls12377.NewG1, "cpu", "sim")
	check[gnark254.G2Affine](t, bn254.NewG2, "cpu", "sim")
	check[gnark381.G2Affine](t, bls12381.NewG2, "cpu", "sim")
	check[gnark315.G1Affine](t, bls24315.NewG1, "cpu")
	check[gnarkGrumpkin.G1Affine](t, grumpkin.NewG1, "cpu")
}

func TestErrorsAndWarningsHaveTheirMessages(t *testing.T) {
	bases := make([]gnark254.G1Affine, 2)
	bases[1].X.SetOne()
	_, err := bn254.NewG1(bases, optimsm.Options{})
	refused(t, err, optimsm.ErrInput, "point 1 is not on the curve")
	_, err = grumpkin.NewG1(nil, optimsm.Options{Backend: "sim"})
	refused(t, err, optimsm.ErrDevice, "no card")

	var heard string
	options := optimsm.Options{Backend: "cpu", DeviceIDs: []uint32{0, 1}, Warn: func(text string) { heard = text }}
	if _, err := bn254.NewG1(nil, options); err != nil || !strings.Contains(heard, "has no effect") {
		t.Errorf("heard %q, %v", heard, err)
	}
}

func TestBasesAndScalarsMayLieBesidePointers(t *testing.T) {
	key := &struct {
		bases   [2]gnark254.G1Affine
		scalars [2]fr.Element
		rest    []int
	}{rest: make([]int, 3)}
	key.bases[1].ScalarMultiplicationBase(big.NewInt(7))
	key.scalars[1].SetOne()
	engine, err := bn254.NewG1(key.bases[:], optimsm.Options{Backend: "cpu"})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	if sum, err := engine.MultiExp(key.scalars[:]); err != nil || sum != key.bases[1] {
		t.Error(sum, err)
	}
}

func TestATableIsSavedAndOpened(t *testing.T) {
	bases := make([]gnark254.G1Affine, 5)
	for i := range bases {
		bases[i].ScalarMultiplicationBase(big.NewInt(int64(i + 1)))
	}
	path, options := filepath.Join(t.TempDir(), "bases.table"), optimsm.Options{Backend: "cpu"}
	saved, err := bn254.NewG1(bases, options)
	if err != nil {
		t.Fatal(err)
	}
	defer saved.Close()
	if err := saved.Save(path); err != nil {
		t.Fatal(err)
	}
	refused(t, saved.Save(path+"\x00.old"), optimsm.ErrInput, "not the name of a file")

	engine, err := bn254.LoadG1(path, options)
	if err != nil || engine.Len() != len(bases) {
		t.Fatal(err)
	}
	defer engine.Close()
	var want gnark254.G1Affine
	want.ScalarMultiplicationBase(big.NewInt(10*4 + 100*5))
	sum, err := engine.MultiExpAt(context.Background(), 3, []fr.Element{fr.NewElement(10), fr.NewElement(100)})
	if err != nil || sum != want {
		t.Error(sum, err)
	}

	_, err = bn254.LoadG2(path, options)
	refused(t, err, optimsm.ErrInput, "bases.table: is a table of bn254, not of bn254-g2")
	_, err = bn254.LoadG1(path+".missing", options)
	refused(t, err, optimsm.ErrInput, "bases.table.missing")
}

func TestAnotherLayoutIsRefused(t *testing.T) {
	_, _, generator, _ := gnark254.Generators()
	plain := native.Group[gnark254.G1Affine, [4]uint64]{
		Name: "bn254", Generator: generator, Scalar: [4]uint64{1}, Multiple: generator,
	}
	_, err := plain.New(context.Background(), nil, optimsm.Options{})
	refused(t, err, optimsm.ErrInput, "in an unknown way")
}

func TestCancellingLeavesTheEngineUsable(t *testing.T) {
	_, _, generator, _ := gnark254.Generators()
	bases, scalars := make([]gnark254.G1Affine, 1<<15), make([]fr.Element, 1<<15)
	for i := range bases {
		bases[i] = generator
		scalars[i].SetUint64(uint64(i + 2)).Inverse(&scalars[i])
	}
	engine, err := bn254.NewG1(bases, optimsm.Options{Backend: "sim", NoPrecompute: true})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()

	// The simulation would take seconds.
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Millisecond)
	defer cancel()
	if _, err := engine.MultiExpContext(ctx, scalars); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
	if _, err := bn254.NewG1Context(ctx, bases, optimsm.Options{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
	var callers sync.WaitGroup
	for range 3 {
		callers.Add(1)
		go func() {
			defer callers.Done()
			if sum, err := engine.MultiExp([]fr.Element{fr.One()}); err != nil || sum != generator {
				t.Error(err)
			}
		}()
	}
	callers.Wait()
}
