"""optimsm gen"""

from collections.abc import Iterable, Iterator
from typing import Any

import click

from .. import _native, progress, workloads
from ..curves import DEFAULT_CURVE, Curve
from ..errors import InputError
from ..formats import write
from ..outputs import same_file
from ..points import Points
from . import destinations, earlier, flags, terminal

_PART = 1 << 16
_ARKWORKS: dict[str, Any] = {"default": "arkworks", "show_default": True}
_EXAMPLES = flags.examples(
    "gen --size 2^10 --points points.bin --scalars scalars.bin",
    "msm points.bin scalars.bin",
)


@click.command("gen", epilog=_EXAMPLES)
@click.option("--size", type=flags.COUNT, required=True, help="How many of each: 4096 or 2^12.")
@click.option("--points", "points_path", metavar="FILE", help="Write the points here.")
@click.option("--scalars", "scalars_path", metavar="FILE", help="Write the scalars here.")
@flags.curve
@click.option(
    "--kind",
    type=click.Choice(list(workloads.KINDS)),
    default="uniform",
    help="Of the scalars: uniform; 0 or 1; 45% zeros and 45% ones; all equal; 16 values; runs of "
    "64; all r - 1; below 2^8; below 2^64.",
)
@click.option(
    "--seed", type=click.IntRange(0), default=0, metavar="N", help="The same gives the same files."
)
@click.option("--points-format", type=click.Choice(write.POINT_FORMATS), **_ARKWORKS)
@click.option("--scalars-format", type=click.Choice(write.SCALAR_FORMATS), **_ARKWORKS)
@click.option("--compressed", is_flag=True, help="Half the size, and slower to read.")
@flags.threads
@flags.force
@flags.as_json
def command(
    size: int,
    points_path: str | None,
    scalars_path: str | None,
    curve: Curve | None,
    kind: str,
    seed: int,
    points_format: str,
    scalars_format: str,
    compressed: bool,
    threads: int | None,
    force: bool,
    as_json: bool,
) -> None:
    """Write test points and scalars, and print their MSM.

    The logarithms of the points follow from the seed, so they are no setup for real proofs.
    """
    paths = [path for path in (points_path, scalars_path) if path is not None]
    if not paths:
        raise InputError("give --points FILE, --scalars FILE or both")
    if len(paths) == 2 and same_file(*paths):
        raise InputError("--points and --scalars name the same file")
    curve = curve or DEFAULT_CURVE
    beside = None if force else earlier.generated_points(points_path, curve)
    files = {}
    for path in paths:
        is_own = beside is not None
        if path == scalars_path and not force:
            is_own = earlier.holds_generated_scalars(path, curve, seed, beside)
        output = _native.Output.recognised if is_own else _native.Output.other
        files[path] = destinations.file(path, output, force)
    bases = workloads.Bases(curve.name, seed)
    scalars = workloads.scalars(curve.name, size, kind, seed)

    rows = []
    if points_path is not None:
        parts = _parts(bases, size, threads)
        _fill(files[points_path], write.points_file(size, parts, points_format, compressed))
        rows.append(("points", f"{points_path}: {size:,} on {curve.name}, as {points_format}"))
    if scalars_path is not None:
        _fill(files[scalars_path], write.scalars_file(curve, scalars, scalars_format))
        rows.append(("scalars", f"{scalars_path}: {size:,} {kind}, as {scalars_format}"))
    for file in files.values():
        file.commit()

    expected = bases.msm(scalars)
    if as_json:
        terminal.show_json({"curve": curve.name, "n": size} | terminal.point_fields(expected))
    else:
        terminal.show([*rows, ("expected", expected.to_bytes().hex())])


def _parts(bases: workloads.Bases, size: int, threads: int | None) -> Iterator[Points]:
    with progress.stage("Generating points") as report:
        for start in range(0, size, _PART):
            if report and start:
                report(start, size)
            yield bases.points(min(_PART, size - start), start, threads)


def _fill(file: _native.AtomicFile, pieces: Iterable[bytes]) -> None:
    for piece in pieces:
        file.write(piece)
