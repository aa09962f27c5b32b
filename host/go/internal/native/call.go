// Package native calls liboptimsm.
package native

// #cgo pkg-config: optimsm
// #include <optimsm.h>
import "C"

import (
	"context"
	"fmt"
	"log"
	"runtime"
	"unsafe"

	"optimsm"
)

// A call keeps the Go memory that the library's structs point to in its place.
type call struct {
	pinner  runtime.Pinner
	cancel  *C.optimsm_cancel
	message *C.optimsm_message
}

func pin[T any](c *call, values []T) *T {
	if len(values) == 0 {
		return nil
	}
	c.pinner.Pin(&values[0])
	return &values[0]
}

// text gives nil, which is the library's default, for an empty string.
func (c *call) text(value string) *C.char {
	if value == "" {
		return nil
	}
	return (*C.char)(unsafe.Pointer(pin(c, append([]byte(value), 0))))
}

// run makes one call, which stops soon after ctx is done.
func run(ctx context.Context, warn func(string), body func(*call) C.optimsm_status) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	c := &call{cancel: C.optimsm_cancel_new(), message: new(C.optimsm_message)}
	if c.cancel == nil {
		return optimsm.ErrOutOfMemory
	}
	defer C.optimsm_cancel_free(c.cancel)
	defer c.pinner.Unpin()
	triggered := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		C.optimsm_cancel_trigger(c.cancel)
		close(triggered)
	})
	status := body(c)
	if !stop() {
		<-triggered
	}

	text := C.GoString(&c.message.text[0])
	switch {
	case status == C.OPTIMSM_CANCELLED:
		return ctx.Err()
	case status == C.OPTIMSM_INPUT_ERROR:
		return fmt.Errorf("%w: %s", optimsm.ErrInput, text)
	case status == C.OPTIMSM_DEVICE_ERROR:
		return fmt.Errorf("%w: %s", optimsm.ErrDevice, text)
	case status == C.OPTIMSM_OUT_OF_MEMORY:
		return optimsm.ErrOutOfMemory
	case status != C.OPTIMSM_OK:
		return fmt.Errorf("%w: %s", optimsm.ErrInternal, text)
	case text != "" && warn != nil:
		warn(text)
	case text != "":
		log.Print("optimsm: warning: ", text)
	}
	return nil
}

func (c *call) options(given optimsm.Options) *C.optimsm_options {
	options := &C.optimsm_options{
		size:       C.sizeof_optimsm_options,
		backend:    c.text(given.Backend),
		profile:    c.text(given.Profile),
		xclbin:     c.text(given.Xclbin),
		split:      c.text(given.Split),
		device_ids: (*C.uint32_t)(pin(c, given.DeviceIDs)),
		devices:    C.uint32_t(given.Devices),
		threads:    C.uint32_t(given.Threads),
		window:     C.uint32_t(given.Window),
		memory:     C.uint64_t(given.Memory),
		cancel:     c.cancel,
	}
	if len(given.DeviceIDs) != 0 {
		options.devices = C.uint32_t(len(given.DeviceIDs))
	}
	for flag, isSet := range map[C.uint32_t]bool{
		C.OPTIMSM_NO_PRECOMPUTE:       given.NoPrecompute,
		C.OPTIMSM_SKIP_SUBGROUP_CHECK: given.SkipSubgroupCheck,
		C.OPTIMSM_VERIFY:              given.Verify,
		C.OPTIMSM_FIXED_WORK:          given.FixedWork,
	} {
		if isSet {
			options.flags |= flag
		}
	}
	return options
}
