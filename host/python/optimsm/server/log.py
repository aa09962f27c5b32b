"""The server's log, on standard error. It has nothing of a body, and no time that a proof took."""

import json
import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import printable

logger = logging.getLogger("optimsm.server")

_LONGEST_QUOTE = 200


def request(client: tuple[str, int] | None, asked: str, status: int, error: str) -> None:
    """Writes a request's line. `asked` is the client's own text."""
    quoted = json.dumps(asked[:_LONGEST_QUOTE])
    logger.info(f"{client[0] if client else '-'} {quoted} {status} {error}".rstrip())


class _Formatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        level = f"{record.levelname.lower()}: " if record.levelno > logging.INFO else ""
        time = self.formatTime(record, "%Y-%m-%dT%H:%M:%S%z")
        return f"{time} {level}{printable(record.message.strip())}"

    def formatException(self, ei: Any) -> str:
        """Leaves out the exception's message, in which a parser may quote a body."""
        kind, _, frames = ei
        return "".join(traceback.format_tb(frames)) + getattr(kind, "__name__", "")


@contextmanager
def to_standard_error() -> Iterator[None]:
    """Writes this log, and of the libraries' logs only the errors."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    handler.addFilter(lambda record: record.name == logger.name or record.levelno >= logging.ERROR)
    logger.setLevel(logging.INFO)
    logging.root.addHandler(handler)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)
