"""BLS12-381's card: cycles by size, kind of scalars, activity, cards and memory budget."""

import math
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter

from optimsm.stats import ACTIVITIES

from .section import (
    CURVE,
    KIND_TITLES,
    Inputs,
    Section,
    against,
    bars,
    from_zero,
    milliseconds,
    table,
)
from .simulation import LOPSIDED, Case, Record, predict, run_case, simulate, with_predictions

PUBLISHED = tomllib.loads(Path(__file__).with_name("published.toml").read_text(encoding="utf-8"))
PAPER = "OPTIMSM, one U55C"
SIMULATED = "Simulated by the RTL's cycle counter, which is the same on any host"

SIZES = {
    "default": (12, 13, 14, 15, 16, 18, 20),
    "large": (12, 16, 20),
    "small": (12, 14, 16),
    "paper": (12, 14, 16, 18),
}
PROFILES = list(SIZES)
MODELLED_SIZES = range(12, 25)

# In cycles a point, by profile and size, or by kind of scalars.
SIZE_TARGETS = {
    "default": {12: 12.5, 16: 9, 18: 8.4, 20: 7.4},
    "large": {12: 8.6, 16: 6, 20: 5},
    "small": {},
    "paper": {18: 4_500_000 / 2**18},
}
KIND_TARGETS = {"uniform": 9, "runs": 10.5, "equal": 17.2, "sparse": 2.9, "boolean": 1.15}
KIND_TARGETS[LOPSIDED] = KIND_TARGETS["equal"]

G2 = f"{CURVE}-g2"
KINDS_IN_G2 = ("uniform", "sparse", "boolean")
KIND_COLUMNS = {
    "`default`": (CURVE, "default"),
    "`large`": (CURVE, "large"),
    "`paper`": (CURVE, "paper"),
    "G2 on `default`": (G2, "default"),
}

EQUAL_VALUES = 16
"""How many random values are tried as equal scalars, whose cycles depend on the value's digits."""

SPEED_TARGETS = {(4, "auto"): 3.7, (4, "iterations"): 3.6}
"""The least speed over one card, by the number of cards and the split."""


def pace(record: Record) -> float:
    """A run's cycles for each point."""
    return float(record["cycles"] / record["n"])


def error(record: Record) -> str:
    """The relative error of the planner's prediction of a run's cycles, as a percentage."""
    return f"{record['predicted'] / record['cycles'] - 1:+.2%}"


def pace_and_error(record: Record | None) -> tuple[str, str]:
    """Two cells of a table, which are empty if there is no run."""
    return (f"{pace(record):.2f}", error(record)) if record else ("", "")


def shape(record: Record) -> str:
    """A run's plan, written as window / planes / rounds / iterations."""
    return " / ".join(str(record["plan"][k]) for k in ("window", "planes", "rounds", "iterations"))


def powers_of_two(axes: Axes, exponents: Sequence[int], label: str) -> None:
    """Labels an abscissa whose values are exponents with those powers of two."""
    axes.set_xticks(exponents, [f"$2^{{{exponent}}}$" for exponent in exponents])
    axes.set_xlabel(label)


def measure_sizes(_: Inputs) -> dict[str, Any]:
    """Simulates each profile at its SIZES, and predicts it at MODELLED_SIZES."""
    cases = [Case(size, profile=profile) for profile in PROFILES for size in SIZES[profile]]
    modelled = [Case(size, profile=profile) for profile in PROFILES for size in MODELLED_SIZES]
    modelled += [Case(size, devices=4) for size in MODELLED_SIZES]
    return {"counted": with_predictions(simulate(cases)), "modelled": list(map(predict, modelled))}


def by_size(records: list[Record], profile: str, devices: int = 1) -> dict[int, Record]:
    """The runs of one profile and number of cards, by log2 of their size."""
    cases = ((record["case"], record) for record in records)
    return {
        c["log_size"]: r for c, r in cases if (c["profile"], c["devices"]) == (profile, devices)
    }


