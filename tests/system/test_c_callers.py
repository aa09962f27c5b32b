"""C programs against the library as it is installed, by pip and by CMake."""

import json
import random
import shlex
import shutil
import subprocess
from tempfile import TemporaryDirectory

import ckzg
import pytest

import optimsm
import provers_files as files
from provers_files import BLS, some_points, some_scalars
from reference import CURVES
from release_tables import OUTSIDER, release_tables
from sample_files import write_groth16
from saved_keys import parts_of, saved_key

BN = CURVES["bn254"]
STRICT_C = ["cc", "-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]


def run(*command, stdin=None):
    done = subprocess.run(list(map(str, command)), stdin=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.fixture
def compile_c(require, tmp_path):
    """compile_c(source, prefix, *own_flags) gives the program, built with those of pkg-config."""
    require(shutil.which("pkg-config"), "pkg-config")

    def build(source, prefix, *own_flags):
        (description,) = prefix.glob("lib*/**/optimsm.pc")
        flags = shlex.split(run("pkg-config", "--cflags", "--libs", description))
        program = tmp_path / source.stem
        run(
            *STRICT_C,
            source,
            *own_flags,
            *flags,
            f"-Wl,-rpath,{description.parents[1]}",
            "-o",
            program,
        )
        return program

    return build


@pytest.fixture
def commits(cli, tmp_path):
    """commits(program) checks a build of host/examples/commit.c."""
    points = some_points(BLS, 8)
    setup, table, blob = (tmp_path / name for name in ("setup", "table", "blob"))
    setup.write_bytes(files.points_file(BLS, points, "zcash") * 512)
    assert cli("precompute", setup, "-o", table, "--no-validate").status == 0
    rng = random.Random(0)
    scalars = [rng.randrange(BLS.r) for _ in range(4096)]
    blob.write_bytes(files.scalars_file(BLS, scalars, "be"))
    want = BLS.msm([sum(scalars[i::8]) for i in range(8)], points)

    def check(program):
        assert run(program, table, blob) == files.encode(BLS, want, "zcash", True).hex()

    return check


def test_the_interface(root, tmp_path, compile_c):
    program = compile_c(root / "tests/host/c_api_test.c", optimsm.library_prefix())
    want = files.encode(BN, BN.multiply(7, BN.generator), "gnark")
    assert run(program, tmp_path / "table") == want.hex()


def test_the_releases_tables_load_unless_a_point_is_outside_the_subgroup(root, compile_c):
    program = compile_c(root / "tests/host/c_api_table.c", optimsm.library_prefix())
    for path, _, curve, points in release_tables():
        want = curve.msm(range(1, len(points) + 1), points)
        assert run(program, "cpu", path, 0) == files.encode(curve, want, "xy").hex()

    done = subprocess.run([program, "cpu", OUTSIDER, "0"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == f"{OUTSIDER}: point 2 is not in the prime-order subgroup"
    skip_subgroup_check = 1
    assert run(program, "cpu", OUTSIDER, skip_subgroup_check)


def test_a_prover_passes_its_own_memory(root, tmp_path, compile_c):
    program = compile_c(root / "tests/host/c_api_prover.c", optimsm.library_prefix(), "-pthread")
    points, witness = some_points(BN)[3:], some_scalars(BN)
    # Planes for another window than the header's, which is so narrow that a small MSM uses them.
    honest, other = (files.table(BN, 2, some_points(BN), window, 2, 32) for window in (2, 1))
    (tmp_path / "lies").write_bytes(honest[:64] + other[64:])
    with (tmp_path / "memory").open("w+b") as memory:
        for point in points:
            coordinates = files.encode(BN, point or (1, 1), "montgomery")
            memory.write(coordinates + bytes([point is None]) + b"padding")
        for value in witness:
            memory.write(((value << 256) % BN.r).to_bytes(32, "little"))
        memory.seek(0)
        printed = run(program, tmp_path / "table", tmp_path / "lies", stdin=memory)
    total = BN.msm(witness[3:], points)
    want = [BN.multiply(factor % BN.r, total) for factor in (1, 2, -1, -1)]
    assert printed.split() == [files.encode(BN, point, "gnark").hex() for point in want]


def test_groth16_from_files_and_from_memory(root, tmp_path, compile_c, verifies):
    program = compile_c(root / "tests/host/c_api_groth16.c", optimsm.library_prefix())
    zkey, wtns = write_groth16(tmp_path, BN, steps=5)
    outputs = tmp_path / "proof", tmp_path / "public"
    printed = run(program, zkey, wtns, *outputs)
    proof, public = (json.loads(path.read_text()) for path in outputs)
    assert verifies(zkey, proof, public)
    n = [str(int(printed[i : i + 64], 16)) for i in range(0, len(printed), 64)]
    proof["pi_a"][:2], proof["pi_c"][:2] = n[:2], n[6:]
    proof["pi_b"][:2] = [n[3], n[2]], [n[5], n[4]]
    assert verifies(zkey, proof, public)


def test_a_key_is_saved_and_opened(root, tmp_path, compile_c, verifies):
    program = compile_c(root / "tests/host/c_api_saved_key.c", optimsm.library_prefix())
    zkey, wtns = write_groth16(tmp_path, BN, steps=5)
    (bare := tmp_path / "bare").write_bytes(saved_key(parts_of(zkey.read_bytes())[:-1]))
    outputs = tmp_path / "proof", tmp_path / "public"
    printed = run(program, zkey, wtns, bare, tmp_path / "saved", *outputs)
    assert verifies(zkey, *(json.loads(path.read_text()) for path in outputs))
    sections = files.sections(zkey.read_bytes())
    alpha, beta_gamma, delta = sections[2][84:148], sections[2][212:468], sections[2][532:]
    assert printed == (alpha + beta_gamma + delta + sections[3]).hex()


def test_the_loading_of_a_keys_matrices_can_be_cancelled(root, tmp_path, compile_c):
    program = compile_c(root / "tests/host/c_api_cancel_key.c", optimsm.library_prefix())
    zkey, _ = write_groth16(tmp_path, BN, steps=5)
    sections = files.sections(zkey.read_bytes())
    terms = [sections[4][4:48]] * 100_000 + [b"\xff" * 44]
    sections[4] = len(terms).to_bytes(4, "little") + b"".join(terms)
    zkey.write_bytes(files.container(b"zkey", 1, sections))
    assert run(program, zkey) == "cancelled"


def test_the_example_commits_to_an_ethereum_blob(cli, root, vectors, tmp_path, compile_c):
    program = compile_c(root / "host/examples/commit.c", optimsm.library_prefix())
    setup, blob = vectors / "kzg/trusted_setup.txt", vectors / "kzg/valid_blob_4.bin"
    cli("precompute", setup, "-o", tmp_path / "table")
    want = ckzg.blob_to_kzg_commitment(blob.read_bytes(), ckzg.load_trusted_setup(str(setup), 0))
    assert run(program, tmp_path / "table", blob) == want.hex()


@pytest.mark.full
def test_cmake_installs_the_library_alone(root, tmp_path, monkeypatch, compile_c, commits):
    def build(source, folder, *definitions):
        run("cmake", "-G", "Ninja", "-S", source, "-B", folder, *definitions)
        run("cmake", "--build", folder, "--parallel", 2)

    # In this place and with this compiler, ccache has the objects from `make host`.
    ccache = f"-DCMAKE_CXX_COMPILER_LAUNCHER={shutil.which('ccache') or ''}"
    monkeypatch.setenv("CCACHE_BASEDIR", str(root))
    with TemporaryDirectory(dir=root / "build") as library:
        build(root / "host", library, ccache, "-DCMAKE_CXX_COMPILER=g++")
        run("cmake", "--install", library, "--prefix", tmp_path / "staged")
    prefix = (tmp_path / "staged").rename(tmp_path / "moved")
    assert not list(prefix.rglob("*.py"))

    build(root / "host/examples", tmp_path / "example", f"-DCMAKE_PREFIX_PATH={prefix}")
    commits(tmp_path / "example/commit")
    commits(compile_c(root / "host/examples/commit.c", prefix))
