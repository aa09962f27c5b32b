"""The blocks of rtl/seed on Python's integers. A polynomial is a list, lowest power first."""

from card_form import SEED, signed

E = (1, -1, 0, -2, 0, 2, 1)
WIDE_BITS = 136


def combine(*terms):
    """The sum of (factor, polynomial) pairs."""
    return [sum(factor * a[k] for factor, a in terms) for k in range(len(terms[0][1]))]


def multiply(a, b):
    total = [0] * (len(a) + len(b) - 1)
    for i, left in enumerate(a):
        for j, right in enumerate(b):
            total[i + j] += left * right
    return total


def fold(c, below=3):
    """The six coefficients that are left once multiples of E have cancelled the others."""
    for index in [*range(below), *range(10, below + 5, -1)]:
        power = index if index < below else index - 6
        c = combine((1, c), (-c[index], [0] * power + [*E] + [0] * (4 - power)))
    return c[below : below + 6]


def divide(c, shift):
    """c / 2^shift in the field, made exact by adding polynomials that stand for 0.

    It finds their coefficients m and t a bit at a time, not in columns as the RTL does.
    """
    m, t = 0, [0] * 6

    def dividend():
        return [c[k] + t[k] * SEED - [0, *t][k] - m * E[k] for k in range(6)]

    for bits in range(1, shift + 1):
        m = signed(m + dividend()[0], bits)
        t[5] = -m
        t[:5] = [signed(old + rest, bits) for old, rest in zip(t, dividend()[1:], strict=False)]
    assert all(value % 2**shift == 0 for value in dividend())
    return [value >> shift for value in dividend()]


def product(a, b):
    return fold(multiply(a, b))


def reduce(c):
    assert all(value == signed(value, WIDE_BITS) for value in c)
    return divide(divide(c, 48), 32)
