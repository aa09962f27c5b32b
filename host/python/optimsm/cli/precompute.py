"""optimsm precompute"""

import time
from typing import Any

import click

from .. import _native
from ..arguments import path_bytes, thread_count
from ..curves import Curve, find_curve
from ..errors import InputError, blaming
from ..formats import impostors
from ..formats.entry import check_curve
from ..formats.point_file import PointFile
from ..formats.proving import check_key, is_key, is_saved_key
from ..formats.reading import open_points
from ..formats.source import Source
from ..formats.table import describe_header
from ..options import Options
from ..progress import stage
from . import destinations, flags, inspect, terminal

_EXAMPLES = flags.examples(
    "precompute trusted_setup.txt -o setup.table",
    "msm setup.table blob.bin --scalars-format be",
    "precompute circuit.zkey -o circuit.table",
    "prove circuit.table witness.wtns",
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

    With no --section, a Groth16 key is written whole, with a table for each section. `optimsm
    prove`, `optimsm verify` and the libraries take that file in place of the zkey.

    The table is planned for --backend, which need not be on this machine if it is a card. It
    serves any backend that can run its window.
    """
    options = flags.options(**backend)
    source = Source.of(points_path)
    is_whole_key = section is None and count is None and _is_groth16(source, points_format)
    if is_whole_key and allow_infinity:
        raise InputError(
            "--allow-infinity needs --section, since no prover takes a key with a hole"
        )
    kind = _native.Output.saved_key if is_whole_key else _native.Output.table
    table_file = destinations.file(output, kind, force, points_path)
    if is_whole_key:
        with blaming(source.name):
            check_curve(find_curve(check_key(source).curve), curve)
        seconds = _write_key(source, not no_validate, options, table_file)
    else:
        file = open_points(
            source,
            curve,
            points_format,
            section,
            count,
            exactly=True,
            validate=not no_validate,
            allow_infinity=allow_infinity,
        )
        seconds = _write_table(file, options, table_file)

    document = describe_header(Source.of(output))
    if as_json:
        terminal.show_json(document | {"seconds": seconds})
    else:
        times = ", ".join(f"{name} {terminal.duration(value)}" for name, value in seconds.items())
        terminal.show([("wrote", output), *inspect.rows(document), ("wall time", times)])


def _is_groth16(source: Source, format: str | None) -> bool:
    """Whether it is a Groth16 key. A zkey of PLONK or fflonk has powers of tau instead."""
    if not is_key(source) or format not in (None, "table" if is_saved_key(source) else "zkey"):
        return False
    with impostors.reading(source, impostors.ZKEY, [impostors.SAVED_KEY]):
        return is_saved_key(source) or not _native.ProvingKey(source).powers.count


def _write_key(
    source: Source, validate: bool, options: Options, output: _native.AtomicFile
) -> dict[str, float]:
    start = time.perf_counter()
    with stage("Reading the key") as report:
        key = _native.Key(path_bytes(source.name), validate, thread_count(options.threads), report)
    loaded = time.perf_counter()
    with stage("Precomputing") as report:
        _native.precompute_key(key, options.native(), output, report)
    return {"load": loaded - start, "precompute": time.perf_counter() - loaded}


def _write_table(file: PointFile, options: Options, output: _native.AtomicFile) -> dict[str, float]:
    threads = thread_count(options.threads)
    shape = _shape(file.curve, file.size, options)
    points = file.read(threads)
    start = time.perf_counter()
    with stage("Precomputing") as report:
        table = _native.precompute(points._bases, shape, threads, report)
    with stage("Writing the table") as report:
        _native.write_table(table, output, report)
    return {"load": points._seconds, "precompute": time.perf_counter() - start}


def _shape(curve: Curve, size: int, options: Options) -> _native.Shape:
    """The table's planned shape. With no backend named, cards can run its window too."""
    return _native.shape_for_file(curve.name, size, options.native())
