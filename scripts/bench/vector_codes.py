"""The instruction sets that the CPU backend has code for, and measuring with a narrower one."""

import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

VARIABLE = "OPTIMSM_VECTOR_CODE"
NAMES = {
    "scalar": "scalar code",
    "avx2": "AVX2",
    "avx512f": "AVX-512F",
    "avx512ifma": "AVX-512 IFMA",
}
"""The values of that variable, the narrowest first, and their names in the report."""

_T = TypeVar("_T")


def present() -> list[str]:
    """Those that this processor can run."""
    flags = Path("/proc/cpuinfo").read_text(encoding="utf-8").split()
    return [code for code in NAMES if code in (*flags, "scalar")]


def compared() -> list[str]:
    """AVX2, which most processors have, and the best that this one has."""
    return [code for code in present() if code in ("avx2", present()[-1])]


def under(code: str, measure: Callable[[], _T]) -> _T:
    """Measures in a new process, since a process keeps the code that it chose first."""
    with ProcessPoolExecutor(1, get_context("spawn"), os.putenv, (VARIABLE, code)) as process:
        return process.submit(measure).result()


def under_each(measure: Callable[[], _T]) -> dict[str, _T]:
    """Measures with each code that is compared, and gives the results by the codes' names."""
    return {NAMES[code]: under(code, measure) for code in compared()}
