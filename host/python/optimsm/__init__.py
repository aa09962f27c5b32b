"""Multi-scalar multiplication on Alveo U55C cards, GPUs and CPUs.

The names below are the public interface. The modules that define them are not.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .engine import Engine, msm
    from .errors import DeviceError, Error, InputError
    from .formats.reading import read_points, read_scalars
    from .groth16 import Groth16
    from .library import library_prefix
    from .points import Point, Points
    from .scalars import Scalars
    from .stats import Stats
    from .verifier import verify
else:
    # Importing all of these would take a quarter of a small proof's time.
    _MODULES = {
        ".engine": ("Engine", "msm"),
        ".errors": ("DeviceError", "Error", "InputError"),
        ".formats.reading": ("read_points", "read_scalars"),
        ".groth16": ("Groth16",),
        ".library": ("library_prefix",),
        ".points": ("Point", "Points"),
        ".scalars": ("Scalars",),
        ".stats": ("Stats",),
        ".verifier": ("verify",),
    }

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(module, __name__), name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "DeviceError",
    "Engine",
    "Error",
    "Groth16",
    "InputError",
    "Point",
    "Points",
    "Scalars",
    "Stats",
    "library_prefix",
    "msm",
    "read_points",
    "read_scalars",
    "verify",
]
