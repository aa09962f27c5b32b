"""optimsm prove"""

from typing import Any

import click

from .._native import Output
from ..errors import InputError
from ..formats.proving import check_key, check_witness, is_wtns
from ..formats.source import Source
from ..groth16 import Groth16
from ..options import BACKENDS
from ..outputs import same_file
from . import destinations, flags, terminal
from .terminal import counted, duration

_EXAMPLES = flags.examples(
    "prove circuit.zkey witness.wtns",
    "prove circuit.zkey witness.wtns /dev/stdout /dev/null",
    "prove circuit.zkey witness.wtns proof.json public.json --backend fpga  # needs a card",
)


@click.command("prove", epilog=_EXAMPLES)
@click.argument("zkey", metavar="ZKEY", callback=flags.input_path)
@click.argument("wtns", metavar="WTNS", callback=flags.input_path)
@click.argument("proof_path", metavar="[PROOF.json", default="proof.json")
@click.argument("public_path", metavar="[PUBLIC.json]]", default="public.json")
@click.option(
    "--no-validate", is_flag=True, help="Do not check the key's subgroups after a proof that fails."
)
@flags.planning("auto")
@flags.xclbin
@click.option("--verify", is_flag=True, help="Recompute each sum on the CPU; fail if they differ.")
@flags.force
@flags.as_json
def command(
    zkey: str,
    wtns: str,
    proof_path: str,
    public_path: str,
    no_validate: bool,
    force: bool,
    as_json: bool,
    **backend: Any,
) -> None:
    """Make a Groth16 proof from a snarkjs key and a circom witness.

    The arguments are those of `snarkjs groth16 prove`, and the outputs are proof.json and
    public.json by default. The proof is verified first, and nothing is written if it is invalid.
    ZKEY may also be a key that `optimsm precompute` has saved.
    """
    # On every backend, a table takes longer to build than it saves in one proof.
    options = flags.options(**backend, precompute=False)
    paths = proof_path, public_path
    streams = [path for path in paths if destinations.is_stream(path)]
    if same_file(*paths) and not streams:
        raise InputError("PROOF.json and PUBLIC.json name the same file")
    # All that can be refused quickly is, before the key takes its time to load.
    if is_wtns(key := Source.of(zkey)):
        advice = "the key comes first, so the arguments may be swapped"
        raise InputError(f"{key.name}: is a wtns, and not a zkey: {advice}")
    public_values = check_key(key).public_values
    check_witness(wtns)
    files = {
        path: destinations.file(path, Output.proof, force, zkey, wtns, public_values=public_values)
        for path in paths
        if path not in streams or same_file(path, zkey) or same_file(path, wtns)
    }
    # A proof that verifies needs no check of the key's subgroups. One that fails does, to say why.
    with Groth16._of(zkey, options, validate=False) as prover:
        proof, public = prover._documents(wtns, validate_on_failure=not no_validate)

    # A pipe's reader would take its first closing for the end.
    joined = {proof_path: proof + public}
    documents = joined if same_file(*paths) else {proof_path: proof, public_path: public}
    for path, file in files.items():
        file.write(documents.pop(path).encode())
        file.prepare()
    for path, text in documents.items():
        destinations.send(path, text)
    for file in files.values():
        file.commit()

    if as_json:
        terminal.show_json(prover.stats)
    elif not any(destinations.is_open_as(path, 1) for path in paths):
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
