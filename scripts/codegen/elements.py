"""The fields that coordinates lie in."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Element:
    """c0 + c1 u modulo p, where u^2 = -1. An element of F_p has c1 = 0."""

    p: int
    c0: int
    c1: int = 0

    def _with(self, c0: int, c1: int) -> "Element":
        return Element(self.p, c0 % self.p, c1 % self.p)

    def __bool__(self) -> bool:
        return bool(self.c0 or self.c1)

    def __add__(self, other: "Element") -> "Element":
        return self._with(self.c0 + other.c0, self.c1 + other.c1)

    def __sub__(self, other: "Element") -> "Element":
        return self._with(self.c0 - other.c0, self.c1 - other.c1)

    def __mul__(self, other: "Element | int") -> "Element":
        c0, c1 = (other, 0) if isinstance(other, int) else (other.c0, other.c1)
        return self._with(self.c0 * c0 - self.c1 * c1, self.c0 * c1 + self.c1 * c0)

    def __truediv__(self, other: "Element") -> "Element":
        return self * other.conjugate * pow(other.norm, -1, self.p)

    def __pow__(self, exponent: int) -> "Element":
        power = self._with(1, 0)
        for bit in f"{exponent:b}":
            power = power * power * (self if bit == "1" else 1)
        return power

    @property
    def conjugate(self) -> "Element":
        """The p-th power."""
        return self._with(self.c0, -self.c1)

    @property
    def norm(self) -> int:
        """The product with the conjugate, which lies in F_p."""
        return (self * self.conjugate).c0
