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
    """A server on the CPU, for the tests that leave it as they found it."""
    with served(login, vote) as running:
        yield running


@pytest.fixture(scope="session")
def credentials(certificate):
    """The flags of TLS and a token, with their files, which are in one folder."""
    cert, key = certificate
    token = cert.with_name("token")
    token.write_text(f"{TOKEN}\n")
    return {"--tls-cert": cert, "--tls-key": key, "--token-file": token}
