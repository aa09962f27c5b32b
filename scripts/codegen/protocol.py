"""The host-card protocol and the profiles, as Python values."""

from dataclasses import dataclass

from . import declaration


@dataclass(frozen=True)
class Record:
    """A record of the protocol: its bit fields, from the lowest bit up."""

    widths: dict[str, int]

    @property
    def bits(self) -> int:
        """The width of the whole record."""
        return sum(self.widths.values())

    def offset(self, name: str) -> int:
        """The lowest bit of a field."""
        return sum(list(self.widths.values())[: list(self.widths).index(name)])

    def pack(self, **values: int) -> int:
        """The record with these fields set and the others zero."""
        return sum(value << self.offset(name) for name, value in values.items())

    def unpack(self, word: int) -> dict[str, int]:
        """Every field's value."""
        return {name: (word >> self.offset(name)) % 2**bits for name, bits in self.widths.items()}


@dataclass(frozen=True)
class Profile:
    """One entry of platform/profiles.toml."""

    id: int
    adders: int
    merge: bool
    min_window: int
    min_iterations: int
    max_iterations: int

    def adders_on(self, curve: str) -> int:
        """The adders of this profile's card for a curve."""
        return min(self.adders, room(curve))


_protocol = declaration("protocol")
_profiles = declaration("profiles")

PROFILES = {name: Profile(**entry) for name, entry in _profiles["profiles"].items()}
CONSTANTS: dict[str, int] = {"version": _protocol["version"], **_protocol["constants"]}
CONSTANTS["max_adders"] = max(profile.adders for profile in PROFILES.values())
CONSTANTS["report_words"] = 1 + CONSTANTS["max_adders"] * CONSTANTS["adder_words"]
RECORDS = {name: Record(widths) for name, widths in _protocol["records"].items()}
KERNELS: dict[str, list[str]] = _protocol["kernels"]
ASSUMED: dict[str, int] = _profiles["assumed"]
CHANNELS: dict[str, int] = _profiles["channels"]
CHANNEL_BYTES: int = declaration("u55c")["channel_mebibytes"] << 20


def room(curve: str) -> int:
    """The most adders of a curve that fit the card."""
    return int(_profiles["room"].get(curve, 1))


def camel(name: str) -> str:
    """A name in CamelCase: `tile_rows` becomes `TileRows`."""
    return name.title().replace("_", "")
