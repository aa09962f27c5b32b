"""The callers' containers, of which only those that plainly hold values in an order are read."""

import re
import sys
from collections.abc import ItemsView, Iterator, KeysView, Reversible, Set
from typing import Any, cast

from .errors import InputError

_FIELD_NAME = re.compile(r":[^:]*:")
_POINTER = re.compile(r"[OPXz&]|Z(?![efdg])")
"""The code of a pointer in a buffer's format. A Z before a float's code means complex."""


def in_order(values: Any, what: str) -> Iterator[Any]:
    """Iterates over anything but text and sets, whose order is an accident of hashing."""
    kind = type(values).__name__
    if isinstance(values, Set) and not isinstance(values, Reversible):
        raise InputError(f"{what} must be a sequence, not {kind}, which has no order")
    try:
        if not isinstance(values, str):
            return cast("Iterator[Any]", iter(values))
    except (TypeError, NotImplementedError):
        pass
    raise InputError(f"{what} must be a sequence, not {kind}")


def values_of(values: Any, what: str) -> Iterator[Any]:
    """Iterates as `in_order` does, but refuses a mapping or a frame, which yields its labels."""
    is_labelled = hasattr(values, "keys") or hasattr(values, "columns")
    if isinstance(values, KeysView | ItemsView) or (
        is_labelled and getattr(values, "ndim", None) != 1
    ):
        raise InputError(
            f"{what} must be a sequence, not {type(values).__name__}, which has labels: "
            "pass its values, or one of its columns"
        )
    return in_order(values, what)


def is_array(value: Any) -> bool:
    """Whether the value is a NumPy array. It does not import NumPy, which is slow to import."""
    return isinstance(value, getattr(sys.modules.get("numpy"), "ndarray", ()))


def first_masked(value: Any) -> int | None:
    """The first row of a masked array that has a hidden entry."""
    if not is_array(value) or not hasattr(value, "mask"):
        return None
    import numpy as np

    rows = np.atleast_1d(np.ma.getmask(value)).nonzero()[0]
    return int(rows[0]) if len(rows) else None


def view_of(value: Any) -> memoryview | None:
    """An object's memory, or None unless it has a buffer that holds the values themselves."""
    if (row := first_masked(value)) is not None:
        raise InputError(f"entry {row} of the array is masked: say what it stands for with filled")
    try:
        view = memoryview(value)
    except (TypeError, ValueError, BufferError):
        return None
    return None if _POINTER.search(_FIELD_NAME.sub("", view.format)) else view


def flat(view: memoryview) -> memoryview:
    """The bytes of the items in their order, without a copy if they lie so already."""
    return view.cast("B") if view.c_contiguous and view.nbytes else memoryview(view.tobytes())
