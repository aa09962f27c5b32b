"""A C program that is written to rapidsnark's header, linked against our library of that name."""

import json
import os
import subprocess
from typing import NamedTuple

import pytest

import optimsm
import trapdoor
from reference import CURVES
from sample_files import groth16, write_groth16

BN = CURVES["bn254"]
OK, ERROR, SHORT_BUFFER, INVALID_WITNESS_LENGTH = range(4)
ASK = -1

each_way = pytest.mark.parametrize(
    "way", ["once-buffer", "once-file", "resident-buffer", "resident-file"]
)


class Answer(NamedTuple):
    status: int
    proof_size: int
    public_size: int
    text: str

    def documents(self):
        assert (self.status, len(self.text)) == (OK, self.proof_size + self.public_size), self.text
        return json.loads(self.text[: self.proof_size]), json.loads(self.text[self.proof_size :])


@pytest.fixture(scope="module")
def call(root, tmp_path_factory):
    """call(way, zkey, wtns) runs tests/host/rapidsnark_caller.c."""
    prefix, program = optimsm.library_prefix(), tmp_path_factory.mktemp("rapidsnark") / "caller"
    folder = prefix / "lib/rapidsnark"
    flags = f"-I{prefix}/include/rapidsnark", f"-L{folder}", f"-Wl,-rpath,{folder}", "-lrapidsnark"
    source = root / "tests/host/rapidsnark_caller.c"
    subprocess.run(["cc", "-std=c99", "-Werror", source, *flags, "-o", program], check=True)

    def run(way, zkey, wtns, proof_room=ASK, public_room=ASK, backend=""):
        command = list(map(str, (program, way, zkey, wtns, proof_room, public_room)))
        environment = os.environ | {"OPTIMSM_BACKEND": backend}
        printed = subprocess.check_output(command, env=environment, text=True)
        numbers, _, text = printed.partition("\n")
        return Answer(*map(int, numbers.split()), text)

    return run


@each_way
def test_snarkjs_verifies_its_proofs(call, tmp_path, verifies, way):
    zkey, wtns = write_groth16(tmp_path, BN, public=3)
    proof, public = call(way, zkey, wtns).documents()
    assert public == list(map(str, groth16(BN, public=3)[1][1:4]))
    assert verifies(zkey, proof, public)


def test_bls12_381_fits_the_sizes_that_the_library_gives(call, tmp_path, verifies):
    zkey, wtns = write_groth16(tmp_path, CURVES["bls12-381"])
    assert verifies(zkey, *call("once-file", zkey, wtns).documents())
    needed = call("once-file", zkey, wtns, 0, 0).proof_size
    wtns.write_bytes(b"")  # so that the sizes stay those that the library gave
    assert call("once-file", zkey, wtns).proof_size >= needed > 810


@pytest.mark.parametrize("public", [0, 1, 20])
def test_rapidsnarks_own_sizes_are_enough(call, tmp_path, public):
    """A caller may have copied them: 810 bytes for a proof, and 82 for each value and 4 more."""
    zkey, wtns = write_groth16(tmp_path, BN, public=public)
    needed = call("once-file", zkey, wtns, 0, 0)
    assert needed.proof_size <= 810 and needed.public_size == 82 * public + 4
    answer = call("once-file", zkey, wtns, needed.proof_size, needed.public_size)
    assert len(answer.documents()[1]) == public


@each_way
def test_a_short_buffer_gets_the_sizes_that_will_do(call, tmp_path, way):
    files = write_groth16(tmp_path, BN)
    exact = call(way, *files).public_size + 1
    assert call(way, *files, ASK, exact).status == OK
    for rooms in (100, ASK), (ASK, exact - 1):
        short = call(way, *files, *rooms)
        assert (short.status, "too short" in short.text) == (SHORT_BUFFER, True)
        assert call(way, *files, short.proof_size, short.public_size).status == OK


@each_way
def test_a_bad_witness_has_its_status(call, tmp_path, way):
    zkey, wtns = write_groth16(tmp_path, BN)
    witness = groth16(BN)[1]
    for content, status, cause in (
        (trapdoor.wtns(BN, witness[:-1]), INVALID_WITNESS_LENGTH, "has 41 values"),
        (trapdoor.wtns(BN, [*witness, 0]), INVALID_WITNESS_LENGTH, "has 43 values"),
        (trapdoor.wtns(BN, [*witness[:-1], 5]), ERROR, "does not satisfy"),
        (trapdoor.wtns(BN, witness)[:-1], ERROR, "the wtns: "),
        (b"", ERROR, "the wtns: "),
    ):
        wtns.write_bytes(content)
        answer = call(way, zkey, wtns)
        assert (answer.status, cause in answer.text) == (status, True), answer.text


@each_way
@pytest.mark.parametrize("public_room", [ASK, 1000])
def test_a_file_that_is_no_key_is_an_error(call, tmp_path, way, public_room):
    _, wtns = write_groth16(tmp_path, BN)
    answer = call(way, wtns, wtns, ASK, public_room)
    assert (answer.status, "not a zkey" in answer.text) == (ERROR, True)


def test_a_saved_key_opens_by_its_path(call, cli, tmp_path, verifies):
    zkey, wtns = write_groth16(tmp_path, BN)
    assert cli("precompute", zkey, "-o", saved := tmp_path / "saved").status == 0
    for way in "resident-file", "once-file":
        assert verifies(zkey, *call(way, saved, wtns).documents())
    assert "opened by its path" in call("once-buffer", saved, wtns).text


def test_the_backend_comes_from_the_environment(call, tmp_path, verifies):
    zkey, wtns = write_groth16(tmp_path, BN, steps=5)
    assert verifies(zkey, *call("resident-file", zkey, wtns, backend="sim").documents())
    answer = call("resident-file", zkey, wtns, backend="abacus")
    assert (answer.status, "abacus" in answer.text) == (ERROR, True)
