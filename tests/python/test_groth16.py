"""Proofs from keys that the tests make, and what a prover must refuse."""

import base64
import bz2
import gzip
import io
import json
import os
import random
import re
import struct
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import provers_files as files
import snarkjs
import trapdoor
from optimsm import DeviceError, Groth16, InputError, read_points, read_scalars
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
    """Only a domain this large divides the quotient's rows into more than one block."""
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


@pytest.mark.parametrize("backend", ["cpu", "cuda-emu"])
@pytest.mark.parametrize("curve", [BN, BLS], ids=lambda curve: curve.name)
def test_a_witness_that_fails_a_constraint_gives_no_proof(tmp_path, curve, backend):
    zkey, wtns = write_groth16(tmp_path, curve, steps=5)
    with Groth16(zkey, backend, precompute=False) as prover:
        for index in (1, 3):
            witness = list(read_scalars(wtns))
            witness[index] += 1
            with pytest.raises(InputError, match=f"the witness does not satisfy .* of {zkey}"):
                prover.prove(witness)
        prover.prove(wtns)
        assert list(prover.stats["stages"])[-2:] == ["blinding", "verifying"]


def test_the_bytes_of_a_wtns(inputs, verifies):
    zkey, wtns = inputs
    data = wtns.read_bytes()
    with Groth16(zkey, "cpu") as prover:
        forms = data, bytearray(data), memoryview(b"." + data)[1:], np.frombuffer(data, np.uint8)
        proofs = [prover.prove(form) for form in (*forms, data[-7 * 32 :])]
        for wrong, cause in [(data[:-1], "is cut short"), (gzip.compress(data), "gzip")]:
            with pytest.raises(InputError, match=cause):
                prover.prove(wrong)
    key = snarkjs.verification_key(zkey)
    assert snarkjs.verdicts([(key, public, proof) for proof, public in proofs]) == [True] * 5


def test_a_private_value_need_not_be_reduced(inputs, verifies):
    zkey, wtns = inputs
    one, public, *private = read_scalars(wtns)
    wtns.write_bytes(trapdoor.wtns(BN, [one, public, *(value + 4 * BN.r for value in private)]))
    assert verifies(zkey, *Groth16(zkey, "cpu").prove(wtns))


def test_terms_that_cancel_leave_no_hole(cli, tmp_path, verifies):
    circuit, witness = trapdoor.chain(BN, 5)
    sections = files.sections(
        trapdoor.zkey(BN, trapdoor.Circuit(len(witness) + 1, circuit.public, circuit.rows))
    )
    extra = [(matrix, 2, 7, value) for matrix in (0, 1) for value in (5, 6, BN.r - 11)]
    (count,) = struct.unpack_from("<I", sections[4])
    sections[4] = struct.pack("<I", count + len(extra)) + sections[4][4:]
    sections[4] += b"".join(
        struct.pack("<III", *t[:3]) + t[3].to_bytes(32, "little") for t in extra
    )
    (zkey := tmp_path / "circuit.zkey").write_bytes(files.container(b"zkey", 1, sections))
    (wtns := tmp_path / "witness.wtns").write_bytes(trapdoor.wtns(BN, [*witness, 99]))
    assert verifies(zkey, *Groth16(zkey, "cpu").prove(wtns))
    assert [cli("msm", zkey, wtns, "--section", name).err for name in ("a", "b2", "c")] == [""] * 3


@pytest.mark.parametrize("backend", ["cpu", "sim", "cuda-emu"])
def test_the_least_memory_that_would_do_does(inputs, backend):
    with pytest.raises(InputError, match="least that would do") as refused:
        Groth16(inputs[0], backend, memory=1)
    least = int(re.search(r"would do is (\d+) bytes", str(refused.value))[1])
    with Groth16(inputs[0], backend, memory=least) as prover:
        prover.prove(inputs[1])
    with pytest.raises(InputError, match=f"would do is {least} bytes"):
        Groth16(inputs[0], backend, memory=least - 1)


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
        (lambda w: trapdoor.wtns(BN, [1, w[1] + BN.r, *w[2:]]), "scalar 1 is not below"),
        (lambda w: trapdoor.wtns(BN, [1 + BN.r, *w[1:]]), "scalar 0 is not below"),
        (lambda w: trapdoor.wtns(BN, w)[:-1], "is cut short"),
        (lambda w: b"\1\2\3" + trapdoor.wtns(BN, w), "is not a wtns"),
    ],
)
def test_a_wrong_witness_is_refused(inputs, refusal, change, cause):
    zkey, wtns = inputs
    wtns.write_bytes(change(list(read_scalars(wtns))))
    assert f"{wtns}: " in (line := refusal(zkey, wtns)) and cause in line


def test_an_unsatisfied_wtns_is_named_with_its_key(inputs, refusal):
    zkey, wtns = inputs
    witness = list(read_scalars(wtns))
    wtns.write_bytes(trapdoor.wtns(BN, [*witness[:4], BN.r, *witness[5:]]))
    assert f"{wtns} does not satisfy the circuit of {zkey}," in refusal(zkey, wtns)


