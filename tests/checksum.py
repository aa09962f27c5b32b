"""The checksum of platform/protocol.toml."""

from functools import reduce
from operator import xor


def fold(value):
    pieces = [value >> low & 0xFFFFFFFF for low in range(0, value.bit_length(), 32)]
    return reduce(xor, (sum(divmod(piece << i, 2**32)) for i, piece in enumerate(pieces)), 0)


def checksum(values):
    return sum(map(fold, values)) % 2**32
