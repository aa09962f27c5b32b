"""What bellman, bellman_ce and the powers-of-tau ceremonies write. snarkjs exports these too."""

from collections.abc import Iterator
from dataclasses import replace

from .._native import Role
from ..curves import Curve
from .arrays import Count, PointVector, as_setup
from .layouts import POWERS_G2, BinaryFormat, Layout, Section, powers_in_g2
from .point_file import POWERS
from .source import Source

_HASH_BYTES = 64
_G2 = 2  # the length of a point of G2, in points of G1


class Parameters(BinaryFormat):
    """A Groth16 proving key, with or without the record of its ceremony."""

    name = "bellman"
    holds_keys = has_sections = True

    def layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        """The one layout: three points of each group, then six vectors."""
        count, stride = Count(4, "big"), 2 * curve.coordinate_bytes
        found, end = {}, (3 + 3 * _G2) * stride
        for name in ("ic", "h", "l", "a", "b1"):
            found[name] = Section(end + count.width, count.at(source, end))
            end = count.skip(source, end, stride)
        found["b2"] = Section(end + count.width, count.at(source, end), in_g2=True)
        end = count.skip(source, end, _G2 * stride)
        if source.size > end:  # the circuit's hash, then the contributions
            end = count.skip(source, end + _HASH_BYTES, (3 + _G2) * stride + _HASH_BYTES)

        public = found["ic"].size
        variables = public + found["l"].size
        # bellman itself leaves the points at infinity out of these, and then no witness fits.
        sections: dict[str | None, Section] = {
            name: replace(found[name], role=Role.witness)
            if found[name].size == variables
            else found[name]
            for name in ("a", "b1", "b2")
        }
        sections["c"] = replace(found["l"], role=Role.witness, witness_begin=public)
        sections["h"] = replace(found["h"], role=Role.quotient)
        yield Layout(curve, self.name, False, sections, end, probed=found["ic"], kind="bellman key")


class Setup(PointVector):
    """bellman_ce's Crs: a vector of powers of tau, then one in G2."""

    name = "bellman-crs"
    has_sections = True
    count = Count(8, "big")

    def layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        """The one layout, whose two counts give its length."""
        for vector in super().layouts(source, curve):
            end = vector.length
            powers = powers_in_g2(end + self.count.width, self.count.at(source, end))
            yield as_setup(vector, powers, self.count.skip(source, end, _G2 * vector.stride))


class PowersOfTau(BinaryFormat):
    """A ceremony's challenge, which is uncompressed, or a response to one, which is compressed."""

    name = "powersoftau"
    has_sections = True

    def layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        """For each form, the layout whose length is nearest to the file's: no header gives it."""
        # Zcash's own ceremony flags a point as compressed, and its generator has a low y.
        is_flagged = any(byte & 0x80 for byte in source.read(_HASH_BYTES, 1))
        encoding = "zcash" if is_flagged and curve.encoding == "zcash" else "bellman"
        for compressed, stride in self.strides(curve):
            public_key = (6 + 3 * _G2) * 2 * stride if compressed else 0
            # 2n - 1 powers of tau, n of them in G2, n times alpha, n times beta, and beta in G2.
            lengths = {
                n: _HASH_BYTES + (2 * n - 1 + n * _G2 + 2 * n + _G2) * stride + public_key
                for n in (2**power for power in range(32))
            }
            n = min(lengths, key=lambda n: abs(lengths[n] - source.size))
            complaint = (
                f"its {source.size} bytes are the length of no {self.name} file: it is cut short, "
                "or has bytes to spare"
            )
            sections: dict[str | None, Section] = {
                POWERS: Section(_HASH_BYTES, 2 * n - 1),
                POWERS_G2: powers_in_g2(_HASH_BYTES + (2 * n - 1) * stride, n),
            }
            layout = Layout(curve, encoding, compressed, sections, lengths[n], complaint)
            if source.read(_HASH_BYTES, stride) == layout.generator():
                yield layout
