"""Whole Groth16 proofs on BN254: beside other provers, by size, and on a simulated card.

A driver is started with a zkey and a wtns. Each line on its standard input names a file, to which
it writes a proof as snarkjs does. It answers with a line that holds the seconds of the proof alone.
"""

import compileall
import json
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from matplotlib.axes import Axes

import optimsm
from optimsm.benchmark import peak_memory, restart_peak, timed

from . import circuits
from .circuits import SNARKJS, Files
from .section import Inputs, Section, against, bars, milliseconds, table

CIRCUITS = {
    "SHA-256": ("hash", "Sha256(512)", 512, 2),
    "Poseidon": ("dense", "Dense(120)", 2, 2**250),
}
TENTH = "tenth", "Dense(12)", 2, 2**250
TURNS = 3
RESIDENT, ONE_OFF = MODES = "with the key resident", "from the files"
TARGETS = {"ark-circom": 2, "taceo-groth16": 2, "snarkjs": 5}
"""Our least speed over each prover with the key resident. From the files the target is 1."""

Prove = Callable[[Path], float]
"""Writes a proof to the given path, and returns the seconds that proving took."""


def drivers(work: Path) -> dict[str, list[str | Path]]:
    """The commands of the other provers that make has built, by name."""
    rust = work / "provers/release/rust-provers"
    found: dict[str, list[str | Path]] = {
        name: [rust, name] for name in ("ark-circom", "taceo-groth16") if rust.exists()
    }
    script = Path(__file__).with_name("snarkjs_driver.cjs")
    return found | {"snarkjs": ["node", script, SNARKJS.parents[1] / "snarkjs"]}


def _ask(driver: "subprocess.Popen[str]", proof: Path) -> float:
    assert driver.stdin and driver.stdout
    print(proof, file=driver.stdin, flush=True)
    return float(driver.stdout.readline())


def _ours(prover: optimsm.Groth16, witness: optimsm.Scalars, proof: Path) -> float:
    (document, _), seconds = timed(lambda: prover.prove(witness))
    proof.write_text(json.dumps(document), encoding="utf-8")
    return seconds


@contextmanager
def resident(files: Files, work: Path) -> Iterator[dict[str, Prove]]:
    """Starts every prover and has it load the key and the witness, which is then not timed."""
    with ExitStack() as stack:
        provers: dict[str, Prove] = {}
        for name, command in drivers(work).items():
            driver = subprocess.Popen(
                [*command, *files[:2]], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            )
            provers[name] = partial(_ask, stack.enter_context(driver))
        prover = stack.enter_context(optimsm.Groth16(files.zkey, "cpu"))
        yield provers | {"ours": partial(_ours, prover, optimsm.read_scalars(files.wtns))}


def one_off(files: Files, work: Path) -> dict[str, Prove]:
    """Every prover as a new process for each proof, timed from its start to its end."""
    compileall.compile_dir(Path(optimsm.__file__).parent, quiet=1)  # as pip does when it installs

    def run(command: Sequence[str | Path], proof: Path) -> float:
        is_ours = command[0] == sys.executable
        outputs = [proof, proof.with_name("ours.json"), "--backend=cpu"] if is_ours else []
        start = partial(subprocess.run, input=f"{proof}\n", text=True, stdout=subprocess.DEVNULL)
        return timed(lambda: start([*command, *files[:2], *outputs], check=True))[1]

    commands = drivers(work) | {"ours": [sys.executable, "-m", "optimsm", "prove"]}
    return {name: partial(run, command) for name, command in commands.items()}


def verify(files: Files, proof: Path) -> None:
    """Raises unless snarkjs accepts the proof with the public values of the witness."""
    count = json.loads(files.verification_key.read_text(encoding="utf-8"))["nPublic"]
    values, public = optimsm.read_scalars(files.wtns)[1 : count + 1], proof.with_name("public")
    public.write_text(json.dumps(list(map(str, values))), encoding="utf-8")
    command = SNARKJS, "groth16", "verify", files.verification_key, public, proof
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def race(files: Files, provers: dict[str, Prove]) -> dict[str, float]:
    """Each prover's best time of TURNS. Its last proof is verified."""
    with TemporaryDirectory() as name:
        proofs = {prover: Path(name, prover) for prover in provers}
        times = [{k: prove(proofs[k]) for k, prove in provers.items()} for _ in range(TURNS)]
        for proof in proofs.values():
            verify(files, proof)
    return {prover: min(turn[prover] for turn in times) for prover in provers}


def footprint(files: Files) -> dict[str, float]:
    """The time of a proof, and the memory that the key and a proof add to the process."""
    before = restart_peak() or 0
    with optimsm.Groth16(files.zkey, "cpu") as prover:
        best = race(files, {"ours": partial(_ours, prover, optimsm.read_scalars(files.wtns))})
    used = peak_memory() - before
    return {"constraints": files.constraints, "seconds": best["ours"], "bytes": used}


