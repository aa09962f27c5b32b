"""Integers in text: decimal, hex after 0x, and bare hex where a whole file leaves no doubt."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from ..errors import InputError
from .rows import Doubts

INTEGER = re.compile(r"[+-]?(?:0[xX][0-9a-fA-F]+|([0-9a-fA-F]+))")
_HEX = re.compile(r"(?:0[xX])?([0-9a-fA-F]+)")
_FLOAT = re.compile(r"[+-]?(?:[0-9]*+[.,])?[0-9]++[eE][+-]?[0-9]{1,3}|[+-]?[0-9]*+\.[0-9]*+")
_MAX_DIGITS = 1024
_NO_TYPO = 16  # a field this long with a hex letter in it is hex, and not a word or a slip
_ROUNDED = "as a number does that a spreadsheet has rounded: export it as text, or in hex if exact"


def hex_digits(text: str) -> int:
    """How many it has if it is one hex string, and else 0."""
    return len(match[1]) if (match := _HEX.fullmatch(text)) else 0


def parse(
    fields: Sequence[str], width: int, name: Callable[[int], str], doubts: Doubts
) -> list[int]:
    """All the integers of a file, whose values take `width` bytes. name(i) names field i."""
    bare = {}  # the digits of the fields that have no 0x
    for index, field in enumerate(fields):
        match = INTEGER.fullmatch(field)
        if not match or (len(field) < _NO_TYPO and _FLOAT.fullmatch(field)):
            raise InputError(f"{name(index)} {_fault(field)}")
        if len(field) > _MAX_DIGITS:
            raise InputError(f"{name(index)} is longer than the limit of {_MAX_DIGITS} digits")
        if match[1]:
            bare[index] = match[1]
    base = _base_of(bare, len(fields), 2 * width, name)
    if base == 10:
        _check_rounding(bare, name, doubts)
    elif all(re.fullmatch("0[bB][01]+", digits) for digits in bare.values()):
        doubts["is read as hex, but may be binary: put 0x before hex numbers"] = name(min(bare))
    return [int(field, base if index in bare else 16) for index, field in enumerate(fields)]


def _fault(field: str) -> str:
    if _FLOAT.fullmatch(field):
        return f"has a decimal point or an exponent, {_ROUNDED}"
    if re.search(r"[, ]|\d[\W_]\d{3}", field):
        return "is not an integer, but may be columns or groups of digits: write one value a line"
    return "is not an integer" if field else "is an empty field"


def _base_of(bare: dict[int, str], count: int, full: int, name: Callable[[int], str]) -> int:
    """Hex only if no number could be decimal. `full` is the length of one in padded hex."""
    lettered = [index for index, digits in bare.items() if not digits.isdigit()]
    words = [index for index in lettered if len(bare[index]) < _NO_TYPO]
    # A header such as `a` or `b1` is also hex. As a value it needs another like it.
    is_unlike = len(bare) < count or any(len(digits) >= _NO_TYPO for digits in bare.values())
    if words == [0] and bare[0][0].isalpha() and is_unlike:
        raise InputError(f"{name(0)} may be a header or a hex number: remove it, or put 0x before")
    plain = [index for index, digits in bare.items() if digits.isdigit()]
    # Of those, the ones whose value depends on the base.
    either = [index for index in plain if len(bare[index].lstrip("0")) > 1]
    if not lettered and either and all(len(digits) == full for digits in bare.values()):
        raise InputError(
            f"{name(either[0])} has {full} digits and may be decimal or hex: put 0x before hex, "
            "or one more 0 before decimal"
        )
    doubtful = plain if words == lettered else [i for i in either if len(bare[i]) != full]
    if lettered and doubtful:
        raise InputError(
            f"{name(lettered[0])} is not decimal, but {name(doubtful[0])} may be: "
            "put 0x before hex numbers"
        )
    return 16 if lettered else 10


def _check_rounding(bare: dict[int, str], name: Callable[[int], str], doubts: Doubts) -> None:
    """A spreadsheet keeps 15 digits, and a double 17. The rest of a number turns to zeros."""
    cause = f"ends in zeros, {_ROUNDED}"
    numbers = {index: digits.lstrip("0") for index, digits in bare.items() if len(digits) > 15}
    lengths = Counter(map(len, numbers.values()))
    for kept in (15, 17):
        ends_so = {i: n for i, n in numbers.items() if n[kept:] and not n[kept:].strip("0")}
        rounded = Counter(map(len, ends_so.values()))
        for index, number in ends_so.items():
            length, figures = len(number), len(number.rstrip("0"))
            if figures >= 13 and length - figures >= 20:
                raise InputError(f"{name(index)} {cause}")
            # All the numbers of its length end so, or a thousand times as many as chance explains.
            if rounded[length] >= lengths[length] * min(1, 10 ** (3 + kept - length)):
                doubts.setdefault(cause, name(index))
