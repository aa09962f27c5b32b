"""optimsm msm"""

import time
from dataclasses import replace
from typing import Any

import click

from .._native import Output
from ..arguments import thread_count
from ..curves import DEFAULT_CURVE, Curve
from ..engine import Engine
from ..errors import InputError
from ..formats import write
from ..formats.point_file import PointFile
from ..formats.reading import check_outline, curve_named_by, holding_both, load_scalars, open_points
from ..formats.source import Source
from ..matching import matched_files
from ..options import BACKENDS
from ..outputs import same_file
from ..points import Point, Points
from ..scalars import as_scalars
from ..stats import Stats
from . import counters, destinations, earlier, flags, terminal
from .terminal import counted, duration

_EXAMPLES = flags.examples(
    "msm trusted_setup.txt blob.bin --scalars-format be",
    "msm circuit.zkey witness.wtns --section a --json",
    "msm points.bin scalars.bin --backend fpga --verify  # needs a card",
)


@click.command("msm", epilog=_EXAMPLES)
@click.argument("points_path", metavar="POINTS", callback=flags.input_path)
@click.argument("scalars_path", metavar="SCALARS", callback=flags.input_path)
@flags.curve
@flags.points_format
@flags.section
@flags.count
@flags.no_validate
@flags.allow_infinity
@flags.scalars_format
@click.option("--private-part", is_flag=True, help="SCALARS is a witness's private values alone.")
@click.option("--reduce", is_flag=True, help="Take scalars modulo r, instead of refusing them.")
@flags.planning("auto")
@flags.xclbin
@click.option("--cluster", metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
@click.option(
    "--allow-unencrypted", is_flag=True, help="Let scalars go without TLS beyond loopback."
)
@click.option("--verify", is_flag=True, help="Recompute on the CPU, and fail if they differ.")
@click.option("-o", "--output", metavar="FILE", help="Write the result as POINTS has its points.")
@click.option(
    "--output-format",
    type=click.Choice(write.RESULT_FORMATS),
    help="Write it in this format instead.",
)
@flags.force
@flags.as_json
def command(
    points_path: str,
    scalars_path: str,
    curve: Curve | None,
    points_format: str | None,
    section: str | None,
    count: int | None,
    no_validate: bool,
    allow_infinity: bool,
    scalars_format: str | None,
    private_part: bool,
    reduce: bool,
    cluster: str | None,
    verify: bool,
    output: str | None,
    output_format: str | None,
    force: bool,
    as_json: bool,
    **backend: Any,
) -> None:
    """Sum each scalar times its point.

    POINTS is a prover's file or a table from `optimsm precompute`. Fewer scalars than points use
    the first points. On a key's section or a blob's basis, --count must confirm that.
    """
    options = flags.options(**backend, precompute=None, verify=verify)
    if output_format and output is None:
        raise InputError("--output-format needs --output")
    result_file = None
    if output is not None:
        kind = Output.recognised if earlier.holds_result(output) else Output.other
        result_file = destinations.file(output, kind, force, points_path, scalars_path)

    start = time.perf_counter()
    points_source = scalars_source = Source.of(points_path)
    if not same_file(points_path, scalars_path):
        scalars_source = Source.of(scalars_path)
    elif both := holding_both(points_source):
        points_format, scalars_format = points_format or both, scalars_format or both
    curve = curve or curve_named_by(points_source) or curve_named_by(scalars_source)
    # Before the scalars, which may take long to read.
    points_format = check_outline(points_source, curve or DEFAULT_CURVE, points_format)
    scalars = load_scalars(
        scalars_source, curve or DEFAULT_CURVE, scalars_format, reduce, private_part
    )
    wanted = len(scalars) if count is None else count
    file = open_points(
        points_source,
        curve,
        points_format,
        section,
        wanted,
        exactly=count is not None,
        validate=not no_validate,
        allow_infinity=allow_infinity,
    )
    scalars = matched_files(file, scalars, scalars_source.name, is_counted=count is not None)
    if result_file:  # a format that the curve lacks is refused before the work
        write.result(Point(file.curve.name, None, None), file, output_format)
    points: Points | PointFile = file
    if cluster is None:
        points = file.read(thread_count(options.threads), with_planes=True)
    loading = time.perf_counter() - start

    with Engine._of(points, options, cluster) as engine:
        (result,) = engine._run([(as_scalars(scalars, file.curve), 0)])
    stats = replace(engine.stats, seconds=replace(engine.stats.seconds, load=loading))
    if result_file:
        result_file.write(write.result(result, file, output_format))
        result_file.commit()

    section = file.origin.section or None
    if as_json:
        head = {"curve": stats.curve, "n": stats.n, "backend": stats.backend}
        head |= {"points_format": file.format, "section": section, "scalars_format": scalars.format}
        verified = {"verified": True} if verify else {}
        terminal.show_json(head | terminal.point_fields(result) | stats.as_dict() | verified)
    else:
        formats = f"points as {file.format}{f', section {section}' if section else ''}"
        terminal.show(_rows(result, stats, f"{formats}; scalars as {scalars.format}", verify))


def _rows(result: Point, stats: Stats, formats: str, verified: bool) -> list[tuple[str, str]]:
    simulated = any(BACKENDS[name].simulated for name in stats.backend.split("+"))
    cards = stats.devices
    kind = "simulated card" if simulated else "card"
    rows = [
        ("input", f"{counted(stats.n, 'scalar')} on {stats.curve}"),
        ("read", formats),
        ("backend", stats.backend + (f", {counted(len(cards), kind)}" if cards else "")),
        ("plan", terminal.plan(stats.plan, len(cards))),
    ]
    rows += [
        ("worker", f"{w.address}: {counted(w.points, 'point')} from {w.first:,} on {w.backend}")
        for w in stats.workers
    ]
    if stats.cycles and stats.clock_mhz:
        pace = f"{stats.cycles:,} ({stats.cycles / stats.n:,.2f} a point)"
        at_clock = terminal.at_clock(stats.cycles, stats.clock_mhz, simulated)
        rows.append(("cycles", f"{pace}, or {at_clock}"))
        rows += counters.rows(cards)
    seconds = stats.seconds
    rows.append(
        (
            "wall time",
            f"load {duration(seconds.load)}, precompute {duration(seconds.precompute)}, "
            f"{'simulation' if simulated else 'msm'} {duration(seconds.msm)}",
        )
    )
    rows += terminal.point_rows(result, "result")
    return [*rows, ("verified", "the CPU gives the same point")] if verified else rows
