"""Writes provers' files from the reference's integers, with none of the code that reads them."""

import random
import struct
import zlib
from functools import cache
from itertools import count
from math import isqrt

from reference import CURVES, G2, Pair

BLS = CURVES["bls12-381"]
BLS_G2, BN_G2 = G2["bls12-381-g2"], G2["bn254-g2"]


def width(modulus):
    return (modulus.bit_length() + 7) // 8


@cache
def some_points(curve, count=12):
    """Points of the curve, of which point 3 is infinity and point 5 the negation of point 4."""
    step = curve.multiply(0xC0FFEE, curve.generator)
    points = [curve.add(curve.generator, step)]
    while len(points) < count:
        points.append(curve.add(points[-1], step))
    if count > 5:
        points[3], points[5] = None, curve.negate(points[4])
    return tuple(points)


@cache
def powers(curve, count):
    """The generator times 1, 3, 9, ..."""
    return tuple(curve.multiply(3**i, curve.generator) for i in range(count))


@cache
def some_scalars(curve, count=12):
    """Fixed scalars that begin with 1, as a witness must, and end with r - 1, 0 and 1."""
    rng = random.Random(count)
    return (1, *(rng.randrange(curve.r) for _ in range(count - 4)), curve.r - 1, 0, 1)[:count]


@cache
def expected(curve, count=12):
    return curve.msm(some_scalars(curve, count), some_points(curve, count))


def outside_subgroup():
    """A point of BLS12-381 that is outside G1: (0, 2), which has order 3."""
    assert BLS.contains((0, 2)) and BLS.multiply(BLS.r, (0, 2))
    return 0, 2


