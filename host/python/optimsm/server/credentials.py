"""The server's certificate and its clients' token, from their files."""

import re
import ssl
from typing import NoReturn

from ..errors import InputError, blaming
from ..formats.source import Source

_LONGEST_TOKEN = 4096


def read_token(path: str) -> str:
    """The one word of a text file. No message shows any of it."""
    source = Source.of(path)
    with blaming(source.name):
        token = source.text().read(2 * _LONGEST_TOKEN).strip()
        if not re.fullmatch(rf"[!-~]{{1,{_LONGEST_TOKEN}}}", token):
            raise InputError(
                f"must hold one token, of 1 to {_LONGEST_TOKEN} ASCII characters with no space "
                "among them: `openssl rand -hex 32` makes one"
            )
    return token


def tls_context(certificate: str, key: str) -> ssl.SSLContext:
    """Python's settings for a server, which ask for TLS 1.2 at least."""

    def refuse_passphrase() -> NoReturn:
        raise InputError(f"{key}: is encrypted: `openssl pkey` removes its passphrase")

    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, refuse_passphrase)
    except OSError as error:
        for path in (certificate, key):
            Source.of(path)  # names the file that cannot be read, as OpenSSL does not
        raise InputError(
            f"{certificate} and {key}: are not a certificate and its private key, in PEM: "
            f"{error.strerror}"
        ) from None
    return context
