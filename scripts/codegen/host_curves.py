"""The curves' constants for the host library and the Python package."""

from itertools import count

from . import BANNER, host_adx, pairings, subgroups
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
    """The lines of a struct with the constants that host/src/field/field.hpp asks of a prime."""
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


def _endomorphism(group: Group, glv: Glv) -> list[str]:
    if max(glv.reciprocals).bit_length() > 64 * RECIPROCAL_LIMBS:
        raise ValueError(f"the reciprocals of {group.name} exceed {RECIPROCAL_LIMBS} limbs")
    members = [
        _constant("kBeta", group.curve.montgomery(glv.beta), group.limbs),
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
    """Proves the premises of host/src/curve/subgroup.hpp, and declares its constants."""
    curve = group.curve
    if group.subgroup_test == "none":
        subgroups.prove_prime_order(group)
        return ["static constexpr bool kPrimeOrder = true;"]
    assert curve.seed
    if group.subgroup_test == "seed":
        power, members = subgroups.seed_power(group), []
    else:
        power, (x, y) = 1, subgroups.psi_factors(group)
        members = [
            f"static constexpr bool kIsBn = {str(curve.family == 'bn').lower()};",
            _constant("kPsiX", group.montgomery(x), group.limbs),
            _constant("kPsiY", group.montgomery(y), group.limbs),
        ]
    return [
        "static constexpr bool kPrimeOrder = false;",
        _constant("kSeedMagnitude", abs(curve.seed), 1),
        f"static constexpr unsigned kSeedPower = {power};",
        *members,
    ]


def _pairing(g2: Group) -> list[str]:
    """Declares the constants of the pairing on G2's curve, for host/src/pairing."""
    tower = pairings.tower(g2)
    return [
        f"static constexpr unsigned kXi = {tower.xi};",
        f"static constexpr bool kTwistDivides = {str(tower.twist_divides).lower()};",
        _constant("kFrobenius", g2.montgomery(tower.frobenius), g2.limbs),
        _constant("kMillerLength", pairings.miller_length(g2), 2),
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
        f"using G1 = {type_name(curve)};",
        f"using Coordinate = {'Field' if group.degree == 1 else 'Field2'}<Base>;",
        f"using InstructionSets = std::tuple<{', '.join(map(str.capitalize, group.vector_code))}>;",
        f"static constexpr GroupInfo kInfo{{{initialisers}}};",
        *(_constant(name, group.montgomery(v), group.limbs) for name, v in coordinates.items()),
        *(_endomorphism(group, group.glv) if group.glv else []),
        *_subgroup_test(group),
        *(_pairing(group) if group.degree == 2 else []),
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
template <class P>
struct Field2;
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
    dot_sizes = [group.curve.limbs for group in groups().values() if group.degree == 2]
    return f"""// {BANNER}
#pragma once

#include "field/limbs.hpp"

namespace optimsm {{
{host_adx.functions(sizes, dot_sizes)}
}}  // namespace optimsm
"""


def _translation_unit(curve: Curve) -> str:
    """The source that compiles all of a curve's groups, which share the code of F_p."""
    instances = "".join(
        f"template const Group& group_of<{name}>();\n"
        f"template const cpu::Kernels& cpu::kernels_of<{name}>();\n"
        for name in (type_name(group) for group in groups().values() if group.curve is curve)
    )
    return f"""// {BANNER}
#include "backends/cpu/kernels_of.hpp"
#include "curve/curve_of.hpp"
#include "curve/group_of.hpp"

namespace optimsm {{

template const Curve& curve_of<{type_name(curve)}Curve>();
{instances}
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
  using Prime = Lanes<typename Set::Unit, Field<typename C::Base>>;
  static constexpr BatchIn<C, Prime> kBatch(Set::kName);
  return kBatch;
}}

{instances}

}}  // namespace optimsm
#endif
"""


def _python_entry(group: Group) -> str:
    curve = group.curve
    x, y = (each.c0 if group.degree == 1 else (each.c0, each.c1) for each in group.generator)
    return f'''    "{group.name}": CurveSpec(
        name="{group.name}",
        p={curve.p:#x},
        r={curve.r:#x},
        generator=({x}, {y}),
        coordinate_bytes={group.degree * -(-curve.p.bit_length() // 8)},
        scalar_bytes={-(-curve.r.bit_length() // 8)},
        limbs={group.limbs},
        scalar_limbs={curve.scalar_limbs},
        encoding="{curve.encoding}",
        degree={group.degree},
        g1="{curve.name}",
    ),
'''


def _python_module() -> str:
    entries = "".join(map(_python_entry, groups().values()))
    return f'''"""{BANNER}"""

from typing import NamedTuple


class CurveSpec(NamedTuple):
    """A group of prime order r on y^2 = x^3 + a x + b, over F_p or an extension of it."""

    name: str
    p: int
    r: int
    generator: tuple[int, int] | tuple[tuple[int, int], tuple[int, int]]
    coordinate_bytes: int
    scalar_bytes: int
    limbs: int
    scalar_limbs: int
    encoding: str
    degree: int
    g1: str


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
            f"curve_{type_name(curve).lower()}.cpp": _translation_unit(curve)
            for curve in curves().values()
        },
    }
