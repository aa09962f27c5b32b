package native

// #include <optimsm.h>
import "C"

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"optimsm"
)

const encoding = "montgomery"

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
	open    sync.RWMutex // calls share it, and Close takes it alone
	raw     *C.optimsm_engine
	warn    func(string)
	cleanup runtime.Cleanup
}

// New checks the layouts, then the bases, and precomputes their table.
func (group Group[P, S]) New(ctx context.Context, bases []P, options optimsm.Options) (*Engine[P, S], error) {
	var infinity P
	trial := optimsm.Options{Backend: "cpu", NoPrecompute: true, Threads: 1}
	probe, err := group.start(ctx, []P{infinity, group.Generator}, trial)
	if err != nil {
		return nil, err
	}
	defer probe.Close()
	sum, err := probe.MultiExp([]S{group.Scalar, group.Scalar})
	if err != nil && !errors.Is(err, optimsm.ErrInput) {
		return nil, err
	}
	if err != nil || sum != group.Multiple {
		return nil, fmt.Errorf("%w: gnark-crypto lays out %T in an unknown way", optimsm.ErrInput, sum)
	}
	return group.start(ctx, bases, options)
}

func (group Group[P, S]) start(ctx context.Context, bases []P, options optimsm.Options) (*Engine[P, S], error) {
	var raw *C.optimsm_engine
	err := run(ctx, options.Warn, func(c *call) C.optimsm_status {
		// Given &points, cgo would search the whole object that holds the bases for unpinned pointers.
		points := &C.optimsm_points{
			size:     C.sizeof_optimsm_points,
			curve:    c.text(group.Name),
			encoding: c.text(encoding),
			data:     unsafe.Pointer(pin(c, bases)),
			count:    C.size_t(len(bases)),
			stride:   C.size_t(unsafe.Sizeof(group.Generator)),
		}
		return C.optimsm_engine_new(points, c.options(options), &raw, c.message)
	})
	if err != nil {
		return nil, err
	}
	engine := &Engine[P, S]{raw: raw, warn: options.Warn}
	engine.cleanup = runtime.AddCleanup(engine, func(raw unsafe.Pointer) {
		C.optimsm_engine_free((*C.optimsm_engine)(raw))
	}, unsafe.Pointer(raw))
	return engine, nil
}

// MultiExp gives the sum of scalars[i] times bases[i]. Fewer scalars than bases multiply the first
// bases, and more are an error.
func (engine *Engine[P, S]) MultiExp(scalars []S) (P, error) {
	return engine.MultiExpContext(context.Background(), scalars)
}

// MultiExpContext is MultiExp, but stops soon after ctx is done. The engine stays usable.
func (engine *Engine[P, S]) MultiExpContext(ctx context.Context, scalars []S) (P, error) {
	sums, isClosed := make([]P, 1), false
	err := run(ctx, engine.warn, func(c *call) C.optimsm_status {
		// The lock is free again before any warning is given, so that Warn may call Close.
		engine.open.RLock()
		defer engine.open.RUnlock()
		if isClosed = engine.raw == nil; isClosed {
			return C.OPTIMSM_OK
		}
		batch := []C.optimsm_scalars{{
			data:  unsafe.Pointer(pin(c, scalars)),
			count: C.size_t(len(scalars)),
			width: C.uint32_t(unsafe.Sizeof(scalars[0])),
			flags: C.OPTIMSM_MONTGOMERY,
		}}
		request := C.optimsm_request{
			size:         C.sizeof_optimsm_request,
			batch:        pin(c, batch),
			batch_count:  1,
			encoding:     c.text(encoding),
			results:      unsafe.Pointer(pin(c, sums)),
			results_size: C.size_t(unsafe.Sizeof(sums[0])),
			cancel:       c.cancel,
		}
		return C.optimsm_engine_run(engine.raw, &request, c.message)
	})
	if isClosed {
		err = fmt.Errorf("%w: the engine is closed", optimsm.ErrInput)
	}
	return sums[0], err
}

// Backend gives the name of the backend that the engine runs on, or nothing once it is closed.
func (engine *Engine[P, S]) Backend() string {
	engine.open.RLock()
	defer engine.open.RUnlock()
	return C.GoString(C.optimsm_engine_backend(engine.raw))
}

// Close waits for the calls under way, then frees the table and the devices. It may be repeated.
func (engine *Engine[P, S]) Close() {
	engine.open.Lock()
	defer engine.open.Unlock()
	engine.cleanup.Stop()
	C.optimsm_engine_free(engine.raw)
	engine.raw = nil
}
