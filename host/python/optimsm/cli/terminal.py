"""Everything that the commands print. Results go to standard output, the rest to standard error."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

import click

from .. import progress
from ..errors import printable as printable

if TYPE_CHECKING:
    from rich.progress import Progress

    from ..points import Coordinate, Point
    from ..stats import Plan


def _styled(text: str, colour: str, bold: bool | None = None) -> str:
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return text if plain else click.style(text, fg=colour, bold=bold)


def line(text: str) -> None:
    """Prints a line to standard output."""
    click.echo(text)


def heading(text: str) -> None:
    """Prints the titles of a table's columns."""
    line(_styled(printable(text), "cyan"))


def fail(message: str) -> None:
    """Prints an error to standard error, on one line."""
    click.echo(_styled("error: ", "red", bold=True) + printable(message), err=True)


def usage(context: click.Context) -> None:
    """Prints the usage line that goes before an error in a command's arguments."""
    hint = f"Try '{context.command_path} --help' for help."
    for text in (*context.get_usage().splitlines(), hint):
        click.echo(printable(text), err=True)


def warn(message: str) -> None:
    """Prints a warning to standard error, on one line."""
    click.echo(_styled("warning: ", "yellow", bold=True) + printable(message), err=True)


def show_json(document: dict[str, Any]) -> None:
    """Prints one JSON object on one line."""
    line(json.dumps(document))


def show(rows: Iterable[tuple[str, str]]) -> None:
    """Prints labels and values in two columns."""
    listed = list(rows)
    width = max(len(label) for label, _ in listed) + 2
    for label, value in listed:
        line(_styled(printable(label).ljust(width), "cyan") + printable(value))


def counted(count: int, noun: str) -> str:
    """A number with its noun in the right form: 1 point, 4,096 points."""
    return f"{count:,} {noun}" + "s" * (count != 1)


def size(count: int) -> str:
    """A number of bytes as text, in the binary unit that suits it."""
    power = min(max(count.bit_length() - 1, 0) // 10, 4)
    return f"{count / 1024**power:.2f} {' KMGT'[power]}iB" if power else counted(count, "byte")


def duration(seconds: float) -> str:
    """A time as text, with three or four digits and the unit that suits it."""
    if seconds >= 1:
        return f"{seconds:,.2f} s"
    return f"{seconds * 1000:.{1 if seconds >= 0.01 else 3}f} ms"


def at_clock(cycles: int, clock_mhz: float, simulated: bool) -> str:
    """The time that a card's cycles take."""
    clock = f"{'an assumed ' if simulated else ''}{clock_mhz:g} MHz"
    return f"{duration(cycles / clock_mhz / 1e6)} at {clock}"


def shape(window: int, planes: int, rounds: int) -> str:
    """A table's window, planes and rounds as text."""
    return f"{window}-bit window, {counted(planes, 'plane')}, {counted(rounds, 'round')}"


def plan(chosen: Plan, devices: int) -> str:
    """A plan as text, without what makes no difference on that many devices."""
    parts = [shape(chosen.window, chosen.planes, chosen.rounds)]
    parts.append(counted(chosen.iterations, "iteration"))
    if devices > 1:
        parts.append(f"split by {chosen.split}")
    if chosen.chunks > 1:
        parts.append(counted(chosen.chunks, "chunk"))
    return ", ".join(parts)


def point_fields(point: Point) -> dict[str, str | list[str] | None]:
    """The JSON fields of a result."""

    def decimal(value: Coordinate | None) -> str | list[str] | None:
        if isinstance(value, tuple):
            return list(map(str, value))
        return None if value is None else str(value)

    return {"x": decimal(point.x), "y": decimal(point.y), "compressed": point.to_bytes().hex()}


def point_rows(point: Point, label: str) -> list[tuple[str, str]]:
    """The rows of text that show a result."""
    rows = [(label, point.to_bytes().hex())]
    if point.is_infinity:
        return [*rows, ("", "the point at infinity")]
    for name, value in (("x", point.x), ("y", point.y)):
        if isinstance(value, tuple):
            rows += [(f"{name}.c{index}", str(part)) for index, part in enumerate(value)]
        else:
            rows.append((name, str(value)))
    return rows


@contextmanager
def progress_bars() -> Iterator[None]:
    """Gives long work a bar, if standard error is a terminal."""
    token = progress.display.set(_bar if sys.stderr.isatty() else None)
    try:
        yield
    finally:
        progress.display.reset(token)


@contextmanager
def _bar(title: str) -> Iterator[progress.Report]:
    """A progress bar. It appears with the first report, which short work never sends."""
    with ExitStack() as stack:
        bars: Progress | None = None

        def report(done: int, total: int) -> None:
            nonlocal bars
            if bars is None:
                from rich.console import Console
                from rich.progress import Progress

                bars = Progress(console=Console(stderr=True), transient=True)
                stack.callback(bars.stop)  # first, so that no Ctrl-C leaves the cursor hidden
                bars.start()
                bars.add_task(title, total=None)
            bars.update(bars.task_ids[0], completed=done, total=total or None)

        yield report
