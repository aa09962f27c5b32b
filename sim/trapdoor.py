"""Groth16 keys in snarkjs's files, from a setup whose secrets follow from a seed.

Anyone can forge proofs under such a key, so it is for tests and benchmarks. Like the reference, it
shares nothing with the library.
"""

import argparse
import random
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from reference import CURVES, G2, Curve, Point

Combination: TypeAlias = dict[int, int]
"""The coefficient of each variable."""

Multiples: TypeAlias = Callable[[Curve, Sequence[int]], list[Point]]
"""A function from a group and some scalars to the group's generator times each scalar."""

NON_RESIDUE = 5
"""snarkjs derives its roots of unity from it, on both curves."""


@dataclass(frozen=True)
class Circuit:
    """Constraints, as rows that each say a b = c.

    Variable 0 is the constant 1, and the public variables follow it.
    """

    variables: int
    public: int
    rows: list[tuple[Combination, Combination, Combination]]


def chain(curve: Curve, steps: int, public: int = 1) -> tuple[Circuit, list[int]]:
    """A circuit that takes x to x (x + i) at each step i, and a witness that starts from 3.

    The last `public` of its steps + 1 values are public.
    """
    values = [3]
    for i in range(steps):
        values.append(values[-1] * (values[-1] + i) % curve.r)
    # The values lie in reverse, so x after i steps is variable steps + 1 - i.
    rows = [({x: 1}, {x: 1, 0: i}, {x - 1: 1}) for i, x in enumerate(range(steps + 1, 1, -1))]
    return Circuit(steps + 2, public, rows), [1, *reversed(values)]


def _lagrange(r: int, size: int, tau: int) -> list[int]:
    root, scale = pow(NON_RESIDUE, (r - 1) // size, r), (pow(tau, size, r) - 1) * pow(size, -1, r)
    values, node = [], 1
    for _ in range(size):
        values.append(scale * node * pow(tau - node, -1, r) % r)
        node = node * root % r
    return values


def _width(prime: int) -> int:
    return -(-prime.bit_length() // 8)


def _prime(prime: int) -> bytes:
    return struct.pack("<I", _width(prime)) + prime.to_bytes(_width(prime), "little")


def _container(kind: bytes, version: int, sections: Sequence[bytes]) -> bytes:
    parts = (struct.pack("<IQ", i, len(data)) + data for i, data in enumerate(sections, start=1))
    return kind + struct.pack("<II", version, len(sections)) + b"".join(parts)


def wtns(curve: Curve, witness: Sequence[int]) -> bytes:
    """The bytes of a witness in circom's format."""
    values = b"".join(value.to_bytes(_width(curve.r), "little") for value in witness)
    return _container(b"wtns", 2, [_prime(curve.r) + struct.pack("<I", len(witness)), values])


def _one_by_one(group: Curve, scalars: Sequence[int]) -> list[Point]:
    return [group.multiply(scalar, group.generator) for scalar in scalars]


def zkey(curve: Curve, circuit: Circuit, multiples: Multiples = _one_by_one) -> bytes:
    """The bytes of a circuit's proving key, in snarkjs's format.

    `snarkjs zkey export verificationkey` takes the verification key from it.
    """
    r, g2, inputs = curve.r, G2[f"{curve.name}-g2"], circuit.public + 1
    rng = random.Random(circuit.variables)
    tau, alpha, beta, gamma, delta = (rng.randrange(2, r) for _ in range(5))
    # snarkjs gives each public variable a row, which makes their polynomials independent.
    rows = circuit.rows + [({i: 1}, {}, {}) for i in range(inputs)]
    size = 1 << (len(rows) - 1).bit_length()

    u, v, w = at_tau = [[0] * circuit.variables for _ in range(3)]
    terms = []
    for index, (row, basis) in enumerate(zip(rows, _lagrange(r, size, tau), strict=False)):
        for matrix, combination in enumerate(row):
            for variable, coefficient in combination.items():
                at_tau[matrix][variable] += coefficient * basis
                if matrix < 2 and coefficient:
                    stored = ((coefficient << 16 * _width(r)) % r).to_bytes(_width(r), "little")
                    terms.append(struct.pack("<III", matrix, index, variable) + stored)
    mixed = [beta * a + alpha * b + c for a, b, c in zip(u, v, w, strict=True)]

    def points(group: Curve, scalars: Sequence[int], over: int = 1) -> bytes:
        width, scale = _width(group.p), pow(over, -1, r)
        zero: Any = (0, 0) if group is g2 else 0
        found = multiples(group, [scalar * scale % r for scalar in scalars])
        coordinates = (each for point in found for each in point or (zero, zero))
        numbers = (n for each in coordinates for n in (each if group is g2 else [each]))
        return b"".join(((n << 8 * width) % group.p).to_bytes(width, "little") for n in numbers)

    header = _prime(curve.p) + _prime(r)
    header += struct.pack("<III", circuit.variables, circuit.public, size)
    header += points(curve, [alpha, beta]) + points(g2, [beta, gamma])
    header += points(curve, [delta]) + points(g2, [delta])
    sections = [
        struct.pack("<I", 1),
        header,
        points(curve, mixed[:inputs], over=gamma),
        struct.pack("<I", len(terms)) + b"".join(terms),
        points(curve, u),
        points(curve, v),
        points(g2, v),
        points(curve, mixed[inputs:], over=delta),
        points(curve, _lagrange(r, 2 * size, tau)[1::2], over=delta),
        bytes(64 + 4),  # the circuit's hash, and a count of no contributions
    ]
    return _container(b"zkey", 1, sections)


def main() -> None:
    """Writes the key and a witness of a small circuit on BN254."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zkey", type=Path)
    parser.add_argument("wtns", type=Path)
    given, curve = parser.parse_args(), CURVES["bn254"]
    circuit, witness = chain(curve, 100, 1)
    files = {given.zkey: zkey(curve, circuit), given.wtns: wtns(curve, witness)}
    for path, data in files.items():
        if path.exists() and path.read_bytes() != data:
            parser.error(f"{path} is another file, and is not replaced")
    for path, data in files.items():
        path.write_bytes(data)


if __name__ == "__main__":
    main()
