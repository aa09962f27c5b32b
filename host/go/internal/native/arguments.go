package native

// #include <optimsm.h>
import "C"

import (
	"fmt"
	"strings"
	"unsafe"

	"optimsm"
)

// gnark-crypto holds its points in this encoding, and its scalars in Montgomery form too.
const encoding = "montgomery"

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

// checkPath refuses a name that C would take for another.
func checkPath(path string) error {
	if path == "" || strings.ContainsRune(path, 0) {
		return fmt.Errorf("%w: %q is not the name of a file", optimsm.ErrInput, path)
	}
	return nil
}

func points[P any](c *call, group string, values []P) *C.optimsm_points {
	return pin(c, []C.optimsm_points{{
		size:     C.sizeof_optimsm_points,
		curve:    c.text(group),
		encoding: c.text(encoding),
		data:     unsafe.Pointer(pin(c, values)),
		count:    C.size_t(len(values)),
		stride:   C.size_t(unsafe.Sizeof(values[0])),
	}})
}

func scalars[S any](c *call, values []S) *C.optimsm_scalars {
	return pin(c, []C.optimsm_scalars{{
		data:  unsafe.Pointer(pin(c, values)),
		count: C.size_t(len(values)),
		width: C.uint32_t(unsafe.Sizeof(values[0])),
		flags: C.OPTIMSM_MONTGOMERY,
	}})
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
