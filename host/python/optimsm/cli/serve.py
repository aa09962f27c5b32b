"""optimsm serve"""

import resource
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError
from . import flags, streams, terminal
from .terminal import counted

if TYPE_CHECKING:
    from ..server.keys import Key

_PACKAGES = "prometheus_client", "starlette", "uvicorn"
_MOST_PARALLEL = 256

_EXAMPLES = flags.examples(
    "serve circuit.zkey  # needs Ctrl-C to end",
    "serve login.table vote.zkey --listen unix:prover.sock --backend fpga  # needs a card",
    "serve circuit.zkey --listen 0.0.0.0:8443 --tls-cert cert.pem --tls-key key.pem "
    "--token-file token  # needs those files",
)


@click.command("serve", epilog=_EXAMPLES)
@click.argument("paths", metavar="KEY...", nargs=-1, required=True)
@click.option(
    "--listen",
    metavar="ADDRESS",
    default="127.0.0.1:8080",
    show_default=True,
    help="HOST:PORT, or unix:PATH.",
)
@click.option(
    "--queue",
    "length",
    type=click.IntRange(1),
    metavar="N",
    default=16,
    show_default=True,
    help="Let N requests wait for each key.",
)
@click.option(
    "--parallel",
    type=click.IntRange(1, _MOST_PARALLEL),
    metavar="N",
    default=4,
    show_default=True,
    help="Keep N proofs under way at once.",
)
@click.option("--tls-cert", metavar="FILE", help="The server's certificate chain, in PEM.")
@click.option("--tls-key", metavar="FILE", help="Its private key, in PEM.")
@click.option(
    "--token-file",
    metavar="FILE",
    callback=flags.input_path,
    help="Holds the token that clients must send.",
)
@click.option(
    "--allow-unencrypted", is_flag=True, help="Take witnesses without TLS from other machines."
)
@flags.no_validate
@flags.planning("auto")
@flags.xclbin
@flags.as_json
def command(
    paths: tuple[str, ...],
    listen: str,
    length: int,
    parallel: int,
    tls_cert: str | None,
    tls_key: str | None,
    token_file: str | None,
    allow_unencrypted: bool,
    no_validate: bool,
    as_json: bool,
    **backend: Any,
) -> None:
    """Keep Groth16 keys resident, and make proofs for clients over HTTP.

    Each KEY is a zkey or a saved key, and its NAME is its file's name without the suffix. POST a
    wtns to /keys/NAME/proofs to get its proof. Any address but loopback or a Unix socket needs TLS
    and a token. SIGTERM or Ctrl-C finishes the proofs under way.
    """
    if not all(map(find_spec, _PACKAGES)):
        raise InputError("the server needs more packages: `pip install '.[serve]'` in a clone")
    from ..server import credentials, keys, log, routes, running
    from ..server.address import parse_address
    from ..server.queue import Queue

    # All that can be refused quickly is, before the keys take their time to load.
    options, address = flags.options(**backend), parse_address(listen)
    if (tls_cert is None) != (tls_key is None):
        raise InputError("give --tls-cert and --tls-key together")
    if not address.is_local:
        _require_protection(
            listen, token_file is not None, tls_cert is not None or allow_unencrypted
        )
    tls = (
        None if tls_cert is None or tls_key is None else credentials.tls_context(tls_cert, tls_key)
    )
    token = None if token_file is None else credentials.read_token(token_file)
    named = keys.by_name(paths)
    with address.listening():  # closed again, so that no client connects while the keys load
        pass

    streams.allow_closed_output()
    _forbid_core_dumps()
    with (
        log.to_standard_error(),
        keys.resident(named, options, validate=not no_validate) as resident,
        address.listening() as listener,
    ):
        url = address.url(listener, "https" if tls else "http")
        queue = Queue(resident, length, parallel)
        app = routes.application(resident, queue, address, token)
        running.run(app, queue, listener, tls, lambda: _announce(url, resident, as_json))


def _require_protection(listen: str, has_token: bool, is_encryption_settled: bool) -> None:
    missing = []
    if not is_encryption_settled:
        missing.append("--tls-cert and --tls-key, or witnesses would travel unencrypted")
    if not has_token:
        missing.append("--token-file, or anyone could use it")
    if missing:
        raise InputError(f"{listen} is not on loopback: give {'; and '.join(missing)}")


def _forbid_core_dumps() -> None:
    """Keeps witnesses out of core dumps, also where a collector of dumps ignores the limit."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(FileNotFoundError):  # a kernel that dumps nothing
        Path("/proc/self/coredump_filter").write_text("0", encoding="ascii")


def _announce(url: str, keys: "dict[str, Key]", as_json: bool) -> None:
    described = [key.described() for key in keys.values()]
    if as_json:
        terminal.show_json({"url": url, "keys": described})
    else:
        terminal.show([*((key["name"], _summary(key)) for key in described), ("listening", url)])


def _summary(key: dict[str, Any]) -> str:
    variables = counted(key["variables"], "variable")
    return f"{variables} on {key['curve']}, with the backend {key['backend']}"
