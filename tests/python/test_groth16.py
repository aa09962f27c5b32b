"""Proofs from keys that the tests make, and what a prover must refuse."""

import json
import os
import struct
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import provers_files as files
import trapdoor
from optimsm import DeviceError, Groth16, InputError, read_scalars
from provers_files import BLS
from reference import CURVES
from sample_files import groth16, write_groth16

BN = CURVES["bn254"]


@pytest.fixture
def inputs(tmp_path):
    return write_groth16(tmp_path, BN, steps=5)


@pytest.fixture
def refusal(cli, tmp_path):
    """refusal(zkey, wtns) is the message of `optimsm prove`, which has left no file."""

    def run(*arguments):
        before = set(tmp_path.iterdir())
        line = cli("prove", *arguments, tmp_path / "proof", tmp_path / "public").refusal()
        assert set(tmp_path.iterdir()) == before
        return line

    return run


@pytest.mark.parametrize(
    ("curve", "steps", "public"),
    [(BN, 5, 0), (BN, 5, 6), (BN, 0, 0), (BN, 6, 1), (BLS, 7, 1)],
    ids=["no public value", "no private value", "one row", "a full domain", "BLS12-381"],
)
def test_the_edges_of_a_circuit(tmp_path, verifies, curve, steps, public):
    zkey, wtns = write_groth16(tmp_path, curve, steps=steps, public=public)
    with Groth16(zkey, "cpu") as prover:
        proof, values = prover.prove(wtns)
    assert values == list(map(str, groth16(curve, steps=steps, public=public)[1][1 : public + 1]))
    assert verifies(zkey, proof, values)


def test_a_domain_of_several_blocks_on_several_threads(tmp_path, verifies):
    """The quotient has no row of its own beyond a block unless the domain is this large."""
    from bench.circuits import multiples

    circuit, witness = trapdoor.chain(BN, 4100)
    (zkey := tmp_path / "circuit.zkey").write_bytes(trapdoor.zkey(BN, circuit, multiples))
    with Groth16(zkey, "cpu", threads=3, memory="4MiB") as prover:
        assert verifies(zkey, *prover.prove(witness))


def test_two_proofs_of_one_witness_share_no_point(inputs, verifies):
    zkey, wtns = inputs
    witnesses = [wtns, str(wtns), read_scalars(wtns), list(read_scalars(wtns))]
    with Groth16(zkey, "cpu") as prover, ThreadPoolExecutor(4) as threads:
        proofs = list(threads.map(prover.prove, witnesses))
    points = {json.dumps(proof[name]) for proof, _ in proofs for name in ("pi_a", "pi_b", "pi_c")}
    assert len(points) == 12
    assert all(verifies(zkey, *each) for each in proofs[::3])
    with pytest.raises(InputError, match="closed"):
        prover.prove(wtns)


def test_a_witness_that_fails_a_constraint_gives_a_proof_that_fails(inputs, verifies):
    witness = list(read_scalars(inputs[1]))
    witness[3] += 1
    assert not verifies(inputs[0], *Groth16(inputs[0], "cpu").prove(witness))


def test_a_witness_through_a_pipe(cli, inputs, tmp_path, verifies):
    zkey, wtns = inputs
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[wtns.read_bytes()], daemon=True).start()
    outputs = tmp_path / "proof", tmp_path / "public"
    done = cli("prove", zkey, pipe, *outputs)
    assert all(f"\n{name} " in done.out for name in ("quotient", "a", "b1", "b2", "c", "h"))
    assert verifies(zkey, *(json.loads(path.read_text()) for path in outputs))


def test_the_other_gpu_options_reach_all_five_sums(inputs, verifies):
    with Groth16(inputs[0], "cuda-emu", devices=2, fixed_work=True, verify=True) as prover:
        assert verifies(inputs[0], *prover.prove(inputs[1]))
    with pytest.raises(DeviceError, match="no GPU 64"):
        Groth16(inputs[0], "cuda-emu", devices=[64])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda w: trapdoor.wtns(BN, w[:-1]), "has 6 values, and the key's circuit has 7"),
        (lambda w: trapdoor.wtns(BN, [*w, 0]), "has 8 values"),
        (lambda w: trapdoor.wtns(BLS, w), "is for the curve bls12-381, and the key for bn254"),
        (lambda w: trapdoor.wtns(BN, [0, *w[1:]]), "does not begin with the constant 1"),
        (lambda w: trapdoor.wtns(BN, [*w[:4], BN.r, *w[5:]]), "scalar 4 is not below"),
        (lambda w: trapdoor.wtns(BN, w)[:-1], "is cut short"),
        (lambda w: json.dumps(w).encode(), "is not a wtns"),
    ],
)
def test_a_wrong_witness_is_refused(inputs, refusal, change, cause):
    zkey, wtns = inputs
    wtns.write_bytes(change(list(read_scalars(wtns))))
    assert f"{wtns}: " in (line := refusal(zkey, wtns)) and cause in line


