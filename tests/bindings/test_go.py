"""The module in host/go: its own tests, its linters, and a user's module outside the checkout."""

import filecmp
import shutil

import manual


def test_go_test_and_go_vet(root, tool):
    module = root / "host/go"
    assert tool(module, "go", "test", "-count=1", ".").startswith("ok")
    tool(module, "go", "vet", "./...")
    assert tool(module, "gofmt", "-l", ".") == ""


def test_the_packages_are_what_the_template_gives(root, tmp_path, tool):
    copy = shutil.copytree(root / "host/go", tmp_path / "go", ignore=shutil.ignore_patterns("b*"))
    shutil.rmtree(copy / "grumpkin")
    tool(copy, "go", "generate", "optimsm.go")
    files = [path.relative_to(copy) for path in copy.glob("*/*.go")]
    assert len(filecmp.cmpfiles(copy, root / "host/go", files, shallow=False)[0]) == 5


def test_a_module_of_its_own(root, tmp_path, tool):
    shutil.copy(root / "host/go/examples/kzg/main.go", tmp_path)
    tool(tmp_path, "go", "mod", "init", "user")
    (block,) = (each for each in manual.blocks(root / "docs/go.md") if "go mod edit" in each.code)
    for line in block.code.replace("PATH/TO/optimsm", str(root)).splitlines():
        tool(tmp_path, *line.split())
    assert tool(tmp_path, "go", "run", ".", "-backend", "sim") == "verified: true\n"
