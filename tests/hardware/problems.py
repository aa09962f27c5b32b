"""Files for `optimsm msm`, with the result that the plain-Python reference gives."""

import random
from dataclasses import dataclass
from itertools import accumulate, repeat

from reference import G2, GROUPS, Point


@dataclass(frozen=True)
class Problem:
    command: tuple
    expected: Point


def write_problem(folder, size, scalar_bits=512, curve_name="bls12-381"):
    """Writes random scalars, and points of which the i-th is i + 1 times one random point."""
    curve, rng = GROUPS[curve_name], random.Random(size)
    step = curve.multiply(rng.randrange(curve.r), curve.generator)
    scalars = [rng.getrandbits(scalar_bits) % curve.r for _ in range(size)]
    points = accumulate(repeat(step, size), curve.add)
    paths = folder / "points.txt", folder / "scalars.txt"
    rows = ([*x, *y] if curve_name in G2 else [x, y] for x, y in points)
    paths[0].write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    paths[1].write_text("".join(f"{scalar}\n" for scalar in scalars))
    weight = sum(scalar * (i + 1) for i, scalar in enumerate(scalars))
    command = ("optimsm", "msm", *paths, "--curve", curve_name, "--backend", "fpga", "--json")
    return Problem(command, curve.multiply(weight % curve.r, step))
