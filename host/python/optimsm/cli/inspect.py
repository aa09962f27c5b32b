"""optimsm inspect"""

from typing import Any, TypeAlias

import click

from .. import _native
from ..curves import DEFAULT_CURVE, Curve
from ..errors import InputError, blaming
from ..formats import detect, iden3, kzg, load_scalars, open_points
from ..formats.source import Source
from ..options import path_bytes, thread_count
from ..progress import stage
from . import flags, terminal
from .terminal import counted

Description: TypeAlias = tuple[dict[str, Any], list[tuple[str, str]]]
"""For JSON, and for people."""


_EXAMPLES = flags.examples(
    "inspect circuit.zkey",
    "inspect blob.bin --scalars-format be",
)


@click.command("inspect", epilog=_EXAMPLES)
@click.argument("path", metavar="FILE", callback=flags.input_path)
@flags.curve
@flags.points_format
@flags.scalars_format
@flags.threads
@flags.as_json
def command(
    path: str,
    curve: Curve | None,
    points_format: str | None,
    scalars_format: str | None,
    threads: int | None,
    as_json: bool,
) -> None:
    """Say what a file holds, and verify a table's checksums.

    Points are counted, not decoded. No scalar is shown.
    """
    if points_format and scalars_format:
        raise InputError("give either --points-format or --scalars-format")
    source = Source.of(path)
    with blaming(source.name):
        if scalars_format or detect.by_magic(source) == "wtns":
            document, rows = _scalars(source, curve, scalars_format)
        elif points_format or detect.by_magic(source):
            document, rows = _points(source, curve, points_format, thread_count(threads))
        else:
            document, rows = _either(source, curve)
    if as_json:
        terminal.show_json(document)
    else:
        terminal.show(rows)


def _described(format: str, curve: str | None, **counts: int) -> Description:
    document = {"format": format, "curve": curve, **counts}
    rows = [("format", format), ("curve", curve or "not named in the file")]
    return document, rows + [(noun, f"{count:,}") for noun, count in counts.items()]


def _origin(origin: _native.Origin, points: int) -> Description:
    """What a table was made of, and which scalars it takes."""
    role = _native.Role
    witness = {"first": origin.witness_begin, "size": origin.witness_end}
    document = {
        "format": origin.format or None,
        "section": origin.section or None,
        "role": origin.role.name,
        "size": origin.size,
        "first": origin.first,
        "witness": witness if origin.role == role.witness else None,
    }
    words = [origin.format or "not recorded"]
    if origin.section:
        words.append(f"section {origin.section}")
    if points != origin.size:
        words.append(f"{points:,} of its {origin.size:,} points from index {origin.first:,}")
    takes = {
        role.lagrange: f"evaluations: it is a Lagrange basis of size {origin.size:,}",
        role.blob: f"a blob: it is a Lagrange basis of size {origin.size:,}, in bit-reversed order",
        role.quotient: "a quotient's values, not a witness",
        role.witness: f"a witness of {counted(origin.witness_end, 'value')}, "
        f"from index {origin.witness_begin:,} on",
    }.get(origin.role)
    rows = [("origin", ", ".join(words))]
    return document, [*rows, ("takes", takes)] if takes else rows


def describe_table(source: Source) -> Description:
    """From its header."""
    table = _native.TableFile(path_bytes(source.name))
    shape = {name: getattr(table.shape, name) for name in ("window", "planes", "rounds")}
    document, rows = _described("table", table.curve, points=len(table))
    document |= {"version": table.version, **shape, "bytes": source.size}
    document["origin"], origin_rows = _origin(table.origin, len(table))
    rows[0] = ("format", f"table, version {table.version}")
    return document, [
        *rows,
        *origin_rows,
        ("shape", terminal.shape(**shape)),
        ("size", terminal.size(source.size)),
    ]


def _points(source: Source, curve: Curve | None, format: str | None, threads: int) -> Description:
    format = format or detect.point_format(source, curve or DEFAULT_CURVE)
    if format in ("ptau", "zkey"):
        setup = iden3.Setup(source, format)
        curve, sizes = setup.curve, {name: setup.largest(name) for name in setup.sections}
    elif format == "kzg-setup":
        curve, sizes = kzg.CURVE, {name: len(rows) for name, rows in kzg.sections(source).items()}
    else:
        file = open_points(source, curve, format)
        if format == "table":
            with stage("Verifying the table") as report:
                _native.TableFile(path_bytes(source.name)).verify(threads, report)
            document, rows = describe_table(source)
            return document, [*rows, ("checksums", "all good")]
        document, rows = _described(format, file.curve.name, points=file.size)
        rows.append(("compressed", "yes" if file.compressed else "no"))
        return document | {"compressed": file.compressed}, rows
    document, rows = _described(format, curve.name)
    rows += [(f"section {name}", counted(size, "point")) for name, size in sizes.items()]
    return document | {"sections": sizes}, rows


def _scalars(source: Source, curve: Curve | None, format: str | None) -> Description:
    scalars = load_scalars(source, curve, format, reduce=False)
    format = format or detect.scalar_format(source, curve or detect.curve_by_width(source, None))
    return _described(format, scalars.curve, scalars=len(scalars))


def _either(source: Source, curve: Curve | None) -> Description:
    try:
        return _points(source, curve, None, 1)
    except InputError as as_points:
        try:
            return _scalars(source, curve, None)
        except InputError as as_scalars:
            reasons = (str(e).removeprefix(f"{source.name}: ") for e in (as_points, as_scalars))
            raise InputError("as points: {}. As scalars: {}".format(*reasons)) from None