def stages(files: Files, backend: str) -> dict[str, Any]:
    """The statistics of each stage of a verified proof. On `cpu` they are the best of TURNS."""
    with optimsm.Groth16(files.zkey, backend) as prover, TemporaryDirectory() as name:
        runs, proof = [], Path(name, "proof")
        for _ in range(TURNS if backend == "cpu" else 1):
            _ours(prover, optimsm.read_scalars(files.wtns), proof)
            runs.append(prover.stats["stages"])
        verify(files, proof)
    return {key: min((run[key] for run in runs), key=lambda s: s["seconds"]) for key in runs[0]}


def measure(inputs: Inputs) -> dict[str, Any]:
    """Races the provers and times our stages on each circuit, then measures two sizes of one."""
    data: dict[str, Any] = {"circuits": {}}
    for title, recipe in CIRCUITS.items():
        files = circuits.prepared(*recipe)
        with resident(files, inputs.work) as provers:
            times = {RESIDENT: race(files, provers)}
        times[ONE_OFF] = race(files, one_off(files, inputs.work))
        by_backend = {backend: stages(files, backend) for backend in ("cpu", "sim")}
        data["circuits"][f"{title}, {files.constraints:,}"] = {"times": times, **by_backend}
    data["sizes"] = [footprint(circuits.prepared(*each)) for each in (TENTH, CIRCUITS["Poseidon"])]
    return data


def ratios(times: dict[str, float]) -> dict[str, float]:
    """Our speed over each other prover's."""
    return {name: seconds / times["ours"] for name, seconds in times.items() if name != "ours"}


def with_card(circuit: dict[str, Any]) -> tuple[dict[str, float], float]:
    """The card's simulated seconds in each stage, and the modelled seconds of the whole proof.

    The model overlaps the card's stages with the CPU's as Prover::prove() does.
    """
    cpu = {name: stage["seconds"] for name, stage in circuit["cpu"].items()}
    card = {
        k: s["cycles"] / s["clock_mhz"] / 1e6 for k, s in circuit["sim"].items() if "cycles" in s
    }
    of_witness = sum(seconds for name, seconds in card.items() if name != "h")
    sums_end = max(of_witness, cpu["quotient"]) + card["h"]
    return card, sums_end + cpu["blinding"] + cpu["verifying"]


def tabulate_times(data: dict[str, Any]) -> str:
    """A table of each prover's time, with our speed over it. No other table has a proof's time."""
    rows = []
    for title, circuit in data["circuits"].items():
        for mode, times in circuit["times"].items():
            speeds = [
                against(ratio, TARGETS[name] if mode == RESIDENT else 1)
                for name, ratio in ratios(times).items()
            ]
            rows.append([f"{title}, {mode}", *map(milliseconds, times.values()), *speeds])
    header = [*times, *(f"speed over {name}" for name in ratios(times))]
    return table(["circuit and constraints, milliseconds", *header], rows)


def tabulate_stages(data: dict[str, Any]) -> str:
    """A table of each stage's share of a proof on the CPU, and one of what a card would change."""
    shares, on_card = [], []
    for title, circuit in data["circuits"].items():
        cpu = {name: stage["seconds"] for name, stage in circuit["cpu"].items()}
        on_cpu, (card, overlapped) = sum(cpu.values()), with_card(circuit)
        shares.append([title, *(f"{seconds / on_cpu:.1%}" for seconds in cpu.values())])
        on_card.append([title, *map(milliseconds, card.values()), f"{on_cpu / overlapped:.1f}"])
    clock = circuit["sim"]["h"]["clock_mhz"]
    unit = f"simulated milliseconds on one card, at an assumed {clock:g} MHz"
    gain = "the proof's speed over the CPU alone, modelled"
    return table(["share of our proof", *cpu], shares) + table([unit, *card, gain], on_card)


def tabulate_growth(data: dict[str, Any]) -> str:
    """A table of how a proof's time and memory grow with ten times the constraints."""
    small, large = data["sizes"]
    time, memory = (against(large[k] / small[k], 12, at_most=True) for k in ("seconds", "bytes"))
    return table(
        [f"Poseidon, {large['constraints']:,} constraints", ""],
        [
            ["the memory of the key and a proof, MiB", f"{large['bytes'] / 2**20:,.0f}"],
            [f"memory over that of {small['constraints']:,} constraints", memory],
            [f"time over that of {small['constraints']:,} constraints", time],
        ],
    )


def tabulate(data: dict[str, Any]) -> str:
    """The tables of the times, of the stages, and of the growth with the size."""
    return tabulate_times(data) + tabulate_stages(data) + tabulate_growth(data)


def plot(data: dict[str, Any], panels: Sequence[Axes]) -> None:
    """Draws our speed over each other prover."""
    (axes,) = panels
    rows = {
        f"{title.partition(',')[0]}, {mode}": ratios(times)
        for title, circuit in data["circuits"].items()
        for mode, times in circuit["times"].items()
    }
    names = next(iter(rows.values()))
    bars(axes, list(rows), {name: [row[name] for row in rows.values()] for name in names}, "%.1f")
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xlabel("the speed of our proof over theirs, measured")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)


SECTIONS = {"proofs": Section("Measured on {host}", measure, tabulate, plot)}
