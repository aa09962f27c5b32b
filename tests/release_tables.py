"""Tables that earlier builds of optimsm wrote, which every later release must open."""

from pathlib import Path
from typing import NamedTuple

from provers_files import BLS, some_points
from reference import GROUPS

_DATA = Path(__file__).parent / "python" / "data"

RELEASE = _DATA / "release-0.1"
"""Written by commit f01ba22, which had only version 1."""

LATER_RELEASE = _DATA / "release-ed4c56f"
"""Written by commit ed4c56f, in version 1 for points from no file, and otherwise in version 2."""

OUTSIDER = LATER_RELEASE / "outsider.table"
"""Four points of BLS12-381, built with --no-validate. Point 2 is outside the subgroup."""


class OldTable(NamedTuple):
    path: Path
    version: int
    curve: object
    points: tuple

    def __str__(self):
        return f"{self.path.parent.name}/{self.path.stem}"


def release_tables():
    """The sound tables, with the reference's points.

    `Engine.save` wrote the slice and those named after a curve. `optimsm precompute` wrote the
    others, from `provers_files.groth16`, a ptau and a KZG setup.
    """
    bls, bn, bls_g2 = some_points(BLS, 15), GROUPS["bn254"], GROUPS["bls12-381-g2"]
    sections = {"a": bls[:12], "c": bls[3:12], "c-prefix": bls[3:8], "h": bls[6:14]}
    for name, points in (sections | {"lagrange": bls[3:7]}).items():
        yield OldTable(RELEASE / f"{name}.table", 1, BLS, points)
    for folder, names in (
        (RELEASE, ("bls12-381", "bn254", "bls12-377", "bls24-315", "mnt4-298", "mnt4-753")),
        (LATER_RELEASE, ("bls12-381", "bn254", "bls12-377", "bn254-g2")),
    ):
        for name in names:
            yield OldTable(folder / f"{name}.table", 1, GROUPS[name], some_points(GROUPS[name], 4))
    for name, curve, points in (
        ("c", BLS, bls[3:12]),
        ("a-slice", BLS, bls[2:7]),
        ("blob", BLS, tuple(bls[i] for i in (0, 2, 1, 3))),
        ("bls12-381-g2", bls_g2, some_points(bls_g2, 4)),
        ("h-bn254", bn, some_points(bn, 15)[6:14]),
    ):
        yield OldTable(LATER_RELEASE / f"{name}.table", 2, curve, points)
