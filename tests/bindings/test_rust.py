"""The crate in host/rust: its own tests, its linters, and a user's project outside the checkout."""

import re
import shutil

import manual
from reference import GROUPS


def test_the_crate_knows_every_group(root):
    source = (root / "host/rust/src/point.rs").read_text()
    assert set(re.findall(r'^    c"(.+)",$', source, re.MULTILINE)) == set(GROUPS)


def test_cargo_test_clippy_and_a_project_of_its_own(root, tmp_path, tool):
    """One test, since the steps share a build folder and would only wait for its lock."""
    crate = root / "host/rust"
    assert " 0 failed" in tool(crate, "cargo", "test", "--quiet", "--all-features")
    tool(crate, "cargo", "fmt", "--check")
    tool(crate, "cargo", "clippy", "--all-targets", "--all-features", "--", "-D", "warnings")

    (block,) = (each for each in manual.blocks(root / "docs/rust.md") if each.language == "toml")
    package = '[package]\nname = "user"\nedition = "2024"\n[profile.dev]\ndebug = false\n'
    (tmp_path / "Cargo.toml").write_text(package + block.code.replace("PATH/TO/optimsm", str(root)))
    (tmp_path / "src").mkdir()
    shutil.copy(crate / "examples/prove.rs", tmp_path / "src/main.rs")
    assert tool(tmp_path, "cargo", "run", "--quiet", "--", "sim") == "verified: true\n"