def test_no_message_has_a_number_from_a_damaged_wtns(cli, inputs, refusal):
    """With another length, the header of the next section is some part of a value."""
    zkey, wtns = inputs
    messages = [set(), set()]
    for seed, said in enumerate(messages):
        rng = random.Random(seed)
        data = trapdoor.wtns(BN, [1, *(rng.randrange(BN.r) for _ in range(6))])
        for length in range(52, 200, 7):
            wtns.write_bytes(put(16, bytes([length]))(data))
            said |= {refusal(zkey, wtns), cli("inspect", wtns).refusal()}
            said.add(cli("msm", zkey, wtns, "--section", "a").refusal())
        for cut in (4, 8, 12, 24, 60, 64, 68):
            wtns.write_bytes(data[:cut] + data[-100:])
            said.add(refusal(zkey, wtns))
    assert messages[0] == messages[1]


def put(offset, data):
    return lambda section: section[:offset] + data + section[offset + len(data) :]


def damage(zkey, number, change):
    """Rewrites a section of the file as change(section), or leaves it out if `change` is None."""
    sections = files.sections(zkey.read_bytes())
    sections[number] = change and change(sections[number])
    zkey.write_bytes(files.container(b"zkey", 1, {n: data for n, data in sections.items() if data}))


def outside_g2():
    return files.encode(files.BN_G2, files.point_off_the_subgroup(files.BN_G2), "montgomery")


