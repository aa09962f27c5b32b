package native

// #include <optimsm.h>
import "C"

import (
	"bytes"
	"context"
	"unsafe"

	"optimsm"
)

// A Prover keeps a Groth16 key with its tables on a backend. Goroutines may share it.
type Prover struct {
	Info Info

	handle                handle
	proofRoom, publicRoom int
}

// Info describes a prover's key.
type Info struct {
	Curve        string // bn254 or bls12-381
	Backend      string // of the sums in G1
	Variables    int    // the length of a witness
	PublicValues int    // without the constant 1
}

// A Key has the arrays of optimsm_groth16_key.
type Key[G1, G2 any] struct {
	Curve                    string
	FixedG1, A, B1, C, H, IC []G1
	FixedG2, B2, Gamma       []G2
}

// A Solution has a witness, and the fields of optimsm_groth16_rows.
type Solution[G1, S any] struct {
	Witness, A, B []S
	Root          S
	Committed     G1
}

// Points are those of a proof, as the library writes them.
type Points[G1, G2 any] struct {
	A G1
	B G2
	C G1
}

func startProver(ctx context.Context, options optimsm.Options, start func(*call, **C.optimsm_groth16) C.optimsm_status) (*Prover, error) {
	var raw *C.optimsm_groth16
	if err := run(ctx, options.Warn, func(c *call) C.optimsm_status { return start(c, &raw) }); err != nil {
		return nil, err
	}
	info := C.optimsm_groth16_info{size: C.sizeof_optimsm_groth16_info}
	C.optimsm_groth16_describe(raw, &info, nil) // fails only for bad arguments
	return &Prover{
		Info:       Info{C.GoString(info.curve), C.GoString(info.backend), int(info.variables), int(info.public_values)},
		handle:     own(unsafe.Pointer(raw), freeProver, "prover", options.Warn),
		proofRoom:  int(info.proof_json_size),
		publicRoom: int(info.public_json_size),
	}, nil
}

func freeProver(raw unsafe.Pointer) { C.optimsm_groth16_free((*C.optimsm_groth16)(raw)) }

// LoadProver opens a zkey or a saved key.
func LoadProver(ctx context.Context, path string, options optimsm.Options) (*Prover, error) {
	if err := checkPath(path); err != nil {
		return nil, err
	}
	return startProver(ctx, options, func(c *call, raw **C.optimsm_groth16) C.optimsm_status {
		return C.optimsm_groth16_load(c.text(path), c.options(options), raw, c.message)
	})
}

// ReadProver takes the bytes of a zkey.
func ReadProver(ctx context.Context, zkey []byte, options optimsm.Options) (*Prover, error) {
	return startProver(ctx, options, func(c *call, raw **C.optimsm_groth16) C.optimsm_status {
		return C.optimsm_groth16_load_bytes(unsafe.Pointer(pin(c, zkey)), C.size_t(len(zkey)), c.options(options), raw, c.message)
	})
}

// NewProver copies a key that has no matrices.
func NewProver[G1, G2 any](ctx context.Context, key Key[G1, G2], options optimsm.Options) (*Prover, error) {
	g1, g2 := key.Curve, key.Curve+"-g2"
	return startProver(ctx, options, func(c *call, raw **C.optimsm_groth16) C.optimsm_status {
		parts := C.optimsm_groth16_key{
			size:     C.sizeof_optimsm_groth16_key,
			fixed_g1: points(c, g1, key.FixedG1),
			fixed_g2: points(c, g2, key.FixedG2),
			a:        points(c, g1, key.A),
			b1:       points(c, g1, key.B1),
			b2:       points(c, g2, key.B2),
			c:        points(c, g1, key.C),
			h:        points(c, g1, key.H),
			gamma:    points(c, g2, key.Gamma),
			ic:       points(c, g1, key.IC),
		}
		return C.optimsm_groth16_new(&parts, c.options(options), raw, c.message)
	})
}

// ProveRows makes a verified proof with a prover from NewProver.
func ProveRows[G2, G1, S any](ctx context.Context, prover *Prover, solution Solution[G1, S]) (Points[G1, G2], error) {
	proof := make([]Points[G1, G2], 1)
	err := prover.handle.use(ctx, func(c *call, raw unsafe.Pointer) C.optimsm_status {
		request := C.optimsm_groth16_request{
			size:       C.sizeof_optimsm_groth16_request,
			witness:    scalars(c, solution.Witness),
			encoding:   c.text(encoding),
			proof:      unsafe.Pointer(pin(c, proof)),
			proof_size: C.size_t(unsafe.Sizeof(proof[0])),
			cancel:     c.cancel,
		}
		rows := C.optimsm_groth16_rows{
			size:      C.sizeof_optimsm_groth16_rows,
			a:         scalars(c, solution.A),
			b:         scalars(c, solution.B),
			root:      scalars(c, []S{solution.Root}),
			committed: points(c, prover.Info.Curve, []G1{solution.Committed}),
		}
		return C.optimsm_groth16_prove_rows((*C.optimsm_groth16)(raw), &request, &rows, c.message)
	})
	return proof[0], err
}

// ProveJSON makes a verified proof from the bytes of a wtns, with a key that has matrices.
func (prover *Prover) ProveJSON(ctx context.Context, wtns []byte) (proof, public []byte, err error) {
	proof, public = make([]byte, prover.proofRoom), make([]byte, prover.publicRoom)
	err = prover.handle.use(ctx, func(c *call, raw unsafe.Pointer) C.optimsm_status {
		request := C.optimsm_groth16_json_request{
			size:             C.sizeof_optimsm_groth16_json_request,
			wtns:             unsafe.Pointer(pin(c, wtns)),
			wtns_size:        C.size_t(len(wtns)),
			proof_json:       (*C.char)(unsafe.Pointer(pin(c, proof))),
			proof_json_size:  C.size_t(len(proof)),
			public_json:      (*C.char)(unsafe.Pointer(pin(c, public))),
			public_json_size: C.size_t(len(public)),
			cancel:           c.cancel,
		}
		return C.optimsm_groth16_prove_json((*C.optimsm_groth16)(raw), &request, c.message)
	})
	if err != nil {
		return nil, nil, err
	}
	return proof[:bytes.IndexByte(proof, 0)], public[:bytes.IndexByte(public, 0)], nil
}

// Save writes the whole key with its tables.
func (prover *Prover) Save(ctx context.Context, path string) error {
	if err := checkPath(path); err != nil {
		return err
	}
	return prover.handle.use(ctx, func(c *call, raw unsafe.Pointer) C.optimsm_status {
		return C.optimsm_groth16_save((*C.optimsm_groth16)(raw), c.text(path), c.cancel, c.message)
	})
}

// Close waits for the calls under way, then frees the tables and the devices.
func (prover *Prover) Close() { prover.handle.close() }
