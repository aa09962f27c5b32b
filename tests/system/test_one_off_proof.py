"""`optimsm prove` does no work that a single proof can do without."""

import json
import subprocess
import sys

import provers_files as files
import trapdoor
from reference import CURVES
from sample_files import write_groth16

BN = CURVES["bn254"]

UNUSED = {"numpy", "rich", "hashlib", "csv", "decimal", "pickle", "distributed"} | {
    f"optimsm.{name}" for name in ("engine", "points", "scalars", "verifier", "formats.registry")
}


def test_it_imports_nothing_that_only_other_commands_use(tmp_path, verifies):
    zkey, wtns = write_groth16(tmp_path, BN, steps=5)
    command = [sys.executable, "-v", "-m", "optimsm", "prove", zkey, wtns]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    imported = {line.split("'")[1] for line in log.splitlines() if line.startswith("import '")}
    assert "optimsm.groth16" in imported and not imported & UNUSED
    outputs = (json.loads((tmp_path / name).read_text()) for name in ("proof.json", "public.json"))
    assert verifies(zkey, *outputs)


def test_a_key_is_checked_for_its_subgroups_only_if_the_proof_fails(cli, tmp_path, verifies):
    """The circuit is x y = z, and the point of y in b2 is damaged. With y = 0 it has no effect."""
    circuit = trapdoor.Circuit(4, 1, [({2: 1}, {3: 1}, {1: 1})])
    sections = files.sections(trapdoor.zkey(BN, circuit))
    stray = files.encode(files.BN_G2, files.point_off_the_subgroup(files.BN_G2), "montgomery")
    sections[7] = sections[7][: -len(stray)] + stray
    zkey, wtns, proof, public = (tmp_path / name for name in ("a.zkey", "wtns", "proof", "public"))
    zkey.write_bytes(files.container(b"zkey", 1, sections))
    cause = f"{zkey}: section b2: point 3 is not in the prime-order subgroup"

    wtns.write_bytes(trapdoor.wtns(BN, [1, 10, 5, 2]))
    assert cause in cli("prove", zkey, wtns, proof, public).refusal()
    assert not proof.exists()

    wtns.write_bytes(trapdoor.wtns(BN, [1, 0, 5, 0]))
    assert cli("prove", zkey, wtns, proof, public).status == 0
    assert verifies(zkey, json.loads(proof.read_text()), ["0"])

    # What is to serve many proofs is checked at once.
    assert cause in cli("precompute", zkey, "-o", tmp_path / "saved").refusal()
