import json
import os
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path
from shutil import which

import pytest
from click.testing import CliRunner
from hypothesis import settings

import snarkjs

ROOT = Path(__file__).resolve().parents[1]

# The same examples on every run, and no deadline: a busy machine must not fail a test.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

# A script's background job starts with SIGINT ignored, and so would every child of a test.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def root():
    """The top of the repository."""
    return ROOT


@pytest.fixture(scope="session")
def shared():
    """The folder of public material beside the repository, which may be absent even in CI."""
    folder = ROOT.parent / "shared"
    if not (folder / "vectors").is_dir():
        pytest.skip("the public test files are not in ../shared")
    return folder


@pytest.fixture(scope="session")
def vectors(shared):
    """Real provers' files, with manifest.json and rejects.json."""
    return shared / "vectors"


@pytest.fixture(scope="session")
def require():
    """require(found, what) skips a test for want of an SDK or a tool. In CI it fails it."""

    def check(found, what):
        if not found:
            leave = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            leave(f"{what} is not installed")

    return check


@pytest.fixture(scope="session")
def verifies(require):
    """verifies(key, proof, public) asks snarkjs."""
    require(snarkjs.PROGRAM.exists(), "snarkjs, which `make test` fetches if there is npm,")
    return snarkjs.verifies


@pytest.fixture(scope="session")
def certificate(require, tmp_path_factory):
    """The paths of a self-signed certificate for 127.0.0.1, and of its key."""
    require(which("openssl"), "openssl")
    folder = tmp_path_factory.mktemp("tls")
    cert, key = folder / "cert.pem", folder / "key.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = "openssl", *request.split(), "-out", cert, "-keyout", key
    subprocess.run(command, check=True, capture_output=True)
    return cert, key


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def point(self):
        """The result of --json as the reference has points: (x, y), or None at infinity."""
        x, y = self.json["x"], self.json["y"]
        if x is None and y is None:
            return None
        return tuple(tuple(map(int, c)) if isinstance(c, list) else int(c) for c in (x, y))

    def refusal(self, status=2):
        """The one line of an error, which left nothing on standard output."""
        assert (self.status, self.out) == (status, ""), self.err
        (line,) = self.err.splitlines()
        return line


@pytest.fixture(scope="session")
def cli():
    """cli("msm", points, scalars) runs the command line in this process."""
    from optimsm.cli import main

    def run(*arguments):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        return Finished(result.exit_code, result.stdout, result.stderr)

    return run
