package native

// #include <optimsm.h>
import "C"

import (
	"context"
	"errors"
	"fmt"
	"unsafe"

	"optimsm"
)

// A Group is one of the library's, with values that show whether it reads P and S as they lie.
type Group[P comparable, S any] struct {
	Name      string
	Generator P
	Scalar    S
	Multiple  P // the generator times the scalar
}

// An Engine keeps bases with their table on a backend. Goroutines may share it, and their calls
// take turns.
type Engine[P comparable, S any] struct {
	handle handle
}

// New checks the layouts, then the bases, and precomputes their table.
func (group Group[P, S]) New(ctx context.Context, bases []P, options optimsm.Options) (*Engine[P, S], error) {
	if err := group.checkLayouts(ctx); err != nil {
		return nil, err
	}
	return group.start(ctx, bases, options)
}

// Load checks the layouts, and opens a table file of this group.
func (group Group[P, S]) Load(ctx context.Context, path string, options optimsm.Options) (*Engine[P, S], error) {
	if err := errors.Join(checkPath(path), group.checkLayouts(ctx)); err != nil {
		return nil, err
	}
	var raw *C.optimsm_engine
	err := run(ctx, options.Warn, func(c *call) C.optimsm_status {
		return C.optimsm_engine_load(c.text(path), c.options(options), &raw, c.message)
	})
	if err != nil {
		return nil, err
	}
	if found := C.GoString(C.optimsm_engine_curve(raw)); found != group.Name {
		C.optimsm_engine_free(raw)
		return nil, fmt.Errorf("%w: %s: is a table of %s, not of %s", optimsm.ErrInput, path, found, group.Name)
	}
	return ownEngine[P, S](raw, options), nil
}

// checkLayouts has the library compute one sum that is known.
func (group Group[P, S]) checkLayouts(ctx context.Context) error {
	var infinity P
	trial := optimsm.Options{Backend: "cpu", NoPrecompute: true, Threads: 1}
	probe, err := group.start(ctx, []P{infinity, group.Generator}, trial)
	if err != nil {
		return err
	}
	defer probe.Close()
	sum, err := probe.MultiExp([]S{group.Scalar, group.Scalar})
	if err != nil && !errors.Is(err, optimsm.ErrInput) {
		return err
	}
	if err != nil || sum != group.Multiple {
		return fmt.Errorf("%w: gnark-crypto lays out %T in an unknown way", optimsm.ErrInput, sum)
	}
	return nil
}

func (group Group[P, S]) start(ctx context.Context, bases []P, options optimsm.Options) (*Engine[P, S], error) {
	var raw *C.optimsm_engine
	err := run(ctx, options.Warn, func(c *call) C.optimsm_status {
		return C.optimsm_engine_new(points(c, group.Name, bases), c.options(options), &raw, c.message)
	})
	if err != nil {
		return nil, err
	}
	return ownEngine[P, S](raw, options), nil
}

func ownEngine[P comparable, S any](raw *C.optimsm_engine, options optimsm.Options) *Engine[P, S] {
	return &Engine[P, S]{own(unsafe.Pointer(raw), freeEngine, "engine", options.Warn)}
}

func freeEngine(raw unsafe.Pointer) { C.optimsm_engine_free((*C.optimsm_engine)(raw)) }

// MultiExp gives the sum of scalars[i] times bases[i]. Fewer scalars than bases multiply the first
// bases, unless a table's origin calls for all. More are an error, unless they are the whole witness
// for a table of a key's section.
func (engine *Engine[P, S]) MultiExp(scalars []S) (P, error) {
	return engine.MultiExpContext(context.Background(), scalars)
}

// MultiExpContext is MultiExp, but stops soon after ctx is done. The engine stays usable.
func (engine *Engine[P, S]) MultiExpContext(ctx context.Context, scalars []S) (P, error) {
	return engine.sum(ctx, 0, scalars, 0)
}

// MultiExpAt gives the sum of scalars[i] times bases[offset+i], and so takes a part of a key's section too.
// It stops soon after ctx is done.
func (engine *Engine[P, S]) MultiExpAt(ctx context.Context, offset uint64, scalars []S) (P, error) {
	return engine.sum(ctx, offset, scalars, C.OPTIMSM_PART)
}

func (engine *Engine[P, S]) sum(ctx context.Context, offset uint64, values []S, flags C.uint32_t) (P, error) {
	sums := make([]P, 1)
	err := engine.handle.use(ctx, func(c *call, raw unsafe.Pointer) C.optimsm_status {
		batch := scalars(c, values)
		batch.offset = C.uint64_t(offset)
		batch.flags |= flags
		request := C.optimsm_request{
			size:         C.sizeof_optimsm_request,
			batch:        batch,
			batch_count:  1,
			encoding:     c.text(encoding),
			results:      unsafe.Pointer(pin(c, sums)),
			results_size: C.size_t(unsafe.Sizeof(sums[0])),
			cancel:       c.cancel,
		}
		return C.optimsm_engine_run((*C.optimsm_engine)(raw), &request, c.message)
	})
	return sums[0], err
}

// Save writes a table file. It replaces no key, setup, witness or read-only file.
func (engine *Engine[P, S]) Save(path string) error {
	if err := checkPath(path); err != nil {
		return err
	}
	return engine.handle.use(context.Background(), func(c *call, raw unsafe.Pointer) C.optimsm_status {
		return C.optimsm_engine_save((*C.optimsm_engine)(raw), c.text(path), c.message)
	})
}

// Len gives the number of bases, or 0 once the engine is closed.
func (engine *Engine[P, S]) Len() int {
	engine.handle.open.RLock()
	defer engine.handle.open.RUnlock()
	return int(C.optimsm_engine_points((*C.optimsm_engine)(engine.handle.raw)))
}

// Backend gives the name of the backend that the engine runs on, or nothing once it is closed.
func (engine *Engine[P, S]) Backend() string {
	engine.handle.open.RLock()
	defer engine.handle.open.RUnlock()
	return C.GoString(C.optimsm_engine_backend((*C.optimsm_engine)(engine.handle.raw)))
}

// Close waits for the calls under way, then frees the table and the devices. It may be repeated.
func (engine *Engine[P, S]) Close() { engine.handle.close() }
