"""Cuts an elaborated design, in Yosys's RTLIL text, into pieces that are mapped alone."""

import re
from collections.abc import Callable
from dataclasses import dataclass

PRIMITIVE = "DSP48E2"

_MODULE = re.compile(r"^(?:attribute .*\n)*module \\(\S+)\n(?:  .*\n)*end\n", re.MULTILINE)
_INSTANCE = re.compile(r"^  cell \\(\S+) (.*\n)(?:    parameter .*\n)*", re.MULTILINE)
_PORT = re.compile(r"^  wire .*\b(?:input|output) \d+ .*\n", re.MULTILINE)
_KEPT = re.compile(
    r'attribute \\keep_hierarchy (?:"yes"|"true"|1)\n(?: *attribute .*\n)* *(?:module|cell) \\(\S+)'
)
_SERIAL = re.compile(r"(?<=\w)\$\d+")
_ORIGIN = re.compile(r"^ *attribute \\(?:src|hdlname) .*\n", re.MULTILINE)


@dataclass(frozen=True)
class Piece:
    """Modules that are flattened together. Equal circuits have equal `rtlil`, wherever they are."""

    rtlil: str
    cut_off: dict[str, str]
    """The module that each black box in `rtlil` stands for."""


class Design:
    """Modules by name. Every instance has a module of its own, which is named `TYPE$PATH`."""

    def __init__(self, rtlil: str) -> None:
        rtlil = _ORIGIN.sub("", rtlil)
        self.modules = {match[1]: match[0] for match in _MODULE.finditer(rtlil)}
        self.kept = set(_KEPT.findall(rtlil))
        """The names of the modules with `keep_hierarchy`, on the module or on its instance."""

    def piece(self, root: str, is_cut: Callable[[str], bool]) -> Piece:
        """`root`, renamed `piece`, with black boxes for the modules below it that are cut off."""
        texts: list[str] = []
        cut_off: dict[str, str] = {}

        def rename(match: re.Match[str]) -> str:
            child = match[1]
            if child == PRIMITIVE:
                return match[0]
            if is_cut(child):
                cut_off[f"part{len(texts)}"] = child
                body = "".join(_PORT.findall(self.modules[child])) + "end\n"
                heading = "attribute \\blackbox 1\n"
            else:
                body, heading = body_of(child), ""
            name = f"part{len(texts)}"
            texts.append(f"{heading}module \\{name}\n{body}")
            return f"  cell \\{name} {match[2]}"

        def body_of(module: str) -> str:
            return _INSTANCE.sub(rename, self.modules[module].partition(f"module \\{module}\n")[2])

        top = "module \\piece\n" + body_of(root)
        return Piece(_renumbered("".join([*texts, top])), cut_off)


def _renumbered(rtlil: str) -> str:
    """Numbers the cells that Yosys made from 0, so that equal pieces have equal texts."""
    numbers: dict[str, int] = {}
    return _SERIAL.sub(lambda match: f"${numbers.setdefault(match[0], len(numbers))}", rtlil)
