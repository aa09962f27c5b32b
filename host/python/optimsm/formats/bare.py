"""Points and scalars end to end, with no header."""

from collections.abc import Iterator

from .. import _native
from ..curves import Curve
from ..errors import InputError
from ..scalars import LIMB_BYTES, Scalars
from .arrays import BarePoints, BareScalars, uneven
from .entry import ScalarFormat
from .layouts import PROBED, Layout
from .source import Source


class Zcash(BarePoints):
    """Points as blst and zkcrypto write them."""

    name = "zcash"
    is_written = True

    def layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        """The compressed layout, and the other too unless the first point's flag rules it out."""
        uncompressed, compressed = super().layouts(source, curve)
        if not any(byte & 0x80 for byte in source.head(1)):
            yield uncompressed
        yield compressed


class Montgomery(BarePoints):
    """Points as snarkjs, halo2 and gnark hold them in memory."""

    name = "montgomery"
    is_written = True

    def doubt(self, source: Source, curve: Curve) -> str | None:
        """Doubts a file that begins with zeros, as one of any format does if it has a hole."""
        if any(source.head(PROBED * self.layout(source, curve).stride)):
            return None
        return "begins with zeros, which may be a hole, or montgomery points at infinity"


class Xy(BarePoints):
    """Points as the EVM takes them, and as Aztec's g1.dat has them."""

    name = "xy"

    def doubt(self, source: Source, curve: Curve) -> str | None:
        """Doubts a file on a curve that has `zcash`, which differs from xy only at infinity."""
        if Zcash().reading(source, curve) is None:
            return None
        return "has zeros for a point, which may be a hole in a zcash file, or infinity in xy"


class EigenDa(BarePoints):
    """EigenDA's g1.point: gnark's compressed points, with no count."""

    name = "eigenda"

    def doubt(self, source: Source, curve: Curve) -> str | None:
        """Doubts a short file, since on BN254 any 32 bytes are such a point one time in five."""
        layout = self.layout(source, curve)
        if layout.first.size >= PROBED or source.head(layout.stride) == layout.generator():
            return None
        return "may be eigenda points, but is too short to show that"


class LittleEndian(BareScalars):
    """Little-endian scalars, as most provers write them."""

    name = "le"
    big_endian = False
    is_written = True


class BigEndian(BareScalars):
    """Big-endian scalars, as in an Ethereum blob."""

    name = "be"
    big_endian = True
    is_written = True


class MontgomeryScalars(ScalarFormat):
    """Scalars as provers hold them: little-endian limbs, times 2^64 for each limb, modulo r."""

    name = "montgomery"
    needs_curve = True

    def read(self, source: Source, curve: Curve, reduce: bool) -> Scalars:
        """Converts the scalars to their plain values."""
        width = curve.scalar_limbs * LIMB_BYTES
        if source.size % width:
            raise InputError(uneven(source, width, "scalars", "scalar"))
        values = source.read(0, source.size)
        limbs = _native.decode_scalars(
            curve.name, values, width, width, reduce=reduce, montgomery=True
        )
        return Scalars(memoryview(limbs), width, curve.name)