def put(offset, data):
    return lambda section: section[:offset] + data + section[offset + len(data) :]


def outside_g2():
    return files.encode(files.BN_G2, files.point_off_the_subgroup(files.BN_G2), "montgomery")


@pytest.mark.parametrize(
    ("number", "change", "cause"),
    [
        *((n, None, f"has no section {n}") for n in (2, 4, 5, 6, 7, 8, 9)),
        (1, put(0, b"\2"), "has no section 14"),
        (2, lambda header: header[:-1], "header section is cut short"),
        (2, put(84 + 6 * 64, bytes(64)), "delta is infinity"),
        (2, put(84, b"\7"), "alpha, beta and delta in G1: point 0 is not on the curve"),
        (4, put(0, b"\x63"), "calls for 99 terms"),
        (4, put(4, b"\2"), "term 0 of the matrices is in neither A nor B"),
        (4, put(4 + 44 + 4, b"\x08"), "term 1 of the matrices has a row beyond"),
        (4, put(4 + 8, b"\7"), "term 0 of the matrices has a variable beyond"),
        (4, put(4 + 12, b"\xff" * 32), "coefficient that is not below r"),
        (4, put(4 + 88, bytes(88)), "term 3 of the matrices is all zeros"),
        (5, put(2 * 64, b"\7"), "section a: point 2 is not on the curve"),
        (5, put(2 * 64, bytes(64)), "section a: point 2 is infinity"),
        (6, put(3 * 64, bytes(64)), "section b1: point 3 is infinity"),
        (7, put(3 * 128, bytes(128)), "section b2: point 3 is infinity"),
        (7, lambda b2: put(128, outside_g2())(b2), "section b2: point 1 is not in the prime-order"),
        (8, put(64, bytes(64)), "section c: point 1 is infinity"),
        (9, put(7 * 64, bytes(64)), "section h: point 7 is infinity"),
        (9, lambda h: h[:-64], "calls for 8 points"),
    ],
)
def test_a_damaged_key_is_refused(inputs, refusal, number, change, cause):
    zkey, wtns = inputs
    sections = files.sections(zkey.read_bytes())
    damaged = change and change(sections[number])
    kept = {n: damaged if n == number else data for n, data in sections.items()}
    zkey.write_bytes(files.container(b"zkey", 1, {n: data for n, data in kept.items() if data}))
    assert f"{zkey}: " in (line := refusal(zkey, wtns)) and cause in line


def test_a_huge_key_with_a_section_missing_is_refused_before_any_is_read(inputs, refusal):
    zkey, wtns = inputs
    variables, sections = 2**30, files.sections(zkey.read_bytes())
    header = put(72, struct.pack("<I", variables))(sections[2])
    start = files.container(b"zkey", 1, {1: sections[1], 2: header, 5: b""})
    zkey.write_bytes(start[:-8] + struct.pack("<Q", 64 * variables))
    os.truncate(zkey, len(start) + 64 * variables)
    assert "has no section 6" in refusal(zkey, wtns)
    zkey.unlink()


def test_other_files_are_named(inputs, refusal, tmp_path):
    zkey, wtns = inputs
    assert "is not a zkey" in refusal(wtns, zkey)
    zkey.write_bytes(files.zkey(BN, 2, 5, 1, 4, {14: files.powers(BN, 10)}))
    assert "not of Groth16" in refusal(zkey, wtns)
    zkey.write_text("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n")
    assert "Git LFS" in refusal(zkey, wtns)


def test_a_missing_witness_is_named_before_the_key_is_read(inputs, refusal, tmp_path):
    inputs[0].write_bytes(b"no key")
    assert "absent.wtns" in refusal(inputs[0], tmp_path / "absent.wtns")


def test_neither_output_appears_without_the_other(cli, inputs, tmp_path):
    proof = tmp_path / "proof"
    for public, cause in [
        (tmp_path / "absent/public", "cannot write"),
        (proof, "the same file"),
        (inputs[1], "is also an input"),
    ]:
        assert cause in cli("prove", *inputs, proof, public).refusal()
        assert not proof.exists()
