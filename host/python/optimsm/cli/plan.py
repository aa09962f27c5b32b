"""optimsm plan"""

import math
from dataclasses import replace
from typing import Any

import click

from .. import _native
from ..curves import DEFAULT_CURVE, Curve
from ..errors import InputError
from ..formats.reading import curve_named_by, load_scalars
from ..formats.source import Source
from ..options import BACKENDS
from ..scalars import LIMB_BYTES, Scalars
from ..stats import Plan
from . import flags, plan_key, terminal
from .terminal import counted, duration

_HOST_THREADS = 2
"""The threads that are modelled without --threads. The cards may be in another machine."""

_EXAMPLES = flags.examples(
    "plan --size 2^24 --devices 4",
    "plan --key circuit.zkey --scalars witness.wtns",
    "plan --size 2^28 --servers 8 --devices 4",
)


@click.command("plan", epilog=_EXAMPLES)
@click.option("--size", type=flags.COUNT, help="Points: 16777216 or 2^24.")
@click.option(
    "--key",
    metavar="ZKEY",
    callback=flags.input_path,
    help="In place of --size: plan a whole proof with this zkey or saved key.",
)
@click.option(
    "--scalars",
    "scalars_path",
    metavar="FILE",
    callback=flags.input_path,
    help="Model one server's cards on these scalars, or on this witness for --key.",
)
@flags.scalars_format
@flags.curve
@flags.planning("fpga")
@click.option(
    "--servers",
    type=click.IntRange(1, 2**20),
    default=1,
    metavar="N",
    help="Share the points among a cluster's servers, each with --devices.",
)
@click.option(
    "--network",
    type=click.FloatRange(0.001, 1e6),
    default=100,
    show_default=True,
    metavar="GBIT/S",
    help="Of the link by which the scalars leave for those servers.",
)
@flags.as_json
def command(
    size: int | None,
    key: str | None,
    scalars_path: str | None,
    scalars_format: str | None,
    curve: Curve | None,
    servers: int,
    network: float,
    as_json: bool,
    **backend: Any,
) -> None:
    """Show the plan for a size or a key, and what cards are modelled to take.

    No card is needed. The prediction is for uniform scalars, unless --scalars gives others.
    """
    options = flags.options(**backend)
    threads = options.threads or _HOST_THREADS
    if key is not None:
        if size is not None or servers != 1:
            raise InputError("--key takes neither --size nor --servers")
        described = plan_key.describe(key, curve, scalars_path, scalars_format, options, threads)
        _show(*described, as_json)
        return

    scalars = None
    if scalars_path is not None and size is None and servers == 1:
        source = Source.of(scalars_path)
        curve = curve or curve_named_by(source) or DEFAULT_CURVE
        scalars = load_scalars(source, curve, scalars_format, reduce=False)
        size = len(scalars)
    elif size is None or scalars_path is not None:
        raise InputError("give --key, or --size, or --scalars and no --servers")
    if size == 0 or math.isnan(network):
        raise InputError("--size and --network must be above 0")
    curve = curve or DEFAULT_CURVE
    if options.backend == "auto":
        options = replace(options, backend=_native.probe(curve.name, options.native())[0])
    share = -(-size // servers)
    chosen = _native.plan(curve.name, share, options.native())
    plan = Plan.of(chosen)
    scalar_bytes = size * curve.scalar_limbs * LIMB_BYTES

    document = {"curve": curve.name, "n": size, "backend": options.backend, "plan": plan.as_dict()}
    document |= {"servers": servers, "devices": chosen.devices, "scalar_bytes": scalar_bytes}
    devices = counted(chosen.devices, "device")
    if servers > 1:
        devices = f"{servers} servers, each with {devices} and {counted(share, 'point')}"
    rows = [
        ("input", f"{counted(size, 'point')} on {curve.name}"),
        ("backend", f"{options.backend}, {devices}"),
        ("plan", terminal.plan(plan, chosen.devices)),
        ("table", f"{terminal.size(plan.table_bytes)} on the fullest device"),
        ("scalars", f"{terminal.size(scalar_bytes)} for each MSM, apart from the table"),
    ]

    modelled: dict[str, float] = {}
    if BACKENDS[options.backend].counts_cycles:
        modelled, card_rows = _on_cards(curve, chosen, options.profile, threads, share, scalars)
        rows += card_rows
    if servers > 1:
        modelled["network_seconds"] = seconds = 8 * scalar_bytes / (network * 1e9)
        rows.append(
            ("network", f"{duration(seconds)} for each MSM at {network:g} Gbit/s, modelled")
        )
    _show(document | modelled | {"modelled": bool(modelled)}, rows, as_json)


def _show(document: dict[str, Any], rows: list[tuple[str, str]], as_json: bool) -> None:
    if as_json:
        terminal.show_json(document)
    else:
        terminal.show(rows)


def _on_cards(
    curve: Curve,
    plan: _native.Plan,
    profile: str,
    threads: int,
    points: int,
    scalars: Scalars | None,
) -> tuple[dict[str, float], list[tuple[str, str]]]:
    if scalars is None:
        forecast = _native.forecast(curve.name, plan, profile, threads)
    else:
        forecast = _native.forecast_for(curve.name, plan, profile, threads, scalars._limbs)
    cycles, total = forecast.cycles, forecast.total_seconds
    seconds = cycles / forecast.clock_mhz / 1e6
    figures = {
        "cycles": cycles,
        "clock_mhz": forecast.clock_mhz,
        "msm_seconds": seconds,
        "total_seconds": total,
        "upload_seconds": forecast.upload_seconds,
        "table_upload_seconds": forecast.table_upload_seconds,
        "conversion_seconds": forecast.conversion_seconds,
        "host_bytes": forecast.host_bytes,
    }
    host = f"the host's work on {counted(threads, 'thread')}"
    how_often = "again for each MSM but for one chunk" if plan.chunks > 1 else "once"
    return figures, [
        ("cycles", f"{cycles:,} ({cycles / points:,.2f} a point), modelled"),
        ("time", f"{duration(seconds)} at an assumed {forecast.clock_mhz:g} MHz, modelled"),
        ("total", f"{duration(total)} on a server, with the upload and {host}, modelled"),
        ("upload", f"scalars {duration(forecast.upload_seconds)}, for each MSM, modelled"),
        ("", f"table {duration(forecast.table_upload_seconds)}, {how_often}, modelled"),
        ("", f"converting it {duration(forecast.conversion_seconds)} of one thread, modelled"),
        ("host", f"{terminal.size(forecast.host_bytes)} of memory beside the cards, modelled"),
    ]
