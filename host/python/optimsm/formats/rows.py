"""Text as people save it, turned into rows of fields. No message quotes the text."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

from ..errors import InputError
from .source import Source

MAX_LINE = 2**24
MAX_JSON_BYTES = 2**36

Doubts: TypeAlias = dict[str, str]
"""Each cause for a warning, with the first place that gave it."""

_SAMPLED = 4096
_DEEPEST = 16  # of a whole document, whose other keys are ignored
_NOT_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^\[\]{}"]++')
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_CONTROL_BYTE = re.compile(_CONTROL.pattern.encode())
_WIDE_MARK = re.compile(codecs.BOM_UTF16_LE + b"|" + codecs.BOM_UTF16_BE)
_ERROR_MARK = re.compile(r"#(?:N/A|[A-Z/0]{3,6}[!?])")
_DOUBTFUL = {
    re.compile(r"(?:^|[,;] ?)#++(?! \S)"): "may hold an error mark, which is skipped as a comment",
    re.compile(r"^\( ?\d\w*+ ?\)"): "is read without its parentheses, but may be negative",
}


class Row(NamedTuple):
    """The fields of a line, from the first that is filled to the last. JSON has no lines."""

    line: int | None
    fields: list[str]
    indent: int = 0  # the empty fields before them
    spaced: bool = False  # whether nothing but white space parts two of them


def _encoding(source: Source) -> str:
    is_wide = _WIDE_MARK.match(source.read(0, 2))
    return "utf-16" if is_wide else "utf-8-sig"


def sample(source: Source) -> str:
    """The start of the text."""
    return source.head(_SAMPLED).decode(_encoding(source), "replace")


def _has_controls(source: Source) -> bool:
    """Binary scalars are searched where they lie, since a str could not be wiped."""
    if _encoding(source) == "utf-16":
        return bool(_CONTROL.search(sample(source)))
    return bool(_CONTROL_BYTE.search(source.read(0, _SAMPLED)))


def is_text(source: Source) -> bool:
    """Whether it begins as text. Random bytes pass with a chance below 10^-9."""
    if source.size == 0 or _has_controls(source):
        return False
    start = sample(source)
    is_unicode = "\ufffd" not in start and "\n" in start
    is_ascii = 2 * sum(map(str.isascii, start)) >= len(start) >= 10 * start.count("\ufffd")
    return is_unicode or is_ascii


def may_be_text(source: Source) -> bool:
    """Also true of lines in an old code page, which a few random bytes may pass for."""
    return is_text(source) or (not _has_controls(source) and "\n" in sample(source))


def _open(source: Source) -> io.TextIOWrapper:
    if source.size and not may_be_text(source):
        raise InputError("is not text, in UTF-8 or in UTF-16 with a byte order mark")
    return io.TextIOWrapper(source.stream(), _encoding(source), errors="replace")


def whole_text(source: Source) -> str:
    """All of it, decoded."""
    if source.size > MAX_JSON_BYTES:
        raise InputError("is longer than the limit of 64 GiB on JSON and on hex")
    return _open(source).read()


def json_opening(source: Source) -> str | None:
    """The bracket or brace with which a JSON file begins."""
    start = sample(source).lstrip()[:1]
    return start if start in ("[", "{") else None


def load_json(source: Source) -> Any:
    """The document, with each number as the text that spells it."""
    text = whole_text(source)
    # The parser recurses, and overflows its stack if any library has raised Python's limit.
    steps = (1 if bracket in "[{" else -1 for bracket in _NOT_BRACKETS.sub("", text))
    if any(depth > _DEEPEST for depth in accumulate(steps)):
        raise InputError("is JSON that is nested deeper than the limit of 2 levels")
    try:
        return json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        problem = f"is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}"
    # Raised out here, so that it keeps no link to an exception that holds the document.
    raise InputError(problem)


def json_rows(items: list[Any], with_pairs: bool = False) -> Iterator[Row]:
    """A row for each value, array of values or object with x and y, which may be pairs in G2."""
    for index, item in enumerate(items):
        if isinstance(item, dict) and {"x", "y"} <= item.keys():
            item = [item[key] for key in "xyz" if key in item]
        values = item if isinstance(item, list) else [item]
        if with_pairs and all(isinstance(value, list) and len(value) == 2 for value in values):
            values = [part for pair in values for part in pair]
        if any(isinstance(value, list) for value in values):
            raise InputError(f"item {index} is nested deeper than the limit of 2 levels")
        if not all(value is None or isinstance(value, str) for value in values):
            raise InputError(f"item {index} is neither a number nor a string")
        yield Row(None, ["null" if value is None else value.strip() for value in values])


def line_rows(source: Source, doubts: Doubts) -> Iterator[Row]:
    """A row for each line but those that are only a comment. An empty line has no fields."""
    text, separators = _open(source), re.compile(" ?[,;] ?")
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), start=1):
        if len(line) > MAX_LINE and not line.endswith("\n"):
            raise InputError(f"line {number} is longer than the limit of 2^24 characters")
        # Joining files leaves a byte order mark at the start of a later line.
        line = " ".join(line.lstrip("\ufeff").split())
        if _ERROR_MARK.match(line):
            raise InputError(f"line {number} is a spreadsheet's error mark, and not a value")
        for sign, cause in _DOUBTFUL.items():
            if sign.search(line):
                doubts.setdefault(cause, f"line {number}")
        if number == 1 and (excel := re.fullmatch(r'"?sep=([^\w\s"]?)"?[,;]*', line)):
            separators = re.compile(f" ?{re.escape(excel[1] or ',')} ?")
        elif (content := line.partition("#")[0].partition("//")[0].strip()) or not line:
            yield Row(number, [content]) if content.isalnum() else _row(number, content, separators)


def _row(number: int, line: str, separators: re.Pattern[str]) -> Row:
    # The csv module takes one separator, and one kind of quotes.
    line = separators.sub("\t", line).rstrip("\t").replace("'", '"').replace('="', '"')
    line = line[1:-1].strip(" ") if line[:1] + line[-1:] == "()" else line
    tabbed = re.sub(r'("[^"]*+")| ', lambda quoted: quoted[1] or "\t", line)
    try:
        cells = [cell.strip(" ") for cell in next(csv.reader([tabbed], "excel-tab", strict=True))]
    except csv.Error:
        return Row(number, [line])
    filled = [index for index, cell in enumerate(cells) if cell]
    if not filled:  # quotes alone mark a missing value
        return Row(number, [""] if '"' in line else [])
    return Row(number, cells[filled[0] : filled[-1] + 1], filled[0], spaced=tabbed != line)
