"""The modules in host/go: their tests, their linters, and users' modules outside the checkout."""

import filecmp
import json
import shutil

import pytest

import manual
from reference import CURVES
from sample_files import write_groth16

GNARK, CRYPTO = "github.com/consensys/gnark", "github.com/consensys/gnark-crypto"
CRYPTO_OF_GNARK = {"v0.13.0": "v0.18.0", "v0.14.0": "v0.19.0", "v0.16.1": "v0.21.0"}


@pytest.fixture
def circuit(tmp_path_factory, monkeypatch, cli):
    """The paths of a zkey and a wtns, which the tests of the package circom find beside a table."""
    folder = tmp_path_factory.mktemp("circuit")
    monkeypatch.setenv("OPTIMSM_TEST_CIRCUIT", str(folder))
    zkey, wtns = write_groth16(folder, CURVES["bn254"], steps=5)
    assert cli("precompute", zkey, "--section", "a", "-o", folder / "a.table").status == 0
    return zkey, wtns


@pytest.fixture
def project(root, tmp_path, tool):
    """project(*modules) makes a module outside the checkout, as docs/go.md says, and gives go()."""

    def go(*arguments):
        return tool(tmp_path, "go", *map(str, arguments))

    def make(*modules):
        for example in "examples/kzg", "examples/circom", "gnark/example":
            shutil.copytree(root / "host/go" / example, tmp_path / example)
        shutil.copy(root / "host/go/gnark/gnark_test.go", tmp_path)
        go("mod", "init", "user")
        go("mod", "edit", *(f"-require={module}" for module in modules))
        (block,) = (b for b in manual.blocks(root / "docs/go.md") if "go mod edit" in b.code)
        for line in block.code.replace("PATH/TO/optimsm", str(root)).splitlines():
            go(*line.split()[1:])
        return go

    return make


def test_the_oldest_gnark_crypto_passes_the_tests(root, tool, circuit):
    module = root / "host/go"
    assert "SKIP" not in tool(module, "go", "test", "-count=1", "-v", ".", "./circom")
    tool(module, "go", "vet", "./...")
    assert tool(module, "gofmt", "-l", ".") == ""


def test_the_packages_are_what_the_templates_give(root, tmp_path, tool):
    module = root / "host/go"
    copy = shutil.copytree(module, tmp_path / "go")
    files = [p.relative_to(copy) for p in copy.rglob("*.go") if "Code generated" in p.read_text()]
    for file in files:
        (copy / file).unlink()
    tool(copy, "go", "generate", "optimsm.go")
    assert len(filecmp.cmpfiles(copy, module, files, shallow=False)[0]) == 7


def test_a_project_with_the_newest_gnark(project, circuit, verifies, tmp_path):
    go = project(f"{GNARK}@v0.16.1", f"{CRYPTO}@v0.22.0")
    go("vet", "optimsm/...")
    proofs = "TestGnarkVerifiesProofsWithNoOneAndTwoCommitments|TestAWitnessThatFails"
    assert go("test", "-count=1", "-run", proofs, ".").startswith("ok")
    assert go("test", "-count=1", "-skip", proofs, "optimsm/gnark").startswith("ok")
    for example in "./examples/kzg", "./gnark/example":
        assert go("run", example, "-backend", "sim") == "verified: true\n"

    zkey, wtns = circuit
    saved = tmp_path / "circuit.table"
    for arguments in ("-save", saved, zkey), ("-backend", "sim", saved):
        reply = json.loads(go("run", "./examples/circom", *arguments, wtns))
        assert verifies(zkey, reply["proof"], reply["public"])


@pytest.mark.parametrize(("gnark", "crypto"), CRYPTO_OF_GNARK.items())
def test_no_upgrade_is_forced(project, gnark, crypto):
    go = project(f"{GNARK}@{gnark}")
    assert go("list", "-m", GNARK, CRYPTO).split() == [GNARK, gnark, CRYPTO, crypto]
    ours, gnarks = go("list", "-m", "-f", "{{.GoVersion}}", "optimsm/gnark", GNARK).split()
    assert list(map(int, ours.split("."))) <= list(map(int, gnarks.split(".")))


def test_a_project_without_gnark_does_not_get_it(root, tmp_path, tool):
    shutil.copy(root / "host/go/examples/kzg/main.go", tmp_path)
    tool(tmp_path, "go", "mod", "init", "user")
    tool(tmp_path, "go", "mod", "edit", "-replace", f"optimsm={root}/host/go")
    tool(tmp_path, "go", "mod", "tidy")
    modules = tool(tmp_path, "go", "list", "-m", "all").split()
    assert CRYPTO in modules and GNARK not in modules


@pytest.mark.long
@pytest.mark.parametrize("gnark", CRYPTO_OF_GNARK)
def test_each_gnark_passes_every_test(project, circuit, gnark):
    go = project(f"{GNARK}@{gnark}")
    assert go("test", "-count=1", "optimsm/...").count("ok  \t") == 3
