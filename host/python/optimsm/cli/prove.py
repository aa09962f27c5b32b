"""optimsm prove"""

import os
from typing import Any

import click

from ..errors import InputError
from ..formats.source import Source
from ..groth16 import Groth16
from ..options import BACKENDS, path_bytes
from . import flags, terminal
from .terminal import counted, duration

_EXAMPLES = flags.examples(
    "prove circuit.zkey witness.wtns proof.json public.json",
    "prove circuit.zkey witness.wtns proof.json public.json --backend fpga  # needs a card",
)


@click.command("prove", epilog=_EXAMPLES)
@click.argument("zkey", metavar="ZKEY", callback=flags.input_path)
@click.argument("wtns", metavar="WTNS", callback=flags.input_path)
@click.argument("proof_path", metavar="PROOF.json")
@click.argument("public_path", metavar="PUBLIC.json")
@flags.no_validate
@flags.planning("auto")
@flags.xclbin
@click.option("--verify", is_flag=True, help="Recompute each sum on the CPU; fail if they differ.")
@flags.as_json
def command(
    zkey: str,
    wtns: str,
    proof_path: str,
    public_path: str,
    no_validate: bool,
    as_json: bool,
    **backend: Any,
) -> None:
    """Make a Groth16 proof from a snarkjs key and a circom witness.

    The arguments are those of `snarkjs groth16 prove`. A key cannot show whether the witness
    satisfies the circuit. If it does not, the proof will not verify.
    """
    # On every backend, a table takes longer to build than it saves in one proof.
    options = flags.options(**backend, precompute=False)
    if flags.same_file(proof_path, public_path):
        raise InputError("PROOF.json and PUBLIC.json name the same file")
    files = [flags.output_file(path, zkey, wtns) for path in (proof_path, public_path)]
    if not os.path.exists(path_bytes(wtns)):  # noqa: PTH110
        Source.of(wtns)  # which says why, before the key takes its time to load
    with Groth16._of(zkey, options, validate=not no_validate) as prover:
        documents = prover._documents(wtns)
    for file, text in zip(files, documents, strict=True):
        file.write(text.encode())
        file.prepare()
    for file in files:
        file.commit()

    if as_json:
        terminal.show_json(prover.stats)
    else:
        terminal.show([*_rows(prover.stats), ("wrote", f"{proof_path}, {public_path}")])


def _rows(stats: dict[str, Any]) -> list[tuple[str, str]]:
    sizes = (
        f"{counted(stats['variables'], 'variable')} on {stats['curve']}, "
        f"{counted(stats['public'], 'public value')}, a domain of {stats['domain']:,}"
    )
    times = ", ".join(f"{name} {duration(value)}" for name, value in stats["seconds"].items())
    stages = [(name, _stage(**stage)) for name, stage in stats["stages"].items()]
    return [("circuit", sizes), *stages, ("wall time", times)]


def _stage(backend: str, seconds: float, cycles: int = 0, clock_mhz: float = 0) -> str:
    text = f"{duration(seconds)} on {backend}"
    if not cycles:
        return text
    at_clock = terminal.at_clock(cycles, clock_mhz, BACKENDS[backend].simulated)
    return f"{text}: {cycles:,} cycles, or {at_clock}"
