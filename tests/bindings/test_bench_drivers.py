"""The linters, on the programs through which `make bench` times its peers."""

import pytest


def test_go_vet(root, tool):
    module = root / "scripts/bench/go"
    tool(module, "go", "vet", "./...")
    assert tool(module, "gofmt", "-l", ".") == ""


@pytest.mark.full
@pytest.mark.parametrize("name", ["rust", "provers"])
def test_clippy(root, tool, name):
    crate = root / "scripts/bench" / name
    tool(crate, "cargo", "fmt", "--check")
    tool(crate, "cargo", "clippy", "--", "-D", "warnings")
