"""optimsm devices"""

from dataclasses import asdict
from typing import Any

import click

from .. import _native
from ..arguments import thread_count
from ..benchmark import processor
from ..cards import survey
from ..curves import DEFAULT_CURVE, Curve
from ..errors import Error
from ..options import BACKENDS, Options
from . import flags, terminal
from .terminal import counted

_EXAMPLES = flags.examples(
    "devices",
    "devices --curve bn254 --json",
)


@click.command("devices", epilog=_EXAMPLES)
@flags.curve
@flags.profile
@flags.xclbin
@flags.as_json
def command(curve: Curve | None, profile: str, xclbin: str | None, as_json: bool) -> None:
    """List the backends and the cards, and say why any of them is unusable.

    No card is programmed.
    """
    curve = curve or DEFAULT_CURVE
    found = [
        _entry(curve, Options.of(backend=name, profile=profile, xclbin=xclbin)) for name in BACKENDS
    ]
    auto = next(entry["name"] for entry in found if entry["usable"] and not entry["simulated"])
    if as_json:
        terminal.show_json({"curve": curve.name, "auto": auto, "backends": found})
        return
    rows = []
    for entry in found:
        rows.append((entry["name"], _in_words(entry)))
        rows += [(f"  card {card['id']}", _card_in_words(card)) for card in entry.get("cards", [])]
    terminal.show([*rows, ("auto", f"chooses {auto} for {curve.name}")])


def _entry(curve: Curve, options: Options) -> dict[str, Any]:
    backend = BACKENDS[options.backend]
    entry = {"name": backend.name, "kind": backend.device.lower(), "simulated": backend.simulated}
    try:
        return entry | (_survey if backend.takes_xclbin else _probe)(curve, options)
    except Error as error:
        return entry | _unusable(str(error))


def _unusable(reason: str) -> dict[str, Any]:
    return {"usable": False, "devices": 0, "reason": reason}


def _probe(curve: Curve, options: Options) -> dict[str, Any]:
    _, devices, memory = _native.probe(curve.name, options.native())
    return {"usable": True, "devices": devices, "memory": memory}


def _survey(curve: Curve, options: Options) -> dict[str, Any]:
    cards = survey(curve, options)
    listed = {"cards": list(map(asdict, cards))}
    if usable := sum(card.usable for card in cards):
        return {"usable": True, "devices": usable, "memory": _native.CARD_MEMORY} | listed
    return _unusable("; ".join(dict.fromkeys(card.cause for card in cards))) | listed


def _in_words(entry: dict[str, Any]) -> str:
    if not entry["usable"]:
        return f"unusable: {'no card is free' if 'cards' in entry else entry['reason']}"
    backend = BACKENDS[entry["name"]]
    room = f"{terminal.size(entry['memory'])} for a table"
    if not backend.has_devices:
        return f"{processor()}, {counted(thread_count(None), 'thread')}, {room}"
    if backend.simulated:
        return f"simulated {backend.device}s, each with {room}"
    count = counted(entry["devices"], backend.device)
    if len(entry.get("cards", [])) > entry["devices"]:
        count += f" of {len(entry['cards'])}"
    return f"{count}, each with {room}"


def _card_in_words(card: dict[str, Any]) -> str:
    address = f" ({card['address']})" if card["address"] else ""
    return f"{card['state']}{address}: {card['cause']}"
