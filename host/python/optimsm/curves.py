"""The curves, by name."""

from typing import TypeAlias

from ._curves import CURVES, CurveSpec
from .errors import InputError

Curve: TypeAlias = CurveSpec

DEFAULT_CURVE = CURVES["bls12-381"]


def find_curve(name: str) -> Curve:
    """Raises InputError for an unknown name."""
    if not isinstance(name, str) or name not in CURVES:
        raise InputError(f"unknown curve {name!r}: choose from {', '.join(CURVES)}")
    return CURVES[name]
