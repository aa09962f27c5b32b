"""Files that are often found where a key should be, named for what they are."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..errors import InputError, blaming
from . import rows
from .source import Source

_PAGE = "as a server's error page is: download the file again"
_TEXTS = {
    r"version https://(git-lfs|hawser)\.": (
        "is a Git LFS pointer, not the file itself: fetch that with `git lfs pull`"
    ),
    r"(\.\./|\.git/|/)+(\.git/)?annex/objects/": (
        "is a git-annex pointer, not the file itself: fetch that with `git annex get`"
    ),
    r"<(!doctype html|html|head|body|h1|title|meta|script)\b": f"is HTML, {_PAGE}",
    r"<[?!a-z]": f"is XML or HTML, {_PAGE}",
    r'\{\s*"(errors?|message|code|detail|status\w*)"\s*:': f"is a message in JSON, {_PAGE}",
    r"(HTTP/[0-9.]+ )?([45][0-9]{2}\W+)?((\w+ )?not found|forbidden|unauthorized|access denied"
    r"|bad (request|gateway)|service unavailable|too many requests|internal server error)": (
        f"is an HTTP error message, {_PAGE}"
    ),
}
_ARCHIVES = {
    b"\x1f\x8b\x08": "compressed with gzip",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"\xfd7zXZ\x00": "compressed with xz",
    b"BZh": "compressed with bzip2",
    b"7z\xbc\xaf\x27\x1c": "a 7-Zip archive",
    b"PK\x03\x04": "a ZIP archive, or a spreadsheet that should be saved as CSV",
}


def unmask(source: Source) -> str | None:
    """What to say of a file that could not be read, if it is one of these."""
    if rows.is_text(source):
        start = rows.sample(source).lstrip()
        return next((say for sign, say in _TEXTS.items() if re.match(sign, start, re.I)), None)
    head = source.read(0, 8)
    found = next((kind for sign, kind in _ARCHIVES.items() if head[: len(sign)] == sign), None)
    if re.match(b"ustar", source.read(257, 5)):
        found = "a tar archive"
    return found and f"is {found}: optimsm reads only what has been unpacked"


@contextmanager
def reading(source: Source, identify: Callable[[Source], str | None] = unmask) -> Iterator[None]:
    """An InputError gets the file's name, and says what the file is if `identify` can tell."""
    with blaming(source.name):
        try:
            yield
        except InputError:
            if complaint := identify(source):
                raise InputError(complaint) from None
            raise
