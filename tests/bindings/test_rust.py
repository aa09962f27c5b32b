"""The crate in host/rust: its own tests, its linters, and a user's project outside the checkout."""

import hashlib
import re
import shutil

import pytest

import manual
from reference import GROUPS


def test_the_crate_knows_every_group(root):
    source = (root / "host/rust/src/point.rs").read_text()
    assert set(re.findall(r'^    c"(.+)",$', source, re.MULTILINE)) == set(GROUPS)


def test_the_declarations_were_generated_from_this_header(root):
    digest = hashlib.sha256((root / "host/include/optimsm.h").read_bytes()).hexdigest()
    is_current = digest in (root / "host/rust/src/ffi.rs").read_text()
    assert is_current, "optimsm.h has changed: run `make rust-bindings`"


@pytest.mark.long
def test_the_declarations_are_what_bindgen_gives(root, tmp_path, tool):
    tool(root, "make", "rust-bindings", f"RUST_BINDINGS={tmp_path / 'ffi.rs'}")
    assert (tmp_path / "ffi.rs").read_text() == (root / "host/rust/src/ffi.rs").read_text()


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
