package circom_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"optimsm"
	"optimsm/bn254"
	"optimsm/circom"
)

func path(t *testing.T, name string) string {
	t.Helper()
	folder := os.Getenv("OPTIMSM_TEST_CIRCUIT")
	if folder == "" {
		t.Skip("tests/bindings/test_go.py makes the circuit")
	}
	return filepath.Join(folder, name)
}

func read(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(path(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestATableOfAKeysSectionNamesGosWayToUseAPart(t *testing.T) {
	engine, err := bn254.LoadG1(path(t, "a.table"), optimsm.Options{Backend: "cpu"})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	part := make([]fr.Element, 3)
	if _, err := engine.MultiExp(part); err == nil || !strings.HasSuffix(err.Error(), "call MultiExpAt") {
		t.Error(err)
	}
	if sum, err := engine.MultiExpAt(context.Background(), 0, part); err != nil || !sum.IsInfinity() {
		t.Error(sum, err)
	}
}

func TestAKeyInMemoryProvesAndNamesItsErrors(t *testing.T) {
	zkey, wtns := read(t, "circuit.zkey"), read(t, "witness.wtns")
	refused := func(err error, cause string) {
		t.Helper()
		if !errors.Is(err, optimsm.ErrInput) || !strings.Contains(err.Error(), cause) {
			t.Errorf("wanted %q, got %v", cause, err)
		}
	}
	_, err := circom.New(wtns, optimsm.Options{})
	refused(err, "not a zkey")
	prover, err := circom.New(zkey, optimsm.Options{Backend: "cpu"})
	if err != nil {
		t.Fatal(err)
	}
	clear(zkey)
	if want := (circom.Info{Curve: "bn254", Backend: "cpu", Variables: 7, PublicValues: 1}); prover.Info() != want {
		t.Error(prover.Info())
	}

	proof, err := prover.Prove(wtns)
	if err != nil || !json.Valid(proof.Proof) || !json.Valid(proof.Public) {
		t.Errorf("%s %s %v", proof.Proof, proof.Public, err)
	}
	unsatisfied := slices.Clone(wtns)
	unsatisfied[len(wtns)-32] ^= 1
	_, err = prover.Prove(unsatisfied)
	refused(err, "does not satisfy")
	_, err = prover.Prove(nil)
	refused(err, "the wtns")

	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if _, err := prover.ProveContext(ctx, wtns); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	prover.Close()
	_, err = prover.Prove(wtns)
	refused(err, "closed")
}
