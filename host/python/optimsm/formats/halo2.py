"""What halo2 and halo2curves write."""

from collections.abc import Iterator

from .. import _native
from .._native import Role
from ..curves import Curve
from ..errors import InputError
from .arrays import BarePoints, Count, PointVector
from .layouts import POWERS_G2, BinaryFormat, Layout, Section, integer_at, powers_in_g2
from .point_file import POWERS
from .source import Source

_K_BYTES = 4
_MAX_K = 32


class Points(PointVector, BarePoints):
    """Compressed points, as a vector in bincode or end to end."""

    name = "halo2curves"
    count = Count(8, "little")
    is_detected = False

    def layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        """The layout with a count, and the one without."""
        yield from PointVector.layouts(self, source, curve)
        yield from BarePoints.layouts(self, source, curve)


def _has(curve: Curve) -> bool:
    try:
        return _native.point_bytes(curve.name, Points.name, True) > 0
    except InputError:
        return False


def lookalike(curve: Curve, format: str) -> str | None:
    """The doubt about arkworks's compressed points, on a curve where they may be halo2curves's."""
    # Where Zcash's encoding is customary, both libraries follow it. On Pallas and Vesta, arkworks's
    # points are a byte longer.
    is_longer = _native.point_bytes(curve.name, "arkworks", True) > curve.coordinate_bytes
    if curve.encoding == "zcash" or is_longer or not _has(curve):
        return None
    return (
        f"may be {format} or {Points.name} points, since arkworks and {Points.name} write the same "
        "bytes for different compressed points"
    )


class Setup(BinaryFormat):
    """A ParamsKZG: k, 2^k powers of tau, their Lagrange basis, and two points of G2."""

    name = "halo2"
    has_sections = True

    def layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        """The layouts that SerdeFormat calls RawBytes and Processed."""
        k = integer_at(source, 0, _K_BYTES, "little")
        if k > _MAX_K:
            return
        forms = [("montgomery", False, 2 * curve.coordinate_bytes)]
        if _has(curve):
            forms.append((Points.name, True, curve.coordinate_bytes))
        for encoding, compressed, stride in forms:
            sections: dict[str | None, Section] = {
                POWERS: Section(_K_BYTES, 2**k),
                "lagrange": Section(_K_BYTES + 2**k * stride, 2**k, Role.lagrange),
                POWERS_G2: powers_in_g2(_K_BYTES + 2 * 2**k * stride, 2),
            }
            yield Layout(curve, encoding, compressed, sections, _K_BYTES + (2 * 2**k + 4) * stride)
