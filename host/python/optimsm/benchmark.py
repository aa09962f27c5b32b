"""Times checked MSMs, and watches the memory that they take."""

import ctypes
import re
import resource
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from .arguments import thread_count
from .curves import Curve
from .engine import Engine
from .errors import DeviceError
from .options import BACKENDS, Options
from .points import Point, Points
from .scalars import Scalars, as_scalars

_T = TypeVar("_T")
_STATUS = Path("/proc/self/status")


def timed(action: Callable[[], _T]) -> tuple[_T, float]:
    """What the action returns, and its wall time in seconds."""
    start = time.perf_counter()
    return action(), time.perf_counter() - start


def peak_memory() -> int:
    """The most bytes that the process has held in RAM since `restart_peak`."""
    with suppress(OSError):
        if found := re.search(rb"^VmHWM:\s*(\d+) kB", _STATUS.read_bytes(), re.MULTILINE):
            return int(found[1]) << 10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss << 10


def restart_peak() -> int | None:
    """Lowers the peak to what is in use now, and returns that. Only Linux can."""
    with suppress(AttributeError):
        ctypes.CDLL(None).malloc_trim(0)  # or freed memory is used again without being counted
    try:
        _STATUS.with_name("clear_refs").write_text("5", encoding="ascii")
    except OSError:
        return None
    return peak_memory()


def narrowed(scalars: Scalars, curve: Curve, bits: int | None) -> Scalars:
    """The low `bits` bits of each scalar, or all of them."""
    if bits is None:
        return scalars
    mask = (2**bits - 1).to_bytes(8 * curve.scalar_limbs, "little")
    return as_scalars(np.asarray(scalars) & np.frombuffer(mask, np.uint64), curve)


@dataclass(frozen=True)
class Workload:
    """Scalars, and the sum that they must give."""

    name: str
    bits: int | None
    scalars: Scalars
    expected: Point


def measure(
    points: Points, options: Options, workloads: Iterable[Workload], repeats: int, load: float
) -> Iterator[dict[str, Any]]:
    """Builds one engine, and gives a record for each workload with the best of its times."""
    restart_peak()
    with Engine._of(points, options) as engine:
        peak_of_setup = peak_memory()
        for workload in workloads:
            resident, times = restart_peak(), []
            # A simulation's cycles are the same every time.
            for _ in range(1 if BACKENDS[engine.stats.backend].simulated else repeats):
                if engine.msm(workload.scalars) != workload.expected:
                    raise DeviceError(
                        f"{engine.stats.backend} gave a wrong sum for {len(workload.scalars)} "
                        f"scalars ({workload.name}) with a window of {engine.stats.plan.window}"
                    )
                times.append(engine.stats.seconds.msm)
            record = engine.stats.as_dict()
            record["seconds"] |= {"load": load, "msm": min(times)}
            yield record | {
                "scalars": workload.name,
                "bits": workload.bits,
                "profile": options.profile if "cycles" in record else None,
                "device_count": options.device_count or None,
                "table": options.precompute,
                "threads": thread_count(options.threads),
                "memory": options.memory,
                "peak_bytes": max(peak_of_setup, peak_memory()),
                "working_bytes": None if resident is None else max(peak_memory() - resident, 0),
            }


def processor() -> str:
    """The name of this machine's processor, where Linux gives one."""
    with suppress(OSError):
        facts = Path("/proc/cpuinfo").read_text(encoding="utf-8", errors="replace")
        if model := re.search(r"^model name\s*: *(.+)", facts, re.MULTILINE):
            return re.sub(r"\((R|TM)\)", "", model[1]).strip()
    return "this machine"
