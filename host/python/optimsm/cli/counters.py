"""Cards' counters, for people."""

from collections.abc import Iterable

from ..stats import ACTIVITIES, Adder, Card
from .terminal import counted


def rows(cards: Iterable[Card]) -> list[tuple[str, str]]:
    """The report's row for each card, and below it a row for each of its adders."""
    listed = []
    for card in cards:
        listed.append((f"card {card.id}", _totals(card)))
        listed += [(f"  adder {i}", _shares(a, card.cycles)) for i, a in enumerate(card.adders)]
    return listed


def _totals(card: Card) -> str:
    aggregating = sum(adder.aggregation_additions for adder in card.adders)
    return (
        f"{counted(card.cycles, 'cycle')}, {counted(card.additions, 'addition')} "
        f"({aggregating:,} to aggregate), {counted(card.stalls, 'stall')}"
    )


def _shares(adder: Adder, cycles: int) -> str:
    return ", ".join(f"{adder[activity] / cycles:.1%} {activity}" for activity in ACTIVITIES)
