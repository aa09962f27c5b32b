"""The curves' constants in 32-bit words, for the CUDA kernels."""

from . import BANNER
from .curves import GLV_SHIFT, HALF_BITS, Curve, Glv, Group, curves, groups
from .host_curves import RECIPROCAL_LIMBS, type_name

WORD_BITS = 32
ALTERNATIVES = ("pairs", "spill", "tensor")
SMALL_THREE_B = 32
"""A product by 3b is made of additions if 3b is below this."""


def _words(value: int, words: int) -> str:
    """An initialiser of Words<words>, in two's complement."""
    parts = (value >> WORD_BITS * i & 2**WORD_BITS - 1 for i in range(words))
    return "{{" + ", ".join(f"{part:#x}" for part in parts) + "}}"


def _function(name: str, kind: str, value: str) -> str:
    """A C++ function that returns a constant, since device code cannot index a constexpr array."""
    return f"OPTIMSM_INLINE static {kind} {name}() {{ return {value}; }}"


def _constant(name: str, value: int, words: int) -> str:
    return _function(name, f"Words<{words}>", _words(value, words))


def _endomorphism(group: Group, glv: Glv) -> list[str]:
    half, reciprocal = HALF_BITS // WORD_BITS, 2 * RECIPROCAL_LIMBS
    members = [
        f"static constexpr int kGlvShift = {GLV_SHIFT};",
        f"struct Vector {{ Words<{reciprocal}> reciprocal; Words<{half}> u, v; }};",
        _constant("beta", group.curve.montgomery(glv.beta), 2 * group.limbs),
    ]
    for row, (u, v) in enumerate(glv.basis):
        fields = _words(glv.reciprocals[row], reciprocal), _words(u, half), _words(v, half)
        members.append(_function(f"vector{row}", "Vector", "{" + ", ".join(fields) + "}"))
    return members


def _struct(name: str, numbers: dict[str, int], others: list[str]) -> str:
    declared = (
        f"static constexpr {'bool' if isinstance(value, bool) else 'int'} {key} = {value:d};"
        for key, value in numbers.items()
    )
    return "\n".join([f"struct {name} {{", *(f"  {line}" for line in (*declared, *others)), "};"])


def _reduction_matrix(curve: Curve) -> str:
    """Declares the matrix by which kernels/alternatives/tensor.hpp reduces a product."""
    size = 8 * curve.limbs
    scale = pow(2, WORD_BITS - 8 * size, curve.p)
    rows = [((scale << 8 * k) % curve.p).to_bytes(size, "little") for k in range(size)]
    by_column = bytes(row[column] for column in range(size) for row in rows)
    words = _words(int.from_bytes(by_column, "little"), size * size // 4)
    return f"OPTIMSM_CONSTANT Word k{type_name(curve)}Matrix[] = {words[1:-1]};\n"


def _prime(curve: Curve) -> str:
    words, name = 2 * curve.limbs, type_name(curve)
    radix = 1 << WORD_BITS * words
    if 3 * curve.p > radix:
        raise ValueError(f"the field of {curve.name} leaves no room for a sum of two products")
    is_lazy = 5 * curve.p <= radix
    numbers = {
        "kWords": words,
        "kSpareBits": WORD_BITS * words - curve.p.bit_length(),
        "kIsLazy": is_lazy,
    }
    negated_inverse = -pow(curve.p, -1, 2**WORD_BITS) % 2**WORD_BITS
    members = [
        f"static constexpr Word kNegatedInverse = {negated_inverse:#x};",
        _constant("p", curve.p, words),
        _constant("bound", 2 * curve.p if is_lazy else curve.p, words),
        _constant("p_minus_two", curve.p - 2, words),
        _constant("one", curve.montgomery(1), words),
    ]
    if "tensor" not in curve.g1.gpu_kernels:
        return _struct(f"{name}Prime", numbers, members)
    members += [
        f"OPTIMSM_INLINE static Word reduction_matrix(Word i) {{ return k{name}Matrix[i]; }}"
    ]
    return _reduction_matrix(curve) + _struct(f"{name}Prime", numbers, members)


def _group(group: Group) -> str:
    curve, three_b = group.curve, group.b * 3
    words, scalar_words = 2 * group.limbs, 2 * curve.scalar_limbs
    numbers = {
        "kId": group.id,
        "kWords": words,
        "kScalarWords": scalar_words,
        "kParts": 2 if group.glv else 1,
        "kRecodedBits": group.recoded_bits,
        "kHasA": bool(group.a),
        "kSmallThreeB": three_b.c0 if three_b.c0 < SMALL_THREE_B and not three_b.c1 else 0,
        **{f"kHas{name.capitalize()}": name in group.gpu_kernels for name in ALTERNATIVES},
    }
    members = [
        f"using Prime = {type_name(curve)}Prime;",
        f"using Coordinate = {'Fp' if group.degree == 1 else 'Fp2'}<Prime>;",
        _constant("a", group.montgomery(group.a), words),
        _constant("three_b", group.montgomery(three_b), words),
        _constant("r", curve.r, scalar_words),
        _constant("half_r", curve.r // 2, scalar_words),
        *(_endomorphism(group, group.glv) if group.glv else []),
    ]
    return _struct(type_name(group), numbers, members)


def files() -> dict[str, str]:
    """The generated files, by name."""
    structs = "\n\n".join([*map(_prime, curves().values()), *map(_group, groups().values())])
    header = f"""// {BANNER}
#pragma once

#include "kernels/field2.hpp"

namespace optimsm::gpu {{

{structs}

template <class... C>
struct GroupList {{}};

using AllGroups = GroupList<{", ".join(map(type_name, groups().values()))}>;

}}  // namespace optimsm::gpu
"""
    return {"gpu_curves.hpp": header}
