"""Which of a caller's scalars multiply which points. The points' origin has the rules."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, repeat
from typing import Any

from . import _native
from .arguments import is_many, whole_number
from .curves import Curve, find_curve
from .errors import InputError, blaming, missing_value
from .formats.point_file import PointFile
from .formats.reading import whole_size
from .points import Points
from .runner import Task
from .scalars import Scalars, ScalarsLike, as_scalars
from .sequences import flat, is_array, values_of, view_of

_NUMERALS = re.compile(rb"""(?s)(?=.*[0-9])[\s0-9a-fA-FxX,;"'\[\]+-]+""")
_SAMPLED = 256


@dataclass(frozen=True)
class Intake:
    """Turns what a program passes for `size` points into tasks."""

    curve: Curve
    origin: _native.Origin
    size: int

    @staticmethod
    def of(points: Points | PointFile) -> "Intake":
        """The intake of an engine for those points."""
        if isinstance(points, Points):
            return Intake(find_curve(points.curve), points._bases.origin, len(points))
        return Intake(points.curve, points.origin, points.size)

    def task(
        self, scalars: ScalarsLike, offset: int | None, reduce: bool, borrow: bool = True
    ) -> Task:
        """The task of one MSM, with its scalars converted and matched to the points.

        Any offset says that a part of the points is meant. `borrow` is that of `as_scalars`.
        """
        first = 0 if offset is None else whole_number("offset", offset, 0, self.size)
        if isinstance(scalars, Scalars):
            scalars = _complete(scalars, self.size - first, self.origin)
        wanted = max(self.size, self.origin.witness_end)
        read = as_scalars(scalars, self.curve, reduce, wanted=wanted, borrow=borrow)
        _check_bytes(scalars, self.origin)
        stated, advice = None if offset is None else first, "take a slice, or give an offset"
        return _matched(self.origin, self.size, read, stated, "", advice), first

    def tasks(self, batch: Iterable[ScalarsLike], offset: Any, reduce: bool) -> Iterator[Task]:
        """A task for each item. Each is read before the next, which may reuse its memory."""
        is_stored = type(batch) in (list, tuple) or is_array(batch)
        offsets: Iterator[int | None] = repeat(None)
        if is_many(offset):
            offsets = values_of(offset, "the offsets")
        elif offset is not None:
            offsets = repeat(whole_number("offset", offset, 0, self.size))
        for index, scalars in enumerate(values_of(batch, "a batch")):
            with blaming(f"MSM {index} of the batch"):
                if not (own := list(islice(offsets, 1))):
                    raise InputError("has no offset: give one for all the items, or one for each")
                task = self.task(scalars, own[0], reduce, borrow=is_stored)
            yield task
        if is_many(offset) and list(islice(offsets, 1)):
            raise InputError("there are more offsets than items in the batch")


def _complete(scalars: Scalars, points: int, origin: _native.Origin) -> Scalars:
    """A file's scalars, once their number fits what the file and its caller say of them."""
    if scalars._is_private and len(scalars) > points:
        cause = f"{len(scalars)} values are too many for a private part of {points}"
        raise InputError(f"{scalars._name}: {cause}")
    return scalars._counted(points, origin.witness_end)


def _check_bytes(scalars: ScalarsLike, origin: _native.Origin) -> None:
    """Refuses a buffer of packed bytes that is more likely to be text or an Ethereum blob."""
    view = view_of(scalars)
    if not (view and view.format[-1] in "Bc" and view.shape and view.shape[1:] != (1,)):
        return
    if origin.role == _native.Role.blob:
        raise InputError(
            "a buffer is read as little-endian, and an Ethereum blob is big-endian: name the "
            'byte order, as in read_scalars(blob, format="be")'
        )
    if view.ndim == 1 and _NUMERALS.fullmatch(flat(view[:_SAMPLED])):
        raise InputError("the buffer holds numbers as text, which read_scalars reads")


def _matched(
    origin: _native.Origin,
    points: int,
    scalars: Scalars,
    offset: int | None,
    name: str,
    advice: str,
) -> Scalars:
    """The scalars that multiply a point. Raises InputError for those that the points cannot take.

    `name` is that of the points' file, and `advice` tells the caller how to ask for a part.
    """
    is_witness, is_part = bool(scalars._witness), offset is not None
    skipped = origin.pair(points, offset or 0, len(scalars), is_witness, is_part, name, advice)
    fills_private_part = origin.witness_begin and len(scalars) == points == origin.size
    if fills_private_part and scalars._witness is None and scalars and scalars[0] == 1:
        raise InputError(
            f"these {points} values are as many as the private part of a witness of "
            f"{origin.witness_end}, but they begin with 1, as another circuit's whole witness "
            "would. If they are the private part, give --private-part (private_part=True)"
        )
    return scalars[skipped:]


def matched_files(file: PointFile, scalars: Scalars, name: str, is_counted: bool) -> Scalars:
    """Those scalars of the file `name` that multiply a point, before any point is decoded.

    The points were cut to the number of scalars. They are held to the rules of the whole section,
    unless the user has counted them, and the scalars fill that count.
    """
    origin, points = file.origin, file.size
    is_counted = is_counted and len(scalars) >= points
    if not is_counted and (scalars._gaps or scalars._witness or origin.role != _native.Role.plain):
        points = whole_size(file)
        if points > origin.size:  # a text, of which only the first rows had been read
            origin = replace(file, total=points).origin
    if scalars._gaps and not is_counted:
        if file.is_sized_to_fit:
            raise missing_value(name, scalars._gaps, "the size of the basis depends on that")
        if file.gaps and file.gaps.keys() != scalars._gaps.keys():
            raise missing_value(name, scalars._gaps, f"{file.source.name} may lack another")
    scalars = _complete(scalars, points, origin)
    with blaming(name):
        advice = "give their number with --count"
        return _matched(origin, points, scalars, None, file.source.name, advice)
