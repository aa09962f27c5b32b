"""A whole proof on two virtual cards, with G2 on the CPU."""

import json
import sys

import pytest

from cards import on_cards

pytestmark = pytest.mark.usefixtures("xrt")


@pytest.mark.parametrize("curve", ["bn254", "bls12-381"])
def test_snarkjs_verifies_the_proof(vectors, verifies, tmp_path, curve):
    folder, outputs = vectors / "groth16" / curve, [tmp_path / "proof", tmp_path / "public"]
    inputs = folder / "circuit.zkey", folder / "witness.wtns"
    run = on_cards(2, sys.executable, "-m", "optimsm", "prove", *inputs, *outputs, "--json")
    assert (run.returncode, run.stderr) == (0, "")
    stages = json.loads(run.stdout)["stages"]
    assert [name for name, stage in stages.items() if stage["backend"] == "fpga"] == [
        *("a", "b1", "c", "h")
    ]
    documents = (json.loads(path.read_text()) for path in outputs)
    assert verifies(folder / "verification_key.json", *documents)
