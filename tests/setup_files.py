"""Writes the setups and keys of other provers."""

import hashlib
import random
import struct
from functools import partial

from provers_files import BLS, encode, points_file, powers, ptau, width, zkey
from reference import G2


def noise(size):
    return random.Random(size).randbytes(size)


def array(curve, points, encoding, compressed=False):
    return b"".join(encode(curve, point, encoding, compressed) for point in points)


def g2(curve, count, encoding, compressed=False):
    """The first powers in G2, or noise where optimsm lacks that group."""
    if group := G2.get(f"{curve.name}-g2"):
        return array(group, powers(group, count), encoding, compressed)
    degree = 4 if curve.name == "bls24-315" else 2
    return noise(count * degree * width(curve.p) * (1 if compressed else 2))


def halo2(curve, tau, lagrange=None, compressed=False):
    encoding = "halo2curves" if compressed else "montgomery"
    points = array(curve, [*tau, *(lagrange or tau[::-1])], encoding, compressed)
    return (
        struct.pack("<I", len(tau).bit_length() - 1) + points + g2(curve, 2, encoding, compressed)
    )


def _gnark_verifying_key(curve, compressed, steps):
    generator = encode(curve, curve.generator, "gnark", compressed)
    return g2(curve, 2, "gnark", compressed) + generator + g2(curve, 4 * steps, "gnark")


def gnark_srs(curve, tau, compressed=False, steps=2):
    key = _gnark_verifying_key(curve, compressed, steps)
    return points_file(curve, tau, "gnark", compressed) + key


def gnark_dump(curve, tau):
    start = _gnark_verifying_key(curve, False, 2) + struct.pack("<QQ", 0xDEADBEEF, len(tau))
    return start + array(curve, tau, "montgomery")


def arkworks_setup(curve, tau, compressed=False):
    start = points_file(curve, tau, "arkworks", compressed)
    return start + struct.pack("<Q", 3) + g2(curve, 3, "arkworks", compressed)


def universal_params(curve, tau, compressed=False):
    hiding = struct.pack("<QQ", 1, 0) + encode(curve, tau[0], "arkworks", compressed)
    start = points_file(curve, tau, "arkworks", compressed) + hiding
    return start + g2(curve, 2, "arkworks", compressed) + struct.pack("<Q", 0)


def aztec(curve, tau):
    manifest = struct.pack(">7I", 0, 1, len(tau), 1, len(tau), 2, 0)
    data = manifest + array(curve, tau, "aztec") + g2(curve, 2, "aztec")
    return data + hashlib.blake2b(data).digest()


def bellman_crs(curve, tau):
    start = struct.pack(">Q", len(tau)) + array(curve, tau, "bellman")
    return start + struct.pack(">Q", 2) + g2(curve, 2, "bellman")


def ceremony(curve, tau, compressed=False, encoding="bellman"):
    """A challenge file of a powers-of-tau ceremony, or if `compressed` a response file.

    The number of points in `tau` is one less than a power of two.
    """
    n = (len(tau) + 1) // 2
    rest = g2(curve, n, encoding, compressed) + array(curve, tau[:n] * 2, encoding, compressed)
    key = array(curve, [tau[0]] * 6, encoding) + g2(curve, 3, encoding) if compressed else b""
    points = array(curve, tau, encoding, compressed)
    return noise(64) + points + rest + g2(curve, 1, encoding, compressed) + key


def bellman_key(curve, public, sections, contributions=None):
    """A Groth16 key in bellman's format, with `sections` under the names that a zkey gives them.

    With `contributions` it ends in a record of so many, which bellman's own files lack.
    """
    one = encode(curve, curve.generator, "bellman")
    data = 2 * one + g2(curve, 2, "bellman") + one + g2(curve, 1, "bellman")
    for points in ([curve.generator] * public, *(sections[name] for name in ("h", "c", "a", "b1"))):
        data += struct.pack(">I", len(points)) + array(curve, points, "bellman")
    data += struct.pack(">I", 2) + g2(curve, 2, "bellman")
    if contributions is not None:
        data += noise(64) + struct.pack(">I", contributions)
        data += contributions * (3 * one + g2(curve, 1, "bellman") + noise(64))
    return data


def setups(curve):
    """Each kind of file of powers of tau: its format, a number of powers, and its writer."""
    for compressed in (False, True):
        yield "halo2", 8, partial(halo2, compressed=compressed)
        yield "gnark-srs", 9, partial(gnark_srs, compressed=compressed)
        yield "gnark-srs", 5, partial(gnark_srs, compressed=compressed, steps=0)
        yield "arkworks-setup", 9, partial(arkworks_setup, compressed=compressed)
        yield "arkworks-setup", 6, partial(universal_params, compressed=compressed)
        yield "powersoftau", 7, partial(ceremony, compressed=compressed)
    yield "gnark-srs", 7, gnark_dump
    yield "bellman-crs", 10, bellman_crs
    yield "ptau", 7, lambda curve, tau: ptau(curve, 2, tau, in_g2=g2(curve, 4, "montgomery"))
    yield "zkey", 10, lambda curve, tau: zkey(curve, 2, 5, 1, 4, {14: tau})
    yield "zkey", 27, lambda curve, tau: zkey(curve, 10, 5, 1, 1, {16: tau})
    if curve is BLS:
        yield "powersoftau", 15, partial(ceremony, compressed=True, encoding="zcash")
    else:
        yield "aztec", 9, aztec
