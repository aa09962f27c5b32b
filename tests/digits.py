"""The `digit` record of platform/protocol.toml, with the parity that it defines."""

from codegen.protocol import RECORDS

DIGIT = RECORDS["digit"]


def parity(*values):
    return sum(int(value).bit_count() for value in values) % 2


def pack_digit(half, **fields):
    """A digit's record with its parity. Half 0 is the point's, and half 1 the endomorphism's."""
    return DIGIT.pack(parity=parity(half, *fields.values()), **fields)


def digit_record(value, half, iterations):
    if value == 0:
        return pack_digit(half)
    bucket, iteration = divmod(abs(value) - 1, iterations)
    assert bucket < 2 ** DIGIT.widths["bucket"]
    return pack_digit(half, bucket=bucket, iteration=iteration, negative=value < 0, nonzero=1)
