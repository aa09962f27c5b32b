"""The default cards of BN254, and of BLS12-381 in G2: cycles by group and size."""

from functools import partial

from .card import SIMULATED, error, pace, shape
from .section import Inputs, Section, against, milliseconds, table
from .simulation import Case, Record, predict, simulate, with_predictions

Targets = dict[str, dict[int, float | None]]
"""In cycles a point, by group and by each size to simulate."""

TARGETS: dict[str, Targets] = {
    "g2-sizes": {"bls12-381-g2": {12: None, 16: 27.5, 20: 25}},
    "bn254-sizes": {"bn254": {12: 6.7, 16: 4.5, 20: 3.8}, "bn254-g2": {12: 20, 16: 14.2, 20: 12.9}},
}
MODELLED_SIZES = (22, 24)


def measure(targets: Targets, _: Inputs) -> dict[str, list[Record]]:
    """Simulates each group at its sizes, and predicts it at MODELLED_SIZES."""
    cases = [Case(size, curve=group) for group, sizes in targets.items() for size in sizes]
    modelled = [Case(size, curve=group) for group in targets for size in MODELLED_SIZES]
    return {"counted": with_predictions(simulate(cases)), "modelled": list(map(predict, modelled))}


def heading(run: Record) -> list[str]:
    """The cells that begin a run's row: its group, its size and its plan."""
    case = run["case"]
    return ["G2" if case["curve"].endswith("-g2") else "G1", f"2^{case['log_size']}", shape(run)]


def tabulate(targets: Targets, data: dict[str, list[Record]]) -> str:
    """A table of simulated cycles, and one of modelled times."""
    counted, modelled = [], []
    for run in data["counted"]:
        target = targets[run["case"]["curve"]][run["case"]["log_size"]]
        figure = against(pace(run), target, at_most=True)
        counted.append([*heading(run), f"{run['cycles']:,}", figure, error(run)])
    for run in data["modelled"]:
        times = (milliseconds(run[key]) for key in ("msm_seconds", "total_seconds"))
        table_size = f"{run['plan']['table_bytes'] / 2**30:.1f}"
        modelled.append([*heading(run), table_size, f"{pace(run):.2f}", *times])
    header = [f"modelled, at an assumed {run['clock_mhz']:g} MHz", "points", "plan", "table in GiB"]
    header += ["cycles a point", "the cycles, ms", "the whole MSM, ms"]
    return table(
        ["group", "points", "plan", "cycles", "cycles a point", "the model's error"], counted
    ) + table(header, modelled)


SECTIONS = {
    name: Section(SIMULATED, partial(measure, targets), partial(tabulate, targets))
    for name, targets in TARGETS.items()
}
