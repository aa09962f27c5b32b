"""Scalars in the library's own form, and the ways from what callers hold to that form."""

import array
import operator
import sys
from collections.abc import Iterable, Iterator
from pickle import PickleBuffer
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias, overload

from . import _native
from .curves import Curve, find_curve
from .errors import Gaps, InputError, missing_value
from .pages import copy_of, room_for
from .points import bounds
from .sequences import first_masked, flat, is_array, values_of, view_of

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer
    from numpy.typing import DTypeLike, NDArray

ScalarsLike: TypeAlias = "Scalars | ReadableBuffer | NDArray[Any] | Iterable[SupportsIndex]"

LIMB_BYTES = 8

_SURPLUS = 2**16
"""Scalars beyond those wanted that are still read, so that a refusal can give their number."""


class Scalars:
    """Scalars from `read_scalars`. `numpy.asarray` views them as (n, limbs) uint64."""

    def __init__(
        self,
        limbs: memoryview,
        width: int,
        curve: str | None,
        *,
        witness: bool | None = None,
        format: str | None = None,
    ) -> None:
        self._limbs = limbs
        self._width = width
        self._curve = curve
        self._witness = witness
        """Whether they are a circuit's whole witness. None for a whole file that does not say."""
        self._format = format
        self._name = ""
        self._is_private = False
        self._gaps: Gaps = {}
        """If there are any, no value is given out until a count has shown that none is missing."""

    @property
    def curve(self) -> str | None:
        """The curve that the file or the caller named. Without one they suit any curve."""
        return self._curve

    @property
    def format(self) -> str | None:
        """The format of the file that they came from."""
        return self._format

    def __len__(self) -> int:
        return len(self._limbs) // self._width

    def __iter__(self) -> Iterator[int]:
        return (self[index] for index in range(len(self)))

    @overload
    def __getitem__(self, key: int) -> int: ...
    @overload
    def __getitem__(self, key: slice) -> "Scalars": ...
    def __getitem__(self, key: int | slice) -> "int | Scalars":
        self._check_complete()
        if isinstance(key, slice):
            begin, end = bounds(key, len(self))
            part = self._limbs[begin * self._width : end * self._width]
            is_witness = self._witness if end - begin == len(self) else False
            return Scalars(part, self._width, self._curve, witness=is_witness, format=self._format)
        start = range(len(self))[key] * self._width
        return int.from_bytes(self._limbs[start : start + self._width], "little")

    def __array__(
        self, dtype: "DTypeLike | None" = None, copy: bool | None = None
    ) -> "NDArray[Any]":
        import numpy as np

        self._check_complete()
        limbs = np.frombuffer(self._limbs, np.uint64).reshape(-1, self._width // LIMB_BYTES)
        return limbs.astype(dtype or np.uint64, copy=bool(copy))

    def __repr__(self) -> str:
        return f"<{len(self)} scalars>"

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[object, ...]:
        limbs = PickleBuffer(self._limbs) if operator.index(protocol) >= 5 else bytes(self._limbs)
        state = {key: vars(self)[key] for key in ("_name", "_format", "_is_private", "_gaps")}
        return _unpickle, (limbs, self._width, self._curve, self._witness), state

    def _counted(self, *counts: int) -> "Scalars":
        """The scalars without their gaps, which are refused unless the length is among `counts`."""
        if not self._gaps:
            return self
        if len(self) not in counts:
            remain = f"the scalars that remain are {len(self)}, not {counts[0]}"
            raise missing_value(self._name, self._gaps, remain)
        counted = Scalars(self._limbs, self._width, self._curve)  # copy() would copy the values
        vars(counted).update(vars(self), _gaps={})
        return counted

    def _check_complete(self) -> None:
        if self._gaps:
            raise missing_value(self._name, self._gaps, "no count rules that out")


def _unpickle(
    limbs: "ReadableBuffer", width: int, curve: str | None, witness: bool | None
) -> Scalars:
    return Scalars(flat(memoryview(limbs)), width, curve, witness=witness)


def decode(
    curve: Curve,
    records: "ReadableBuffer",
    width: int,
    *,
    stride: int | None = None,
    big_endian: bool = False,
    reduce: bool = False,
) -> Scalars:
    """Checks or reduces integers of `width` bytes that begin `stride` bytes apart."""
    limbs = _native.decode_scalars(curve.name, records, stride or width, width, big_endian, reduce)
    return Scalars(memoryview(limbs), curve.scalar_limbs * LIMB_BYTES, curve.name)


def as_scalars(
    scalars: ScalarsLike,
    curve: Curve,
    reduce: bool = False,
    *,
    wanted: int = _native.MAX_POINTS,
    borrow: bool = True,
) -> Scalars:
    """The scalars as an engine takes them, which has yet to check that they are below r.

    Args:
        wanted: the most that could be of use. An input that goes far beyond, or never ends, is
            refused before it fills the memory.
        borrow: whether the result may share a buffer that the caller could change.
    """
    is_witness: bool | None = False
    if isinstance(scalars, Scalars):
        scalars._check_complete()
        if scalars.curve and find_curve(scalars.curve).g1 != curve.g1:
            raise InputError(f"the scalars are for {scalars.curve}, the points on {curve.name}")
        data, width, is_witness = scalars._limbs, scalars._width, scalars._witness
    elif (view := view_of(scalars)) is None:
        data, width = _from_integers(scalars, curve, reduce, wanted)
    else:
        if view.ndim == 1 and view.format in ("B", "<B", "c", "<c"):
            data, width = _from_bytes(scalars, view, curve)
        else:
            data, width = _from_array(view, curve, reduce, wanted)
        if not borrow and not isinstance(scalars, bytes):
            data = copy_of(data)
    if reduce or width != curve.scalar_limbs * LIMB_BYTES or not _native.is_aligned(data):
        decoded = decode(curve, data, width, reduce=bool(reduce))
        data, width = decoded._limbs, decoded._width
    return Scalars(data, width, curve.name, witness=is_witness)


def _check_bounded(count: int, wanted: int) -> None:
    if count > wanted + _SURPLUS:
        raise InputError(f"the scalars are too many: they go on far beyond the {wanted} wanted")


def _from_bytes(owner: object, view: memoryview, curve: Curve) -> tuple[memoryview, int]:
    """A flat buffer's little-endian bytes, and how many of them make a scalar."""
    width = curve.scalar_bytes
    if view.nbytes and is_array(owner):
        raise InputError(
            "a flat uint8 array may be packed bytes or 8-bit scalars: reshape it to "
            f"(n, {width}) or (n, 1)"
        )
    is_ctypes = view.format == "<B" and not isinstance(owner, memoryview)
    if view.nbytes and (is_ctypes or isinstance(owner, array.array)):
        kind = "an array of c_uint8" if is_ctypes else "an array('B')"
        raise InputError(
            f"{kind} can be read in two ways: pass memoryview() of it for packed bytes, or list() "
            "of it for 8-bit scalars"
        )
    if view.nbytes % width:
        raise InputError(
            f"a buffer of {view.nbytes} bytes is not a whole number of {width}-byte scalars"
        )
    return flat(view), width


def _from_array(
    view: memoryview, curve: Curve, reduce: bool, wanted: int
) -> tuple[memoryview, int]:
    import numpy as np

    limbs = curve.scalar_limbs
    rule = f"an array of {curve.name} scalars must be (n, {limbs}) uint64 or a vector of integers"
    try:
        values = np.asarray(view)
    except (TypeError, ValueError, RuntimeError):
        raise InputError(f"{rule}, not items of the format {view.format!r}") from None
    kind = values.dtype.kind
    if values.shape == (0,):
        return memoryview(b""), LIMB_BYTES
    if values.ndim == 1 and kind == "u" and values.itemsize == LIMB_BYTES:
        raise InputError(
            f"a flat uint64 array may be limbs or 64-bit scalars: reshape it to (n, {limbs}) "
            "or (n, 1)"
        )
    is_vector = kind in "biu" and values.ndim and values.shape[1:] in ((), (1,))
    if not is_vector and not (
        kind == "u"
        and values.ndim == 2
        and values.shape[1] * values.itemsize in (curve.scalar_bytes, limbs * LIMB_BYTES)
    ):
        raise InputError(f"{rule}, not {values.shape} {values.dtype}")
    _check_bounded(len(values), wanted)
    if is_vector:
        if kind == "i" and (values < 0).any():
            return _from_integers(values.ravel().tolist(), curve, reduce, wanted)
        values = values.reshape(-1, 1)
    item = np.dtype("<u8") if is_vector else values.dtype.newbyteorder("<")
    if values.dtype != item or not values.flags.c_contiguous:
        packed = np.ndarray(values.shape, item, room_for(values.size * item.itemsize))
        packed[...] = values
        values = packed
    return values.reshape(-1).view(np.uint8).data, values.shape[1] * values.itemsize


def _from_integers(values: Any, curve: Curve, reduce: bool, wanted: int) -> tuple[memoryview, int]:
    width = curve.scalar_limbs * LIMB_BYTES
    data = bytearray()
    for index, value in enumerate(values_of(values, "scalars")):
        _check_bounded(index, wanted)
        number = value if type(value) is int else _integer(value, index)
        if reduce:
            number %= curve.r
        elif number < 0:
            raise InputError(f"scalar {index} is negative")
        # A value too wide for the limbs is refused as r is, by the engine.
        data += min(number, curve.r).to_bytes(width, "little")
    return memoryview(data), width


def _integer(value: Any, index: int) -> int:
    if first_masked(value) is not None:
        raise InputError(f"scalar {index} is masked")
    booleans = getattr(sys.modules.get("numpy"), "bool_", bool)  # NumPy's are no integers
    try:
        return operator.index(bool(value) if isinstance(value, booleans) else value)
    except TypeError:
        raise InputError(f"scalar {index} is a {type(value).__name__}, not an integer") from None
