"""The flags that several commands share."""

import re
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from .. import _native
from .._curves import CURVES
from ..curves import find_curve
from ..errors import InputError
from ..formats.source import StandardInput, looks_like_contents
from ..options import BACKENDS, PROFILES, SPLITS, Options

_Command = TypeVar("_Command", bound=Callable[..., Any])


class _Count(click.ParamType[int]):
    name = "N"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        match = re.fullmatch(r"(2\^|2\*\*)?([0-9]{1,20})", str(value).strip())
        if not match:
            self.fail(f"{value!r} is not a count such as 4096 or 2^12", param, ctx)
        count: int = 2 ** min(int(match[2]), 64) if match[1] else int(match[2])
        if count > _native.MAX_POINTS:
            self.fail(f"{value!r} is more than the limit of 2^32", param, ctx)
        return count


COUNT = _Count()


def _together(*flags: Callable[[_Command], _Command]) -> Callable[[_Command], _Command]:
    def apply(command: _Command) -> _Command:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return apply


curve = click.option(
    "--curve",
    type=click.Choice(list(CURVES)),
    callback=lambda _context, _flag, name: name and find_curve(name),
    help="bls12-381, unless a file names another.",
)
section = click.option(
    "--section",
    metavar="NAME",
    help="tau, lagrange or tau-g2 of a setup; a, b1, b2, c or h of a Groth16 key; lagrange, "
    "monomial or g2 of a KZG setup.",
)
count = click.option("--count", type=COUNT, help="Read only the first N points.")
no_validate = click.option(
    "--no-validate", is_flag=True, help="Skip the subgroup check, for points checked before."
)
allow_infinity = click.option(
    "--allow-infinity", is_flag=True, help="Accept infinity where it may be a hole in the file."
)
profile = click.option(
    "--profile", type=click.Choice(PROFILES), default="default", help="The card's design."
)
xclbin = click.option(
    "--xclbin", metavar="PATH", help="The card's binary, or a folder of them [$OPTIMSM_XCLBIN]."
)
devices = _together(
    click.option("--devices", type=int, metavar="N", help="Use any N devices that are free."),
    click.option("--device-ids", metavar="0,2", help="Use these devices."),
)
window = click.option("--window", type=int, metavar="C", help="Bits of a digit.")
threads = click.option("--threads", type=int, metavar="N", help="Use at most N CPU threads.")
force = click.option(
    "--force",
    is_flag=True,
    help="Let an output replace a key, a setup, a witness or a read-only file.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def points_format(command: _Command) -> _Command:
    """Adds --points-format. Only a command that has it pays for importing every format."""
    from ..formats.registry import POINTS

    text = "Detected where the file leaves no doubt."
    return click.option("--points-format", type=click.Choice(list(POINTS)), help=text)(command)


def scalars_format(command: _Command) -> _Command:
    """Adds --scalars-format. Only a command that has it pays for importing every format."""
    from ..formats.registry import SCALARS

    text = "Detected too, but bare scalars need le or be."
    return click.option("--scalars-format", type=click.Choice(list(SCALARS)), help=text)(command)


def planning(default_backend: str) -> Callable[[_Command], _Command]:
    """The flags that bear on a plan. `options` takes their values."""
    return _together(
        click.option(
            "--backend",
            type=click.Choice(["auto", *BACKENDS]),
            default=default_backend,
            show_default=True,
            help="auto is the first usable of fpga, cuda and cpu.",
        ),
        profile,
        devices,
        click.option(
            "--split", type=click.Choice(SPLITS), default="auto", help="How devices share an MSM."
        ),
        window,
        click.option("--memory", metavar="SIZE", help="Bound the table on each device: 8GiB."),
        threads,
        click.option(
            "--fixed-work", is_flag=True, help="Do the same additions for any scalars; GPUs only."
        ),
    )


def examples(*lines: str) -> str:
    """The end of a command's help. A line that cannot run everywhere says what it "needs"."""
    return "\b\nExamples:\n" + "\n".join(f"  optimsm {line}" for line in lines)


def options(devices: int | None, device_ids: str | None, **flags: Any) -> Options:
    """An engine's options, from the values of `planning` and of other flags of the same names."""
    if device_ids is None:
        return Options.of(devices=devices, **flags)
    if devices is not None:
        raise InputError("give either --devices or --device-ids")
    if not re.fullmatch(r" *[0-9]{1,9} *(, *[0-9]{1,9} *)*", device_ids):
        raise InputError(f"--device-ids takes a list such as 0,2, not {device_ids!r}")
    return Options.of(devices=map(int, device_ids.split(",")), **flags)


def input_path(_context: click.Context, flag: click.Parameter, path: str | None) -> str | None:
    """Checks an argument that names a file to read, and turns `-` into standard input."""
    if path is not None and looks_like_contents(path):
        raise InputError(
            f"{flag.human_readable_name if isinstance(flag, click.Argument) else flag.opts[0]}: "
            "there is no such file. Its name is not shown, as it may be a scalar"
        )
    if path not in ("-", "/dev/stdin"):
        return path
    if sys.stdin is None:
        raise InputError(f"{path}: cannot read: standard input is closed")
    return StandardInput("/dev/stdin")
