"""Which of a caller's scalars multiply which points. The points' origin has the rules."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, repeat
from typing import Any

from . import _native
from .curves import Curve, find_curve
from .errors import InputError, blaming, warn
from .formats import PointFile
from .options import is_many, whole_number
from .points import Points
from .runner import Task
from .scalars import Scalars, ScalarsLike, as_scalars
from .sequences import is_array, values_of


@dataclass(frozen=True)
class Intake:
    """Turns what a program passes for `size` points into tasks."""

    curve: Curve
    origin: _native.Origin
    size: int

    @staticmethod
    def of(points: Points | PointFile) -> "Intake":
        """For those points."""
        if isinstance(points, Points):
            return Intake(find_curve(points.curve), points._bases.origin, len(points))
        return Intake(points.curve, points.origin, points.size)

    def task(self, scalars: ScalarsLike, offset: int, reduce: bool, borrow: bool = True) -> Task:
        """One MSM. `borrow` is that of `as_scalars`."""
        offset = whole_number("offset", offset, 0, self.size)
        wanted = max(self.size, self.origin.witness_end)
        read = as_scalars(scalars, self.curve, reduce, wanted=wanted, borrow=borrow)
        used, doubt = _matched(self.origin, self.size, read, offset)
        if doubt:
            warn(doubt)
        return used, offset

    def tasks(self, batch: Iterable[ScalarsLike], offset: Any, reduce: bool) -> Iterator[Task]:
        """Reads each item before it asks for the next, which may reuse the same memory."""
        is_stored = type(batch) in (list, tuple) or is_array(batch)
        if is_many(offset):
            offsets = values_of(offset, "the offsets")
        else:
            offsets = repeat(whole_number("offset", offset, 0, self.size))
        for index, scalars in enumerate(values_of(batch, "a batch")):
            with blaming(f"MSM {index} of the batch"):
                if not (own := list(islice(offsets, 1))):
                    raise InputError("has no offset: give one for all the items, or one for each")
                task = self.task(scalars, own[0], reduce, borrow=is_stored)
            yield task
        if is_many(offset) and list(islice(offsets, 1)):
            raise InputError("there are more offsets than items in the batch")


def _matched(
    origin: _native.Origin, points: int, scalars: Scalars, offset: int = 0, name: str = ""
) -> tuple[Scalars, str]:
    """The scalars that take a point, and any doubt about them. `name` is the points' file's.

    Raises InputError for scalars that the points cannot take.
    """
    skipped, doubt = origin.pair(points, offset, len(scalars), bool(scalars._witness), name)
    fills_private_part = origin.witness_begin and len(scalars) == points == origin.size
    if fills_private_part and scalars._witness is None and scalars and scalars[0] == 1:
        doubt = (
            f"these {points} values are taken for the private part of a witness of "
            f"{origin.witness_end}, but they begin with 1, as another circuit's whole witness would"
        )
    return scalars[skipped:], doubt


def matched_files(file: PointFile, scalars: Scalars, name: str, is_counted: bool) -> Scalars:
    """Those scalars of the file `name` that take a point, before any point is decoded.

    Unless the user has counted the points, a section that was cut to the number of scalars is
    held to the rules of the whole.
    """
    is_cut = not is_counted and file.total and file.origin.role != _native.Role.plain
    points = file.origin.size if is_cut else file.size
    with blaming(name):
        used, doubt = _matched(file.origin, points, scalars, name=file.source.name)
    if not scalars:  # a failed export leaves such a file
        doubt = "holds no scalars, so the sum is infinity"
    if doubt:
        warn(f"{name}: {doubt}")
    return used
