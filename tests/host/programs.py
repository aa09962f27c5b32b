"""Builds the C++ programs of this folder by the rules of scripts/make/host_tests.mk."""

import fcntl
import subprocess


def build(root, name, variant="plain"):
    """Builds a program and returns its path. Processes that want the same variant take turns."""
    folder = root / "build" / "host-tests" / variant
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.run(["make", "-s", "-C", root, folder / name], check=True)
    return folder / name
