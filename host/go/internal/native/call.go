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
	"strings"

	"optimsm"
)

// A call keeps the Go memory that the library's structs point to in its place.
type call struct {
	pinner  runtime.Pinner
	cancel  *C.optimsm_cancel
	message *C.optimsm_message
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
		return fmt.Errorf("%w: %s", optimsm.ErrInput, strings.Replace(text, "set the flag OPTIMSM_PART", "call MultiExpAt", 1))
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
