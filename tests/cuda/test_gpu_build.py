"""The backend as nvcc builds it, and its emulation under the sanitizers."""

import json
import os
import re
import subprocess
import sys

import pytest

import nvcc
from codegen.curves import groups
from codegen.host_curves import type_name
from gpus import KERNELS
from nvcc import NVCC, NVCC_NAME

full, long = pytest.mark.full, pytest.mark.long


@pytest.mark.parametrize(
    "architecture", [pytest.param("sm_80", marks=long), pytest.param("sm_90", marks=full)]
)
def test_the_instructions_and_registers_of_the_accumulation(architecture, require):
    require(NVCC and nvcc.SASS_TOOLS.exists(), NVCC_NAME)
    narrow = [group for group in groups().values() if group.degree == 1 and group.limbs <= 6]
    kernels = [("Accumulation", type_name(group)) for group in narrow]
    kernels += [(method, "Bls12_381") for method in ("InPairs", "OnTensorCores", "FixedWork")]
    kernels += [("Spilling", name) for name in ("Bls12_381", "Bls12_381_g2", "Mnt4_753")]
    counts = dict(zip(kernels, nvcc.count(kernels, architecture), strict=True))
    assert [kernel for kernel, each in counts.items() if each.spilled_bytes] == []
    wide = {
        name: counts["Accumulation", name].wide_multiplies for name in ("Bls12_381", "Bls12_377")
    }
    assert 2_400 < wide["Bls12_381"] <= 2_650
    assert abs(wide["Bls12_377"] / wide["Bls12_381"] - 1) <= 0.02
    # Nine reductions, each of two tiles of rows, six of columns and two steps.
    assert counts["OnTensorCores", "Bls12_381"].matrix_multiplies == 9 * 24


@full
def test_the_tensor_kernel_compiles_for_sm_75(require):
    """No other kernel has an instruction that depends on the architecture."""
    require(NVCC and nvcc.SASS_TOOLS.exists(), NVCC_NAME)
    (counts,) = nvcc.count([("OnTensorCores", "Bn254")], "sm_75")
    # Nine reductions, each of four tiles of rows, four of columns and two steps.
    assert counts.matrix_multiplies == 9 * 32


@full
def test_the_race_checks_and_times_every_alternative(root):
    command = [sys.executable, root / "scripts/race_gpu.py", "cuda-emu", "bn254", "6"]
    rows = subprocess.check_output(command, text=True).splitlines()[3:]
    assert {row.split()[1] for row in rows} == {"default", "fixed", *KERNELS}
    assert all(row.endswith(" right") and float(row.split()[-4]) > 0 for row in rows)


@full
def test_without_a_gpu_the_reason_is_given_and_auto_goes_on(require):
    require(NVCC, NVCC_NAME)
    command = [sys.executable, "-m", "optimsm", "devices", "--json"]
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    found = json.loads(subprocess.check_output(command, env=hidden))
    (cuda,) = (entry for entry in found["backends"] if entry["name"] == "cuda")
    assert re.match("no NVIDIA driver is installed|CUDA finds no GPU", cuda["reason"])
    assert found["auto"] in ("fpga", "cpu")


@long
def test_the_emulation_under_asan_and_ubsan(root):
    """Runs the unmarked tests of cuda-emu again, on a sanitized build of it."""
    plugin = root / "build/cuda-asan/liboptimsm_cuda-emu.so"
    subprocess.run(["make", "-s", "-C", root, plugin], check=True)
    # ASan must come first, and must find the C++ runtime whose exceptions it intercepts.
    preload = [
        subprocess.check_output(["c++", f"-print-file-name={name}"], text=True).strip()
        for name in ("libasan.so", "libstdc++.so")
    ]
    environment = os.environ | {
        "OPTIMSM_PLUGIN_PATH": str(plugin.parent),
        "LD_PRELOAD": ":".join(preload),
        "ASAN_OPTIONS": "detect_leaks=0",  # Python leaks; the emulator counts its own resources
    }
    files = "python/test_backends.py", "system/test_public_vectors.py", "cuda/test_gpu_emulated.py"
    selection = "-m", "not full and not long", "-k", "cuda-emu or gpu_emulated"
    command = [sys.executable, "-m", "pytest", "-qx", "--capture=sys", *selection, *files]
    done = subprocess.run(
        command, cwd=root / "tests", env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
