"""The declared curves and groups, and the constants that follow from them in any language."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from . import declaration
from .elements import Element

Affine = tuple[Element, Element] | None
Vector = tuple[int, int]

GLV_SHIFT = 264
"""Fraction bits of the reciprocals: they misplace a quotient by less than 2^-10."""

HALF_BITS = 128
"""A half of a split scalar fits a two's complement integer of this width."""

DEGREES = {"fp": 1, "fp2": 2}
"""The fields that coordinates may lie in, with their degrees over F_p."""


@dataclass(frozen=True)
class Glv:
    """The endomorphism (x, y) -> (beta x, y), which multiplies by `eigenvalue`, and its split.

    A scalar k <= r/2 becomes k1 + k2 * eigenvalue, the same way on the host and on the card:

        q[i] = (k * reciprocals[i] + 2^(GLV_SHIFT - 1)) >> GLV_SHIFT
        (k1, k2) = (k, 0) - q[0] * basis[0] - q[1] * basis[1]      modulo 2^HALF_BITS, signed
    """

    beta: int
    eigenvalue: int
    basis: tuple[Vector, Vector]
    reciprocals: Vector


@dataclass(frozen=True)
class Curve:
    """One entry of platform/curves.toml: the two primes, and the equation over F_p."""

    name: str
    family: str
    seed: int | None
    card: bool
    encoding: str
    eip2537: bool
    p: int
    r: int
    a: int
    b: int
    generator: Vector

    @property
    def limbs(self) -> int:
        """64-bit limbs of an element of F_p."""
        return -(-self.p.bit_length() // 64)

    @property
    def scalar_limbs(self) -> int:
        """64-bit limbs of a scalar."""
        return -(-self.r.bit_length() // 64)

    @property
    def entry_bits(self) -> int:
        """The bits of an entry of a card's table: a point of G1, or one part of a point of G2."""
        return 2 * 64 * self.limbs

    def montgomery(self, value: int) -> int:
        """`value` as the host and its tables store it."""
        return (value << 64 * self.limbs) % self.p

    @property
    def g1(self) -> "Group":
        """The group on the curve itself."""
        return groups()[self.name]

    @property
    def id(self) -> int:
        """The id of G1."""
        return self.g1.id

    @property
    def glv(self) -> Glv | None:
        """The endomorphism of G1, if it has one."""
        return self.g1.glv


@dataclass(frozen=True)
class Group:
    """The points of order r on y^2 = x^3 + a x + b, over an extension of the curve's F_p."""

    curve: Curve
    name: str
    id: int
    degree: int
    endomorphism: str
    subgroup_test: str
    vector_code: tuple[str, ...]
    gpu_kernels: tuple[str, ...]
    a: Element
    b: Element
    generator: tuple[Element, Element]

    @property
    def limbs(self) -> int:
        """64-bit limbs of a coordinate."""
        return self.degree * self.curve.limbs

    def montgomery(self, value: Element) -> int:
        """A coordinate as the host and its tables store it, with c0 in the lower limbs."""
        curve = self.curve
        return curve.montgomery(value.c0) | curve.montgomery(value.c1) << 64 * curve.limbs

    @property
    def recoded_bits(self) -> int:
        """The bits that the signed digits of one part of a scalar must cover, sign included."""
        return HALF_BITS if self.glv else self.curve.r.bit_length()

    @cached_property
    def glv(self) -> Glv | None:
        """The endomorphism, in the groups that declare one."""
        if self.endomorphism == "none":
            return None
        if self.endomorphism != "cube-root" or self.a:
            raise ValueError(f"{self.name} has no endomorphism {self.endomorphism!r}")
        p, r = self.curve.p, self.curve.r
        eigenvalue = min(_cube_roots_of_unity(r))
        x, y = self.generator
        image = self.multiple(eigenvalue)
        (beta,) = (b for b in _cube_roots_of_unity(p) if image == (x * b, y))
        return Glv(beta, eigenvalue, *_split_constants(r, eigenvalue))

    def multiple(self, scalar: int) -> Affine:
        """The generator times `scalar`."""
        total: Affine = None
        for bit in f"{scalar:b}":
            total = self._add(self._add(total, total), self.generator if bit == "1" else None)
        return total

    def _add(self, left: Affine, right: Affine) -> Affine:
        if left is None or right is None:
            return left or right
        (x1, y1), (x2, y2) = left, right
        if x1 != x2:
            slope = (y2 - y1) / (x2 - x1)
        elif y1 == y2:
            slope = (x1 * x1 * 3 + self.a) / (y1 * 2)
        else:
            return None
        x3 = slope * slope - x1 - x2
        return x3, slope * (x1 - x3) - y1


def _cube_roots_of_unity(prime: int) -> Vector:
    powers = (pow(base, (prime - 1) // 3, prime) for base in range(2, prime))
    root = next(power for power in powers if power != 1)
    return root, root * root % prime


def _split_constants(r: int, eigenvalue: int) -> tuple[tuple[Vector, Vector], Vector]:
    """A short basis of {(u, v): u + v * eigenvalue = 0 mod r}, and the reciprocals to round by."""
    first, second = (eigenvalue, -1), (r, 0)
    while True:  # Lagrange's reduction
        norm = first[0] ** 2 + first[1] ** 2
        quotient = (first[0] * second[0] + first[1] * second[1] + norm // 2) // norm
        second = (second[0] - quotient * first[0], second[1] - quotient * first[1])
        if second[0] ** 2 + second[1] ** 2 >= norm:
            break
        first, second = second, first

    determinant = first[0] * second[1] - first[1] * second[0]
    basis, reciprocals = [], []
    for vector, numerator in ((first, second[1]), (second, -first[1])):
        sign = 1 if numerator * determinant > 0 else -1
        reciprocal = ((abs(numerator) << GLV_SHIFT) + r // 2) // r
        basis.append((sign * vector[0], sign * vector[1]))
        # On the BLS curves one quotient is round(k / r), which is 0 for every k <= r/2.
        reciprocals.append(reciprocal if abs(numerator) > 1 else 0)
    for axis in range(2):
        if abs(basis[0][axis]) + abs(basis[1][axis]) >= 0.99 * 2**HALF_BITS:
            raise ValueError(f"the halves of a scalar modulo {r:#x} exceed {HALF_BITS} bits")
    return (basis[0], basis[1]), (reciprocals[0], reciprocals[1])


@cache
def curves() -> dict[str, Curve]:
    """Every declared curve, by name."""
    return {
        name: Curve(
            name=name,
            family=entry["family"],
            seed=int(entry["seed"], 0) if "seed" in entry else None,
            card=entry["card"],
            encoding=entry["encoding"],
            eip2537=entry.get("eip2537", False),
            p=int(entry["p"], 0),
            r=int(entry["r"], 0),
            a=int(entry["a"], 0),
            b=int(entry["b"], 0),
            generator=(int(entry["gx"], 0), int(entry["gy"], 0)),
        )
        for name, entry in declaration("curves").items()
    }


def _group(curve: Curve, name: str, entry: dict[str, Any]) -> Group:
    """The group that an entry declares. G1 takes its equation and its generator from the curve."""

    def element(key: str, on_curve: int) -> Element:
        pair = [int(text, 0) for text in entry[key]] if key in entry else [on_curve]
        return Element(curve.p, *pair)

    return Group(
        curve=curve,
        name=name,
        id=entry["id"],
        degree=DEGREES[entry["coordinates"]],
        endomorphism=entry["endomorphism"],
        subgroup_test=entry["subgroup_test"],
        vector_code=tuple(entry["vector_code"]),
        gpu_kernels=tuple(entry.get("gpu_kernels", ())),
        a=element("a", curve.a),
        b=element("b", curve.b),
        generator=(element("gx", curve.generator[0]), element("gy", curve.generator[1])),
    )


@cache
def groups() -> dict[str, Group]:
    """Every declared group by name, in the order of their ids."""
    declared = [
        _group(curves()[name], name + suffix, entry[key])
        for name, entry in declaration("curves").items()
        for key, suffix in (("g1", ""), ("g2", "-g2"))
        if key in entry
    ]
    return {group.name: group for group in sorted(declared, key=lambda group: group.id)}
