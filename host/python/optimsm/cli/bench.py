"""optimsm bench"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import click

from .. import _native, workloads
from ..arguments import thread_count
from ..benchmark import Workload, measure, narrowed, timed
from ..curves import DEFAULT_CURVE, Curve
from ..engine import msm
from ..errors import DeviceError, InputError
from ..formats.point_file import PointFile
from ..formats.reading import check_outline, curve_named_by, load_scalars, open_points
from ..formats.registry import POINTS
from ..formats.source import Source
from ..matching import matched_files
from ..options import BACKENDS, PROFILES, Options, parse_size
from ..points import Point, Points
from ..scalars import Scalars
from . import flags, terminal
from .terminal import duration

_DEFAULT_SIZES = (2**12, 2**16)
_TABLES = {"yes": (True,), "no": (False,), "both": (True, False)}
_MAX_RANGE = 1024


def _sweep(
    flag: str,
    item: click.ParamType[Any],
    text: str,
    successor: Callable[[int], int] | None = None,
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """A flag that takes values with commas between them, and ranges if they have a successor."""

    def expand(word: str) -> Iterator[Any]:
        first, dots, last = word.strip().partition("..")
        if not (dots and successor):
            yield item(word.strip())
            return
        value, end = item(first), item(last)
        if value > end:
            raise click.BadParameter(f"the range {word!r} is empty")
        while value <= end:
            yield value
            value = successor(value)

    def parse(_context: click.Context, _flag: click.Parameter, given: Sequence[str]) -> list[Any]:
        words = (word for each in given for word in each.split(","))
        return list(dict.fromkeys(value for word in words for value in expand(word)))

    return click.option(flag, multiple=True, metavar="LIST", callback=parse, help=text)


def _doubled(value: int) -> int:
    return max(2 * value, 1)


_SMALL = click.IntRange(1, _MAX_RANGE)


@dataclass(frozen=True)
class _Inputs:
    """The caller's points and scalars, with generated ones in place of what is missing."""

    curve: Curve
    open_file: Callable[[int | None], PointFile] | None
    scalars: Scalars | None
    names: list[str]
    widths: list[int | None]
    seed: int
    threads: int

    def sizes(self, wanted: list[int]) -> Sequence[int]:
        """The sizes to time. Refuses one that the files cannot fill, before any work."""
        if not wanted and self.scalars is not None:
            wanted = [len(self.scalars)]
        elif not wanted and self.open_file:
            wanted = [self.open_file(None).size]
        for size in wanted:
            if size == 0:
                raise InputError("there is nothing to time in an MSM of size 0")
            if self.scalars is not None and size > len(self.scalars):
                raise InputError(f"{self.names[0]}: has {len(self.scalars)} scalars, not {size}")
            if self.open_file:
                self.open_file(size)
        return wanted or _DEFAULT_SIZES

    def points(self, size: int) -> Points:
        if self.open_file:
            return self.open_file(size).read(self.threads)
        return workloads.Bases(self.curve.name, self.seed).points(size, threads=self.threads)

    def workloads(self, points: Points) -> Iterator[Workload]:
        for name, bits in product(self.names, self.widths):
            if self.scalars is None:
                scalars = workloads.scalars(self.curve.name, len(points), name, self.seed)
            else:
                scalars = self.scalars[: len(points)]
            scalars = narrowed(scalars, self.curve, bits)
            yield Workload(name, bits, scalars, self._expected(points, scalars))

    def _expected(self, points: Points, scalars: Scalars) -> Point:
        if self.open_file:
            return msm(points, scalars, _native.REFERENCE_BACKEND, threads=self.threads)
        return workloads.Bases(self.curve.name, self.seed).msm(scalars)


_EXAMPLES = flags.examples(
    "bench --size 2^8..2^10 --table both",
    "bench --points circuit.zkey --section a --scalars witness.wtns",
)


