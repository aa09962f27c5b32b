"""The crate in host/rust: its own tests, its linters, and a user's project outside the checkout."""

import hashlib
import json
import re
import shutil
import tomllib

import pytest

import manual
import snarkjs
import trapdoor
from provers_files import kzg_setup
from reference import CURVES, GROUPS

PAIRINGS = CURVES["bn254"], CURVES["bls12-381"]
CLIPPY = "cargo", "clippy", "--quiet"


def samples(root, language):
    return [each.code for each in manual.blocks(root / "docs/rust.md") if each.language == language]


def write_numbers(path, numbers):
    path.write_text(" ".join(map(str, numbers)))


def write_keys(folder):
    """A zkey and a wtns for each curve, and BN254's witness with its sum over the section c."""
    for curve in PAIRINGS:
        circuit, witness = trapdoor.chain(curve, 5, public=2)
        sections = []

        def multiples(group, scalars, sections=sections):
            sections.append([group.multiply(scalar, group.generator) for scalar in scalars])
            return sections[-1]

        (folder / f"{curve.name}.zkey").write_bytes(trapdoor.zkey(curve, circuit, multiples))
        (folder / f"{curve.name}.wtns").write_bytes(trapdoor.wtns(curve, witness))
        if curve.name == "bn254":
            *_, c, _h = sections
            write_numbers(folder / "witness.txt", witness)
            write_numbers(folder / "c.txt", curve.msm(witness[3:], c))


def write_setup(folder):
    """A KZG setup, the start of a blob, and the commitment to that blob."""
    curve = CURVES["bls12-381"]
    points = [curve.multiply(k, curve.generator) for k in (2, 3, 5, 7)]
    (folder / "setup.txt").write_text(kzg_setup(points, points))
    write_numbers(folder / "blob.txt", [11, 13])
    # A blob's order reverses the bits of an index.
    write_numbers(folder / "commitment.txt", curve.msm([11, 13], [points[0], points[2]]))


@pytest.fixture
def files(tmp_path, cli):
    """The folder that host/rust/tests/files.rs works in."""
    folder = tmp_path / "files"
    folder.mkdir()
    write_keys(folder)
    write_setup(folder)
    for table, source, *flags in (
        ("c", "bn254.zkey", "--section", "c"),
        ("h", "bn254.zkey", "--section", "h"),
        ("setup", "setup.txt"),
    ):
        output = folder / f"{table}.table"
        done = cli("precompute", folder / source, "-o", output, "--backend", "cpu", *flags)
        assert done.status == 0, done.err
    return folder


def check_proofs(folder):
    """Has snarkjs judge the proofs that host/rust/tests/files.rs has made."""
    claims = []
    for curve in PAIRINGS:
        key = snarkjs.verification_key(folder / f"{curve.name}.zkey")
        _, witness = trapdoor.chain(curve, 5, public=2)
        for source in ("path", "saved", "bytes"):
            proof, public = (
                json.loads((folder / f"{curve.name}.{source}.{name}.json").read_text())
                for name in ("proof", "public")
            )
            assert public == list(map(str, witness[1:3]))
            claims.append((key, public, proof))
    assert snarkjs.verdicts(claims) == [True] * len(claims)


def test_the_crate_knows_every_group(root):
    source = (root / "host/rust/src/group.rs").read_text()
    assert set(re.findall(r'^    c"(.+)",$', source, re.MULTILINE)) == set(GROUPS)


def test_the_declarations_were_generated_from_this_header(root):
    digest = hashlib.sha256((root / "host/include/optimsm.h").read_bytes()).hexdigest()
    is_current = digest in (root / "host/rust/src/ffi.rs").read_text()
    assert is_current, "optimsm.h has changed: run `make rust-bindings`"


@pytest.mark.long
def test_the_declarations_are_what_bindgen_gives(root, tmp_path, tool):
    tool(root, "make", "rust-bindings", f"RUST_BINDINGS={tmp_path / 'ffi.rs'}")
    assert (tmp_path / "ffi.rs").read_text() == (root / "host/rust/src/ffi.rs").read_text()


def test_the_manuals_own_point_is_the_one_that_is_tested(root):
    (sample,) = (each for each in samples(root, "rust") if "unsafe impl" in each)
    assert sample in (root / "host/rust/tests/own_point.rs").read_text()


@pytest.mark.usefixtures("verifies")
def test_cargo_test_clippy_and_a_project_of_its_own(root, tmp_path, tool, files):
    """One test, since the steps share a build folder and would only wait for its lock."""
    crate = root / "host/rust"
    test = "cargo", "test", "--quiet", "--all-features", f"--config=env.FILES='{files}'"
    assert " 0 failed" in tool(crate, *test, "--", "--include-ignored")
    for project in (crate, crate / "examples/halo2"):
        tool(project, "cargo", "fmt", "--check")
    tool(crate, *CLIPPY, "--all-targets", "--all-features", "--", "-D", "warnings")
    tool(crate, *CLIPPY, "--no-default-features", "--", "-D", "warnings")

    check_proofs(files)

    dependencies = samples(root, "toml")[0].replace("PATH/TO/optimsm", str(root))
    package = '[package]\nname = "user"\nedition = "2024"\n[profile.dev]\ndebug = false\n'
    (tmp_path / "Cargo.toml").write_text(package + dependencies)
    (tmp_path / "src").mkdir()
    shutil.copy(crate / "examples/prove.rs", tmp_path / "src/main.rs")
    assert tool(tmp_path, "cargo", "run", "--quiet", "--", "sim") == "verified: true\n"


@pytest.mark.full
def test_the_real_halo2_provers(root, tool):
    """Their sums equal ours, and halo2-axiom verifies a proof whose commitments are ours."""
    project = root / "host/rust/examples/halo2"
    assert " 0 failed" in tool(project, "cargo", "test", "--quiet", "--test", "sums")
    for backend in ("cpu", "sim"):
        assert tool(project, "cargo", "run", "--quiet", "--", backend) == "verified: true\n"
    tool(project, *CLIPPY, "--all-targets", "--", "-D", "warnings")
    assert "ark-ec" not in tool(project, "cargo", "tree")


@pytest.mark.long
def test_each_feature_builds_alone(root, tool):
    crate = root / "host/rust"
    for feature in tomllib.loads((crate / "Cargo.toml").read_text())["features"]:
        tool(crate, *CLIPPY, "--no-default-features", "--features", feature, "--", "-D", "warnings")