@pytest.mark.parametrize(
    ("number", "change", "cause"),
    [
        *((n, None, f"has no section {n}") for n in (2, 3, 4, 5, 6, 7, 8, 9)),
        (1, put(0, b"\2"), "has no section 14"),
        (2, lambda header: header[:-1], "header section is cut short"),
        (2, put(84 + 6 * 64, bytes(64)), "delta is infinity"),
        (2, put(84, b"\7"), "alpha, beta and delta in G1: point 0 is not on the curve"),
        (2, put(84 + 4 * 64, bytes(128)), "gamma is infinity"),
        (3, put(64, bytes(64)), "ic: point 1 is infinity"),
        (3, put(64, b"\7"), "section ic: point 1 is not on the curve"),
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
    damage(zkey, number, change)
    assert f"{zkey}: " in (line := refusal(zkey, wtns)) and cause in line


def test_the_first_bad_point_of_a_long_section_is_named(tmp_path):
    """Points are checked some at a time, and those at infinity are left out."""
    from bench.circuits import multiples

    whole = trapdoor.zkey(BN, trapdoor.chain(BN, 150)[0], multiples)
    off_curve, too_large = (b"\7" * 8, "is not on the curve"), (b"\xff" * 32, "has a coordinate")
    zkey = tmp_path / "circuit.zkey"
    for index in (3, 63, 64, 65, 66, 130, 150):
        for (data, cause), (later, _) in ((off_curve, too_large), (too_large, off_curve)):
            zkey.write_bytes(whole)
            damage(zkey, 5, put(64 * index, data))
            damage(zkey, 5, put(64 * (index + 1), later))
            with pytest.raises(InputError, match=f"section a: point {index} {cause}"):
                Groth16(zkey, "cpu")


@pytest.mark.parametrize(
    ("number", "change", "cause"),
    [
        (2, lambda h: put(84 + 6 * 64, h[84:148])(h), "another beta or delta in G1 than in G2"),
        (2, lambda h: put(84, h[148:212])(h), "or the key is damaged"),
        (3, lambda ic: ic[64:] + ic[:64], "or the key is damaged"),
        (4, put(4 + 12, b"\7"), "or the key is damaged"),
        (9, lambda h: h[64:] + h[:64], "or the key is damaged"),
    ],
)
def test_damage_that_only_a_proof_shows_is_refused(inputs, refusal, number, change, cause):
    zkey, wtns = inputs
    damage(zkey, number, change)
    line = refusal(zkey, wtns)
    assert "the proof does not verify: " in line and str(zkey) in line and cause in line


@pytest.mark.parametrize(
    ("number", "offset", "cause"),
    [
        (2, 84 + 2 * 64, "beta and delta in G2: point 0 is not in the prime-order"),
        (2, 84 + 4 * 64, "gamma: point 0 is not in the prime-order"),
        (2, 84 + 7 * 64, "beta and delta in G2: point 1 is not in the prime-order"),
        (7, 3 * 128, "is damaged, and has a point outside the subgroup"),
    ],
)
def test_no_validate_lets_no_bad_point_into_a_proof(inputs, refusal, number, offset, cause):
    damage(inputs[0], number, put(offset, outside_g2()))
    assert cause in refusal("--no-validate", *inputs)


@pytest.mark.parametrize(
    ("section", "number", "size", "index"),
    [("a", 5, 64, 2), ("b1", 6, 64, 3), ("b2", 7, 128, 3), ("c", 8, 64, 1)],
)
def test_a_hole_is_refused_by_every_reader(cli, inputs, tmp_path, section, number, size, index):
    zkey, wtns = inputs
    damage(zkey, number, put(index * size, bytes(size)))
    cause = f"{zkey}: section {section}: point {index} is infinity"
    assert cause in cli("msm", zkey, wtns, "--section", section).refusal()
    assert cause in cli("precompute", zkey, "--section", section, "-o", tmp_path / "t").refusal()
    with pytest.raises(InputError, match=cause):
        read_points(zkey, section=section)
    assert len(read_points(zkey, section=section, count=index)) == index


def test_too_large_a_domain_is_refused_before_any_section_is_read(inputs, refusal):
    zkey, wtns = inputs
    rows, sections = 2**28, files.sections(zkey.read_bytes())
    sections[2] = put(80, struct.pack("<I", rows))(sections[2])
    sections[5] = put(0, b"\7")(sections[5])
    start = files.container(b"zkey", 1, {n: sections[n] for n in range(1, 9)} | {9: b""})
    zkey.write_bytes(start[:-8] + struct.pack("<Q", 64 * rows))
    os.truncate(zkey, len(start) + 64 * rows)
    assert "not a power of two below 2^28" in refusal(zkey, wtns)
    zkey.unlink()


def test_a_huge_key_with_a_section_missing_is_refused_before_any_is_read(inputs, refusal):
    zkey, wtns = inputs
    variables, sections = 2**30, files.sections(zkey.read_bytes())
    header = put(72, struct.pack("<I", variables))(sections[2])
    start = files.container(b"zkey", 1, {1: sections[1], 2: header, 5: b""})
    zkey.write_bytes(start[:-8] + struct.pack("<Q", 64 * variables))
    os.truncate(zkey, len(start) + 64 * variables)
    assert "has no section 6" in refusal(zkey, wtns)
    zkey.unlink()


def test_a_key_of_another_protocol_is_refused(inputs, refusal):
    inputs[0].write_bytes(files.zkey(BN, 2, 5, 1, 4, {14: files.powers(BN, 10)}))
    assert "not of Groth16" in refusal(*inputs)


def archived(data):
    with io.BytesIO() as file:
        with tarfile.open(fileobj=file, mode="w") as archive:
            archive.addfile(tarfile.TarInfo("circuit"), io.BytesIO(data))
        return file.getvalue()


@pytest.mark.parametrize("place", [0, 1], ids=["key", "witness"])
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (gzip.compress, "compressed with gzip"),
        (lambda data: bz2.compress(data, 1), "compressed with bzip2"),
        (archived, "a tar archive"),
        (lambda data: b"r1cs" + data[4:], "is a circuit's r1cs"),
        (lambda data: b"ptau" + data[4:], "is a ptau"),
        (lambda data: b"zkyf" + data[4:], "one chunk of a key"),
        (lambda _: b"\0asm\1\0\0\0", "WebAssembly"),
        (lambda _: b'["1", "33", "3", "11"]', "is JSON, with an array"),
        (lambda _: '{"a": 3, "b": 11}'.encode("utf-16"), "is JSON, with an object"),
        (lambda _: b'{"protocol": "groth16", "nPublic": 1}', "is JSON, with a verification key"),
        (lambda _: b"version https://git-lfs.github.com/spec/v1\nsize 1\n", "Git LFS"),
        (lambda data: data.decode(errors="replace").encode(), "text in UTF-8"),
        (lambda data: data.decode(errors="ignore").encode(), "text in UTF-8"),
        (lambda data: data.decode("latin-1").encode(), "text in UTF-8"),
        (lambda data: data.decode("latin-1").encode("utf-8-sig"), "text in UTF-8"),
        (lambda data: data.decode("cp437").encode("utf-16"), "text in UTF-16"),
        (base64.encodebytes, "base64"),
        (lambda data: data.hex().encode(), "in hex"),
    ],
)
def test_a_wrong_file_is_called_what_it_is(inputs, refusal, place, change, cause):
    inputs[place].write_bytes(change(inputs[place].read_bytes()))
    assert f"{inputs[place]}: " in (line := refusal(*inputs)) and cause in line


def test_swapped_arguments_and_converted_line_ends_are_named(inputs, refusal):
    zkey, wtns = inputs
    assert re.search(f"{wtns}: is a wtns, and not a zkey: .* swapped", refusal(wtns, zkey))
    assert refusal(zkey, zkey).endswith(f"{zkey}: is a zkey, and not a wtns")
    zkey.write_bytes(zkey.read_bytes().replace(b"\n", b"\r\n"))
    assert "text mode" in refusal(zkey, wtns)


def test_a_wrong_witness_is_named_before_the_key_is_read(inputs, refusal, tmp_path):
    zkey, wtns = inputs
    damage(zkey, 5, put(0, b"\7"))
    assert "absent.wtns" in refusal(zkey, tmp_path / "absent.wtns")
    wtns.write_bytes(gzip.compress(wtns.read_bytes()))
    assert "gzip" in refusal(zkey, wtns)


def test_msm_refuses_a_wtns_that_does_not_begin_with_1(cli, inputs):
    inputs[1].write_bytes(trapdoor.wtns(BN, [2, *read_scalars(inputs[1])[1:]]))
    assert "does not begin with the constant 1" in cli("msm", *inputs, "--section", "a").refusal()
