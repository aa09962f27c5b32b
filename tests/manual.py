"""Finds the samples and the links in the README, the changelog and the pages of docs/."""

import re
import textwrap
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]

_FENCED = re.compile(
    r"(?:(?P<marker><!-- not run: \S[^\n]* -->\s*)|<!-- saved as (?P<file>\S+) -->\s*)?"
    r"^ *```(?P<language>\w*)\n(?P<code>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)


class Block(NamedTuple):
    """Fenced code. A comment `<!-- not run: REASON -->` before it says why no test runs it.

    With `<!-- saved as FILE -->`, the page's samples find it in that file.
    """

    line: int
    language: str
    code: str
    runs: bool
    file: str | None


def blocks(page):
    text = page.read_text(encoding="utf-8")
    return [
        Block(
            text.count("\n", 0, match.start("code")) + 1,
            match["language"],
            textwrap.dedent(match["code"]),
            match["language"] in ("sh", "python") and not match["marker"],
            match["file"],
        )
        for match in _FENCED.finditer(text)
    ]


def prose(page):
    return _FENCED.sub("", page.read_text(encoding="utf-8"))


def inline_code(page):
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page))]


def links(page):
    """A page's links within the repository, each as a path and an anchor."""
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]+`", "", prose(page)))
    parts = (target.partition("#") for target in targets if "://" not in target)
    return [(page.parent / path if path else page, anchor) for path, _, anchor in parts]


def anchors(page):
    """The anchors that GitHub gives a page's headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