def point_off_the_subgroup(group):
    """A point on G2's twist that is outside G2."""
    p = group.p

    def root(value):
        found = pow(value, (p + 1) // 4, p)
        return found if (found * found - value) % p == 0 else None

    for x in (Pair(c0, 1) for c0 in count()):
        c0, c1 = (x**3 + group.b) % p
        modulus = root(c0 * c0 + c1 * c1)
        if real := modulus and root((c0 + modulus) * pow(2, -1, p)):
            point = x, Pair(real, c1 * pow(2 * real, -1, p) % p)
            assert group.contains(point) and group.multiply(group.r, point)
            return point
    raise AssertionError


def twist_order(group):
    """The number of points on G2's twist, which is one of two by the trace of Frobenius."""
    p, r = group.p, group.r
    trace = ((p + 1 + r // 2) % r - r // 2) ** 2 - 2 * p
    f = isqrt((4 * p * p - trace**2) // 3)
    (order,) = (n for s in (3, -3) if (n := p * p + 1 - (trace + s * f) // 2) % r == 0)
    return order


def encode(curve, point, encoding, compressed=False):
    """The bytes of a point in an encoding. In G2 a coordinate is one integer with c1 on top."""
    in_g2, part = curve.name in G2, width(curve.p)
    x, y = ([*c] if in_g2 else [c] for c in point or [(0, 0) if in_g2 else 0] * 2)
    large, odd = y[::-1] > [-c % curve.p for c in y[::-1]], y[0] % 2
    if encoding == "montgomery":
        return b"".join(((v << 8 * part) % curve.p).to_bytes(part, "little") for v in x + y)
    if encoding == "eip2537":
        return b"".join(v.to_bytes(64) for v in x + y)
    if encoding == "aztec":
        return b"".join((v >> i & 2**64 - 1).to_bytes(8) for v in x + y for i in range(0, 256, 64))
    size, spare = part * len(x), 8 * part - curve.p.bit_length()
    x, y = (sum(v << 8 * part * i for i, v in enumerate(c)) for c in (x, y))
    is_bls = curve.p == BLS.p
    if encoding == "xy" or (encoding == "bellman" and not compressed):
        return x.to_bytes(size) + y.to_bytes(size)
    if encoding == "bellman":
        return (x | (1 if point is None else 2 * large) << 8 * size - 2).to_bytes(size)
    if encoding == "halo2curves" and not is_bls:
        return (x | (spare > 1 if point is None else 2 * odd) << 8 * size - 2).to_bytes(
            size, "little"
        )
    is_little = encoding == "arkworks-0.3" or (encoding == "arkworks" and not is_bls)
    order = "little" if is_little else "big"
    data = bytearray(b"".join(v.to_bytes(size, order) for v in ([x] if compressed else [x, y])))
    if order == "little":
        data += bytes(spare < 2)
        data[-1] |= 0x40 if point is None else 0x80 * large
    elif spare == 2:
        data[0] |= compressed * (0x40 if point is None else 0x80 + 0x40 * large)
    else:
        data[0] |= 0x80 * compressed + 0x40 * (point is None) + 0x20 * (compressed and large)
    return bytes(data)


def _count(format, values):
    layout = {"arkworks": "<Q", "arkworks-0.3": "<Q", "halo2curves": "<Q", "gnark": ">I"}.get(
        format
    )
    return struct.pack(layout, len(values)) if layout else b""


def points_file(curve, points, format, compressed=False):
    return _count(format, points) + b"".join(encode(curve, p, format, compressed) for p in points)


def scalars_file(curve, scalars, format):
    order = "little" if format in ("le", "arkworks") else "big"
    return _count(format, scalars) + b"".join(k.to_bytes(width(curve.r), order) for k in scalars)


def eip2537(points, scalars):
    pairs = zip(points, scalars, strict=True)
    return b"".join(encode(BLS, point, "eip2537") + k.to_bytes(32) for point, k in pairs)


def container(kind, version, sections):
    parts = (struct.pack("<IQ", number, len(data)) + data for number, data in sections.items())
    return kind + struct.pack("<II", version, len(sections)) + b"".join(parts)


def sections(data):
    """The sections of a zkey, wtns or ptau by number. This is the inverse of `container`."""
    found, offset = {}, 12
    while offset < len(data):
        number, length = struct.unpack_from("<IQ", data, offset)
        found[number] = data[offset + 12 : offset + 12 + length]
        offset += 12 + length
    return found


def modulus(value):
    return struct.pack("<I", width(value)) + value.to_bytes(width(value), "little")


def wtns(curve, values):
    header = modulus(curve.r) + struct.pack("<I", len(values))
    return container(b"wtns", 2, {1: header, 2: scalars_file(curve, values, "le")})


def ptau(curve, power, tau, lagrange=(), ceremony_power=None, in_g2=b""):
    sections = {1: modulus(curve.p) + struct.pack("<II", power, ceremony_power or power)}
    sections[2] = points_file(curve, tau, "montgomery")
    if in_g2:
        sections[3] = in_g2
    if lagrange:
        sections[12] = points_file(curve, lagrange, "montgomery")
    return container(b"ptau", 1, sections)


def zkey(curve, protocol, variables, public, domain, points):
    """The bytes of a zkey with `points` by section number, and its header last, as in some keys."""
    header = modulus(curve.p) + modulus(curve.r) + struct.pack("<III", variables, public, domain)
    sections = {n: points_file(curve, listed, "montgomery") for n, listed in points.items()}
    return container(b"zkey", 1, sections | {2: header, 1: struct.pack("<I", protocol)})


def groth16(curve):
    """A zkey of `some_points`: a is the first 12, b1 12 from 1, c 9 from 3, and h 8 from 6."""
    p = some_points(curve, 15)
    return zkey(curve, 1, 12, 2, 8, {5: p[:12], 6: p[1:13], 8: p[3:12], 9: p[6:14]})


def kzg_setup(lagrange, monomial):
    def lines(points):
        return [encode(BLS, point, "zcash", True).hex() for point in points]

    g2 = ["c0" + "00" * 95] * 2
    return "\n".join([str(len(lagrange)), "2", *lines(lagrange), *g2, *lines(monomial), ""])


def sealed(data):
    """The bytes followed by their CRC-32, as a table's header is."""
    return data + struct.pack("<I", zlib.crc32(data))


def table(curve, number, points, window, planes, rounds, version=1):
    """The bytes of a table file as docs/tables.md defines it, for at most one block of points."""
    size = 8 * -(-curve.p.bit_length() // 64)
    header = struct.pack(
        "<8sIIQIIII20x", b"OPTIMSM\x1a", version, number, len(points), window, planes, rounds, 0
    )
    blocks = []
    for plane in range(planes):
        shifted = [curve.multiply(2 ** (plane * rounds * window), p) or (0, 0) for p in points]
        parts = [c if isinstance(c, tuple) else [c] for point in shifted for c in point]
        values = [(v << 8 * size) % curve.p for coordinate in parts for v in coordinate]
        blocks.append(b"".join(value.to_bytes(size, "little") for value in values))
    checksums = [struct.pack("<I", zlib.crc32(block)) for block in blocks]
    return b"".join([sealed(header), *blocks, *checksums])


def pair(point):
    """An optimsm.Point in the reference's form: (x, y), or None at infinity."""
    return None if point.is_infinity else (point.x, point.y)


def pairs(points):
    return tuple(pair(point) for point in points)
