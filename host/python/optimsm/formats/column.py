"""Finds the values of a CSV or JSON file. No message quotes the text."""

import csv
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, chain, islice, takewhile
from typing import Any, NamedTuple

from ..errors import Gaps, InputError, subject
from .source import Source

_PADDING = " \t\n\x1a\xa0\ufeff\"'="  # joining files leaves a byte order mark inside the text
_COMMENT = re.compile(r"//|(?<!#)(?:# |#++ [^\s#])|(?<=[\w\"']) ++#")  # but not #NV or ####
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})++")  # one number, perhaps, and so never split
_NUMBER = r"[-+]?[a-fA-F]*+[0-9][0-9a-fA-FxX]*+|(?i:infinity|inf|null)"
_VALUE = re.compile(rf"(?:[, \t()]*+(?:{_NUMBER})(?![^, \t)]))++\)?")  # a row of numbers
_WORDS = re.compile(r"(?i)[^\W\d_a-fx]|\ufffd")  # a letter that no number has
_NAMES = "[kswxyz]|c[01]|witness|wtns|hex|decimal|(?:scalar|value|point)s?|(?:coef|coord)[a-z]*"
_HEADER = re.compile(rf"(?i),*+(?:(?:{_NAMES}|скаляр.*)(?:[\W_]++|$))++")  # usual names alone
_TOP = 64  # the rows in which a header is looked for
_Row = tuple[int, str, list[str]]  # a line's number, its cells joined by commas, and its cells


class Column(NamedTuple):
    """The text of each value, with commas between its fields, and its line unless it is JSON."""

    noun: str
    texts: list[str]
    lines: list[int]
    gaps: Gaps

    def name(self, index: int) -> str:
        """What a message calls the value at that index."""
        return subject(self.noun, index, self.lines)


def load_json(source: Source) -> Any:
    """The parsed document, with each number as the text that spells it."""
    source.check_text_size()
    text = source.text().read()
    # The parser recurses, and overflows its stack if any library has raised Python's limit.
    brackets = re.sub(r'"(?:[^"\\]++|\\.)*+"?|[^\[\]{}"]++', "", text)
    if any(depth > 16 for depth in accumulate(1 if each in "[{" else -1 for each in brackets)):
        raise InputError("is JSON that is nested deeper than the limit of 16 levels")
    try:
        return json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        problem = f"is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}"
    raise InputError(problem)  # out here, it keeps no link to an error that holds the document


def as_row(item: Any, depth: int = 1) -> str:
    """An item of a JSON array as a row of text, with `depth` levels of arrays unfolded."""
    if isinstance(item, dict) and {"x", "y"} <= item.keys():
        item = [item[key] for key in "xyz" if key in item]
    if isinstance(item, list) and depth:
        return ",".join(as_row(each, depth - 1) for each in item)
    return item.strip() if isinstance(item, str) else json.dumps(item)


def read_column(
    source: Source, noun: str, widest: int = 1, count: int | None = None, longest: int = 2**24
) -> Column:
    """The first `count` values. A lone line with more fields than the `widest` value is a list."""
    if source.json_opening:
        if not isinstance(items := load_json(source), list):
            raise InputError("is a JSON object, where an array of values should be")
        return Column(noun, [as_row(item, 1 + (widest > 3)) for item in items[:count]], [], {})
    top = list(islice(rows := _rows(source, longest), _TOP))
    heading = takewhile(lambda row: not _VALUE.fullmatch(row[1]), top)
    if headers := [index for index, row in enumerate(heading) if _HEADER.fullmatch(row[1])]:
        (line, names, _), *top = top[headers[-1] :]
        if widest > 1 and re.match(r"(?i)[^xy]*+y[^x]*+x", names):
            raise InputError(f"line {line} is a header with y before x: put the x column first")
    elif 0 < len(top) < _TOP and _VALUE.match(top[0][1]) and not any(row[1] for row in top[1:]):
        line, text, cells = top[0]
        if text.count(",") >= widest:
            cells = cells[: text.count(",") + 1][:count]
            return Column(noun, cells, [line] * len(cells), {})
    return _below_header(noun, chain(top, rows), count)


def _below_header(noun: str, rows: Iterator[_Row], count: int | None) -> Column:
    """The first `count` values of the rows. Each other row that may stand for one is a gap."""
    column, empty, indents = Column(noun, [], [], {}), Gaps(), set()
    for row, (line, text, _) in enumerate(takewhile(lambda _: len(column.texts) != count, rows)):
        value, is_first = text.lstrip(","), not column.texts
        if not value:
            empty[row] = f"line {line} is empty"  # a gap only if a value follows
        elif value[0] == "#" or not value.strip('-", '):
            kind = "may be an error mark" if value[0] == "#" else "is empty"
            column.gaps[row] = f"line {line} {kind}"
        elif is_first and value[0] in "[{":
            raise InputError(f"line {line} begins JSON, which can have no comment or title above")
        elif is_first and _WORDS.search(text) and not _VALUE.fullmatch(text):
            column.gaps[row] = f"line {line} is a title or an unknown header"
        else:
            indents.add(len(text) - len(value))
            if len(indents) > 1:
                raise InputError(f"line {line} begins in another column: keep one, with no index")
            column.texts.append(value)
            column.lines.append(line)
            column.gaps.update(empty)
            empty.clear()
    if column.gaps and not column.texts:
        raise InputError(f"has no values: {column.gaps[min(column.gaps)]}")
    return column


def _rows(source: Source, longest: int) -> Iterator[_Row]:
    """A row for each line that is more than a comment or Excel's `sep=`."""
    text, separators = source.text(), ",;|"
    for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), start=1):
        if len(line) - line.endswith("\n") > longest:
            raise InputError(f"line {number} is longer than the limit of {longest:,} characters")
        if (word := line.rstrip()).isalnum() or _GROUPED.fullmatch(word):
            yield number, word, [word]
        elif number == 1 and (excel := re.match(r'"?sep=([^\w\n"])', line)):
            separators = excel[1]
        elif not _COMMENT.match(line.lstrip(" \t\ufeff").removeprefix('"')):
            cells, found = [line], min(filter(line.count, separators), key=line.find, default="\t")
            with suppress(csv.Error):  # a field beyond the module's limit, as a blob in hex is
                (cells,) = csv.reader(cells, delimiter=found, skipinitialspace=True)
            marked = (i for i, cell in enumerate(cells) if "#" in cell or "//" in cell)
            if comments := [index for index in marked if _COMMENT.search(cells[index])]:
                cells[comments[0] :] = _COMMENT.split(cells[comments[0]])[:1]
            elif line.count('"') % 2 and not _WORDS.search(line):
                raise InputError(f"line {number} ends inside quotes: it may be cut short")
            cells = [cell.strip(_PADDING) for cell in cells]
            yield number, ",".join(cells).rstrip(_PADDING + ",;") or '""' * ('"' in line), cells
