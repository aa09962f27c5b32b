"""Which scalars of a file multiply which points, for the commands that take both."""

from .._native import Role
from ..errors import blaming
from ..formats import PointFile, detect
from ..formats.source import Source
from ..scalars import Scalars
from . import terminal


def witness_part(file: PointFile, scalars: Scalars, source: Source) -> Scalars:
    """Holds a wtns to the circuit of a proving key, whose section c takes its private part."""
    if detect.by_magic(source) != "wtns" or file.origin.role not in (Role.witness, Role.quotient):
        return scalars
    return paired(file, scalars, source)


def paired(file: PointFile, scalars: Scalars, source: Source) -> Scalars:
    """Refuses scalars that the points cannot take, and leaves out those that take no point."""
    is_witness = detect.by_magic(source) == "wtns"
    with blaming(source.name):
        skipped, warning = file.origin.pair(
            file.size, 0, len(scalars), is_witness, file.source.name
        )
    if not scalars:  # a failed export leaves such a file
        warning = "holds no scalars, so the sum is infinity"
    if warning:
        terminal.warn(f"{source.name}: {warning}")
    return scalars[skipped:]
