"""What `optimsm serve` refuses before it serves."""

import socket

import pytest


@pytest.mark.parametrize(
    "address", ["", "8080", "localhost", ":8080", "localhost:99999", "http://localhost:1", "unix:"]
)
def test_what_is_no_address(cli, login, address):
    assert "HOST:PORT or unix:PATH" in cli("serve", login.zkey, "--listen", address).refusal()


def test_a_port_that_is_taken(cli, login):
    with socket.create_server(("127.0.0.1", 0)) as other:
        address = f"127.0.0.1:{other.getsockname()[1]}"
        line = cli("serve", login.zkey, "--listen", address).refusal()
    assert f"{address}: cannot listen there: Address already in use" in line


def test_two_keys_of_one_name(cli, login, tmp_path):
    (twin := tmp_path / "login.table").symlink_to(login.zkey)
    line = cli("serve", login.zkey, twin).refusal()
    assert f"{twin}: would have the name login, as {login.zkey} has" in line


def test_a_file_that_is_no_key(cli, login, tmp_path):
    (wtns := tmp_path / "witness.wtns").write_bytes(login.wtns)
    assert cli("serve", login.zkey, wtns).refusal().endswith(f"{wtns}: is a wtns, and not a zkey")
