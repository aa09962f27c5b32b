"""The protocol for the RTL."""

from collections.abc import Callable

from . import BANNER
from .curves import Curve
from .protocol import CONSTANTS, PROFILES, RECORDS, Card, camel, profiles_of


def files(curve: Curve) -> dict[str, str]:
    """The generated files, by name, for the cards of one curve."""
    cards = {name: Card.of(curve.name, name) for name in profiles_of(curve.name)}

    def by_profile(kind: str, name: str, setting: Callable[[str], int]) -> list[str]:
        by_id = {PROFILES[called].id: int(setting(called)) for called in cards}
        values = ", ".join(str(by_id.get(index, 0)) for index in range(max(by_id) + 1))
        return [f"  localparam {kind} Profile{name}[{max(by_id) + 1}] = '{{{values}}};  // by id"]

    lines = [f"// {BANNER}", "package protocol_pkg;"]
    lines.append("  // verilator lint_off UNUSEDPARAM")
    lines.append("  // Some of these concern only the host and the HLS kernels.")
    constants = CONSTANTS | {f"{name}_profile": profile.id for name, profile in PROFILES.items()}
    constants["entry_bits"] = curve.entry_bits
    constants["tag_bits"] = RECORDS["command"].widths["tag"]
    constants["row_count_bits"] = RECORDS["command"].widths["rows"]
    constants["checksum_bits"] = RECORDS["trailer"].widths["scalar_checksum"]
    lines += [f"  localparam int unsigned {camel(k)} = {v};" for k, v in constants.items()]
    lines += by_profile("bit", "Merges", lambda name: PROFILES[name].merge)
    lines += by_profile("int unsigned", "Adders", lambda name: cards[name].adders)
    lines += by_profile("int unsigned", "Buckets", lambda name: cards[name].buckets)
    lines += by_profile("int unsigned", "Words", lambda name: cards[name].report_words)
    lines += by_profile("bit", "HasG2", lambda name: cards[name].g2)
    lines.append("  // verilator lint_on UNUSEDPARAM")
    for name, record in RECORDS.items():
        lines.append("  typedef struct packed {")
        lines += [f"    logic [{w - 1}:0] {field};" for field, w in reversed(record.widths.items())]
        lines.append(f"  }} {name}_t;")
    return {"protocol_pkg.sv": "\n".join([*lines, "endpackage", ""])}