@click.command("bench", epilog=_EXAMPLES)
@click.option(
    "--points",
    "points_path",
    metavar="FILE",
    callback=flags.input_path,
    help="Instead of generated points.",
)
@click.option(
    "--scalars",
    "scalars_path",
    metavar="FILE",
    callback=flags.input_path,
    help="Instead of generated scalars.",
)
@flags.curve
@flags.points_format
@flags.section
@flags.no_validate
@flags.allow_infinity
@flags.scalars_format
@_sweep("--backend", click.Choice(["auto", *BACKENDS]), "By default each usable real one.")
@_sweep("--size", flags.COUNT, "A range doubles: 2^12..2^18.", _doubled)
@_sweep("--kind", click.Choice(list(workloads.KINDS)), f"Of {', '.join(workloads.KINDS)}.")
@_sweep("--bits", _SMALL, "Cut the scalars to this width. A range doubles.", _doubled)
@_sweep("--window", _SMALL, "Bits of a digit: 10..19.", lambda window: window + 1)
@_sweep("--memory", click.STRING, "Bounds of the table on each device: 64MiB,1GiB.")
@_sweep("--threads", _SMALL, "CPU threads. A range doubles.", _doubled)
@click.option(
    "--table",
    type=click.Choice(list(_TABLES)),
    default="yes",
    show_default=True,
    help="Whether to precompute one.",
)
@_sweep("--profile", click.Choice(PROFILES), f"The card's designs, of {', '.join(PROFILES)}.")
@flags.xclbin
@_sweep("--devices", click.INT, "Numbers of cards or GPUs. A range doubles.", _doubled)
@click.option(
    "--repeats", type=click.IntRange(1), default=3, metavar="N", help="The best of N counts."
)
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="Of generated inputs.")
@flags.as_json
def command(
    as_json: bool, repeats: int, size: list[int], curve: Curve | None, **given: Any
) -> None:
    """Time backends side by side, and check every result.

    A LIST has commas between its values, and every combination of the lists is run. Generated
    points are checked by their logarithms, and a file's against the CPU backend with no table.
    """
    inputs = _inputs(curve, **given)
    sizes, setups = inputs.sizes(size), _setups(inputs.curve, **given)
    runs: list[dict[str, Any]] = []
    for count in sizes:
        points, load = timed(partial(inputs.points, count))
        loads = list(inputs.workloads(points))
        for options in setups:
            try:
                for run in measure(points, options, loads, repeats, load):
                    if not as_json:
                        _show(run, inputs, setups, max(sizes), first=not runs)
                    runs.append(run)
            except InputError as error:  # a window or a budget that suits only some of a sweep
                if len(sizes) * len(setups) == 1:
                    raise
                terminal.warn(f"skipped {options.backend} at size {count}: {error}")
    if not runs:
        raise InputError("every combination was skipped")
    if as_json:
        checked = "cpu" if inputs.open_file else "logarithms"
        terminal.show_json({"checked": checked, "repeats": repeats, "runs": runs})


def _inputs(
    curve: Curve | None,
    points_path: str | None,
    scalars_path: str | None,
    points_format: str | None,
    section: str | None,
    no_validate: bool,
    allow_infinity: bool,
    scalars_format: str | None,
    kind: list[str],
    bits: list[int],
    threads: list[int],
    seed: int,
    **_: Any,
) -> _Inputs:
    points, scalars = (None if p is None else Source.of(p) for p in (points_path, scalars_path))
    if points is None and (points_format or section):
        raise InputError("--points-format and --section need --points")
    if scalars is None and scalars_format:
        raise InputError("--scalars-format needs --scalars")
    if scalars is not None and kind:
        raise InputError("give either --scalars or --kind")
    for source in (points, scalars):
        curve = curve or (None if source is None else curve_named_by(source))
    curve = curve or DEFAULT_CURVE
    if points is not None:
        points_format = check_outline(points, curve, points_format)

    def open_file(source: Source, size: int | None) -> PointFile:
        return open_points(
            source,
            curve,
            points_format,
            section,
            size,
            exactly=True,
            validate=not no_validate,
            allow_infinity=allow_infinity,
        )

    open_at = None if points is None else partial(open_file, points)
    widths = dict.fromkeys(width if width < curve.r.bit_length() else None for width in bits)
    values = None if scalars is None else load_scalars(scalars, curve, scalars_format, False)
    values = values and values._counted(len(values))  # a missing value changes no timing
    if points and scalars and values and values._witness and POINTS[str(points_format)].holds_keys:
        file = open_file(points, None)
        if file.origin.role in (_native.Role.witness, _native.Role.quotient):
            values = matched_files(file, values, scalars.name, is_counted=False)
    return _Inputs(
        curve,
        open_at,
        values,
        (kind or ["uniform"]) if scalars is None else [scalars.name],
        list(widths) or [None],
        seed,
        thread_count(max(threads, default=None)),
    )


