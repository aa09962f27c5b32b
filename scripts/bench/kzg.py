"""The CPU backend beside ckzg."""

from functools import partial

import ckzg  # type: ignore[import-not-found]
import numpy as np

import optimsm
from optimsm import workloads
from optimsm.benchmark import timed

from .race import race, through
from .section import CURVE, Inputs, Section, against, milliseconds, table

TURNS = 30


def measure(inputs: Inputs) -> dict[str, dict[str, float]]:
    """Times ckzg and optimsm as they load Ethereum's setup and commit to a blob.

    Both have one thread, as ckzg can use no more. Our load checks every point and builds the table.
    """
    if (setup := inputs.kzg_setup) is None:
        return {}
    engine, our_load = timed(
        lambda: optimsm.Engine(optimsm.read_points(setup, threads=1), "cpu", threads=1)
    )
    settings, their_load = timed(lambda: ckzg.load_trusted_setup(str(setup), 0))
    blob = np.asarray(workloads.scalars(CURVE, len(engine))).view(np.uint8)[:, ::-1].tobytes()
    theirs = partial(ckzg.blob_to_kzg_commitment, blob, settings)
    mine = through(lambda: engine.msm(optimsm.read_scalars(blob, format="be")).to_bytes())
    commit = race({"ckzg": (through(theirs), theirs()), "ours": (mine, theirs())}, TURNS)
    return {"load the setup": {"ckzg": their_load, "ours": our_load}, "commit to a blob": commit}


def tabulate(data: dict[str, dict[str, float]]) -> str:
    """A table of both times for each step, or a remark that the setup was not given."""
    if not data:
        return "Not measured: set `KZG_SETUP` to Ethereum's `trusted_setup.txt`.\n\n"
    rows = []
    for (step, seconds), bound in zip(data.items(), (1, 0.5), strict=True):
        ratio = against(seconds["ours"] / seconds["ckzg"], bound, at_most=True)
        rows.append([step, *map(milliseconds, seconds.values()), ratio])
    return table(["milliseconds", "ckzg", "ours", "ours over ckzg"], rows)


SECTIONS = {"kzg": Section("Measured on one of {host}", measure, tabulate)}
