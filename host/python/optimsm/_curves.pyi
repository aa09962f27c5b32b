# The module itself is generated from platform/curves.toml when the package is built.
from typing import NamedTuple

class CurveSpec(NamedTuple):
    name: str
    p: int
    r: int
    generator: tuple[int, int] | tuple[tuple[int, int], tuple[int, int]]
    coordinate_bytes: int
    scalar_bytes: int
    limbs: int
    scalar_limbs: int
    encoding: str
    degree: int
    g1: str

CURVES: dict[str, CurveSpec]
