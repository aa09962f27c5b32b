"""Cuts the kernel, or one of its modules, into pieces, and maps each distinct piece once."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from . import yosys
from .borders import Outline, Ports
from .netlist import Area
from .pieces import Design, Piece

LEAVES = ("poly_mul", "poly_fold", "fp_product", "wide_mul", "fp_reduce")
"""Modules too large to elaborate for every instance. With no parameters, once will do."""

REPEATED = (
    "fp_mont_mul$*",
    "fp_dot$*",
    "wide_sum$*.u_[ab]_sum",
    "lane_queue$*",
    "entry_unpacker$*",
    "adder_tree$fp_reduce.u_sum.*.u_tree",
    "residue_rom$*",
)
"""Modules that are cut off only to save time, as equal pieces are mapped once."""

TABLES = "residue_rom$fp_reduce.gen_group*"
"""Residue tables, of which only the last is mapped: each takes at most one LUT a bit."""


@dataclass(frozen=True)
class Source:
    """The arguments of `yosys.elaborate` that give a design."""

    top: str
    files: Sequence[str]
    settings: Sequence[str] = ()
    without: Sequence[str] = ()
    """Modules that are left out. Their ports count as registers."""


@dataclass(frozen=True, eq=False)
class Instance:
    """A mapped piece, at one place in the design."""

    path: str
    """Its path below the top, which is empty for the top itself."""
    module: str
    kept: bool
    """Whether it has `keep_hierarchy`."""
    area: Area
    outline: Outline | None
    """None for a module that is left out."""
    parent: "Instance | None"
    connections: Ports
    """The parent's nets on each of its ports."""


@dataclass(frozen=True)
class _Node:
    module: str
    kept: bool
    piece: Piece | None
    children: "dict[str, _Node]"

    def texts(self) -> Iterator[str]:
        if self.piece:
            yield self.piece.rtlil
        for child in self.children.values():
            yield from child.texts()


def instances(
    source: Source,
    is_placed: Callable[[str], bool],
    *,
    store: Path,
    jobs: int = 1,
    progress: Callable[[int, int], None] = lambda _done, _total: None,
) -> list[Instance]:
    """Cuts a design into pieces, maps them, and returns every instance, parents first.

    An instance is cut off if it has `keep_hierarchy` or its path `is_placed`. `progress` is called
    with the number of distinct pieces that are mapped, and their total.
    """
    root = _cut(source, is_placed)
    distinct = sorted(set(root.texts()), key=len, reverse=True)
    results: dict[str, tuple[Area, Outline]] = {}
    with ThreadPoolExecutor(jobs) as pool:
        coming = pool.map(lambda rtlil: yosys.mapped(rtlil, store), distinct)
        for rtlil in distinct:
            progress(len(results), len(distinct))
            results[rtlil] = next(coming)

    def place(node: _Node, path: str, parent: Instance | None, ports: Ports) -> Iterator[Instance]:
        area, outline = results[node.piece.rtlil] if node.piece else (Area(), None)
        instance = Instance(path, node.module, node.kept, area, outline, parent, ports)
        yield instance
        for box, (name, connections) in outline.children.items() if outline else ():
            yield from place(node.children[box], below(path, name), instance, connections)

    return list(place(root, "", None, {}))


def below(path: str, name: str) -> str:
    """The path of `name` within the instance at `path`."""
    return f"{path}.{name}".strip(".")


def _cut(source: Source, is_placed: Callable[[str], bool]) -> _Node:
    boxes = {*LEAVES, *source.without}

    @cache
    def alone(top: str) -> _Node:
        settings = source.settings if top == source.top else ()
        return node(yosys.elaborate(top, source.files, settings, sorted(boxes - {top})), top)

    def node(design: Design, module: str) -> _Node:
        def is_cut(child: str) -> bool:
            if child in boxes or child in design.kept:
                return True
            path = child.partition(f"${source.top}.")[2]
            return any(fnmatchcase(child, pattern) for pattern in REPEATED) or is_placed(path)

        def child_node(child: str) -> _Node:
            if child in source.without:
                return _Node(child, kept=True, piece=None, children={})
            return alone(child) if child in boxes else node(design, child)

        if fnmatchcase(module, TABLES):
            module = [name for name in design.modules if fnmatchcase(name, TABLES)][-1]
        piece = design.piece(module, is_cut)
        children = {box: child_node(child) for box, child in piece.cut_off.items()}
        return _Node(module.partition("$")[0], module in design.kept, piece, children)

    return alone(source.top)