def tabulate_sizes(data: dict[str, Any]) -> str:
    """A table of simulated cycles, and one of modelled times beside published ones."""
    rows = []
    for run in data["counted"]:
        profile, size = run["case"]["profile"], run["case"]["log_size"]
        title = f"`{profile}`"
        counted = against(pace(run), SIZE_TARGETS[profile].get(size), at_most=True)
        rows.append([title, f"2^{size}", shape(run), f"{run['cycles']:,}", counted, error(run)])
    header = ["profile", "points", "plan", "cycles", "cycles a point", "the model's error"]

    sizes = MODELLED_SIZES[6::2]
    times = []
    for title, profile, devices in [
        ("`default`, one U55C", "default", 1),
        ("`large`, one U55C", "large", 1),
        ("`small`, one U55C", "small", 1),
        ("`paper`, one U55C", "paper", 1),
        ("`default`, four U55C", "default", 4),
    ]:
        modelled = by_size(data["modelled"], profile, devices)
        whole, cycles = (
            [milliseconds(modelled[size][key]) for size in sizes]
            for key in ("total_seconds", "msm_seconds")
        )
        clock = modelled[sizes[0]]["clock_mhz"]
        times.append([title, f"the whole MSM, modelled at an assumed {clock:g} MHz", *whole])
        times.append(["", "of which the card's cycles", *cycles])
    for title, entry in PUBLISHED.items():
        times.append([title, "published", *(entry["milliseconds"].get(str(s), "") for s in sizes)])
    return table(header, rows) + table(["milliseconds", "", *(f"2^{s}" for s in sizes)], times)


def plot_sizes(data: dict[str, Any], panels: Sequence[Axes]) -> None:
    """Draws the cycles a point at all sizes, and from 2^18 up on a finer scale."""
    paper = PUBLISHED[PAPER]
    published = {
        int(size): time * paper["clock_mhz"] * 1000 / 2 ** int(size)
        for size, time in paper["milliseconds"].items()
    }
    for axes, first in zip(panels, (12, 18), strict=True):
        for profile, colour in zip(PROFILES, ("C0", "C4", "C2", "C1"), strict=True):
            for key, style, label in (("counted", "o", None), ("modelled", "-", profile)):
                runs = {s: pace(r) for s, r in by_size(data[key], profile).items() if s >= first}
                axes.plot(list(runs), list(runs.values()), style, color=colour, label=label)
        axes.plot(list(published), list(published.values()), "kx", label="OPTIMSM, published")
        powers_of_two(axes, range(first, 25, 2 if first == 12 else 1), "points")
        axes.set_ylabel("cycles a point")
    panels[0].set_yscale("log")
    ticks = [5, 7, 10, 15, 20, 30, 50, 100, 170]
    panels[0].set_yticks(ticks, map(str, ticks))
    panels[0].yaxis.set_minor_formatter(NullFormatter())
    from_zero(panels[1])
    panels[0].legend(title="dots simulated, lines modelled")


def measure_kinds(inputs: Inputs) -> list[Record]:
    """Simulates 2^16 scalars of each kind, and the witness if there is one.

    Profile `paper` takes hundreds of cycles a point on repeated scalars, so it is spared those.
    """
    witness = [str(inputs.witness)] if inputs.witness else []
    cases = [Case(16, "equal", seed=seed) for seed in range(EQUAL_VALUES)]
    cases += [Case(16, kind) for kind in (LOPSIDED, *KIND_TITLES, *witness) if kind != "equal"]
    default = simulate(sorted(cases, key=lambda case: case.scalars != "uniform"))
    others = [Case(16, kind, "large") for kind in (*KIND_TITLES, *witness) if kind != "equal"]
    others += [Case(16, kind, "paper") for kind in ("uniform", *witness)]
    others += [Case(16, kind, curve=G2) for kind in KINDS_IN_G2]
    return with_predictions(default + simulate(others))


