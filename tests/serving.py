"""A real `optimsm serve` in a process of its own, and its clients."""

import http.client
import json
import signal
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from prometheus_client.parser import text_string_to_metric_families

import snarkjs
import trapdoor

DEADLINE = 300  # only so that a server that hangs fails its test
COMMAND = sys.executable, "-m", "optimsm", "serve"
TOKEN = "0123456789abcdef" * 4


class Circuit:
    """A key in a file, with a witness and one that does not satisfy it.

    Variables that are `unused` make the witness long, and the key no slower to make.
    """

    def __init__(self, folder, name, curve, steps=5, public=1, unused=0):
        chain, values = trapdoor.chain(curve, steps, public)
        self.name, self.zkey = name, folder / f"{name}.zkey"
        self.zkey.write_bytes(trapdoor.zkey(curve, replace(chain, variables=len(values) + unused)))
        self.values = values + [1] * unused
        self.wtns = trapdoor.wtns(curve, self.values)
        self.unsatisfied = trapdoor.wtns(curve, [1, 4, *self.values[2:]])
        self.public = [str(value) for value in values[1 : public + 1]]

    @cached_property
    def verification_key(self):
        return snarkjs.verification_key(self.zkey)

    def is_proved_by(self, *replies):
        """Whether each reply has the public values, and a proof that snarkjs accepts."""
        assert replies and {reply.status for reply in replies} == {200}, replies
        documents = [reply.json for reply in replies]
        assert all(each["public"] == self.public for each in documents)
        claims = [(self.verification_key, self.public, each["proof"]) for each in documents]
        return all(snarkjs.verdicts(claims))


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @classmethod
    def of(cls, connection):
        with connection.getresponse() as response:
            return cls(response.status, response.headers, response.read())

    @property
    def json(self):
        assert self.headers["content-type"] == "application/json"
        return json.loads(self.body)

    @property
    def outcome(self):
        """The status, and a refusal's name or None."""
        return self.status, self.json.get("error")


def proofs_of(name):
    return f"/keys/{quote(name, safe='')}/proofs"


class Server:
    def __init__(self, process, log, tls):
        self.process, self._log, self._tls = process, log, tls
        ready = process.stdout.readline()
        assert ready, self.log
        self.announced = json.loads(ready)
        self.url = self.announced["url"]

    @property
    def log(self):
        return self._log.read_text()

    @property
    def descriptors(self):
        return len(list(Path(f"/proc/{self.process.pid}/fd").iterdir()))

    def connect(self):
        """A new connection, to be closed by the caller."""
        if self.url.startswith("unix:"):
            connection = http.client.HTTPConnection("localhost")
            connection.sock = socket.socket(socket.AF_UNIX)
            connection.sock.settimeout(DEADLINE)
            connection.sock.connect(self.url.removeprefix("unix:"))
            return connection
        parts = urlsplit(self.url.replace("0.0.0.0", "127.0.0.1"))
        address = parts.hostname, parts.port
        if self._tls:
            connection = http.client.HTTPSConnection(*address, timeout=DEADLINE, context=self._tls)
        else:
            connection = http.client.HTTPConnection(*address, timeout=DEADLINE)
        connection.connect()
        return connection

    def ask(self, path, body=None, method=None, **headers):
        with closing(self.connect()) as connection:
            connection.request(method or ("GET" if body is None else "POST"), path, body, headers)
            return Reply.of(connection)

    def prove(self, circuit, **headers):
        return self.ask(proofs_of(circuit.name), circuit.wtns, **headers)

    @contextmanager
    def begun(self, circuit, sent=0, **headers):
        """A connection that has sent a request's headers, and the witness up to `sent`."""
        with closing(self.connect()) as connection:
            connection.putrequest("POST", proofs_of(circuit.name))
            for name, value in (headers or {"Content-Length": len(circuit.wtns)}).items():
                connection.putheader(name, value)
            connection.endheaders(circuit.wtns[:sent])
            yield connection

    def samples(self):
        families = text_string_to_metric_families(self.ask("/metrics").body.decode())
        return [sample for family in families for sample in family.samples]

    def metric(self, name, **labels):
        """The sum of the series that have those labels."""
        return sum(
            sample.value
            for sample in self.samples()
            if sample.name == f"optimsm_{name}" and labels.items() <= sample.labels.items()
        )

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(DEADLINE)


@contextmanager
def served(*arguments, listen="127.0.0.1:0", backend="cpu", tls=None, **settings):
    """Runs a server on these circuits and flags. `tls` is its clients' context."""
    words = [str(getattr(each, "zkey", each)) for each in arguments]
    command = [*COMMAND, *words, "--listen", listen, "--backend", backend, "--json"]
    with (
        NamedTemporaryFile() as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, **settings) as process,
    ):
        try:
            server = Server(process, Path(log.name), tls)
            yield server
            assert "Traceback" not in server.log and '  File "' not in server.log, server.log
        finally:
            process.kill()
