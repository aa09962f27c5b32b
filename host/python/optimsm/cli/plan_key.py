"""optimsm plan --key"""

from typing import Any

from .. import _native
from ..arguments import path_bytes
from ..curves import Curve, find_curve
from ..errors import InputError, warn
from ..formats.proving import check_key
from ..formats.reading import load_scalars
from ..formats.source import Source
from ..options import BACKENDS, Options
from ..pages import copy_of
from ..scalars import Scalars
from ..stats import Plan
from . import proof_model, terminal
from .terminal import counted, duration

_Rows = list[tuple[str, str]]


def describe(
    path: str,
    curve: Curve | None,
    witness_path: str | None,
    witness_format: str | None,
    options: Options,
    threads: int,
) -> tuple[dict[str, Any], _Rows]:
    """How a resident prover would hold a key, as JSON and as text. On cards, its time too."""
    header = check_key(Source.of(path))
    if curve is not None and find_curve(header.curve) != curve:
        raise InputError(f"{path}: is for the curve {header.curve}, and not {curve.name}")
    planned = _native.plan_key(path_bytes(path), options.native())
    for message in planned.warnings:
        warn(message)
    terms = planned.terms if header.is_provable else None
    circuit = proof_model.Circuit(header.curve, header.a.count, header.h.count, terms)
    witness = None if witness_path is None else _witness(witness_path, witness_format, circuit)

    sets = {each.name: each for each in planned.sets}
    backend, devices = sets["h"].backend, sets["h"].plan.devices
    held = sum(each.plan.held_bytes for each in sets.values() if each.backend == backend)
    document: dict[str, Any] = {
        "curve": circuit.curve,
        "variables": circuit.variables,
        "public": header.public_values,
        "domain": circuit.domain,
        "backend": backend,
        "devices": devices,
        "tables": {
            name: {"backend": each.backend, "n": each.points, "plan": Plan.of(each.plan).as_dict()}
            for name, each in sets.items()
        },
        "table_bytes": held,
        "modelled": False,
    }
    sizes = counted(circuit.variables, "variable")
    rows = [
        ("circuit", f"{sizes} on {circuit.curve}, a domain of {circuit.domain:,}"),
        ("backend", f"{backend}, {counted(devices, 'device')}"),
        *((f"table {name}", _table(each)) for name, each in sets.items()),
        ("tables", f"{terminal.size(held)} on the fullest device"),
    ]
    if BACKENDS[backend].counts_cycles:
        document |= _on_cards(circuit, sets, options.profile, threads, witness)
        rows += _modelled_rows(document, threads)
    return document, rows


def _witness(path: str, format: str | None, circuit: proof_model.Circuit) -> Scalars:
    source = Source.of(path)
    witness = load_scalars(source, find_curve(circuit.curve), format, reduce=True)
    if len(witness) != circuit.variables:
        raise InputError(
            f"{source.name}: the witness has {len(witness)} values, and the key's circuit has "
            f"{circuit.variables}"
        )
    return witness


def _table(of_set: _native.SetPlan) -> str:
    plan = terminal.plan(Plan.of(of_set.plan), of_set.plan.devices)
    return f"{terminal.size(of_set.plan.held_bytes)} on {of_set.backend}: {plan}"


def _on_cards(
    circuit: proof_model.Circuit,
    sets: dict[str, _native.SetPlan],
    profile: str,
    threads: int,
    witness: Scalars | None,
) -> dict[str, Any]:
    def forecast(each: _native.SetPlan) -> _native.Forecast:
        if witness is None or each.name == "h":
            return _native.forecast(each.group, each.plan, profile, threads)
        # The public values meet points at infinity in c, and cost as little there as zeros.
        values = copy_of(witness._limbs.cast("B"))
        public = (circuit.variables - each.points) * len(values) // circuit.variables
        values[:public] = bytes(public)
        return _native.forecast_for(each.group, each.plan, profile, threads, values)

    on_cards = {
        name: forecast(each)
        for name, each in sets.items()
        if BACKENDS[each.backend].counts_cycles and each.points
    }
    # The first sum brings the witness to the cards, and the others find it there.
    cards = {
        name: each.total_seconds if name in ("a", "h") else each.held_seconds
        for name, each in on_cards.items()
    }
    host = proof_model.host_stages(circuit, threads)
    stages: dict[str, dict[str, Any]] = {}
    for name in ("quotient", *sets, "blinding", "verifying"):
        if each := on_cards.get(name):
            stages[name] = {"backend": sets[name].backend, "seconds": cards[name]}
            stages[name] |= {"cycles": each.cycles, "clock_mhz": each.clock_mhz}
        elif name in host:
            stages[name] = {"backend": "cpu", "seconds": host[name]}

    apart = [each for name, each in sets.items() if name not in on_cards]
    # A card's keys share its buffers for scalars.
    host_bytes = max(each.bank_bytes for each in on_cards.values())
    host_bytes += sum(each.host_bytes - each.bank_bytes for each in on_cards.values())
    host_bytes += sum(s.plan.held_bytes * BACKENDS[s.backend].host_copies for s in apart)
    host_bytes += proof_model.host_bytes(circuit)
    return {
        "stages": stages,
        "cycles": sum(each.cycles for each in on_cards.values()),
        "clock_mhz": on_cards["h"].clock_mhz,
        "total_seconds": proof_model.total_seconds(host, cards),
        "host_bytes": host_bytes,
        "modelled": True,
    }


def _stage(stage: dict[str, Any]) -> str:
    cycles = f", with {stage['cycles']:,} cycles" if "cycles" in stage else ""
    return f"{duration(stage['seconds'])} on {stage['backend']}{cycles}"


def _modelled_rows(figures: dict[str, Any], threads: int) -> _Rows:
    cycles, total = figures["cycles"], duration(figures["total_seconds"])
    host = f"{counted(threads, 'thread')} with {proof_model.INSTRUCTION_SET}"
    rows = [
        *((name, _stage(each)) for name, each in figures["stages"].items()),
        ("cycles", f"{cycles:,}, or {terminal.at_clock(cycles, figures['clock_mhz'], True)}"),
        ("total", f"{total} for a proof, with the host's work on {host}"),
        ("host", f"{terminal.size(figures['host_bytes'])} of memory for the key and a proof"),
    ]
    return [(label, f"{text}, modelled") for label, text in rows]
