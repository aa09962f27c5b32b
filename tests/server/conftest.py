import pytest

from reference import CURVES
from serving import Circuit, served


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
