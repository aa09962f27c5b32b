package native

// #include <optimsm.h>
import "C"

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"optimsm"
)

// A handle owns an engine or a prover of the library. Goroutines may share it.
type handle struct {
	*object
	// A caller's closure may refer to the handle. Inside the object, that cycle would keep its finalizer from running.
	warn func(string)
}

type object struct {
	open sync.RWMutex // calls share it, and close takes it alone
	raw  unsafe.Pointer
	free func(unsafe.Pointer)
	noun string
}

func own(raw unsafe.Pointer, free func(unsafe.Pointer), noun string, warn func(string)) handle {
	owned := &object{raw: raw, free: free, noun: noun}
	runtime.SetFinalizer(owned, (*object).close)
	return handle{owned, warn}
}

func (o *object) close() {
	o.open.Lock()
	defer o.open.Unlock()
	o.free(o.raw)
	o.raw = nil
}

// use makes one call on the object, unless that is closed.
func (h handle) use(ctx context.Context, body func(*call, unsafe.Pointer) C.optimsm_status) error {
	isClosed := false
	err := run(ctx, h.warn, func(c *call) C.optimsm_status {
		// The lock is free again before any warning is given, so that Warn may call Close.
		h.open.RLock()
		defer h.open.RUnlock()
		if isClosed = h.raw == nil; isClosed {
			return C.OPTIMSM_OK
		}
		return body(c, h.raw)
	})
	if isClosed {
		return fmt.Errorf("%w: the %s is closed", optimsm.ErrInput, h.noun)
	}
	return err
}
