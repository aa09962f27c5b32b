"""The groups by name. Users call each a curve, and a curve's G1 has the curve's own name."""

from typing import TypeAlias

from ._curves import CURVES, CurveSpec
from .errors import InputError

Curve: TypeAlias = CurveSpec

DEFAULT_CURVE = CURVES["bls12-381"]


def find_curve(name: str) -> Curve:
    """The group of that name. Raises InputError if there is none."""
    if not isinstance(name, str) or name not in CURVES:
        raise InputError(f"unknown curve {name!r}: choose from {', '.join(CURVES)}")
    return CURVES[name]


def g1_of(curve: Curve) -> Curve:
    """The curve's G1, which stands for what its groups share."""
    return CURVES[curve.g1]


def g2_of(curve: Curve) -> Curve | None:
    """The curve's G2, if optimsm has it."""
    return CURVES.get(f"{curve.g1}-g2")
