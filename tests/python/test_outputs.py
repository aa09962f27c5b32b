"""What an output replaces, and what it leaves alone."""

import gzip
import json
import os
import random
import shlex
import stat
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import provers_files as files
import trapdoor
from optimsm import Engine, InputError, read_points, workloads
from reference import CURVES
from sample_files import groth16, write_groth16

BN = CURVES["bn254"]
WITNESS = groth16(BN, steps=5)[1]
POWERS = files.powers(BN, 9)

PRECIOUS = {
    "zkey": groth16(BN, steps=5)[0],
    "a chunk of a zkey": b"zkyb" + groth16(BN, steps=5)[0][4:],
    "ptau": files.ptau(BN, 1, POWERS[:3]),
    "wtns": trapdoor.wtns(BN, WITNESS),
    "a short wtns": trapdoor.wtns(BN, [1, 33]),
    "a bare witness": files.scalars_file(BN, WITNESS[:4], "le"),
    "a witness of arkworks": files.scalars_file(BN, WITNESS, "arkworks"),
    "a witness in JSON": b'["1", "33", "3", "11"]',
    "a witness in lines": b"0x1\n0x21\n0x3\n0xb\n",
    "a witness on one line": b"1,33,3,11",
    "a witness with its wires": b"wire,value\n0,1\n1,33\n2,3\n",
    "a compressed witness": gzip.compress(trapdoor.wtns(BN, [1, 33])),
    "a witness of gnark": struct.pack(">II", 1, 2) + files.scalars_file(BN, [33, 3, 11], "gnark"),
    "a private part": files.scalars_file(BN, WITNESS[2:], "le"),
    "inputs in TOML": b'secret = ["1234", "7"]\n',
    "inputs with a proof": json.dumps({"pi_a": list(range(2, 14)), "secret": "7"}).encode(),
    "powers in JSON": json.dumps([files.encode(BN, p, "gnark").hex() for p in POWERS]).encode(),
    "a circuit's inputs": b'{"a": 3, "b": 11}',
    "a verification key": b'{"protocol": "groth16", "vk_alpha_1": []}',
    "bare powers": files.points_file(BN, POWERS, "montgomery"),
    "powers of arkworks": files.points_file(BN, POWERS, "arkworks"),
    "a setup in text": files.kzg_setup(*[files.powers(files.BLS, 4)] * 2).encode(),
    "another prover's key": random.Random(0).randbytes(1024),
}

COMMANDS = {
    "proof": lambda zkey, wtns, out: ["prove", zkey, wtns, out, out.with_name("second")],
    "public": lambda zkey, wtns, out: ["prove", zkey, wtns, out.with_name("second"), out],
    "msm": lambda zkey, wtns, out: ["msm", zkey, wtns, "--section", "a", "-o", out],
    "precompute": lambda zkey, _, out: ["precompute", zkey, "--section", "a", "-o", out],
    "points": lambda _z, _w, out: ["gen", "--curve", "bn254", "--size", 5, "--points", out],
    "scalars": lambda _z, _w, out: ["gen", "--curve", "bn254", "--size", 5, "--scalars", out],
}


@pytest.fixture
def inputs(tmp_path):
    return write_groth16(tmp_path, BN, steps=5)


@pytest.fixture
def output(tmp_path):
    return tmp_path / "output"


@pytest.fixture(params=COMMANDS)
def write(request, cli, inputs, output):
    """write(*flags) runs a command that writes `output`."""
    return lambda *flags: cli(*COMMANDS[request.param](*inputs, output), *flags)


def test_a_key_a_setup_or_a_witness_is_replaced_only_by_force(write, output, tmp_path):
    for name, contents in PRECIOUS.items():
        output.write_bytes(contents)
        done = write()
        assert output.read_bytes() == contents, name
        assert f"{output}: " in done.refusal() and "--force" in done.refusal()
    assert not (tmp_path / "second").exists()
    assert write("--force").status == 0
    assert output.read_bytes() != contents


def test_a_read_only_file_is_replaced_only_by_force(write, output):
    output.write_text("kept")
    output.chmod(0o444)
    assert "is read-only" in write().refusal()
    assert output.read_text() == "kept"
    assert write("--force").status == 0
    assert output.read_bytes() != b"kept" and stat.S_IMODE(output.stat().st_mode) == 0o444


def test_a_link_does_not_hide_a_key(write, output, tmp_path):
    (key := tmp_path / "other.zkey").write_bytes(PRECIOUS["zkey"])
    output.symlink_to(key)
    assert "is a zkey" in write().refusal()


def test_a_note_and_an_earlier_output_are_replaced_and_keep_their_group_and_mode(write, output):
    groups = set(os.getgroups() if os.geteuid() else [1]) - {os.getegid()}
    group = min(groups, default=os.getegid())
    output.write_text("to be filled in\n")
    os.chown(output, -1, group)
    output.chmod(0o640)
    for _ in range(2):
        assert write().status == 0
        assert (output.stat().st_gid, stat.S_IMODE(output.stat().st_mode)) == (group, 0o640)
    assert output.read_bytes() != b"to be filled in\n"


def test_gen_replaces_its_own_files_of_any_kind(cli, tmp_path):
    paths = "--points", tmp_path / "points", "--scalars", tmp_path / "scalars"
    for flags in [
        "--size 9",
        "--size 7 --seed 1 --kind boolean --curve bn254 --compressed",
        "--size 1 --seed 2 --kind boolean --points-format text --scalars-format text",
        "--size 8 --seed 3 --kind sparse --curve pallas --scalars-format le",
        "--size 4 --seed 99 --curve mnt4-753 --scalars-format be",
        "--size 0 --points-format gnark --scalars-format gnark",
        "--size 3 --curve bn254-g2",
        "--size 3",
    ]:
        assert cli("gen", *flags.split(), *paths).err == ""


