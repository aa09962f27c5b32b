"""Builds a block of the RTL with Verilator, and runs a module of cocotb tests on it."""

import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from cocotb_tools import config
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from codegen import rtl_curve, rtl_protocol
from codegen.curves import Curve, curves
from generate import write

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build" / "cocotb"
RUNTIME = ("verilated", "verilated_dpi", "verilated_threads", "verilated_vpi")
REPEATING = ("ec_adder", "ec_cross_product", "fp_mont_mul", "fp_dot")
"""Tops that hold several of the blocks in exact.vlt. Verilator then compiles each block once."""
WAVES = os.environ.get("OPTIMSM_WAVES")
"""If set, the folder in which each run leaves a waveform named after its pytest test."""


def simulate(
    top: str,
    module: str,
    *,
    curve: str = "bls12-381",
    parameters: Mapping[str, int | str] | None = None,
    form: str | None = None,
    exact: bool = False,
    sources: Sequence[Path] = (),
    tests: str | None = None,
) -> None:
    """Fails unless the cocotb tests in `module` pass on `top`.

    `form` takes the place of the curve's own form of the field. `exact` keeps the real arithmetic
    in place of its twins, `sources` adds test-only SystemVerilog, and `tests` is a regular
    expression that picks tests by name. A test sees the ports, parameters and signals of `top`, but
    not those of the blocks inside it.
    """
    form = form or rtl_curve.form(curves()[curve])
    generated = BUILD / f"{curve}-{form}"
    arguments = [f"-G{name}={value}" for name, value in (parameters or {}).items()]
    arguments += [*kernel_sources(curve, exact, form), *map(str, sources)]
    arguments += ["--hierarchical"] if exact and top in REPEATING else []
    arguments += ["-CFLAGS", f"-I{generated}"]
    arguments += ["--trace-vcd", "--trace-structs", "--trace-max-width", "4096"] if WAVES else []
    variant = hashlib.sha256(repr(arguments).encode()).hexdigest()[:8]
    folder = BUILD / f"{top}-{curve}-{variant}"
    with _locked(folder):
        _verilate(folder, top, [*map(str, _packages(generated, curves()[curve], form)), *arguments])
        _compile(folder)

    with tempfile.TemporaryDirectory() as scratch:
        results = get_runner("verilator").test(
            test_module=module,
            hdl_toplevel=top,
            hdl_toplevel_lang="verilog",
            build_dir=folder,
            test_dir=scratch,
            test_filter=tests,
            test_args=_tracing(),
            seed=1,
            extra_env={"BENCH_CURVE": curve, "BENCH_FORM": form},
        )
        ran, failed = get_results(results)
    if failed or not ran:
        raise AssertionError(f"{ran} tests of {module} ran on {top}, and {failed} failed")


def kernel_sources(curve: str, exact: bool = False, form: str | None = None) -> list[str]:
    """Verilator's arguments for every source of the kernel but the generated packages."""
    form = form or rtl_curve.form(curves()[curve])
    lists = [f"rtl/{form}.f", "sim/exact.f"] if exact else [f"sim/twin/{form}.f"]
    return [word for name in (*lists, "rtl/sources.f") for word in ("-F", str(ROOT / name))]


def bench_curve() -> Curve:
    """Inside a cocotb test: the curve that the block was built for."""
    return curves()[os.environ["BENCH_CURVE"]]


def bench_form() -> str:
    """Inside a cocotb test: the form of the field that the block was built for."""
    return os.environ["BENCH_FORM"]


def _tracing() -> list[str]:
    if not WAVES:
        return []
    test = os.environ["PYTEST_CURRENT_TEST"].partition("::")[2].removesuffix(" (call)")
    name = re.sub(r"\W+", "-", test).strip("-")
    Path(WAVES).mkdir(parents=True, exist_ok=True)
    return ["--trace", "--trace-file", str(Path(WAVES).resolve() / f"{name}.vcd")]


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Holds a lock on a build folder, since pytest's workers share the builds."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _packages(folder: Path, curve: Curve, form: str) -> list[Path]:
    with _locked(folder):
        write(folder, rtl_curve.files(curve, form) | rtl_protocol.files(curve))
    return sorted(folder.glob("*.sv"))


def _verilate(folder: Path, top: str, arguments: list[str]) -> None:
    # cocotb's own build makes every signal public, which is several times slower to compile.
    visible = folder / "visible.vlt"
    if not visible.exists():
        visible.write_text(f'`verilator_config\npublic_flat_rw -module "{top}" -var "*"\n')
    command = ["verilator", "--cc", "--exe", "--vpi", "--assert", "--quiet", "--prefix", "Vtop"]
    command += ["--timescale", "1ns/1ps", "--top-module", top, "-Mdir", str(folder), "-o", top]
    command += ["-Wno-SPLITVAR", "-Wno-UNOPTFLAT"]  # a public signal cannot be split
    command += ["-LDFLAGS", f"-Wl,-rpath,{config.libs_dir} -L{config.libs_dir}"]
    command += ["-LDFLAGS", "-lcocotbvpi_verilator"]
    main = config.share_dir / "lib" / "verilator" / "verilator.cpp"
    subprocess.run([*command, str(visible), *arguments, str(main)], check=True)


def _compile(folder: Path) -> None:
    """Compiles a Verilated block, and links it with a copy of Verilator's runtime that all share.

    The runtime takes longer to compile than most blocks.
    """
    make = ["make", "--silent", "-C", str(folder), "-f", "Vtop.mk", "VM_PARALLEL_BUILDS=0"]
    make += ["OPT_FAST=-O0", "OPT_GLOBAL=-O1"]
    version = subprocess.check_output(["verilator", "--version"], text=True).split()[1]
    runtime = BUILD / f"runtime-{version}{'-traced' if WAVES else ''}"
    objects = [runtime / f"{name}.o" for name in RUNTIME + ("verilated_vcd_c",) * bool(WAVES)]
    with _locked(runtime):
        for path in objects:
            if not path.exists():
                subprocess.run([*make, f"VM_GLOBAL_FAST={path.stem}", path.name], check=True)
                shutil.move(folder / path.name, path)
    shared = " ".join(map(str, objects))
    subprocess.run([*make, "VM_GLOBAL_FAST=", f"USER_LDLIBS={shared}"], check=True)
