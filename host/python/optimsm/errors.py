"""What the package raises, and how it warns. No message ever shows a scalar."""

import inspect
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

Gaps: TypeAlias = dict[int, str]
"""The skipped rows of a text that may stand for values.

Each key is such a row's index below any header, and its entry reads like "line 3 is empty".
"""


def printable(text: str) -> str:
    """Spells out control characters, so that a file's name cannot drive the terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def warn(message: str) -> None:
    """Reports a fault that spoils no result, as a RuntimeWarning at the caller's own line."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(printable(message), RuntimeWarning, stacklevel=level)


class Error(Exception):
    """The base of every error that optimsm raises."""

    def __str__(self) -> str:
        return printable(str(self.args[0])) if self.args else ""


class InputError(Error, ValueError):
    """The caller's data or options are at fault."""


class DeviceError(Error):
    """A device is missing or has failed."""


class RejectedValue(InputError):
    """One point or scalar is at fault. `_cause` completes a sentence that begins "point 7"."""

    def __init__(self, message: str, index: int, cause: str) -> None:
        super().__init__(message, index, cause)
        self._index = index
        self._cause = cause


@contextmanager
def blaming(subject: str) -> Iterator[None]:
    """Puts the name of a file, or of another subject, before the message of an InputError."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(f"{printable(subject)}: "):
            raise
        raise InputError(f"{subject}: {error}") from None


def subject(noun: str, index: int, lines: Sequence[int]) -> str:
    """What a message calls one value: "point 7", with its line if the file has lines."""
    return f"{noun} {index}" + (f" (line {lines[index]})" if lines else "")


def missing_value(name: str, gaps: Gaps, reason: str) -> InputError:
    """The refusal of a text that has gaps, where `reason` says why no count rules out a loss."""
    return InputError(
        f"{name}: {gaps[min(gaps)]}, and may stand for a missing value: {reason}. If none is "
        "missing, remove that line, or give the number of values with --count (count=)"
    )