def _setups(
    curve: Curve,
    backend: list[str],
    window: list[int | None],
    memory: list[str],
    threads: list[int | None],
    table: str,
    profile: list[str],
    xclbin: str | None,
    devices: list[int],
    **_: Any,
) -> list[Options]:
    """The options of each run. Refuses a named backend that cannot run, before any work."""
    names = backend or [name for name, kind in BACKENDS.items() if not kind.simulated]
    usable = []
    for base in (each for name in names for each in _variants(name, profile, xclbin, devices)):
        try:
            _native.probe(curve.name, base().native())
        except DeviceError as error:
            if backend:
                raise
            if devices or (xclbin and BACKENDS[base().backend].takes_xclbin):
                terminal.warn(f"left out {base().backend}: {error}")
        else:
            usable.append(base)
    budgets: list[int | None] = [parse_size(size) for size in memory]
    sweep = product(usable, _TABLES[table], window or [None], budgets or [None], threads or [None])
    return [
        base(precompute=precompute, window=bits, memory=budget, threads=count)
        for base, precompute, bits, budget, count in sweep
    ]


def _variants(
    name: str, profiles: list[str], xclbin: str | None, counts: Sequence[int | None]
) -> Iterator[Callable[..., Options]]:
    """A backend under each profile and number of devices that makes a difference to it."""
    kind = BACKENDS.get(name)  # `auto` may turn out to be any
    if kind and not kind.counts_cycles:
        profiles = profiles[:1]
    if kind and not kind.has_devices:
        xclbin, counts = None, []
    for profile, count in product(profiles or ["default"], counts or [None]):
        yield partial(Options.of, backend=name, profile=profile, xclbin=xclbin, devices=count)


def _show(
    run: dict[str, Any], inputs: _Inputs, setups: list[Options], largest: int, first: bool
) -> None:
    """Prints one run as it ends, in columns that are wide enough for the runs to come."""
    plan, seconds = run["plan"], run["seconds"]
    name = terminal.printable(run["scalars"]) + (f"/{run['bits']}" if run["bits"] else "")
    simulated = BACKENDS[run["backend"]].simulated
    names = [terminal.printable(each) for each in (*inputs.names, "scalars")]
    columns = [
        ("backend", f"<{max(7, *(len(each.backend) for each in setups))}", run["backend"]),
        ("n", f">{len(f'{largest:,}')}", f"{run['n']:,}"),
        ("scalars", f"<{max(map(len, names)) + 4 * any(inputs.widths)}", name),
        ("threads", ">7", str(run["threads"])),
        ("window", ">6", str(plan["window"])),
        ("planes", ">6", str(plan["planes"])),
        ("load", ">8", duration(seconds["load"])),
        ("precompute", ">10", duration(seconds["precompute"])),
        ("msm", ">8", duration(seconds["msm"])),
        ("peak memory", ">11", terminal.size(run["peak_bytes"])),
    ]
    if len({each.device_count for each in setups} - {0}) > 1:
        columns.insert(1, ("devices", ">7", str(run["device_count"] or "")))
    if len({each.profile for each in setups}) > 1:
        columns.insert(1, ("profile", "<7", run["profile"] or ""))
    if first:
        terminal.heading("  ".join(f"{title:{form}}" for title, form, _ in columns))
    notes = [f"{run['cycles']:,} cycles"] if "cycles" in run else []
    notes += ["msm is the simulation's own time"] * simulated
    cells = [f"{value:{form}}" for _, form, value in columns]
    terminal.line("  ".join([*cells, "; ".join(notes)]).rstrip())