@pytest.mark.parametrize("kind", workloads.KINDS)
def test_gen_replaces_its_own_scalars_with_no_points_beside_them(cli, output, kind):
    for flags in (
        "--seed 3",
        "--seed 99 --curve bn254",
        "--seed 100 --curve mnt4-298",
        "--seed 99",
    ):
        assert (
            cli("gen", "--size", 300, "--kind", kind, *flags.split(), "--scalars", output).err == ""
        )


def test_gen_keeps_a_witness_that_lies_beside_its_points(cli, output, tmp_path):
    command = "gen", "--curve", "bn254", "--size", len(WITNESS), "--points", tmp_path / "points"
    cli(*command)
    output.write_bytes(PRECIOUS["a witness of arkworks"])
    assert "--force" in cli(*command, "--scalars", output).refusal()


def test_msm_replaces_a_result_in_any_format(cli, inputs, output):
    command = COMMANDS["msm"](*inputs, output)
    for format in ("text", "arkworks", "xy", "gnark", "halo2curves", "montgomery", "text"):
        assert cli(*command, "--output-format", format).err == ""


def test_public_values_that_begin_with_1_are_replaced(cli, inputs, tmp_path):
    for name, values in {"signals": ["1"], "public.json": ["1", "2", "3"]}.items():
        (public := tmp_path / name).write_text(json.dumps(values))
        assert cli("prove", *inputs, tmp_path / "proof", public).status == 0
        assert json.loads(public.read_text()) == [str(WITNESS[1])]


def test_a_table_gives_way_only_to_a_table(cli, inputs, output):
    Engine(read_points(inputs[0], section="a"), "cpu").save(output)
    assert "is a table" in cli(*COMMANDS["proof"](*inputs, output)).refusal()
    Engine.load(output, "cpu").save(output)
    with pytest.raises(InputError, match="is also an input"):
        Engine(read_points(output)[:2], "cpu").save(output)
    assert len(read_points(output)) == len(WITNESS)


def test_an_engine_saves_over_neither_its_source_nor_another_key(inputs, output):
    engine = Engine(read_points(inputs[0], section="a"), "cpu")
    output.write_bytes(PRECIOUS["ptau"])
    for path, force, cause in [(inputs[0], True, "is also an input"), (output, False, "is a ptau")]:
        with pytest.raises(InputError, match=cause):
            engine.save(path, force=force)
    assert (inputs[0].read_bytes(), output.read_bytes()) == (PRECIOUS["zkey"], PRECIOUS["ptau"])
    engine.save(output, force=True)
    assert len(Engine.load(output, "cpu")) == len(WITNESS)


def test_neither_of_a_proofs_files_appears_without_the_other(cli, inputs, output, tmp_path):
    for public, cause in [
        (tmp_path / "absent/public", "cannot write"),
        (output, "the same file"),
        (inputs[1], "is also an input"),
        ("/dev/full", "No space left"),
    ]:
        for flags in ([], ["--force"]):
            assert cause in cli("prove", *inputs, output, public, *flags).refusal()
            assert not output.exists()


def test_a_proofs_files_have_default_names(cli, inputs, tmp_path, monkeypatch, verifies):
    monkeypatch.chdir(tmp_path)
    assert "proof.json, public.json" in cli("prove", *inputs).out
    assert "own.json, public.json" in cli("prove", *inputs, "own.json").out
    proof, public = ((tmp_path / name).read_text() for name in ("proof.json", "public.json"))
    assert verifies(inputs[0], json.loads(proof), json.loads(public))


def test_a_proof_goes_to_streams(cli, inputs, output, verifies):
    command = [sys.executable, "-m", "optimsm", "prove", *inputs]
    alone = subprocess.check_output([*command, "/dev/stdout", "/dev/null"])
    assert verifies(inputs[0], json.loads(alone), [str(WITNESS[1])])

    output.write_text("before\n")
    with output.open("a") as file:
        subprocess.run([*command, "/dev/stdout", "/dev/stdout"], stdout=file, check=True)
    before, _, rest = output.read_text().partition("\n")
    proof, end = json.JSONDecoder().raw_decode(rest)
    assert (before, json.loads(rest[end:])) == ("before", [str(WITNESS[1])]) and "pi_a" in proof

    assert "verifying" in cli("prove", *inputs, "/dev/null", "/dev/null").out
    assert stat.S_ISCHR(os.lstat("/dev/null").st_mode)

    os.mkfifo(pipe := output.with_name("pipe"))
    with ThreadPoolExecutor(1) as threads:
        done = threads.submit(subprocess.run, [*command, pipe, pipe], timeout=600)
        done.add_done_callback(lambda _: os.close(os.open(pipe, os.O_RDWR)))
        assert pipe.read_text().endswith(f'}}\n["{WITNESS[1]}"]\n')


@pytest.mark.parametrize("rest", ["/dev/stdout x >&-", "/dev/stderr x 2>/dev/full", "- -"])
def test_a_proof_that_reaches_no_one_is_an_error(inputs, tmp_path, rest):
    command = shlex.join(map(str, [sys.executable, "-m", "optimsm", "prove", *inputs]))
    assert subprocess.run(f"{command} {rest}", shell=True, cwd=tmp_path).returncode == 2
    assert not (tmp_path / "x").exists()
