"""The prover of host/examples, whose proofs ckzg verifies."""

import json
import runpy
import sys

import ckzg
import pytest

BACKENDS = ["cpu", "sim", "cuda-emu"]


@pytest.fixture
def example(root, monkeypatch, capsys):
    """example(name, ...) runs it as a script, and gives the JSON that it prints."""

    def run(name, *arguments):
        script = str(root / "host/examples" / name)
        monkeypatch.setattr(sys, "argv", [script, *map(str, arguments)])
        runpy.run_path(script, run_name="__main__")
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture(scope="module")
def kzg_setup(vectors):
    return ckzg.load_trusted_setup(str(vectors / "kzg/trusted_setup.txt"), 0)


@pytest.fixture
def open_blob(example, vectors, kzg_setup):
    """Gives the blob, its commitment, a proof that ckzg has verified, and all that was printed."""

    def run(*flags):
        blob = vectors / "kzg/valid_blob_4.bin"
        printed = example("kzg_blob.py", vectors / "kzg/trusted_setup.txt", blob, *flags)
        commitment, z, y, proof = (
            bytes.fromhex(printed[key]) for key in ("commitment", "z", "y", "proof")
        )
        assert commitment == ckzg.blob_to_kzg_commitment(blob.read_bytes(), kzg_setup)
        assert ckzg.verify_kzg_proof(commitment, z, y, proof, kzg_setup)
        return blob.read_bytes(), commitment, proof, printed

    return run


@pytest.mark.parametrize("backend", BACKENDS)
def test_ckzg_verifies_the_blob_proof(open_blob, kzg_setup, backend):
    blob, commitment, proof, printed = open_blob("--backend", backend)
    assert ckzg.verify_blob_kzg_proof(blob, commitment, proof, kzg_setup)
    assert printed["backend"] == backend


def test_a_blob_opens_at_a_point_of_its_domain(open_blob):
    blob, _, _, printed = open_blob("--backend", "cpu", "--at", -1)
    assert printed["y"] == blob[32:64].hex()  # -1 is the second root in bit-reversed order


def test_the_wrong_file_is_refused(example, vectors):
    with pytest.raises(SystemExit, match="scalar"):
        example(
            "kzg_blob.py", vectors / "kzg/trusted_setup.txt", vectors / "snarkjs/note64_private.bin"
        )
