"""The proofs a second that clients get from `optimsm serve`, beside threads on one prover.

The clients are threads of this process, so they take their share of the same processors. The card
is the modelled one of stages.py, with which the server's own work weighs most.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import harmonic_mean
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import ProxyHandler, build_opener

import optimsm
from optimsm.benchmark import timed

from . import circuits, contenders, vector_codes
from .section import Inputs, Section, against, table

CLIENTS = 8
THREADS = 2, 4, 8
TURNS = 25
LEAST_SHARE = 0.9
PROOFS_A_TURN = {"cpu": 24, "fpga": 96}
BACKENDS = {"cpu": "on the CPU", "fpga": "with a modelled card"}


@contextmanager
def server(zkey: Path, backend: str) -> Iterator[Callable[[bytes], Any]]:
    """Serves a key with the default settings. Gives the function from a wtns to its reply."""
    flags = f"--backend={backend}", "--listen=127.0.0.1:0", "--json"
    command = [sys.executable, "-m", "optimsm", "serve", str(zkey), *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        try:
            url = f"{json.loads(process.stdout.readline())['url']}/keys/{zkey.stem}/proofs"
            direct = build_opener(ProxyHandler({}))

            def ask(wtns: bytes) -> Any:
                with direct.open(url, wtns) as reply:
                    return json.load(reply)

            yield ask
        finally:
            process.terminate()


def rate(prove: Callable[[bytes], Any], wtns: bytes, callers: int, proofs: int) -> float:
    """Proofs a second, from so many threads that each ask for another as soon as they have one."""
    with ThreadPoolExecutor(callers) as pool:
        return proofs / timed(lambda: list(pool.map(prove, [wtns] * proofs)))[1]


def race(files: circuits.Files, backend: str) -> dict[str, float]:
    """The clients' rate over all turns, and that of the best number of threads."""
    wtns = files.wtns.read_bytes()
    run = partial(rate, wtns=wtns, proofs=PROOFS_A_TURN[backend])
    with server(files.zkey, backend) as ask, optimsm.Groth16(files.zkey, backend) as prover:
        with TemporaryDirectory() as folder:
            (proof := Path(folder, "proof")).write_text(json.dumps(ask(wtns)["proof"]), "utf-8")
            contenders.verify(files, proof)
        prover.prove(wtns)
        turns = [
            [run(ask, callers=CLIENTS), *(run(prover.prove, callers=n) for n in THREADS)]
            for _ in range(TURNS)
        ]
    clients, *threads = map(harmonic_mean, zip(*turns, strict=True))
    return {"clients": clients, "threads": max(threads)}


def measure_alone(work: Path) -> dict[str, Any]:
    """Gives the rates for each circuit and backend. It needs a process of its own."""
    os.environ["OPTIMSM_PLUGIN_PATH"] = str(work / "replaying")
    return {
        f"{title}, {where}": race(circuits.prepared(*recipe), backend)
        for backend, where in BACKENDS.items()
        for title, recipe in circuits.CIRCUITS.items()
    }


def measure(inputs: Inputs) -> Any:
    """Measures with the processor's widest instruction set."""
    return vector_codes.under(vector_codes.present()[-1], partial(measure_alone, inputs.work))


def tabulate(data: dict[str, Any]) -> str:
    """A row for each circuit and backend."""

    def row(title: str, threads: float, clients: float) -> list[str]:
        return [title, f"{threads:.1f}", f"{clients:.1f}", against(clients / threads, LEAST_SHARE)]

    header = "proofs a second", "threads on one prover", "eight clients", "clients ÷ threads"
    return table(header, (row(title, **rates) for title, rates in data.items()))


SECTIONS = {"serving": Section("The host's work is measured on {host}", measure, tabulate)}
