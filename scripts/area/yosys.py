"""Runs Yosys, and keeps what it found under a hash of everything that went in."""

import gzip
import hashlib
import json
import pickle
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from . import borders, netlist
from .pieces import PRIMITIVE, Design

ROOT = Path(__file__).resolve().parents[2]

# Yosys knows Vivado's "distributed" tables as "logic", and must be told to keep a register's cell
# as well as its net. Dropping the names that no report needs only saves time.
_MAPPING = """
read_rtlil piece.il
setattr -set rom_style "logic" a:rom_style=distributed
setattr -set keep 1 a:keep a:shreg_extract=no %u w:* %i %ci1:+[Q] t:$dff* %i
setattr -set keep 1 a:max_fanout
setattr -set register 1 t:$dff* %co1:+[Q] w:* %i
setattr -unset keep_hierarchy
read_verilog -lib +/xilinx/cells_xtra.v
hierarchy -top piece
flatten -noscopeinfo
rename -hide w:* a:keep a:register w:*rst_i x:* %u %u %u %d
opt_clean
synth_xilinx -family xcup -top piece -noiopad -noclkbuf -uram -nowidelut
setattr -unset src -unset hdlname
json -o piece.json piece
"""


class YosysError(Exception):
    """Yosys failed. The message holds the end of its output."""


@cache
def version() -> str:
    """Yosys's name and release, such as "Yosys 0.69"."""
    return " ".join(subprocess.check_output(["yosys", "--version"], text=True).split()[:2])


def elaborate(
    top: str, sources: Sequence[str], settings: Sequence[str], black_boxes: Sequence[str]
) -> Design:
    """Reads the SystemVerilog of `top` into a Design, with `black_boxes` left empty.

    `sources` are slang's arguments, from the top of the repository. A setting is NAME=VALUE.
    """
    arguments = ["--keep-hierarchy", "--ignore-assertions", "-Wno-unconnected-output-port"]
    arguments += ["--top", top, *sources, *(f"-G {setting}" for setting in settings)]
    arguments += [f"--blackboxed-module {name}" for name in (PRIMITIVE, *black_boxes)]
    return Design(_run(f"read_slang {' '.join(arguments)}; write_rtlil /dev/stdout", ROOT))


def mapped(rtlil: str, store: Path) -> tuple[netlist.Area, borders.Outline]:
    """Maps the module `piece` for UltraScale+, unless `store` has the result."""
    inputs = [version(), _MAPPING, rtlil]

    def synthesise() -> bytes:
        with tempfile.TemporaryDirectory() as name:
            (Path(name) / "piece.il").write_text(rtlil, encoding="utf-8")
            _run(_MAPPING, Path(name))
            return (Path(name) / "piece.json").read_bytes()

    def measure() -> bytes:
        module = json.loads(_kept(store, inputs, synthesise))["modules"]["piece"]
        return pickle.dumps((netlist.measure(module), borders.outline(module)))

    readers = [Path(str(code.__file__)).read_text(encoding="utf-8") for code in (netlist, borders)]
    area, outline = pickle.loads(_kept(store, [*inputs, *readers], measure))
    return area, outline


def _kept(store: Path, inputs: Sequence[str], make: Callable[[], bytes]) -> bytes:
    path = store / f"{hashlib.sha256(''.join(inputs).encode()).hexdigest()}.gz"
    if not path.exists():
        packed = gzip.compress(make(), compresslevel=1)
        store.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=store, delete=False) as scratch:
            scratch.write(packed)
        Path(scratch.name).replace(path)
    return gzip.decompress(path.read_bytes())


def _run(script: str, folder: Path) -> str:
    commands = "; ".join(script.strip().splitlines())
    done = subprocess.run(
        ["yosys", "-q", "-p", commands], cwd=folder, capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise YosysError(f"Yosys failed:\n{(done.stdout + done.stderr)[-4000:]}")
    return done.stdout
