"""A child of fork exits as any process does, and its parent goes on using its devices."""

import subprocess
import sys

import pytest

import optimsm
from cards import on_cards
from provers_files import BLS
from release_tables import RELEASE
from sample_files import write_groth16

pytestmark = [
    pytest.mark.usefixtures("xrt"),
    pytest.mark.parametrize("backend", ["fpga", "sim", "cuda-emu"]),
]

CHILD = ["child's handler", "first handler", "status 7"]

IN_PYTHON = """
import atexit, os, signal, sys, threading
import optimsm

def fork_and_wait():
    sys.stdout.flush()
    if os.fork() == 0:
        signal.alarm(60)
        atexit.register(print, "child's handler")
        sys.exit(7)
    print("status", os.waitstatus_to_exitcode(os.wait()[1]))

def keep_busy():
    while not stop.is_set():
        use()

atexit.register(print, "first handler")
backend, path, *witness = sys.argv[1:]
key = (optimsm.Groth16 if witness else optimsm.Engine.load)(path, backend=backend, verify=True)
use = lambda: key.prove(*witness) if witness else key.msm([1, 2, 3, 4])
use()
print("verified")
fork_and_wait()
stop, busy = threading.Event(), threading.Thread(target=keep_busy)
busy.start()
fork_and_wait()
stop.set()
busy.join()
use()
print("verified")
key.close()
fork_and_wait()
"""


@pytest.fixture(scope="module")
def in_c(root, tmp_path_factory):
    program, prefix = tmp_path_factory.mktemp("fork") / "fork", optimsm.library_prefix()
    flags = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-loptimsm"]
    subprocess.run(["cc", root / "tests/host/c_api_fork.c", *flags, "-o", program], check=True)
    return program


@pytest.fixture(params=["engine", "prover"])
def files(request, tmp_path):
    if request.param == "engine":
        return [RELEASE / "bls12-381.table"]
    return write_groth16(tmp_path, BLS, steps=2)


def check(*command):
    """Standard output is a pipe, so a child's lines arrive only if it flushes them at its exit."""
    run = on_cards(1, *command)
    expected = ["verified", *CHILD, *CHILD, "verified", *CHILD, "first handler"]
    assert (run.returncode, run.stdout.splitlines(), run.stderr) == (0, expected, "")


def test_from_c(in_c, backend, files, tmp_path):
    outputs = [tmp_path / "proof", tmp_path / "public"] if len(files) > 1 else []
    check(in_c, backend, *files, *outputs)


def test_from_python(backend, files):
    check(sys.executable, "-Wignore::DeprecationWarning", "-c", IN_PYTHON, backend, *files)
