"""One card's floorplan, from platform/floorplan.toml."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from . import declaration
from .protocol import Card

HOME = "SLR1"
"""The SLR of the kernel's own logic."""

PORTS = "SLR0"
"""The SLR of the HLS kernels, and so of the other end of every stream."""


def matches(pattern: str, path: str) -> bool:
    """Whether a path fits a pattern, in which * is any part of one name and [ is only itself."""
    return bool(re.fullmatch(re.escape(pattern).replace(r"\*", "[^.]*"), path))


def _nearest(patterns: Iterable[str], path: str) -> str | None:
    """The pattern that names the instance, or else the closest one above it."""
    while path:
        if found := [pattern for pattern in patterns if matches(pattern, path)]:
            return found[-1]
        path = path.rpartition(".")[0]
    return None


def _flat(*tables: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for table in tables:
        for key, value in table.items():
            if isinstance(value, str):
                yield key, value
            else:
                yield from ((f"{key}.{rest}", place) for rest, place in _flat(value))


@dataclass(frozen=True)
class Floorplan:
    """Each instance's SLRs and block, both given by patterns of paths below the kernel."""

    places: Mapping[str, tuple[str, str]]
    """The SLRs of an instance's inputs and of its outputs, which differ only for a crossing."""
    blocks: Mapping[str, Iterable[str]]

    @staticmethod
    def of(curve: str, profile: str) -> "Floorplan":
        """One card's floorplan: the places that all cards share, and its own or its curve's."""
        declared = declaration("floorplan")
        adders = Card.of(curve, profile).adders
        tables = declared["places"]
        own = next(tables[key] for key in (f"{curve}_{profile}", curve, "usual") if key in tables)
        places = {}
        for pattern, place in _flat(tables["all"], own):
            if all(int(index) < adders for index in re.findall(r"gen_adders\[(\d+)\]", pattern)):
                slrs = place.split(" to ")
                places[pattern] = (slrs[0], slrs[-1])
        return Floorplan(places, declared["blocks"])

    def is_placed(self, path: str) -> bool:
        """Whether `places` names the instance itself."""
        return any(matches(pattern, path) for pattern in self.places)

    def names(self, path: str) -> bool:
        """Whether either table names the instance itself."""
        patterns = (pattern for block in self.blocks.values() for pattern in block)
        return self.is_placed(path) or any(matches(pattern, path) for pattern in patterns)

    def slrs(self, path: str) -> tuple[str, str]:
        """The SLRs of an instance's inputs and outputs, by its own entry or an ancestor's."""
        pattern = _nearest(self.places, path)
        return self.places[pattern] if pattern else (HOME, HOME)

    def block(self, path: str) -> str:
        """The name of the block that holds an instance."""
        names = {pattern: name for name, patterns in self.blocks.items() for pattern in patterns}
        pattern = _nearest(names, path)
        return names[pattern] if pattern else next(iter(self.blocks))
