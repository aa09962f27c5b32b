"""Each way of installing in docs/install.md, into a new environment outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import pybind11
import pytest

import manual
from provers_files import BLS
from sample_files import write_groth16

COMPILER = ("c++", "g++", "as", "ld", "strip", "uname")
SDIST_BYTES = 4 * 2**20


class Install:
    """A new virtual environment, and a PATH with nothing but the programs that it is given."""

    def __init__(self, folder):
        self.folder = folder
        self.bin = folder / "venv/bin"
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(("OPTIMSM_", "PYTHON"))}
        self.env |= {"PATH": str(self.bin), "TMPDIR": str(folder)}
        self.run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
        self.provide(*COMPILER)
        # ccache knows a source by its path from the build folder, so long as both are under its
        # base. At the depth of `make host`'s folder, these builds share objects with that one.
        self.env |= {"SKBUILD_BUILD_DIR": "build/host", "CCACHE_BASEDIR": str(folder)}
        if ccache := shutil.which("ccache"):
            # pip's own copy of pybind11 has a new path each time, and so would never be a hit.
            self.env["CMAKE_ARGS"] = (
                f"-DCMAKE_CXX_COMPILER_LAUNCHER={ccache} -Dpybind11_DIR={pybind11.get_cmake_dir()}"
            )

    def provide(self, *programs):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        for name in programs:
            (self.bin / name).symlink_to(shutil.which(name, path=path))

    def run(self, *command, status=0, **variables):
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.folder,
            env=self.env | variables,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stderr if status else done.stdout

    def pip(self, *arguments, **variables):
        self.run(
            sys.executable, "-m", "pip", "--python", self.bin / "python", *arguments, **variables
        )


@pytest.fixture
def install(tmp_path):
    return Install(tmp_path)


PROVE = "optimsm", "prove", "circuit.zkey", "witness.wtns", "proof.json", "public.json"


@pytest.fixture
def proves(install, verifies):
    """proves(*flags, **variables) is whether the installed program's proof verifies."""
    zkey, _ = write_groth16(install.folder, BLS)

    def run(*flags, **variables):
        install.run(*PROVE, *flags, **variables)
        documents = (json.loads((install.folder / name).read_text()) for name in PROVE[-2:])
        return verifies(zkey, *documents)

    return run


def documented_plugin_path(root):
    """What the manual's block sets after `make sim`, which the tests' own build has run."""
    (block,) = (b for b in manual.blocks(root / "docs/install.md") if "make sim\n" in b.code)
    script = block.code.replace("make sim\n", "") + "printenv OPTIMSM_PLUGIN_PATH"
    return subprocess.check_output(["bash", "-ec", script], cwd=root, text=True).strip()


@pytest.mark.full
def test_a_wheel_needs_only_a_compiler_and_takes_sim_from_a_clone(root, install, proves):
    with TemporaryDirectory(dir=root / "build") as build:
        places = {"SKBUILD_BUILD_DIR": build, "CCACHE_BASEDIR": str(root)}
        install.pip("wheel", "--no-deps", "--wheel-dir", "dist", root, **places)
    (wheel,) = install.folder.glob("dist/optimsm-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        files = {name.removeprefix("optimsm/") for name in archive.namelist()}
    assert {"py.typed", "_native.pyi", "include/optimsm.h", "lib/liboptimsm.so"} <= files
    assert {"include/rapidsnark/prover.h", "lib/rapidsnark/librapidsnark.so"} <= files
    install.pip("install", "--no-compile", wheel)

    assert proves()
    on_cluster = "optimsm", "msm", *PROVE[2:4], "--section", "a", "--cluster", "127.0.0.1:0"
    assert "[cluster]" in install.run(*on_cluster, status=3)
    assert "[serve]" in install.run("optimsm", "serve", PROVE[2], status=2)
    assert "make sim" in install.run(*PROVE, "--backend", "sim", status=3)
    assert proves("--backend", "sim", OPTIMSM_PLUGIN_PATH=documented_plugin_path(root))


@pytest.mark.long
def test_an_sdist(root, install, proves):
    hook = "import sys, scikit_build_core.build as backend; backend.build_sdist(sys.argv[1])"
    subprocess.run([sys.executable, "-c", hook, install.folder], cwd=root, check=True)
    (sdist,) = install.folder.glob("optimsm-*.tar.gz")
    with tarfile.open(sdist) as archive:
        top = {Path(name).parts[1] for name in archive.getnames()}
    assert {"LICENSE", "README.md", "Makefile", "rtl"} <= top
    assert not top & {"build", "dist", ".venv", ".git"}
    assert sdist.stat().st_size < SDIST_BYTES

    install.provide("cmake", "ninja")
    install.pip("install", "--no-compile", sdist)
    assert proves()


@pytest.mark.long
def test_a_git_url(root, install, proves, require):
    require(shutil.which("git"), "git")
    if not (root / ".git").exists():
        pytest.skip("this copy of the source is not a git repository")
    install.provide("cmake", "ninja", "git")
    install.pip("install", "--no-compile", f"git+{root.as_uri()}")
    assert proves()
