"""Multi-scalar multiplication on Alveo U55C cards, GPUs and CPUs.

The names below are the public interface. The modules that define them are not.
"""

from .engine import Engine, msm
from .errors import DeviceError, Error, InputError
from .formats.reading import read_points, read_scalars
from .groth16 import Groth16
from .library import library_prefix
from .points import Point, Points
from .scalars import Scalars
from .stats import Stats
from .verifier import verify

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
