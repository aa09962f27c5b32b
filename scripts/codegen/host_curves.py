"""The curves' constants for the host library and the Python package."""

from itertools import count
from math import isqrt

from . import BANNER, host_adx
from .curves import GLV_SHIFT, HALF_BITS, Curve, Glv, Group, curves, groups

RECIPROCAL_LIMBS = 3
INSTRUCTION_SETS = sorted({name for group in groups().values() for name in group.vector_code})


def _limbs(value: int, limbs: int) -> str:
    """An initialiser of Limbs<limbs>, in two's complement."""
    words = (value >> 64 * i & 2**64 - 1 for i in range(limbs))
    return "{" + ", ".join(f"{word:#x}" for word in words) + "}"


def _constant(name: str, value: int, limbs: int) -> str:
    return f"static constexpr Limbs<{limbs}> {name}{_limbs(value, limbs)};"


def _struct(name: str, members: list[str]) -> list[str]:
    return [f"struct {name} {{", *(f"  {member}" for member in members), "};"]


def type_name(group: Curve | Group) -> str:
    """The name of a group's struct. A curve stands for its G1."""
    return group.name.capitalize().replace("-", "_")


def _field(name: str, prime: int, limbs: int) -> list[str]:
    """What host/src/field/field.hpp asks of a prime."""
    radix = 1 << 64 * limbs
    if 2 * prime > radix:
        raise ValueError(f"{prime:#x} leaves no spare bit in its top limb")
    two_adicity = ((prime - 1) & (1 - prime)).bit_length() - 1
    odd = prime >> two_adicity
    non_square = next(n for n in count(2) if pow(n, prime // 2, prime) != 1)
    modulus = f"{{{_limbs(prime, limbs)}, {-pow(prime, -1, 2**64) % 2**64:#x}}}"
    members = [
        f"static constexpr std::size_t kLimbs = {limbs};",
        f"static constexpr Modulus<{limbs}> kModulus{modulus};",
        _constant("kHalf", prime // 2, limbs),
        _constant("kOne", radix % prime, limbs),
        _constant("kRadixSquared", radix**2 % prime, limbs),
        f"static constexpr unsigned kTwoAdicity = {two_adicity};",
        _constant("kHalfOddPart", odd // 2, limbs),
        _constant("kRootOfUnity", pow(non_square, odd, prime) * radix % prime, limbs),
    ]
    return _struct(name, members)


def _endomorphism(curve: Curve, glv: Glv) -> list[str]:
    if max(glv.reciprocals).bit_length() > 64 * RECIPROCAL_LIMBS:
        raise ValueError(f"the reciprocals of {curve.name} exceed {RECIPROCAL_LIMBS} limbs")
    members = [
        _constant("kBeta", curve.montgomery(glv.beta), curve.limbs),
        f"static constexpr unsigned kGlvShift = {GLV_SHIFT};",
    ]
    half = HALF_BITS // 64
    rows = [
        f"{{{_limbs(reciprocal, RECIPROCAL_LIMBS)}, {_limbs(u, half)}, {_limbs(v, half)}}}"
        for reciprocal, (u, v) in zip(glv.reciprocals, glv.basis, strict=True)
        if reciprocal
    ]
    lattice = f"std::array<LatticeVector, {len(rows)}> kLattice{{{{{', '.join(rows)}}}}}"
    return [*members, f"static constexpr {lattice};"]


def _subgroup_test(group: Group) -> list[str]:
    """Proves the premises of host/src/curve/subgroup.hpp."""
    curve = group.curve
    if group.subgroup_test == "none":
        if 2 * curve.r <= curve.p + 3 + 2 * isqrt(curve.p):  # Hasse's bound leaves room
            raise ValueError(f"{group.name} may have a cofactor, so it needs a subgroup test")
        return ["static constexpr bool kPrimeOrder = true;"]
    power = {"bls12": 2, "bls24": 4}[curve.family]
    assert group.subgroup_test == "seed" and group.glv and curve.seed
    eigenvalue = curve.seed**power - 1
    order = curve.p - curve.seed  # the trace of a BLS curve is z + 1
    if (
        eigenvalue != group.glv.eigenvalue
        or eigenvalue**2 + eigenvalue + 1 != curve.r
        or order % curve.r**2 == 0
    ):
        raise ValueError(f"the endomorphism does not decide membership in {group.name}")
    return [
        "static constexpr bool kPrimeOrder = false;",
        _constant("kSeedMagnitude", abs(curve.seed), 1),
        f"static constexpr unsigned kSeedPower = {power};",
    ]


def _curve(curve: Curve) -> str:
    members = [
        f'static constexpr std::string_view kName = "{curve.name}";',
        *_field("Base", curve.p, curve.limbs),
        *_field("Scalar", curve.r, curve.scalar_limbs),
    ]
    return "\n".join(_struct(f"{type_name(curve)}Curve", members))


def _group(group: Group) -> str:
    curve = group.curve
    info = {
        "name": f'"{group.name}"',
        "id": group.id,
        "limbs": group.limbs,
        "degree": group.degree,
        "scalar_limbs": curve.scalar_limbs,
        "parts": 2 if group.glv else 1,
        "recoded_bits": group.recoded_bits,
        "field_bits": curve.p.bit_length(),
        "zcash_is_standard": str(curve.encoding == "zcash").lower(),
        "has_eip2537": str(curve.eip2537).lower(),
    }
    initialisers = ", ".join(f".{name} = {value}" for name, value in info.items())
    coordinates = {"kA": group.a, "kB": group.b}
    coordinates |= {"kGeneratorX": group.generator[0], "kGeneratorY": group.generator[1]}
    members = [
        f"using Curve = {type_name(curve)}Curve;",
        "using Coordinate = Field<Base>;",
        f"using InstructionSets = std::tuple<{', '.join(map(str.capitalize, group.vector_code))}>;",
        f"static constexpr GroupInfo kInfo{{{initialisers}}};",
        *(_constant(name, curve.montgomery(v), group.limbs) for name, v in coordinates.items()),
        *(_endomorphism(curve, group.glv) if group.glv else []),
        *_subgroup_test(group),
    ]
    return "\n".join(_struct(f"{type_name(group)} : {type_name(curve)}Curve", members))


def _curves_header() -> str:
    structs = "\n\n".join([*map(_curve, curves().values()), *map(_group, groups().values())])
    return f"""// {BANNER}
#pragma once

#include <tuple>

#include "curve/group.hpp"
#include "field/limbs.hpp"

namespace optimsm {{

template <class P>
struct Field;
{" ".join(f"struct {name.capitalize()};" for name in INSTRUCTION_SETS)}

/// A vector (u, v) of the GLV lattice, and what a scalar is multiplied by to round to it.
struct LatticeVector {{
  Limbs<{RECIPROCAL_LIMBS}> reciprocal;
  Limbs<{HALF_BITS // 64}> u, v;
}};

{structs}

using Groups = std::tuple<{", ".join(map(type_name, groups().values()))}>;

}}  // namespace optimsm
"""


def _adx_header() -> str:
    sizes = [size for curve in curves().values() for size in (curve.limbs, curve.scalar_limbs)]
    return f"""// {BANNER}
#pragma once

#include "field/limbs.hpp"

namespace optimsm {{
{host_adx.functions(sizes)}
}}  // namespace optimsm
"""


def _translation_unit(group: Group) -> str:
    """The code of a curve's scalars goes with its G1."""
    name = type_name(group)
    scalars = f"template const Curve& curve_of<{name}::Curve>();" if group is group.curve.g1 else ""
    return f"""// {BANNER}
#include "backends/cpu/kernels_of.hpp"
#include "curve/curve_of.hpp"
#include "curve/group_of.hpp"

namespace optimsm {{

{scalars}
template const Group& group_of<{name}>();
template const cpu::Kernels& cpu::kernels_of<{name}>();

}}  // namespace optimsm
"""


def _vector_unit(instruction_set: str) -> str:
    instances = "\n".join(
        f"template const Batch<{name}>& vector_batch<{name}, {instruction_set.capitalize()}>();"
        for name in (type_name(g) for g in groups().values() if instruction_set in g.vector_code)
    )
    return f"""// {BANNER}
#include "curve/batch_in.hpp"
#include "curves.hpp"

#ifdef OPTIMSM_X86_64
#include "field/vector/{instruction_set}.hpp"

namespace optimsm {{

template <class C, class Set>
const Batch<C>& vector_batch() {{
  static constexpr BatchIn<C, Lanes<typename Set::Unit, typename C::Coordinate>> kBatch(Set::kName);
  return kBatch;
}}

{instances}

}}  // namespace optimsm
#endif
"""


def _python_module() -> str:
    entries = "".join(
        f'''    "{curve.name}": CurveSpec(
        name="{curve.name}",
        p={curve.p:#x},
        r={curve.r:#x},
        generator=({curve.generator[0]:#x}, {curve.generator[1]:#x}),
        coordinate_bytes={-(-curve.p.bit_length() // 8)},
        scalar_bytes={-(-curve.r.bit_length() // 8)},
        limbs={curve.limbs},
        scalar_limbs={curve.scalar_limbs},
        card={curve.card},
        encoding="{curve.encoding}",
    ),
'''
        for curve in curves().values()
    )
    return f'''"""{BANNER}"""

from typing import NamedTuple


class CurveSpec(NamedTuple):
    """The curve y^2 = x^3 + a x + b over F_p, with its subgroup of prime order r."""

    name: str
    p: int
    r: int
    generator: tuple[int, int]
    coordinate_bytes: int
    scalar_bytes: int
    limbs: int
    scalar_limbs: int
    card: bool
    encoding: str


CURVES: dict[str, CurveSpec] = {{
{entries}}}
'''


def files() -> dict[str, str]:
    """The generated files, by name."""
    return {
        "curves.hpp": _curves_header(),
        "multiply_adx.hpp": _adx_header(),
        "_curves.py": _python_module(),
        **{f"vector_{name}.cpp": _vector_unit(name) for name in INSTRUCTION_SETS},
        **{
            f"curve_{type_name(group).lower()}.cpp": _translation_unit(group)
            for group in groups().values()
        },
    }
