"""The Groth16 provers that take part in a race, each in a process of its own.

A driver is started with a zkey and a wtns. Each line on its standard input names a file, to which
it writes a proof as snarkjs does. It answers with a line that holds the seconds of the proof alone.
"""

import compileall
import json
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeAlias

import optimsm
from optimsm.benchmark import timed

from . import vector_codes
from .circuits import SNARKJS, Files
from .peers import ask
from .section import Inputs

TURNS = 5
_HERE = Path(__file__).parent

Command: TypeAlias = list[str | Path]
Prove: TypeAlias = Callable[[Path], float]
"""Writes a proof to the given path, and returns the seconds that proving took."""


class Prover(NamedTuple):
    """The commands that run a prover."""

    driver: Command
    program: Command | None = None
    """Its own, which takes snarkjs's four files. Without one, a driver makes a single proof."""


def ours(vector_code: str) -> Prover:
    """Our prover, with no wider instructions than those."""
    limited: Command = ["env", f"{vector_codes.VARIABLE}={vector_code}"]
    program = Path(sys.executable).with_name("optimsm")
    compileall.compile_dir(Path(optimsm.__file__).parent, quiet=1)  # as pip does when it installs
    return Prover(
        [*limited, sys.executable, "-P", _HERE / "optimsm_driver.py"],
        [*limited, program, "prove", "--backend=cpu"],
    )


def peers(inputs: Inputs) -> dict[str, Prover]:
    """The other provers that make has built or the user has given, by name."""
    found = {}
    if program := inputs.rapidsnark:
        library = program.resolve().parents[1] / "lib/librapidsnark.so"
        driver: Command = [sys.executable, "-P", _HERE / "rapidsnark_driver.py", library]
        found["rapidsnark"] = Prover(driver, [program])
    if (rust := inputs.work / "provers/release/rust-provers").exists():
        found |= {name: Prover([rust, name]) for name in ("taceo-groth16", "ark-circom")}
    snarkjs = SNARKJS.parents[1] / "snarkjs"
    return found | {"snarkjs": Prover(["node", _HERE / "snarkjs_driver.cjs", snarkjs])}


def _prove(name: str, driver: "subprocess.Popen[str]", proof: Path) -> float:
    (seconds,) = ask(name, driver, proof)
    return float(seconds)


@contextmanager
def resident(files: Files, provers: dict[str, Prover]) -> Iterator[dict[str, Prove]]:
    """Has every prover load the key and the witness, which is then not timed."""
    start = partial(subprocess.Popen, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    with ExitStack() as stack, TemporaryDirectory() as folder:
        started: dict[str, Prove] = {}
        for name, prover in provers.items():
            driver = stack.enter_context(start([*prover.driver, files.zkey, files.wtns]))
            started[name] = partial(_prove, name, driver)
            started[name](Path(folder, "proof"))  # so that none is still loading in another's turn
        yield started


def one_off(files: Files, prover: Prover, proof: Path, *watcher: str | Path) -> float:
    """Makes a proof in a new process, which is timed from its start to its end."""
    outputs = [proof, proof.with_name("public")] if prover.program else []
    command = [*watcher, *(prover.program or prover.driver), files.zkey, files.wtns, *outputs]
    run = partial(subprocess.run, input=f"{proof}\n", text=True, stdout=subprocess.DEVNULL)
    return timed(lambda: run(command, check=True))[1]


def peak_bytes(files: Files, prover: Prover) -> int:
    """The most RAM that a one-off proof holds. A direct child would report this process's peak."""
    with TemporaryDirectory() as folder:
        report = Path(folder, "peak")
        one_off(files, prover, Path(folder, "proof"), "time", "--format=%M", "--output", report)
        return int(report.read_text(encoding="ascii")) << 10


def verify(files: Files, proof: Path) -> None:
    """Raises unless snarkjs accepts the proof with the public values of the witness."""
    count = json.loads(files.verification_key.read_text(encoding="utf-8"))["nPublic"]
    values, public = optimsm.read_scalars(files.wtns)[1 : count + 1], proof.with_name("public")
    public.write_text(json.dumps(list(map(str, values))), encoding="utf-8")
    # rapidsnark's program writes all of its buffer, with the zeros after the text.
    proof.write_bytes(proof.read_bytes().rstrip(b"\0"))
    command = SNARKJS, "groth16", "verify", files.verification_key, public, proof
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def race(files: Files, provers: Mapping[str, Prove]) -> dict[str, float]:
    """Each prover's best time of TURNS. Its last proof is verified."""
    with TemporaryDirectory() as folder:
        proofs = {name: Path(folder, f"{index}.json") for index, name in enumerate(provers)}
        times = [{k: prove(proofs[k]) for k, prove in provers.items()} for _ in range(TURNS)]
        for proof in proofs.values():
            verify(files, proof)
    return {name: min(turn[name] for turn in times) for name in provers}
