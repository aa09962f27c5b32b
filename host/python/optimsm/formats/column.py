"""Which rows of a text are its values. No other row that could be one is left out in silence."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile, tee

from ..errors import InputError
from . import numerals, rows
from .point_file import subject
from .rows import Doubts, Row
from .source import Source

# What stands for infinity or a missing value, and a number with a letter for a 0 or a 1.
_VALUE = r"(?i:infinity|inf|null|nan|none|n/?a|true|false|undefined)|[OlI0-9]+|[Oo][xX][0-9a-fA-F]+"
_WORD = re.compile(rf"(?!(?:{_VALUE})$)(?:[^\W\d]|\ufffd)")
_NAME = re.compile(rf"(?!(?:{_VALUE})$|[-+.\d]|.*\d{{4}}).{{0,64}}")
# Any other word may be what some program writes for a value that it lacks.
_KNOWN = re.compile(
    r"(?i)(?:e?s[ck]alai?r|скаляр|スカラー|标量|\ufffd).*"
    r"|(?:(?:[kswxyz]|values?|witness|wtns|points?|coefficients?|hex|decimal)(?:[\W_]++|$))++"
)
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+")


class Column:
    """The text of each value, with commas between its fields, and its line."""

    def __init__(self, noun: str, values: Iterable[Row]) -> None:
        self._noun = noun
        self.texts: list[str] = []
        self.lines: list[int | None] = []
        for row in values:
            self.texts.append(",".join(row.fields))
            self.lines.append(row.line)

    def name(self, index: int) -> str:
        """What a message calls a value."""
        return subject(self._noun, index, self.lines[index])

    def from_hex(self, size: int) -> bytes:
        """The bytes that the values spell, `size` of them each."""
        for index, digits in enumerate(map(numerals.hex_digits, self.texts)):
            if digits != 2 * size:
                found = f"has {digits} hex digits, not" if digits else "is not hex of length"
                raise InputError(f"{self.name(index)} {found} {2 * size}")
        return bytes.fromhex("".join(text[-2 * size :] for text in self.texts))


def values(source: Source, doubts: Doubts, widest: int, with_pairs: bool = False) -> Iterator[Row]:
    """A row for each value. A lone line with more fields than the `widest` value is a list.

    `with_pairs` is that of `json_rows`.
    """
    if rows.json_opening(source):
        if not isinstance(items := rows.load_json(source), list):
            raise InputError("is a JSON object, where an array of values should be")
        return rows.json_rows(items, with_pairs)
    lines, ahead = tee(rows.line_rows(source, doubts))
    heading = _heading(list(takewhile(_is_no_value, ahead)), doubts)
    body = _filled(islice(lines, len(heading), None), doubts)
    start = list(islice(body, 2))
    if heading and not start:
        raise InputError(f"has no values, only words on line {heading[-1].line}")
    if not heading and len(start) == 1:
        line, fields, indent, spaced = start[0]
        if len(fields) > widest and not spaced and not _GROUPED.fullmatch(",".join(fields)):
            return _filled([Row(line, [])] * indent + [Row(line, [f]) for f in fields], doubts)
    return chain(start, body)


def _is_no_value(row: Row) -> bool:
    is_number = all(map(numerals.INTEGER.fullmatch, row.fields))
    return not any(row.fields) or (bool(_WORD.match(row.fields[0])) and not is_number)


def _heading(top: list[Row], doubts: Doubts) -> list[Row]:
    """The rows down to the last line of names. Just below other words, a name has no digit."""
    for index, row in reversed(list(enumerate(top))):
        text, is_apart = " ".join(row.fields), index == 0 or not any(top[index - 1].fields)
        are_names = any(row.fields) and all(map(_NAME.fullmatch, row.fields))
        if are_names and (is_apart or not re.search(r"\d", text)):
            if not (is_apart and _KNOWN.fullmatch(text)):
                doubts["is skipped as a header, but may stand for a value"] = f"line {row.line}"
            return top[: index + 1]
    return []


def _filled(body: Iterable[Row], doubts: Doubts) -> Iterator[Row]:
    """An empty cell before a value moves that value to another point."""
    above = None
    for row in body:
        if row.fields and above and not above.fields:
            cause = "has an empty cell: if a value is missing there, the later ones move up"
            doubts.setdefault(cause, f"line {above.line}")
        elif row.fields and above and row.indent != above.indent:
            doubts.setdefault("begins in another column than the value above", f"line {row.line}")
        if row.fields:
            yield row
        above = row
