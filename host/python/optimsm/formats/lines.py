"""Which rows of a text are its values. No other row that could be one is left out in silence."""

import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile

from ..errors import InputError
from . import rows
from .numerals import INTEGER
from .rows import Doubts, Row
from .source import Source

INFINITY = ("infinity", "inf", "null")

_LETTER = r"(?:[^\W\d]|\ufffd)"
# What stands for a missing value, and a number with a letter for a 0 or a 1.
_NO_NAME = re.compile(
    rf"(?i:{'|'.join(INFINITY)}|nan|none|n/?a|true|false|undefined)|[OlI0-9]+|[Oo][xX][0-9a-fA-F]+"
)
_NAME = re.compile(r"(?![-+.\d])(?!.*\d{4}).{0,64}")
# No spreadsheet or program writes this for a value that it lacks, as it does Err:502 or WAHR.
_PLAIN_NAMES = re.compile(
    rf"(?i:scalars?|values?|witness|points?)"
    rf"|(?!(?:[A-Z]{{3,}}|(?i:error|missing|nil))$)(?:{_LETTER}|[-\s()])+"
)
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+")


def values(source: Source, doubts: Doubts, columns: int) -> Iterator[Row]:
    """A row for each value, which has at most `columns` fields."""
    if rows.json_opening(source):
        items = rows.load_json(source)
        if not isinstance(items, list):
            raise InputError("is a JSON object, where an array of values should be")
        return rows.json_rows(items)
    has_heading, rest = _skip_heading(rows.line_rows(source, doubts), doubts)
    rest = _filled(rest, doubts)
    found = list(islice(rest, 2))
    if has_heading or len(found) != 1 or len(found[0].fields) <= columns:
        return chain(found, rest)
    line, fields, indent, spaced = found[0]
    if spaced or _GROUPED.fullmatch(",".join(fields)):
        raise InputError(
            f"line {line} may be one number in groups of digits, or several numbers: "
            "write one value a line, without separators"
        )
    if indent:
        doubts["begins with an empty field, which is skipped"] = f"line {line}"
    return (Row(line, [field]) for field in fields)


def _is_words(row: Row) -> bool:
    start = row.fields[0]
    is_number = all(map(INTEGER.fullmatch, row.fields)) or _NO_NAME.fullmatch(start)
    return bool(re.match(_LETTER, start)) and not is_number


def _skip_heading(lines: Iterator[Row], doubts: Doubts) -> tuple[bool, Iterator[Row]]:
    """Words above the values are a header, and above that a title. Gives the rows after them."""
    above: list[Row] = []
    first = []
    for row in lines:
        if any(row.fields) and not _is_words(row):
            first.append(row)
            break
        above.append(row)
    end = max((index + 1 for index, row in enumerate(above) if any(row.fields)), default=0)
    if end == 0:
        return False, chain(above, first, lines)
    header, *titles = takewhile(lambda row: any(row.fields), reversed(above[:end]))
    is_plain = _PLAIN_NAMES.fullmatch(" ".join(header.fields))
    are_names = all(
        _NAME.fullmatch(each) and not _NO_NAME.fullmatch(each) for each in header.fields
    )
    if end == len(above) and not (are_names and (is_plain or not titles)):
        end -= 1  # a first value with a slip in it
    elif not first:
        raise InputError(f"has no values, only words on line {header.line}")
    elif titles or not is_plain:
        doubts["is skipped as a header, but may stand for a value"] = f"line {header.line}"
    return True, chain(above[end:], first, lines)


def _filled(lines: Iterator[Row], doubts: Doubts) -> Iterator[Row]:
    """An empty cell before a value moves that value to another point."""
    empty = indent = None
    for row in lines:
        if not row.fields:
            empty = empty or row.line
            continue
        if empty:
            cause = "is empty, and is skipped: if a value is missing there, the later ones move up"
            doubts.setdefault(cause, f"line {empty}")
        if row.indent != (indent := row.indent if indent is None else indent):
            doubts.setdefault("begins in another column than the first value", f"line {row.line}")
        yield row
