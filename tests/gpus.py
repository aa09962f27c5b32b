"""The GPUs of this machine, for the tests that run on one if it is there."""

from functools import cache

import optimsm

KERNELS = ("scatter", "pairs", "tensor", "spill")


@cache
def gpu_count():
    point = optimsm.Point("bls12-381", None, None)
    for count in range(64):
        try:
            optimsm.Engine([point], "cuda", devices=[count], precompute=False).close()
        except optimsm.DeviceError:
            return count
    return 64
