import os
import shutil
import subprocess

import pytest

import optimsm


@pytest.fixture
def tool(root, require):
    """tool(folder, "cargo", ...) runs a toolchain's command against the installed library."""
    library = optimsm.library_prefix() / "lib"
    variables = {
        "PKG_CONFIG_PATH": str(library / "pkgconfig"),
        "LD_LIBRARY_PATH": str(library),
        "CARGO_TARGET_DIR": str(root / "build/rust"),
    }

    def run(folder, *command):
        for program in (command[0], "pkg-config"):
            require(shutil.which(program), program)
        environment = os.environ | variables
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run
