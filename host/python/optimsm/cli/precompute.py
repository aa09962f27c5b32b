"""optimsm precompute"""

import time
from dataclasses import replace
from typing import Any

import click

from .. import _native
from ..arguments import thread_count
from ..curves import Curve
from ..formats.reading import open_points
from ..formats.source import Source
from ..formats.table import describe_header
from ..options import Options
from ..progress import stage
from . import destinations, flags, inspect, terminal

_EXAMPLES = flags.examples(
    "precompute trusted_setup.txt -o setup.table",
    "msm setup.table blob.bin --scalars-format be",
)


@click.command("precompute", epilog=_EXAMPLES)
@click.argument("points_path", metavar="POINTS", callback=flags.input_path)
@click.option("-o", "--output", metavar="TABLE", required=True, help="Write the table here.")
@flags.curve
@flags.points_format
@flags.section
@flags.count
@flags.no_validate
@flags.allow_infinity
@flags.planning("auto")
@flags.xclbin
@flags.force
@flags.as_json
def command(
    points_path: str,
    output: str,
    curve: Curve | None,
    points_format: str | None,
    section: str | None,
    count: int | None,
    no_validate: bool,
    allow_infinity: bool,
    force: bool,
    as_json: bool,
    **backend: Any,
) -> None:
    """Check the points and write their table, for `optimsm msm`.

    The table is planned for --backend, which need not be on this machine if it is a card. It
    serves any backend that can run its window.
    """
    options = flags.options(**backend)
    threads = thread_count(options.threads)
    table_file = destinations.file(output, _native.Output.table, force, points_path)
    file = open_points(
        Source.of(points_path),
        curve,
        points_format,
        section,
        count,
        exactly=True,
        validate=not no_validate,
        allow_infinity=allow_infinity,
    )
    shape = _shape(file.curve, file.size, options)
    points = file.read(threads)

    start = time.perf_counter()
    with stage("Precomputing") as report:
        table = _native.precompute(points._bases, shape, threads, report)
    with stage("Writing the table") as report:
        _native.write_table(table, table_file, report)
    seconds = {"load": points._seconds, "precompute": time.perf_counter() - start}

    document = describe_header(Source.of(output))
    if as_json:
        terminal.show_json(document | {"seconds": seconds})
    else:
        times = ", ".join(f"{name} {terminal.duration(value)}" for name, value in seconds.items())
        terminal.show([("wrote", output), *inspect.rows(document), ("wall time", times)])


def _shape(curve: Curve, size: int, options: Options) -> _native.Shape:
    """The table's planned shape. With no backend named, cards can run its window too."""
    shape = _native.plan(curve.name, size, options.native()).shape
    windows = _native.card_windows(curve.name, options.profile)
    if options.backend != "auto" or options.window is not None or windows is None:
        return shape
    narrowest, widest = windows
    window = min(max(shape.window, narrowest), widest)
    return _native.plan(curve.name, size, replace(options, window=window).native()).shape
