"""BN254's card, which has four adders and both groups: by kind of scalars and by cards."""

from .card import KINDS_IN_G2, SIMULATED, by_kind, error, pace, pace_and_error, shape
from .section import KIND_TITLES, Inputs, Section, against, table
from .simulation import LOPSIDED, Case, Record, simulate, with_predictions

G1, G2 = GROUPS = "bn254", "bn254-g2"

# In cycles a point.
KIND_TARGETS = {"uniform": 4.5, "sparse": 2.2, "boolean": 1.15}
EQUAL_VALUES = 8

SPEED_TARGETS = {16: 3.3, 18: 3.7}
"""The least speed of four cards over one, by size."""


def measure_kinds(_: Inputs) -> dict[str, list[Record]]:
    """Simulates 2^16 scalars of each kind in G1, and of KINDS_IN_G2 in G2."""
    in_g1 = [Case(16, curve=G1)]
    in_g1 += [Case(16, "equal", curve=G1, seed=seed) for seed in range(EQUAL_VALUES)]
    others = (kind for kind in (LOPSIDED, *KIND_TITLES) if kind not in ("uniform", "equal"))
    in_g1 += [Case(16, kind, curve=G1) for kind in others]
    in_g2 = [Case(16, kind, curve=G2) for kind in KINDS_IN_G2]
    return {G1: with_predictions(simulate(in_g1)), G2: with_predictions(simulate(in_g2))}


def tabulate_kinds(data: dict[str, list[Record]]) -> str:
    """A table of the cycles a point on each kind of scalars."""
    in_g1, in_g2 = (by_kind(data[group], group, "default") for group in GROUPS)
    return table(
        ["cycles a point, 2^16 scalars", "G1", "the model's error", "G2", "the model's error"],
        (
            [
                title,
                against(pace(run), KIND_TARGETS.get(run["case"]["scalars"]), at_most=True),
                error(run),
                *pace_and_error(in_g2.get(title)),
            ]
            for title, run in in_g1.items()
        ),
    )


def measure_cards(_: Inputs) -> list[Record]:
    """Simulates G1 on one card and then on four, at each size of SPEED_TARGETS."""
    cases = [Case(size, curve=G1, devices=cards) for size in SPEED_TARGETS for cards in (1, 4)]
    return with_predictions(simulate(cases))


def tabulate_cards(records: list[Record]) -> str:
    """A table of the cycles of four cards, and of their speed over one."""
    rows = []
    for one, four in zip(records[::2], records[1::2], strict=True):
        size = four["case"]["log_size"]
        speed = against(one["cycles"] / four["cycles"], SPEED_TARGETS[size])
        plan = shape(four), four["plan"]["split"]
        rows.append([f"2^{size}", *plan, f"{four['cycles']:,}", speed, error(four)])
    figures = ["cycles", "speed over one card", "the model's error"]
    return table(["points in G1, on four cards", "plan", "split", *figures], rows)


SECTIONS = {
    "bn254-kinds": Section(SIMULATED, measure_kinds, tabulate_kinds),
    "bn254-cards": Section(SIMULATED, measure_cards, tabulate_cards),
}
