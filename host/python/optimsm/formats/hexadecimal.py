"""Text that was given where a binary format was named. In hex, it spells the bytes."""

import re

from ..errors import InputError
from . import impostors, rows
from .source import Source

_WORD = re.compile(r"""[^\s,;"'\[\]]+""")
_HEX = re.compile(r"(?:0[xX])?[0-9a-fA-F]*")
_LONG_NUMBER = re.compile(r"[0-9a-fA-F]{32}")
_EMPTY_FIELD = re.compile(r"""\b0[xX]\b|""|''|(?:\A|[\[,;])\s*+[,;]""")
_EMPTY_LINE = re.compile(r"(?m)^[^\S\n]*+\n")
_XXD_COLUMNS = 60


def as_bytes(source: Source, unit: int) -> tuple[Source, str | None]:
    """What a binary format should read, and any warning. A value takes `unit` bytes."""
    if not rows.is_text(source):
        return source, None
    if impostor := impostors.unmask(source):
        raise InputError(impostor)
    text = rows.whole_text(source)
    words = _WORD.findall(text)
    is_hex = bool(words) and all(map(_HEX.fullmatch, words))
    if (source.size == unit and len(words) == 1) or not (is_hex or _LONG_NUMBER.search(text)):
        return source, "is text, but a binary format was named, so its characters are read as bytes"
    if not is_hex:
        raise InputError("is text with more than hex in it, but a binary format was named")
    if empty := _EMPTY_FIELD.search(text.rstrip(",; \t\n")):
        raise InputError(f"{_line(text, empty)} has an empty field, where a value should be")

    strings = [word[2:] if word[:2] in ("0x", "0X") else word for word in words]
    if all(len(word) == _XXD_COLUMNS for word in words[:-1]):  # one string, perhaps wrapped
        strings, unit = ["".join(strings)], 1
    for index, digits in enumerate(strings):
        if len(digits) % (2 * unit):
            raise InputError(
                f"is text, and its string {index} has {len(digits)} digits, which are not the hex "
                f"of whole {'bytes' if unit == 1 else 'values'}: it is cut short, or its format "
                "is text"
            )
    empty = _EMPTY_LINE.search(text.rstrip())
    doubt = empty and f"{_line(text, empty)} is empty: a value may be missing there"
    return Source(source.name, bytes.fromhex("".join(strings))), doubt


def _line(text: str, match: re.Match[str]) -> str:
    number = text.count("\n", 0, match.start()) + 1
    return f"line {number}"
