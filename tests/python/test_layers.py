"""The package's modules import each other in layers, and in no circle."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[2] / "host/python/optimsm"

# From the bottom up, as docs/architecture.md has them.
LAYERS = [
    "_curves _native errors progress library curves sequences pages arguments location point_forms "
    "points scalars workloads",
    "formats",
    "options stats outputs cards runner matching cluster engine groth16 verifier benchmark",
    "server",
    "cli __main__",
]
LEVELS = {name: level for level, names in enumerate(LAYERS) for name in names.split()}


def module_name(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


FILES = {module_name(path): path for path in PACKAGE.rglob("*.py*") if path.suffix != ".pyc"}


def imports(path):
    """The modules that a file imports, also inside functions or for the type checker alone."""
    package = ".".join(path.relative_to(PACKAGE.parent).parent.parts)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            names = (f"{base}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES else base for name in names)


GRAPH = {name: FILES.keys() & imports(path) for name, path in FILES.items()}


def test_no_modules_import_each_other_in_a_circle():
    order = list(TopologicalSorter(GRAPH).static_order())
    assert (
        order.index("optimsm.points") < order.index("optimsm.formats.text") < order.index("optimsm")
    )


def test_no_module_imports_from_a_layer_above_its_own():
    def level(name):
        return LEVELS[name.split(".")[1]] if "." in name else LEVELS["engine"]

    upwards = [(a, b) for a, imported in GRAPH.items() for b in imported if level(b) > level(a)]
    assert upwards == []