def by_kind(records: list[Record], group: str, profile: str) -> dict[str, Record]:
    """One card's runs by their rows' titles. Equal scalars give their best, median and worst."""
    own = [r for r in records if (r["case"]["curve"], r["case"]["profile"]) == (group, profile)]
    equal = sorted((record for record in own if record["case"]["scalars"] == "equal"), key=pace)
    titles = KIND_TITLES | {LOPSIDED: "all equal, with every digit for one adder"}
    rows = {}
    for record in own:
        kind = record["case"]["scalars"]
        if kind == "equal":
            for rank, index in (("best", 0), ("median", len(equal) // 2), ("worst", -1)):
                rows[f"all equal, the {rank} of {len(equal)} random values"] = equal[index]
        else:
            rows[titles.get(kind) or f"{Path(kind).name}, {record['n']:,} values"] = record
    return rows


def tabulate_kinds(records: list[Record]) -> str:
    """A table of the cycles a point on each kind of scalars."""
    default, *others = (by_kind(records, *card) for card in KIND_COLUMNS.values())
    header = (cell for title in KIND_COLUMNS for cell in (title, "the model's error"))
    return table(
        ["cycles a point, 2^16 scalars", *header],
        (
            [
                title,
                against(pace(run), KIND_TARGETS.get(run["case"]["scalars"]), at_most=True),
                error(run),
                *(cell for runs in others for cell in pace_and_error(runs.get(title))),
            ]
            for title, run in default.items()
        ),
    )


def plot_kinds(records: list[Record], panels: Sequence[Axes]) -> None:
    """Draws a bar for each kind of scalars in G1, on each profile that was simulated with it."""
    runs = {profile: by_kind(records, CURVE, profile) for profile in ("default", "large", "paper")}
    titles = list(runs["default"])
    series: dict[str, Sequence[float]] = {
        f"profile {profile}": [pace(own[title]) if title in own else math.nan for title in titles]
        for profile, own in runs.items()
    }
    bars(panels[0], titles, series, "%.1f")
    panels[0].set_xlabel("cycles a point, simulated")
    panels[0].legend()


def measure_activity(_: Inputs) -> list[Record]:
    """Simulates the cases whose adders' activity is shown. Other sections share these runs."""
    cases = [Case(size) for size in (12, 16, 20)]
    cases += [Case(16, kind) for kind in ("runs", "equal", "sparse", "boolean")]
    return simulate([*cases, Case(16, profile="paper")])


def by_adder(records: list[Record]) -> dict[str, list[float]]:
    """Each adder's shares of its card's cycles, in the order of ACTIVITIES, by a row's title."""
    shares = {}
    for run in records:
        case, (card,) = run["case"], run["devices"]
        title = f"2^{case['log_size']}, {KIND_TITLES[case['scalars']]}"
        for index, adder in enumerate(card["adders"]):
            whose = f"adder {index}" if len(card["adders"]) > 1 else f"profile {case['profile']}"
            shares[f"{title}, {whose}"] = [adder[name] / card["cycles"] for name in ACTIVITIES]
    return shares


def tabulate_activity(records: list[Record]) -> str:
    """A table of how each adder spent its cycles."""
    rows = ([title, *(f"{s:.1%}" for s in shares)] for title, shares in by_adder(records).items())
    return table(["share of the cycles", *ACTIVITIES], rows)


def plot_activity(records: list[Record], panels: Sequence[Axes]) -> None:
    """Draws how each adder spent its cycles, as a stacked bar."""
    (axes,) = panels
    shares = by_adder(records)
    for index, activity in enumerate(ACTIVITIES):
        widths = [100 * own[index] for own in shares.values()]
        starts = [100 * sum(own[:index]) for own in shares.values()]
        axes.barh(list(shares), widths, left=starts, label=activity)
    axes.set(xlabel="per cent of the card's cycles, simulated", xlim=(0, 100))
    axes.set_ylim(len(shares) - 0.5, -0.5)
    axes.grid(axis="y", visible=False)
    axes.legend(ncols=len(ACTIVITIES), loc="lower right", bbox_to_anchor=(1, 1), frameon=False)


def measure_cards(_: Inputs) -> list[Record]:
    """Simulates 2^18 points on 1 to 8 cards with the planner's split, and on 4 with the paper's."""
    cases = [Case(18, devices=cards) for cards in (1, 2, 3, 4, 8)]
    return with_predictions(simulate([*cases, Case(18, devices=4, split="iterations")]))


def tabulate_cards(records: list[Record]) -> str:
    """A table of the cycles and the speed for each number of cards and split."""
    rows = []
    for run in records:
        cards, asked = run["case"]["devices"], run["case"]["split"]
        speed = against(records[0]["cycles"] / run["cycles"], SPEED_TARGETS.get((cards, asked)))
        title = cards if asked == "auto" else f"{cards}, `--split {asked}`"
        split = run["plan"]["split"] if cards > 1 else ""
        rows.append([title, shape(run), split, f"{run['cycles']:,}", speed, error(run)])
    figures = ["cycles", "speed over one card", "the model's error"]
    return table(["cards, 2^18 points", "plan", "split", *figures], rows)


def plot_cards(records: list[Record], panels: Sequence[Axes]) -> None:
    """Draws the speed by the number of cards, beside the paper's figure for four."""
    (axes,) = panels
    planned = [run for run in records if run["case"]["split"] == "auto"]
    cards = [len(run["devices"]) for run in planned]
    one, four = (PUBLISHED[name]["milliseconds"]["18"] for name in (PAPER, "OPTIMSM, four U55C"))
    axes.plot(cards, cards, ":", color="grey", label="ideal")
    speeds = [planned[0]["cycles"] / run["cycles"] for run in planned]
    axes.plot(cards, speeds, "o-", label="profile default, simulated")
    axes.plot([4], [one / four], "kx", label="OPTIMSM, published")
    axes.set(xlabel="cards, on $2^{18}$ points", ylabel="speed over one card", xticks=cards)
    axes.legend()


def measure_budgets(_: Inputs) -> list[Record]:
    """Simulates 2^16 points with memory for half a plane of the table, and for 1 to 8 planes."""
    return simulate(Case(16, memory=int(6.1 * 2**20 * planes)) for planes in (0.5, 1, 2, 4, 8))


def tabulate_budgets(records: list[Record]) -> str:
    """A table of the plan and the cycles a point under each memory budget."""
    return table(
        ["table in MiB, 2^16 points", "plan", "chunks", "cycles a point"],
        (
            [
                f"{r['plan']['table_bytes'] / 2**20:.0f}",
                shape(r),
                r["plan"]["chunks"],
                f"{pace(r):.2f}",
            ]
            for r in records
        ),
    )


def plot_budgets(records: list[Record], panels: Sequence[Axes]) -> None:
    """Draws the simulated time by the table's size, in milliseconds as the CPU's is."""
    (axes,) = panels
    sizes = [round(run["plan"]["table_bytes"] / 2**20) for run in records]
    axes.plot(sizes, [run["cycles"] / run["clock_mhz"] / 1000 for run in records], "o-")
    axes.set_xscale("log", base=2)
    axes.set_xticks(sizes, map(str, sizes))
    axes.set_xlabel("table in MiB, $2^{16}$ points")
    from_zero(axes)
    axes.set_ylabel(f"simulated ms, at an assumed {records[0]['clock_mhz']:g} MHz")


def measure_simulator(_: Inputs) -> list[Record]:
    """Runs an MSM on `sim`, then one on `sim-exact`, each alone so that its wall time counts."""
    return [run_case(Case(14)), run_case(Case(10, backend="sim-exact"))]


def tabulate_simulator(records: list[Record]) -> str:
    """A table of how many cycles each backend simulates in a second."""
    speeds = {run["backend"]: run["cycles"] / run["seconds"]["msm"] / 1000 for run in records}
    rows = ([f"`{backend}`", f"{speed:,.2f}"] for backend, speed in speeds.items())
    return table(["uniform scalars", "thousand cycles a second"], rows)


SECTIONS = {
    "sizes": Section(SIMULATED, measure_sizes, tabulate_sizes, plot_sizes, panels=2),
    "kinds": Section(SIMULATED, measure_kinds, tabulate_kinds, plot_kinds, height=6.6),
    "activity": Section(SIMULATED, measure_activity, tabulate_activity, plot_activity, height=4.8),
    "cards": Section(SIMULATED, measure_cards, tabulate_cards, plot_cards),
    "budgets": Section(SIMULATED, measure_budgets, tabulate_budgets, plot_budgets),
    "simulator": Section("Measured on one of {host}", measure_simulator, tabulate_simulator),
}
