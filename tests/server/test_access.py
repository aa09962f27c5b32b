"""Whom the server serves: on loopback, on a Unix socket, and elsewhere with TLS and a token."""

import http.client
import socket
import ssl
import stat
import subprocess
from urllib.parse import urlsplit

import pytest

from serving import COMMAND, TOKEN, proofs_of, served


def flags(settings, without=()):
    return [f"{flag}={value}" for flag, value in settings.items() if flag not in without]


@pytest.mark.parametrize("host", ["localhost", "LocalHost:1", "127.0.0.1:8080", "[::1]:8080"])
def test_a_local_host_is_served(server, host):
    assert server.ask("/keys", Host=host, Origin=f"http://{host}").status == 200


@pytest.mark.parametrize(
    "host", ["example.com", "localhost.example.com", "127.0.0.1.example.com", "a@localhost", ""]
)
def test_a_foreign_host_is_refused_on_every_route(server, login, host):
    assert server.prove(login, Host=host).outcome == (403, "foreign_host")
    for path in ("/keys", "/healthz", "/metrics", "/openapi.json"):
        assert server.ask(path, Host=host).outcome == (403, "foreign_host")


@pytest.mark.parametrize("origin", ["https://example.com", "null", "http://localhost:1", ""])
def test_a_foreign_origin_is_refused(server, login, origin):
    assert server.prove(login, Origin=origin).outcome == (403, "foreign_origin")


def test_a_unix_socket_is_for_its_owner_and_group_and_is_removed(login, tmp_path):
    path = tmp_path / "socket"
    with socket.socket(socket.AF_UNIX) as abandoned:
        abandoned.bind(str(path))
    with served(login, listen=f"unix:{path}") as server:
        assert stat.S_IMODE(path.stat().st_mode) == 0o660
        assert server.prove(login, Host="example.com").outcome == (403, "foreign_host")
        assert server.prove(login, Origin="http://example.com").outcome == (403, "foreign_origin")
        second = [*COMMAND, login.zkey, "--listen", server.url]
        assert b"already in use" in subprocess.run(second, capture_output=True).stderr
        assert server.prove(login).status == 200
        assert server.stop() == 0
    assert not path.exists()


def test_a_file_is_not_replaced_by_the_socket(cli, login):
    before = login.zkey.read_bytes()
    assert "cannot listen" in cli("serve", login.zkey, "--listen", f"unix:{login.zkey}").refusal()
    assert login.zkey.read_bytes() == before


@pytest.mark.parametrize("address", ["0.0.0.0:0", "[::]:0"])
def test_any_other_address_needs_tls_and_a_token(cli, login, credentials, address):
    def refusal(*given):
        return cli("serve", login.zkey, "--listen", address, *given).refusal()

    assert "--tls-cert" in refusal() and "--token-file" in refusal()
    assert "--token-file" in refusal(*flags(credentials, without=["--token-file"]))
    assert "--token-file" in refusal("--allow-unencrypted")
    assert "unencrypted" in refusal(*flags(credentials, without=["--tls-cert", "--tls-key"]))
    assert "together" in refusal(*flags(credentials, without=["--tls-key"]))


def test_tls_and_a_token(login, credentials, verifies):
    tls = ssl.create_default_context(cafile=credentials["--tls-cert"])
    with served(login, *flags(credentials), listen="0.0.0.0:0", tls=tls) as server:
        bearer = {"Authorization": f"Bearer {TOKEN}", "Host": "prover.example.com"}
        assert login.is_proved_by(server.prove(login, **bearer))
        for wrong in ("", "Bearer", f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN}0", TOKEN, "Bearer é"):
            reply = server.prove(login, Authorization=wrong)
            assert reply.outcome == (401, "unauthorized")
            assert reply.headers["WWW-Authenticate"] == "Bearer"
        for path in ("/keys", "/metrics", "/openapi.json", proofs_of("nobody")):
            assert server.ask(path).status == 401
        assert server.ask("/healthz").status == 200

        plain = http.client.HTTPConnection("127.0.0.1", urlsplit(server.url).port)
        with pytest.raises(ConnectionError):
            plain.request("GET", "/healthz")
            plain.getresponse()
        assert server.stop() == 0 and TOKEN[:-1] not in server.log


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_token_as_editors_save_it(login, tmp_path, encoding):
    (tmp_path / "token").write_bytes(f"{TOKEN}\r\n".encode(encoding))
    with served(login, "--token-file", tmp_path / "token") as server:
        assert server.prove(login).status == 401
        assert server.prove(login, Authorization=f"bearer {TOKEN}").status == 200


@pytest.mark.parametrize("text", ["", "\n", "secret words", "secret\nlines", "secret" * 1000])
def test_a_file_that_holds_no_one_token(cli, login, tmp_path, text):
    (tmp_path / "token").write_text(text)
    line = cli("serve", login.zkey, "--token-file", tmp_path / "token").refusal()
    assert str(tmp_path / "token") in line and "secret" not in line.replace(str(tmp_path), "")


def test_files_that_are_no_certificate_and_key(cli, login, credentials, tmp_path):
    cert, key, locked = credentials["--tls-cert"], credentials["--tls-key"], tmp_path / "locked"
    command = "openssl", "pkey", "-in", key, "-aes128", "-passout", "pass:word", "-out", locked
    subprocess.run(command, check=True)
    causes = {
        (key, cert): "not a certificate and its private key",
        (cert, tmp_path / "missing"): f"{tmp_path / 'missing'}: cannot",
        (cert, locked): f"{locked}: is encrypted",
    }
    for (first, second), cause in causes.items():
        assert cause in cli("serve", login.zkey, "--tls-cert", first, "--tls-key", second).refusal()
