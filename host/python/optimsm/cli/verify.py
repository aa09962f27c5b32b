"""optimsm verify"""

import click

from ..verifier import objection
from . import flags, streams, terminal

_EXAMPLES = flags.examples(
    "prove circuit.zkey witness.wtns",
    "verify circuit.zkey public.json proof.json",
)


@click.command("verify", epilog=_EXAMPLES)
@click.argument("key", metavar="KEY", callback=flags.input_path)
@click.argument("public", metavar="PUBLIC.json", callback=flags.input_path)
@click.argument("proof", metavar="PROOF.json", callback=flags.input_path)
@flags.as_json
def command(key: str, public: str, proof: str, as_json: bool) -> int:
    """Check a Groth16 proof against its public values.

    The arguments are those of `snarkjs groth16 verify`, and KEY may also be a zkey or a saved key.
    The exit status is 0 for a valid proof, 1 for an invalid one, and 2 for input that cannot be
    read.
    """
    streams.allow_closed_output()
    cause = objection(key, public, proof)
    if as_json:
        terminal.show_json({"valid": cause is None, "cause": cause})
    else:
        terminal.line("valid" if cause is None else f"invalid: {cause}")
    return int(cause is not None)
