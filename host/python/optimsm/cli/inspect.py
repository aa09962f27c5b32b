"""optimsm inspect"""

from typing import Any

import click

from ..arguments import thread_count
from ..curves import Curve
from ..errors import InputError
from ..formats.entry import Description
from ..formats.reading import describe
from ..formats.source import Source
from . import flags, terminal
from .terminal import counted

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
    found = describe(Source.of(path), curve, points_format, scalars_format, thread_count(threads))
    if as_json:
        terminal.show_json(found)
    else:
        terminal.show(rows(found) + [("checksums", "all good")] * ("version" in found))


def rows(found: Description) -> list[tuple[str, str]]:
    """The rows of text that show a file's description."""
    version = f", version {found['version']}" if "version" in found else ""
    shown = [
        ("format", found["format"] + version),
        ("curve", found["curve"] or "not named in the file"),
    ]
    shown += [(noun, f"{found[noun]:,}") for noun in ("points", "scalars") if noun in found]
    if "compressed" in found:
        shown.append(("compressed", "yes" if found["compressed"] else "no"))
    for name, size in found.get("sections", {}).items():
        shape = f", {terminal.shape(**found['shapes'][name])}" if "shapes" in found else ""
        shown.append((f"section {name}", counted(size, "point") + shape))
    if "matrices" in found:
        quotient = "with its matrices" if found["matrices"] else "with no matrices"
        shown.append(("key", f"Groth16, {counted(found['public'], 'public value')}, {quotient}"))
    if "origin" in found:
        shown += _origin(found["origin"], found["points"])
    if "checked" in found:
        shown.append(("subgroup check", "passed" if found["checked"] else "made at each loading"))
    if "window" in found:
        shown.append(("shape", terminal.shape(found["window"], found["planes"], found["rounds"])))
    if "bytes" in found:
        shown.append(("size", terminal.size(found["bytes"])))
    return shown


def _origin(origin: dict[str, Any], points: int) -> list[tuple[str, str]]:
    """What a table was made of, and which scalars it takes."""
    size, witness = origin["size"], origin["witness"]
    words = [origin["format"] or "not recorded"]
    if origin["section"]:
        words.append(f"section {origin['section']}")
    if points != size:
        words.append(f"{points:,} of its {size:,} points from index {origin['first']:,}")
    takes = {
        "lagrange": f"evaluations: it is a Lagrange basis of size {size:,}",
        "blob": f"a blob: it is a Lagrange basis of size {size:,}, in bit-reversed order",
        "quotient": "a quotient's values, not a witness",
    }.get(origin["role"])
    if witness:
        takes = (
            f"a witness of {counted(witness['size'], 'value')}, from index {witness['first']:,} on"
        )
    shown = [("origin", ", ".join(words))]
    return [*shown, ("takes", takes)] if takes else shown
