"""Whole proofs on virtual cards."""

import json
import os
import subprocess
import sys

import pytest

import trapdoor
from cards import SCRIPT, on_cards, refusal_of
from reference import CURVES
from sample_files import groth16, write_groth16

BN = CURVES["bn254"]

pytestmark = pytest.mark.usefixtures("xrt")


@pytest.mark.parametrize(
    ("curve", "profile", "sums"),
    [
        ("bn254", "default", "a b1 b2 c h"),
        ("bls12-381", "default", "a b1 b2 c h"),
        ("bls12-381", "large", "a b1 c h"),
    ],
)
def test_snarkjs_verifies_the_proof(vectors, verifies, tmp_path, curve, profile, sums):
    folder, outputs = vectors / "groth16" / curve, [tmp_path / "proof", tmp_path / "public"]
    inputs = folder / "circuit.zkey", folder / "witness.wtns"
    run = on_cards(2, "optimsm", "prove", *inputs, *outputs, "--profile", profile, "--json")
    assert (run.returncode, run.stderr) == (0, "")
    stages = json.loads(run.stdout)["stages"]
    assert [name for name, stage in stages.items() if stage["backend"] == "fpga"] == sums.split()
    assert all(stages[name]["cycles"] > 0 for name in sums.split())
    documents = (json.loads(path.read_text()) for path in outputs)
    assert verifies(folder / "verification_key.json", *documents)


@pytest.mark.long
@pytest.mark.parametrize("backend", ["auto", "fpga"])
def test_a_profile_without_g2_leaves_it_to_the_cpu(tmp_path, backend):
    """The second card is free, and there is an xclbin with G2 that `auto` must not put on it."""
    paths = *write_groth16(tmp_path, BN, steps=5), tmp_path / "proof", tmp_path / "public"
    flags = "--backend", backend, "--profile", "paper", "--devices", "1", "--json"
    run = subprocess.run(
        [SCRIPT, "2", "optimsm", "prove", *paths, *flags],
        env=os.environ | {"VIRTUAL_BOARDS": "bn254_default bn254_paper"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0 and "warning" not in run.stderr, run.stderr
    stages = json.loads(run.stdout)["stages"]
    assert [stages[name]["backend"] for name in ("a", "b2")] == ["fpga", "cpu"]


@pytest.fixture
def prove(tmp_path):
    """prove(cards, faults, *flags) proves the witness that lies in tmp_path."""
    paths = *write_groth16(tmp_path, BN, steps=5), tmp_path / "proof", tmp_path / "public"

    def run(cards, faults, *flags):
        command = sys.executable, "-m", "optimsm", "prove", *paths, "--backend", "fpga", *flags
        return on_cards(cards, *command, faults=faults)

    return run


@pytest.mark.parametrize(
    "fault", ["1:error", "1:no-memory:1", "1:zero:1"], ids=["opening", "loading", "proving"]
)
@pytest.mark.parametrize("flags", [("--devices", 3), ("--device-ids", "1,2")], ids=["3", "1,2"])
def test_the_other_cards_stand_in_for_one_that_fails(prove, verifies, tmp_path, fault, flags):
    run = prove(3, fault, *flags, "--split", "iterations")
    assert run.returncode == 0, run.stderr
    (warning,) = run.stderr.splitlines()
    assert "card 1" in warning and "took over" in warning
    documents = (json.loads((tmp_path / name).read_text()) for name in ("proof", "public"))
    assert verifies(tmp_path / "circuit.zkey", *documents)


def test_a_wrong_sum_is_blamed_on_the_card(prove, tmp_path):
    line = refusal_of(prove(1, "0:swap:1"))
    assert "card 0" in line and "gave a wrong sum for a, b1, b2, c, h" in line
    assert not (tmp_path / "proof").exists() and not (tmp_path / "public").exists()


@pytest.mark.parametrize("faults", ["", "0:swap:1"])
def test_an_unsatisfied_witness_is_not_blamed_on_the_card(prove, tmp_path, faults):
    (tmp_path / "witness.wtns").write_bytes(trapdoor.wtns(BN, [*groth16(BN, steps=5)[1][:-1], 4]))
    run = prove(1, faults)
    assert run.returncode == 2 and "witness.wtns does not satisfy" in run.stderr


AFTER_A_WRONG_SUM = """
import json, sys, optimsm, pytest

with optimsm.Groth16(sys.argv[1], "fpga", split="iterations") as prover:
    with pytest.raises(optimsm.DeviceError, match=r"^card 1 \\S+ gave a wrong sum"):
        prover.prove(sys.argv[2])
    with pytest.warns(RuntimeWarning, match="card 1.*it gives wrong sums"):
        print(json.dumps(prover.prove(sys.argv[2])))
"""


def test_a_resident_prover_goes_on_without_a_card_that_gave_a_wrong_sum(verifies, tmp_path):
    paths = write_groth16(tmp_path, BN, steps=5)
    run = on_cards(2, sys.executable, "-c", AFTER_A_WRONG_SUM, *paths, faults="1:swap:1")
    assert run.returncode == 0, run.stderr
    assert verifies(paths[0], *json.loads(run.stdout))
