"""The manual and the help are true: their samples run, and what they name exists."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import click
import pytest

import manual
import optimsm
import sample_files
from manual import PAGES, ROOT
from optimsm.cli import COMMANDS, main

pytestmark = pytest.mark.full

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

MAKEFILES = "".join(p.read_text() for p in (ROOT / "Makefile", *ROOT.glob("scripts/make/*.mk")))
TARGETS = " ".join(re.findall(r"^([a-z][\w -]*):(?!=)", MAKEFILES, re.MULTILINE)).split()


def forward(stand_in, *command):
    stand_in.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    stand_in.chmod(0o755)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Works in a folder that looks like the checkout, with the files that samples name."""
    folder, programs = tmp_path / "checkout", tmp_path / "bin"
    (folder / "scripts").mkdir(parents=True)
    programs.mkdir()
    sample_files.write_all(folder)
    for entry in (*ROOT.iterdir(), *(ROOT / "scripts").iterdir()):
        copy = folder / entry.relative_to(ROOT)
        # Scripts and make find the checkout from their own place, which a link would move.
        if entry.is_file() and os.access(entry, os.X_OK):
            forward(copy, entry)
        elif (entry.is_dir() or entry.suffix in (".py", ".toml")) and not copy.exists():
            copy.symlink_to(entry)
    forward(programs / "make", shutil.which("make"), "-C", ROOT)
    path = (programs, Path(sys.executable).parent, ROOT / "build/tools/bin", os.environ["PATH"])
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, path)))
    monkeypatch.chdir(folder)


@pytest.fixture
def bash(monkeypatch):
    """bash(code) gives its status. What it leaves in the background runs until the test ends."""
    monkeypatch.setenv("no_proxy", "localhost,127.0.0.1")
    shells = []

    def run(code):
        shells.append(subprocess.Popen(["bash", "-euo", "pipefail", "-c", code], process_group=0))
        return shells[-1].wait()

    yield run
    for shell in shells:
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)


def subcommand(name):
    command = main.get_command(click.Context(main), name)
    assert command, f"there is no command {name}"
    return command


def flags_of(command):
    return {flag for each in command.params for flag in each.opts if flag.startswith("-")}


def check_command(line, whole):
    """Parses what a line gives to make or optimsm. A mere mention may lack arguments."""
    call = re.search(r"(?:^|[\s/])(make|optimsm) ([^|>#]*)", line.partition(" #")[0])
    if not call:
        return
    words = shlex.split(call[2])
    if call[1] == "make":
        assert {word for word in words if re.fullmatch(r"[a-z][\w-]*", word)} <= set(TARGETS), line
    elif words[0].startswith("-"):
        assert words[0] in {*flags_of(main), "--help"}, line
    elif not words[0].isupper():
        command = subcommand(words[0])
        flags = {word for word in words if word.startswith("-")}
        assert flags <= {*flags_of(command), "--help"}, line
        if whole and "--help" not in flags:
            command.make_context(words[0], words[1:])


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(block.runs for block in manual.blocks(page))],
    ids=lambda page: page.name,
)
def test_the_samples_run(page, scratch, require, bash):
    names = {"__name__": "sample"}
    for block in manual.blocks(page):
        if block.file:
            Path(block.file).write_text(block.code)
        if not block.runs:
            continue
        if block.language == "python":
            exec(compile("\n" * (block.line - 1) + block.code, page, "exec"), names)
            continue
        if "with-virtual-cards" in block.code:
            require(any(Path("/usr/lib").glob("*/libxrt_hwemu.a")), "Debian 12's libxrt-dev")
        for tool in re.findall(r"\b(curl|haproxy|node|openssl|pkg-config) ", block.code):
            require(shutil.which(tool), tool)
        assert bash(block.code) == 0, f"{page.name}:{block.line}"


@each_page
def test_the_commands_that_do_not_run_exist(page):
    for block in manual.blocks(page):
        if block.language == "sh" and not block.runs:
            subprocess.run(["bash", "-n", "-c", block.code], check=True)
            for line in re.split(r"\n|;|&&", block.code.replace("\\\n", " ")):
                check_command(line, whole=True)
    for span in manual.inline_code(page):
        for part in re.split(r";|&&", span):
            check_command(part, whole=False)


@each_page
def test_the_links_resolve(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in manual.links(page)
        if not path.exists() or (anchor and anchor not in manual.anchors(path))
    ]
    assert not broken


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_the_examples_in_the_help_run(name, scratch, cli):
    lines = cli(*name.split(), "--help").out.partition("Examples:\n")[2].splitlines()
    assert any(line.split()[1] == name or not name for line in lines)
    for line in lines:
        if "# needs" in line:
            check_command(line, whole=True)
        else:
            done = cli(*shlex.split(line)[1:])
            assert done.status == 0, f"{line}\n{done.err}"


def mentioned(*pages):
    spans = (span for page in pages for span in manual.inline_code(ROOT / "docs" / page))
    return set(re.findall(r"[\w-]+", " ".join(spans)))


def test_the_manual_lists_every_public_name():
    flags = set().union(*(flags_of(subcommand(name)) for name in COMMANDS))
    assert flags <= mentioned("cli.md", "benchmarks.md")
    assert set(optimsm.__all__) <= mentioned("python.md")
    header = (ROOT / "host/include/optimsm.h").read_text()
    declared = re.findall(r"\boptimsm_\w+(?=\()|\bOPTIMSM_\w+(?= =)", header)
    assert declared and set(declared) <= mentioned("c.md")
