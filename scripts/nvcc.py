"""Compiles small sources against the CUDA kernels' headers, and counts what nvcc made of them."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
PLUGIN = ROOT / "host/src/backends/cuda/plugin"
NVCC = shutil.which("nvcc") or shutil.which(ROOT / "build/cuda-toolkit/nvidia/cu13/bin/nvcc")
NVCC_NAME = "nvcc, which `make cuda` fetches,"
SASS_TOOLS = ROOT / "build/sass-tools/nvidia/cu13/bin"


def compile_with(compiler: str, *arguments: str | Path) -> str:
    """Runs a compiler with the kernels' headers on its path, and returns what it printed."""
    includes = [f"-I{folder}" for folder in (PLUGIN, ROOT / "build/host/generated")]
    command = [compiler, "-std=c++20", *includes, *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@dataclass(frozen=True)
class Counts:
    """What nvcc made of one kernel. The instructions leave out the functions that it calls."""

    instructions: int
    wide_multiplies: int
    """The multiplications that give both halves of a product of two words, or only the upper."""
    matrix_multiplies: int
    registers: int
    spilled_bytes: int


def _counts(sass: str, report: str) -> Counts:
    code = re.findall(r"/\*([0-9a-f]{4,})\*/ +(?:@\S+ )?([^;]+);", sass)
    calls = [int(text.split()[-1], 16) for _, text in code if text.startswith("CALL.REL")]
    own = [text for at, text in code if not calls or int(at, 16) < min(calls)]
    return Counts(
        instructions=sum(text != "NOP" for text in own),
        wide_multiplies=sum(text.startswith(("IMAD.WIDE", "IMAD.HI")) for text in own),
        matrix_multiplies=sum(text.startswith("IMMA") for text in own),
        registers=int(re.findall(r"Used (\d+) registers", report)[0]),
        spilled_bytes=max(map(int, re.findall(r"(\d+) bytes spill stores", report))),
    )


def count(kernels: Sequence[tuple[str, str]], architecture: str) -> list[Counts]:
    """Compiles accumulation kernels, each given as the C++ names of its method and its group."""
    assert NVCC
    headers = ["gpu_curves.hpp", "kernels/kernel.hpp", *PLUGIN.glob("kernels/alternatives/*.hpp")]
    lines = [*(f'#include "{name}"' for name in headers), "namespace optimsm::gpu {"]
    lines += [f"template __global__ void accumulate<{m}<{g}>>(Accumulate);" for m, g in kernels]
    with TemporaryDirectory() as folder:
        source, cubin = Path(folder, "kernels.cu"), Path(folder, "kernels.cubin")
        source.write_text("\n".join([*lines, "}"]), encoding="utf-8")
        flags = "-cubin", f"-arch={architecture}", "-Xptxas=-v"
        report = compile_with(NVCC, *flags, source, "-o", cubin)
        environment = os.environ | {"NVDISASM_PATH": str(SASS_TOOLS)}
        dump = SASS_TOOLS / "cuobjdump", "-sass", cubin
        sass = subprocess.check_output(dump, env=environment, text=True)

    def part(text: str, heading: str, method: str, group: str) -> str:
        mangled = f"{len(method)}{method}INS0_{len(group)}{group}E"
        (found,) = (each for each in text.split(heading) if mangled in each.partition("\n")[0])
        return found

    return [
        _counts(part(sass, "Function : ", *kernel), part(report, "Compiling entry", *kernel))
        for kernel in kernels
    ]
