"""Points and scalars end to end, with no header."""

from collections.abc import Iterator

from .. import _native
from ..curves import Curve
from ..errors import InputError
from ..scalars import LIMB_BYTES, Scalars
from .arrays import BarePoints, BareScalars, uneven
from .entry import ScalarFormat
from .layouts import Layout
from .source import Source


class Zcash(BarePoints):
    """As blst and zkcrypto write them."""

    name = encoding = "zcash"
    is_written = True

    def layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        """The first point's flag settles the form, unless the length contradicts it."""
        uncompressed, compressed = super().layouts(source, curve)
        if not any(byte & 0x80 for byte in source.head(1)):
            yield uncompressed
        yield compressed


class Montgomery(BarePoints):
    """As snarkjs, halo2 and gnark hold them in memory."""

    name = encoding = "montgomery"
    forms = (False,)
    is_written = True

    def doubt(self, source: Source, curve: Curve) -> str | None:
        """Any file that begins with a hole is detected as this."""
        if any(source.head(4096)):
            return None
        return "begins with zeros, which are read as points at infinity, but may be a hole"


class Xy(BarePoints):
    """As the EVM takes them, and as Aztec's g1.dat has them."""

    name = encoding = "xy"
    forms = (False,)

    def doubt(self, source: Source, curve: Curve) -> str | None:
        """Without a point of zeros, it would have been detected as `zcash` where there is that."""
        if Zcash().reading(source, curve) is None:
            return None
        return (
            "has zeros for a point, which are read as infinity, but may be a hole in a zcash file"
        )


class EigenDa(BarePoints):
    """EigenDA's g1.point: gnark's compressed points, with no count."""

    name = "eigenda"
    encoding = "gnark"
    forms = (True,)

    def doubt(self, source: Source, curve: Curve) -> str | None:
        """On BN254, any 32 bytes are such a point one time in five."""
        layout = self.layout(source, curve)
        if source.size >= 8 * layout.stride or source.head(layout.stride) == layout.generator():
            return None
        return "is read as gnark's compressed points, but is too short to show that it holds those"


class LittleEndian(BareScalars):
    """As most provers write them."""

    name = "le"
    big_endian = False
    is_written = True


class BigEndian(BareScalars):
    """As in an Ethereum blob."""

    name = "be"
    big_endian = True
    is_written = True


class MontgomeryScalars(ScalarFormat):
    """As provers hold them in memory: little-endian limbs, times 2^64 for each limb, modulo r."""

    name = "montgomery"
    needs_curve = True

    def read(self, source: Source, curve: Curve, reduce: bool) -> Scalars:
        """Their plain values."""
        width = curve.scalar_limbs * LIMB_BYTES
        if source.size % width:
            raise InputError(uneven(source, width, "scalars", "scalar"))
        values = source.read(0, source.size)
        limbs = _native.decode_scalars(
            curve.name, values, width, width, reduce=reduce, montgomery=True
        )
        return Scalars(memoryview(limbs), width, curve.name)
