"""The protocol for C++: in C++14, which is what Vitis HLS reads."""

from dataclasses import astuple
from math import log2

from . import BANNER
from .curves import GLV_SHIFT, HALF_BITS, Curve, curves
from .protocol import (
    ASSUMED,
    CHANNEL_BYTES,
    CHANNELS,
    CONSTANTS,
    KERNELS,
    PROFILES,
    RECORDS,
    Card,
    camel,
    profiles_of,
)


def _header(includes: list[str], namespace: str, body: list[str]) -> str:
    head = [f"// {BANNER}", "#pragma once", *(f"#include {name}" for name in includes)]
    opening = f"namespace optimsm {{ namespace {namespace} {{"
    return "\n".join([*head, opening, *body, "}}", ""])


def _constants(values: dict[str, int], kind: str = "unsigned", prefix: str = "") -> list[str]:
    return [f"constexpr {kind} k{prefix}{camel(name)} = {value};" for name, value in values.items()]


def _records() -> list[str]:
    lines = ["struct Field { unsigned offset, width; };"]
    for name, record in RECORDS.items():
        lines += [f"namespace {name} {{", f"constexpr unsigned kBits = {record.bits};"]
        for field, width in record.widths.items():
            lines.append(f"constexpr Field k{camel(field)} = {{{record.offset(field)}, {width}}};")
        lines.append("}")
    return lines


def _job() -> list[str]:
    fields = dict.fromkeys(name for arguments in KERNELS.values() for name in arguments)
    lines = ["struct Job {", *(f"  std::uint32_t {name} = 0;" for name in fields), "};"]
    for kernel, arguments in KERNELS.items():
        values = ", ".join(f"job.{name}" for name in arguments)
        lines.append(f"inline std::array<std::uint32_t, {len(arguments)}>")
        lines.append(f"{kernel}_arguments(const Job& job) {{ return {{{{{values}}}}}; }}")
    return lines


def _cards() -> list[str]:
    lines = [
        "struct Profile { const char* name; unsigned id; bool merge;",
        "                 unsigned min_window, min_iterations, max_iterations; };",
        "constexpr Profile kProfiles[] = {",
    ]
    for name, p in PROFILES.items():
        settings = p.id, p.merge, p.min_window, p.min_iterations, p.max_iterations
        values = ", ".join(str(value).lower() for value in settings)
        lines.append(f'  {{"{name}", {values}}},')
    lines += [
        "};",
        "struct CardCurve { const char* name; unsigned id, entry_bits; double half_bits; };",
        "constexpr CardCurve kCardCurves[] = {",
    ]
    on_card = [curve for curve in curves().values() if curve.card]
    for curve in on_card:
        assert curve.glv
        largest_half = max(abs(value) for vector in curve.glv.basis for value in vector) / 2
        values = f"{curve.id}, {curve.entry_bits}, {log2(largest_half):.3f}"
        lines.append(f'  {{"{curve.name}", {values}}},')
    lines += [
        "};",
        "struct Card { unsigned curve, profile, adders, buckets; bool g2; };",
        "constexpr Card kCards[] = {",
    ]
    for curve in on_card:
        for name in profiles_of(curve.name):
            card = (curve.id, PROFILES[name].id, *astuple(Card.of(curve.name, name)))
            lines.append(f"  {{{', '.join(str(value).lower() for value in card)}}},")
    return [*lines, "};"]


def files() -> dict[str, str]:
    """The header that the host and the HLS kernels share."""
    capacities = {f"{name}_port_bytes": count * CHANNEL_BYTES for name, count in CHANNELS.items()}
    body = [
        *_constants(CONSTANTS),
        "constexpr unsigned kWordBytes = kWordBits / 8;",
        "constexpr unsigned kTilePoints = kLanes * kTileRows;",
        *_constants(ASSUMED, prefix="Assumed"),
        *_constants(capacities, "std::uint64_t"),
        *_records(),
        *_job(),
        *_cards(),
    ]
    return {"protocol.hpp": _header(["<array>", "<cstdint>"], "protocol", body)}


def _wide(name: str, value: int, signed: bool = False) -> str:
    """Declares an ap_int constant from bare hex digits in two's complement, as AMD documents it."""
    bits = max(value.bit_length() + signed, 1)
    kind = f"ap_{'int' if signed else 'uint'}<{bits}>"
    return f'static const {kind} k{name}("{value % 2**bits:x}", 16);'


def hls_files(curve: Curve) -> dict[str, str]:
    """One curve's constants for the HLS kernels."""
    if curve.glv is None:
        raise ValueError(f"{curve.name} has no endomorphism, which the card needs")
    if curve.limbs not in (4, 6) or curve.scalar_limbs != 4:
        raise ValueError(f"the points or the scalars of {curve.name} do not fit the card's words")
    body = _constants(
        {
            "scalar_bits": 64 * curve.scalar_limbs,
            "entry_bits": curve.entry_bits,
            "half_bits": HALF_BITS,
            "glv_shift": GLV_SHIFT,
        }
    )
    body.append(_wide("Order", curve.r))
    for i, (reciprocal, vector) in enumerate(
        zip(curve.glv.reciprocals, curve.glv.basis, strict=True)
    ):
        body.append(_wide(f"Reciprocal{i}", reciprocal))
        for axis, value in enumerate(vector):
            body.append(_wide(f"Basis{i}{axis}", value, signed=True))
    return {"card_curve.hpp": _header(["<ap_int.h>"], "curve", body)}
