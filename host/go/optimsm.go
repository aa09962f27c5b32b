// Package optimsm holds what the packages of the curves share. Each of those computes multi-scalar
// multiplications on Alveo U55C cards, GPUs and CPUs, with the types of gnark-crypto.
package optimsm

import "errors"

//go:generate go run ./internal/generate

// Options are the choices of the command line's flags. A zero value leaves a choice to the library.
type Options struct {
	Backend   string   // auto, fpga, cuda, cpu, sim, sim-exact or cuda-emu
	Profile   string   // the card's design: default, small, large or paper
	Xclbin    string   // the card's binary, or a folder of them
	Split     string   // how devices share an MSM: auto, iterations, points or slices
	Devices   uint32   // how many devices to take, of those that are free
	DeviceIDs []uint32 // the devices to take instead
	Threads   uint32   // the most CPU threads
	Window    uint32   // the bits of a digit
	Memory    uint64   // the most bytes of the table on each device

	NoPrecompute      bool // keep the bare points, as suits a single MSM
	SkipSubgroupCheck bool // a point outside the subgroup then gives a wrong sum
	Verify            bool // the CPU computes each sum again, and a mismatch is ErrDevice
	FixedWork         bool // a GPU does the same additions for any scalars; other backends refuse

	// Warn receives warnings, such as that a card failed and others took over. The result is still
	// right. If it is nil, warnings go to the standard logger.
	Warn func(message string)
}

// An error wraps one of these, or the error of a context that was cancelled. Its message has the
// cause, and never shows a scalar.
var (
	ErrInput       = errors.New("optimsm: bad input")
	ErrDevice      = errors.New("optimsm: a device is missing or has failed")
	ErrOutOfMemory = errors.New("optimsm: out of memory")
	ErrInternal    = errors.New("optimsm: internal error")
)
