"""The tables that optimsm 0.1.0 wrote, which every later release must open."""

from pathlib import Path

from provers_files import BLS, some_points
from reference import CURVES

RELEASE = Path(__file__).parent / "python" / "data" / "release-0.1"

_SECTIONS = {"a": (0, 12), "c": (3, 12), "c-prefix": (3, 8), "h": (6, 14), "lagrange": (3, 7)}
"""From `optimsm precompute`, of `provers_files.groth16` and of a ptau. `Engine.save` wrote the
others, which are named after their curves."""


def release_tables():
    """Each table's path, curve and points."""
    for name, (begin, end) in _SECTIONS.items():
        yield RELEASE / f"{name}.table", BLS, some_points(BLS, 15)[begin:end]
    for name in ("bls12-381", "bn254", "bls12-377", "bls24-315", "mnt4-298", "mnt4-753"):
        yield RELEASE / f"{name}.table", CURVES[name], some_points(CURVES[name], 4)
