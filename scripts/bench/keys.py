"""What a resident Groth16 key costs: the time to open it, and its growth with the circuit."""

import json
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import optimsm
from optimsm.benchmark import peak_memory, restart_peak, timed

from . import circuits, contenders, vector_codes
from .circuits import Files
from .race import seconds_to_open
from .section import Inputs, Section, against, milliseconds, table

OPENING_TURNS = 3
MOST_GROWTH = 12


def _prove(prover: optimsm.Groth16, files: Files, proof: Path) -> float:
    (document, _), seconds = timed(lambda: prover.prove(files.wtns))
    proof.write_text(json.dumps(document), encoding="utf-8")
    return seconds


def _open(key: Path) -> float:
    return seconds_to_open(lambda: optimsm.Groth16(key, "cpu"))


def opening(files: Files) -> dict[str, float]:
    """The best times to open the zkey and the key saved from it, and the bytes of the latter."""
    with TemporaryDirectory() as folder:
        with optimsm.Groth16(files.zkey, "cpu") as prover:
            prover.save(saved := Path(folder, "key"))
        turns = [(_open(files.zkey), _open(saved)) for _ in range(OPENING_TURNS)]
        of_zkey, of_saved = map(min, zip(*turns, strict=True))
        return {"zkey": of_zkey, "saved": of_saved, "bytes": saved.stat().st_size}


def footprint(files: Files) -> dict[str, float]:
    """The time of a proof, and the memory that the key and a proof add to the process."""
    before = restart_peak() or 0
    with optimsm.Groth16(files.zkey, "cpu") as prover:
        (seconds,) = contenders.race(files, {"ours": partial(_prove, prover, files)}).values()
    return {"constraints": files.constraints, "seconds": seconds, "bytes": peak_memory() - before}


def measure_one_code() -> dict[str, Any]:
    """Measures two sizes of one circuit, then opens each circuit's key."""
    recipes = circuits.CIRCUITS
    sizes = [footprint(circuits.prepared(*each)) for each in (circuits.TENTH, recipes["Poseidon"])]
    opened = {title: opening(circuits.prepared(*recipe)) for title, recipe in recipes.items()}
    return {"sizes": sizes, "opening": opened}


def measure(_: Inputs) -> dict[str, Any]:
    """Measures with each instruction set, and gives the figures by its name."""
    return vector_codes.under_each(measure_one_code)


def tabulate(data: dict[str, Any]) -> str:
    """A table of the times to open a key, and one of the growth with ten times the constraints."""
    opened, growth = [], []
    for code, measured in data.items():
        for title, key in measured["opening"].items():
            times = map(milliseconds, (key["zkey"], key["saved"]))
            opened.append([f"{title}, {code}", *times, f"{key['bytes'] / 2**20:,.0f}"])
        small, large = measured["sizes"]
        ratios = (large[k] / small[k] for k in ("seconds", "bytes"))
        cells = (against(ratio, MOST_GROWTH, at_most=True) for ratio in ratios)
        growth.append([code, *cells, f"{large['bytes'] / 2**20:,.0f}"])
    sizes = f"Poseidon, {large['constraints']:,} constraints ÷ {small['constraints']:,}"
    text = table(
        ["opening a prover", "its zkey, ms", "its saved key, ms", "that file, MiB"], opened
    )
    return text + table([sizes, "time", "memory", "the larger one's memory, MiB"], growth)


SECTIONS = {"keys": Section("Measured on {host}", measure, tabulate)}
