"""snarkjs's own keys and witnesses: our sums equal its sums, and it verifies our proofs."""

import json
import re
import shutil

import pytest

import optimsm

each_curve = pytest.mark.parametrize("curve", ["bn254", "bls12-381"])
each_backend = pytest.mark.parametrize("backend", ["cpu", "sim", "cuda-emu"])


@each_curve
@each_backend
def test_snarkjs_verifies_the_proof(cli, vectors, verifies, tmp_path, curve, backend):
    folder, outputs = vectors / "groth16" / curve, [tmp_path / "proof", tmp_path / "public"]
    inputs = folder / "circuit.zkey", folder / "witness.wtns"
    done = cli("prove", *inputs, *outputs, "--backend", backend, "--json")
    proof, public = (json.loads(path.read_text()) for path in outputs)
    assert public == json.loads((folder / "public.json").read_text())
    assert proof.keys() == json.loads((folder / "proof.json").read_text()).keys()
    assert verifies(folder / "verification_key.json", proof, public)
    backends = {name: stage["backend"] for name, stage in done.json["stages"].items()}
    assert {backends[name] for name in ("a", "b1", "b2", "c", "h")} == {backend}
    assert done.err == ""


@each_curve
@pytest.mark.parametrize("backend", ["cpu", "cuda-emu"])
def test_the_five_bare_sums(vectors, curve, backend):
    folder = vectors / "groth16" / curve
    witness = optimsm.read_scalars(folder / "witness.wtns")
    h = optimsm.read_scalars(folder / "h_scalars.le", format="le")
    sums = json.loads((folder / "sums.json").read_text())
    for section in ("a", "b1", "b2", "c", "h"):
        points = optimsm.read_points(folder / "circuit.zkey", section=section)
        total = optimsm.msm(points, h if section == "h" else witness, backend)
        assert json.loads(json.dumps([total.x, total.y]), parse_int=str) == sums[section][:2]


@pytest.mark.parametrize("name", ["public-zkey/rapidsnark", "snarkjs/note64"])
def test_other_real_keys(vectors, verifies, name):
    with optimsm.Groth16(vectors / f"{name}.zkey", "cpu") as prover:
        assert verifies(vectors / f"{name}.zkey", *prover.prove(vectors / f"{name}.wtns"))


@pytest.mark.parametrize("name", ["ceremony", "bls12-381", "tachyon"])
def test_the_keys_of_other_projects(vectors, verifies, name):
    folder = vectors / "prove/real" / name
    with optimsm.Groth16(folder / "circuit.zkey", "cpu") as prover:
        proof, public = prover.prove(folder / "witness.wtns")
    assert verifies(folder / "verification_key.json", proof, public)
    assert optimsm.verify(folder / "verification_key.json", public, proof)


@each_curve
@pytest.mark.parametrize("key", ["verification_key.json", "circuit.zkey"])
def test_we_verify_snarkjss_proof(cli, vectors, curve, key):
    folder = vectors / "groth16" / curve
    done = cli("verify", folder / key, folder / "public.json", folder / "proof.json")
    assert (done.status, done.out, done.err) == (0, "valid\n", "")


def test_the_cases_of_awkward_inputs(cli, vectors, verifies, tmp_path, monkeypatch):
    for case in json.loads((vectors / "prove/cases.json").read_text()):
        (folder := tmp_path / case["name"]).mkdir()
        monkeypatch.chdir(folder)
        inputs = {shutil.copy(vectors / "prove" / name, name) for name in case["args"][1:3]}
        done = cli(*case["args"])
        if case["expect"] == "proof":
            documents = (
                json.loads((folder / f"{n}.json").read_text()) for n in ("proof", "public")
            )
            assert verifies(vectors / "prove" / case["vkey"], *documents), case["name"]
        else:
            assert re.search(case["says"], done.refusal()), case["name"]
            assert {path.name for path in folder.iterdir()} == inputs
