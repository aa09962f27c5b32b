import subprocess
from shutil import which

import pytest

from reference import CURVES
from serving import TOKEN, Circuit, served


@pytest.fixture(scope="session")
def login(tmp_path_factory):
    return Circuit(tmp_path_factory.mktemp("keys"), "login", CURVES["bn254"], steps=40)


@pytest.fixture(scope="session")
def vote(tmp_path_factory):
    return Circuit(tmp_path_factory.mktemp("keys"), "vote", CURVES["bls12-381"], public=2)


@pytest.fixture(scope="module")
def server(login, vote):
    """One on the CPU, for the tests that leave it as they found it."""
    with served(login, vote) as running:
        yield running


@pytest.fixture(scope="session")
def credentials(require, tmp_path_factory):
    """The flags of TLS and a token, with their files."""
    require(which("openssl"), "openssl")
    folder = tmp_path_factory.mktemp("credentials")
    cert, key, token = folder / "cert.pem", folder / "key.pem", folder / "token"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = "openssl", *request.split(), "-out", cert, "-keyout", key
    subprocess.run(command, check=True, capture_output=True)
    token.write_text(f"{TOKEN}\n")
    return {"--tls-cert": cert, "--tls-key": key, "--token-file": token}
