// Package circom makes Groth16 proofs from snarkjs's zkey and circom's wtns, on BN254 and BLS12-381.
package circom

import (
	"context"
	"encoding/json"

	"optimsm"
	"optimsm/internal/native"
)

// A Prover keeps a key with its tables on a backend. Goroutines may share it.
type Prover struct {
	native *native.Prover
}

// Info has a key's Curve and Backend, and its numbers of Variables and of PublicValues.
type Info = native.Info

// A Proof has the contents of snarkjs's proof.json and public.json.
type Proof struct {
	Proof  json.RawMessage `json:"proof"`
	Public json.RawMessage `json:"public"`
}

func wrap(prover *native.Prover, err error) (*Prover, error) {
	if err != nil {
		return nil, err
	}
	return &Prover{prover}, nil
}

// Load opens a zkey, whose points it checks and whose tables it precomputes, or a saved key.
func Load(path string, options optimsm.Options) (*Prover, error) {
	return LoadContext(context.Background(), path, options)
}

// LoadContext is Load, but stops soon after ctx is done.
func LoadContext(ctx context.Context, path string, options optimsm.Options) (*Prover, error) {
	return wrap(native.LoadProver(ctx, path, options))
}

// New is Load from the bytes of a zkey. It keeps no reference to them.
func New(zkey []byte, options optimsm.Options) (*Prover, error) {
	return NewContext(context.Background(), zkey, options)
}

// NewContext is New, but stops soon after ctx is done.
func NewContext(ctx context.Context, zkey []byte, options optimsm.Options) (*Prover, error) {
	return wrap(native.ReadProver(ctx, zkey, options))
}

// Prove makes a proof from the bytes of a wtns file, and verifies it.
func (prover *Prover) Prove(wtns []byte) (Proof, error) {
	return prover.ProveContext(context.Background(), wtns)
}

// ProveContext is Prove, but stops soon after ctx is done. The prover stays usable.
func (prover *Prover) ProveContext(ctx context.Context, wtns []byte) (Proof, error) {
	proof, public, err := prover.native.ProveJSON(ctx, wtns)
	return Proof{proof, public}, err
}

// Save writes the whole key with its tables, which Load then opens sooner than the zkey.
func (prover *Prover) Save(path string) error {
	return prover.SaveContext(context.Background(), path)
}

// SaveContext is Save, but stops soon after ctx is done, and then leaves the path as it was.
func (prover *Prover) SaveContext(ctx context.Context, path string) error {
	return prover.native.Save(ctx, path)
}

// Info describes the key.
func (prover *Prover) Info() Info { return prover.native.Info }

// Close waits for the proofs under way, then frees the tables and the devices. It may be repeated.
func (prover *Prover) Close() { prover.native.Close() }
