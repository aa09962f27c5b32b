"""Integers in text: decimal, hex after 0x, and bare hex where a whole file leaves no doubt."""

import re
from collections.abc import Callable, Sequence

from ..errors import InputError

_HEX = "[0-9a-fA-F]{1,1024}+"
_INTEGER = re.compile(rf"[+-]?+(?!\d{{1,11}}[eE]\d{{1,3}}$|0[bB][01]+$)(?:0[xX]{_HEX}|({_HEX}))")
_ZEROS = re.compile(r"\d{15,17}?(0+)")
_ROUNDED = "as if a spreadsheet has rounded it: export it as text, or write it in hex if exact"
_FAULTS = {
    r"|.*,,.*": "is an empty field, or has an empty column",
    r"[+-]?(\d*+[.,])?\d++[eE][+-]?\d+|[+-]?\d*+\.\d*": f"has a point or an exponent, {_ROUNDED}",
    r"[+-]?0[bB][01]+": "may be binary or hex: write it in decimal, or in hex after 0x",
    r"\(\d+\)": "is in parentheses, and so may be negative: write it without them",
    r".*\[.*": "is nested deeper than a value may be",
    r"\S{1025,}": "is longer than the limit of 1024 digits",
    r".*([, \t]|\d[\W_]\d{3}).*": "is not an integer, but may be columns or groups of digits",
    r"(?s).*": "is not an integer",
}


def parse(fields: Sequence[str], width: int, name: Callable[[int], str]) -> list[int]:
    """All the integers of a file, whose values take `width` bytes. name(i) names field i."""
    bare = {}  # the digits of the fields that have no 0x
    for index, field in enumerate(fields):
        if not (match := _INTEGER.fullmatch(field)):
            cause = next(say for sign, say in _FAULTS.items() if re.fullmatch(sign, field[:1100]))
            raise InputError(f"{name(index)} {cause}")
        if match[1]:
            bare[index] = match[1]
    decimal = {index: digits.lstrip("0") for index, digits in bare.items() if digits.isdigit()}
    either = [index for index, digits in decimal.items() if len(digits) > 1]
    if lettered := sorted(bare.keys() - decimal.keys()):
        words = [index for index in lettered if len(bare[index]) < 16]  # which may be slips
        alike = [index for index in words if len(fields[index]) == len(fields[0])]
        if alike == [0] and fields[0][0].isalpha() and len(fields) > 1:
            raise InputError(f"{name(0)} may be a header or hex: remove it, or put 0x before hex")
        if doubtful := [i for i in (decimal if words else either) if len(bare[i]) != 2 * width]:
            cause = f"is not decimal, but {name(doubtful[0])} may be"
            raise InputError(f"{name(lettered[0])} {cause}: put 0x before hex numbers")
    elif either and all(len(digits) == 2 * width for digits in bare.values()):
        advice = "put 0x before hex, or one more 0 before decimal"
        raise InputError(f"{name(either[0])} may be decimal or hex: {advice}")
    else:
        # A spreadsheet keeps 15 digits of a number, and a double 17. The rest turn to zeros,
        # in most of the numbers, or in a thousand times as many as chance explains.
        long = {index: digits for index, digits in decimal.items() if len(digits) > 15}
        zeros = {i: len(cut[1]) for i, n in long.items() if (cut := _ZEROS.fullmatch(n))}
        if 2 * len(zeros) > len(long) or sum(10**n for n in zeros.values()) > 1000 * len(long):
            raise InputError(f"{name(min(zeros))} ends in zeros, {_ROUNDED}")
    return [int(field, 10 if i in bare and not lettered else 16) for i, field in enumerate(fields)]
