"""BN254's card, which has four adders and both groups: by size, kind of scalars and cards."""

from .card import SIMULATED, by_kind, error, pace, shape
from .section import KIND_TITLES, Inputs, Section, against, milliseconds, table
from .simulation import LOPSIDED, Case, Record, predict, simulate, with_predictions

G1, G2 = GROUPS = "bn254", "bn254-g2"
NAMES = {G1: "G1", G2: "G2"}

# In cycles a point, by size or by kind of scalars.
SIZE_TARGETS = {G1: {12: 6.7, 16: 4.5, 20: 3.8}, G2: {12: 20, 16: 14.2, 20: 12.9}}
KIND_TARGETS = {"uniform": 4.5, "sparse": 2.2, "boolean": 1.15}
KINDS_IN_G2 = ("uniform", "sparse", "boolean")
EQUAL_VALUES = 8
MODELLED_SIZES = (22, 24)

SPEED_TARGETS = {16: 3.3, 18: 3.7}
"""The least speed of four cards over one, by size."""


def measure_sizes(_: Inputs) -> dict[str, list[Record]]:
    """Simulates each group at the sizes that have a target, and predicts it at MODELLED_SIZES."""
    cases = [Case(size, curve=group) for group in GROUPS for size in SIZE_TARGETS[group]]
    modelled = [Case(size, curve=group) for group in GROUPS for size in MODELLED_SIZES]
    return {"counted": with_predictions(simulate(cases)), "modelled": list(map(predict, modelled))}


def tabulate_sizes(data: dict[str, list[Record]]) -> str:
    """A table of simulated cycles, and one of modelled times."""
    counted, modelled = [], []
    for run in data["counted"]:
        group, size = run["case"]["curve"], run["case"]["log_size"]
        figure = against(pace(run), SIZE_TARGETS[group][size], at_most=True)
        figures = shape(run), f"{run['cycles']:,}", figure, error(run)
        counted.append([NAMES[group], f"2^{size}", *figures])
    for run in data["modelled"]:
        group, size = run["case"]["curve"], run["case"]["log_size"]
        figures = (
            shape(run),
            f"{run['plan']['table_bytes'] / 2**30:.1f}",
            f"{pace(run):.2f}",
            milliseconds(run["msm_seconds"]),
        )
        modelled.append([NAMES[group], f"2^{size}", *figures])
    time = f"milliseconds at an assumed {run['clock_mhz']:g} MHz"
    return table(
        ["group", "points", "plan", "cycles", "cycles a point", "the model's error"], counted
    ) + table(["modelled", "points", "plan", "table in GiB", "cycles a point", time], modelled)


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
    in_g1, in_g2 = (by_kind(data[group], "default") for group in GROUPS)
    return table(
        ["cycles a point, 2^16 scalars", "G1", "the model's error", "G2", "the model's error"],
        (
            [
                title,
                against(pace(run), KIND_TARGETS.get(run["case"]["scalars"]), at_most=True),
                error(run),
                *(
                    (f"{pace(in_g2[title]):.2f}", error(in_g2[title]))
                    if title in in_g2
                    else ("", "")
                ),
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
    "bn254-sizes": Section(SIMULATED, measure_sizes, tabulate_sizes),
    "bn254-kinds": Section(SIMULATED, measure_kinds, tabulate_kinds),
    "bn254-cards": Section(SIMULATED, measure_cards, tabulate_cards),
}
