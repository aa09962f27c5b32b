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
    merge: bool
    min_window: int
    min_iterations: int
    max_iterations: int
    curve: str | None = None
    """The only curve that has this profile, if not all have it."""


_protocol = declaration("protocol")
_profiles = declaration("profiles")

PROFILES = {name: Profile(**entry) for name, entry in _profiles["profiles"].items()}
CONSTANTS: dict[str, int] = {"version": _protocol["version"], **_protocol["constants"]}
# A bucket of G2 takes 2^g2_part_bits of G1, and G2 has fewer segments by the same factor.
CONSTANTS["g2_part_bits"] = (CONSTANTS["g2_parts"] - 1).bit_length()
RECORDS = {name: Record(widths) for name, widths in _protocol["records"].items()}
KERNELS: dict[str, list[str]] = _protocol["kernels"]
ASSUMED: dict[str, int] = _profiles["assumed"]
CHANNELS: dict[str, int] = _profiles["channels"]
CHANNEL_BYTES: int = declaration("u55c")["channel_mebibytes"] << 20
URAM_WORDS = 4096


def profiles_of(curve: str) -> list[str]:
    """The names of the profiles that a curve has a card of."""
    return [name for name, profile in PROFILES.items() if profile.curve in (None, curve)]


@dataclass(frozen=True)
class Card:
    """What one profile's card has on one curve."""

    adders: int = 1
    buckets: int = 2 ** CONSTANTS["bucket_bits"]
    g2: bool = False

    def __post_init__(self) -> None:
        most_buckets = 2 ** CONSTANTS["bucket_bits"]
        if self.buckets not in range(URAM_WORDS, most_buckets + 1, URAM_WORDS):
            raise ValueError(f"{self}: buckets is a multiple of {URAM_WORDS} up to {most_buckets}")
        if self.adders < 1 or self.report_words >> RECORDS["report"].widths["words"]:
            raise ValueError(f"{self}: a report cannot hold that number of adders")

    @staticmethod
    def of(curve: str, profile: str) -> "Card":
        """The card that platform/profiles.toml declares."""
        if profile not in profiles_of(curve):
            raise ValueError(f"there is no card for {curve} in profile {profile}")
        return Card(**_profiles["cards"].get(curve, {}).get(profile, {}))

    @property
    def adder_words(self) -> int:
        """The words of one adder in a job's result."""
        return 1 + CONSTANTS["sum_words"] * (CONSTANTS["g2_parts"] if self.g2 else 1)

    @property
    def report_words(self) -> int:
        """The words of a job's result."""
        return 1 + self.adders * self.adder_words


_cards = [Card()]
for _curve, _declared in _profiles["cards"].items():
    if _curve not in declaration("curves") or not _declared.keys() <= PROFILES.keys():
        raise ValueError(f"[cards.{_curve}] in profiles.toml names an unknown curve or profile")
    _cards += [Card.of(_curve, name) for name in _declared]
CONSTANTS["max_adders"] = max(card.adders for card in _cards)
CONSTANTS["max_report_words"] = max(card.report_words for card in _cards)


def camel(name: str) -> str:
    """A name in CamelCase: `tile_rows` becomes `TileRows`."""
    return name.title().replace("_", "")
