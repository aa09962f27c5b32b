"""One curve's constants for the RTL and its twin."""

from dataclasses import dataclass
from itertools import accumulate

from . import BANNER, scaling, seed_form, tower_form
from .curves import Curve

LEAF_BITS = 69
"""The widest signed factors of rtl/multiplier/tiled_mul.sv."""

ROM_BITS = 6
"""Address bits of a residue table, so that each bit of its output is one LUT."""


@dataclass(frozen=True)
class _Field:
    """What one form of the field adds to the generated files."""

    coord_bits: int
    table_z: int
    package: str
    twin: str
    infinity_mask: int
    infinity_mark: int = 0


def form(curve: Curve) -> str:
    """How the card writes the curve's field. rtl/FORM.f lists the arithmetic of that form."""
    if seed_form.suits(curve):
        return "seed"
    return "tower" if tower_form.suits(curve) else "integer"


def files(curve: Curve, kind: str | None = None) -> dict[str, str]:
    """The generated files, by name, for the curve's own form or for the `kind` that is given."""
    kind = kind or form(curve)
    if curve.a != 0:
        raise ValueError(f"the adder's formulas need a = 0, which {curve.name} has not")
    fields = {"seed": _seed_field, "tower": _tower_field, "integer": _integer_field}
    field = fields[kind](curve)
    return {
        "form": kind,
        "curve_pkg.sv": _package(curve, field),
        "twin_curve.hpp": _twin_header(curve, field),
    }


def _package(curve: Curve, field: _Field) -> str:
    entry = curve.entry_bits
    return f"""\
// The constants of {curve.name}. {BANNER}
// verilator lint_off UNUSEDPARAM
package curve_pkg;
  localparam int unsigned CurveId = {curve.id};
  localparam int unsigned CoordBits = {field.coord_bits};

  // Any bits stand for some residue modulo p.
  typedef logic [CoordBits-1:0] coord_t;
  typedef struct packed {{coord_t z, y, x;}} point_t;
  typedef struct packed {{coord_t y, x;}} affine_t;

  localparam point_t Identity = '{{x: '0, y: coord_t'(1), z: '0}};
  localparam coord_t TableZ = {field.coord_bits}'h{field.table_z:x};  // of every prepared point

  // An entry of the table is infinity if it has InfinityMark in the bits of InfinityMask.
  localparam logic [{entry - 1}:0] InfinityMask = {entry}'h{field.infinity_mask:x};
  localparam logic [{entry - 1}:0] InfinityMark = {entry}'h{field.infinity_mark:x};

{field.package}
endpackage
// verilator lint_on UNUSEDPARAM
"""


def _twin_header(curve: Curve, field: _Field) -> str:
    return f"""\
// The constants of {curve.name} for sim/twin. {BANNER}
#pragma once

#include <array>
#include <cstdint>

constexpr int kCoordBits = {field.coord_bits};
constexpr int kEntryBits = {curve.entry_bits};
{field.twin}
"""


def _list(values: list[int] | list[str]) -> str:
    return "{" + ", ".join(map(str, values)) + "}"


def _matrix(name: str, rows: list[list[int]]) -> str:
    """Declares a matrix, and the most set bits in a row, which decide its sum's latency."""
    sized = ([f"{'-' * (n < 0)}32'd{abs(n)}" for n in row] for row in rows)
    lines = ",\n".join(f"    '{_list(row)}" for row in sized)
    shape = f"[0:{len(rows) - 1}][0:{len(rows[0]) - 1}][31:0]"
    most = max(sum(map(int.bit_count, row)) + (max(row) <= 0) for row in rows)
    return (
        f"  localparam bit {shape} {name}Factors = '{{\n{lines}\n  }};\n"
        f"  localparam int unsigned {name}Rows = {most};"
    )


def _top_bits(curve: Curve, count: int) -> int:
    """A mask of the highest bits of an entry."""
    return (1 << count) - 1 << curve.entry_bits - count


def _marked_field(curve: Curve, coord_bits: int, top: int, package: str, twin: str) -> _Field:
    """A form whose z is 1, and whose infinity has only the highest bit of its entry set.

    The `top` bits tell it from any other entry. Some of the limb below are compared too, which
    happens in another register, so that one flip does not make a point infinity.
    """
    mask = _top_bits(curve, top) | _top_bits(curve, 16) >> 64
    return _Field(coord_bits, 1, package, twin, mask, _top_bits(curve, 1))


def _seed_field(curve: Curve) -> _Field:
    field = seed_form.SeedForm(curve)
    bits = seed_form.COEFFICIENT_BITS
    derived = field.top_shifts | field.widths
    numbers = "\n".join(f"  localparam int unsigned {k} = {v};" for k, v in derived.items())
    package = f"""\
  localparam int unsigned Coefficients = {seed_form.COEFFICIENTS};
  localparam int unsigned CoefficientBits = {bits};

  // X = 2^ColumnBits + SeedTop 2^SeedShift, and 3p = E(X).
  localparam int unsigned ColumnBits = {seed_form.COLUMN_BITS};
  localparam int unsigned SeedShift = {seed_form.SEED_SHIFT};
  localparam int E[Coefficients+1] = '{_list(field.modulus)};

  localparam int unsigned FoldedBelow = {seed_form.FOLDED_BELOW};
  localparam int unsigned ShrinkBits = {seed_form.SHRINK_BITS};

  // scripts/codegen/seed_form.py derives these, and says what each is.
{numbers}
  // verilator lint_off ASCRANGE
{_matrix("Quotient", field.quotient_factors)}
{_matrix("Remainder", field.remainder_factors)}
{_matrix("Beta", field.beta_factors)}
  // verilator lint_on ASCRANGE"""
    count = seed_form.COEFFICIENTS
    beta_rows = ", ".join(map(_list, field.beta_factors))
    twin = f"""\
constexpr int kCoefficients = {count};
constexpr int kColumnBits = {seed_form.COLUMN_BITS};
constexpr int kSeedShift = {seed_form.SEED_SHIFT};
constexpr int64_t kSeedTop = {field.seed >> seed_form.SEED_SHIFT};
constexpr std::array<int, {count + 1}> kE{_list(field.modulus)};
constexpr int kFoldedBelow = {seed_form.FOLDED_BELOW};
constexpr int kShrinkBits = {seed_form.SHRINK_BITS};
constexpr std::array<std::array<int, {count}>, {count}> kBetaFactors{{{{{beta_rows}}}}};"""
    return _marked_field(curve, count * bits, 8, package, twin)


def _tower_field(curve: Curve) -> _Field:
    field = tower_form.TowerForm(curve)
    count, bits = tower_form.COEFFICIENTS, list(tower_form.COORD_BITS)
    sum_bits = max(bits) + tower_form.GUARD_BITS
    weight_bits = sum_bits + tower_form.WEIGHT_SHIFT
    powers = [field.endomorphism_power(group) for group in scaling.groups_of(curve)]
    constants = {
        "Coefficients": count,
        "WideBits": field.wide_bits,
        "DigitBits": tower_form.DIGIT_BITS,
        "GuardBits": tower_form.GUARD_BITS,
        "WeightShift": tower_form.WEIGHT_SHIFT,
        "G1Power": powers[0],
        "G2Power": powers[-1],
    }
    lists = {
        "CoefficientBits": bits,
        "TableBits": list(tower_form.TABLE_BITS),
        "FirstQuotientRow": [0, *accumulate(map(len, field.quotient_rows))],
    }
    rows = [
        (row, min(total.bit_length() + 1, sum_bits))
        for own in field.quotient_rows
        for row, total in zip(own, tower_form.running_bounds(own), strict=True)
    ]
    divisors = [f"{weight_bits}'h{zero[k]:x}" for k, zero in enumerate(field.zeros)]
    rest = [[*(-z[k] * (i != k) for i, z in enumerate(field.zeros)), 1] for k in range(count)]

    declared = [f"  localparam int unsigned {k} = {v};" for k, v in constants.items()]
    declared += [
        f"  localparam int unsigned {k}[{len(v)}] = '{_list(v)};" for k, v in lists.items()
    ]
    row_lines = ",\n".join(
        f"    '{{{row.source}, {row.low}, {width}, {weight_bits}'h{row.weight % 2**weight_bits:x}}}"
        for row, width in rows
    )
    declarations = "\n".join(declared)
    package = f"""\
  // scripts/codegen/tower_form.py derives these, and proves that the widths suffice.
  // The endomorphism of a group multiplies x by w^G1Power or w^G2Power.
{declarations}

  // Zero k has Divisors[k] in coefficient k. Row k of RestFactors gives that coefficient, but for
  // this term, from the four quotients and its own value before the reduction.
  typedef logic [{weight_bits - 1}:0] weight_t;
  localparam weight_t Divisors[Coefficients] = '{_list(divisors)};
  // verilator lint_off ASCRANGE
{_matrix("Rest", rest)}
  // verilator lint_on ASCRANGE

  // Quotient k sums the rows from FirstQuotientRow[k] on. A row adds weight / 2^WeightShift times
  // the digit at bit `low` of coefficient `source`, after which the sum has `bits` signed bits.
  typedef struct packed {{
    int unsigned source, low, bits;
    weight_t weight;
  }} quotient_row_t;
  localparam quotient_row_t QuotientRows[{len(rows)}] = '{{
{row_lines}
  }};"""

    def int128(value: int) -> str:
        return f"int128({value >> 64}, {value % 2**64:#x})"

    declared = [f"constexpr int k{k} = {v};" for k, v in constants.items()]
    declared += [f"constexpr std::array<int, {len(v)}> k{k}{_list(v)};" for k, v in lists.items()]
    declarations = "\n".join(declared)
    zeros = ", ".join(_list([int128(n) for n in zero]) for zero in field.zeros)
    row_lines = ",\n".join(f"    {{{r.source}, {r.low}, {n}, {int128(r.weight)}}}" for r, n in rows)
    twin = f"""\
{declarations}

constexpr __int128 int128(int64_t high, uint64_t low) {{
  return high * (__int128{{1}} << 64) + low;
}}
constexpr std::array<std::array<__int128, {count}>, {count}> kZeros{{{{{zeros}}}}};

struct QuotientRow {{
  int source, low, bits;
  __int128 weight;
}};
constexpr std::array<QuotientRow, {len(rows)}> kQuotientRows{{{{
{row_lines}
}}}};"""
    return _marked_field(curve, sum(bits), tower_form.TABLE_BITS[-1], package, twin)


def _mul_limbs(operand_bits: int) -> int:
    """The fewest limbs that fit a leaf. Each level of Karatsuba adds a bit, counting the sign."""
    levels = 1
    while -(-operand_bits >> levels) + levels > LEAF_BITS:
        levels += 1
    return 1 << levels


def _integer_field(curve: Curve) -> _Field:
    assert curve.glv
    p, bits = curve.p, curve.p.bit_length()
    # The largest operand is 3b (u - v - w + 4p), where u, v and w are coordinates.
    operand_bits = bits + (5 * 3 * curve.b).bit_length()
    mul_limbs = _mul_limbs(operand_bits)
    mul_bits = -(-operand_bits // mul_limbs) * mul_limbs
    radix = 1 << mul_bits
    if p + 4 ** (bits + 1) // radix >= 1 << bits:
        raise ValueError(f"a Montgomery product on {curve.name} would not fit {bits} bits")
    weights = [pow(2, low, p) for low in range(bits - 1, 2 * operand_bits + 1, ROM_BITS)]
    dot_offset = -(-((2**operand_bits - 1) ** 2) // p) * p

    def coord(value: int) -> str:
        return f"{bits}'h{value:x}"

    def words(name: str, value: int) -> str:
        pieces = (f"{value >> low & 2**32 - 1:#x}" for low in range(0, bits, 32))
        return f"constexpr std::array<uint32_t, {-(-bits // 32)}> {name}{{{', '.join(pieces)}}};"

    weight_lines = ",\n".join(f"    {coord(weight)}" for weight in weights)
    package = f"""\
  localparam int ThreeB = {3 * curve.b};
  localparam coord_t Modulus = {coord(p)};

  // The multiplier, and Montgomery's constants for R = 2^MulBits.
  localparam int unsigned OperandBits = {operand_bits};
  localparam int unsigned MulLimbs = {mul_limbs};
  localparam int unsigned MulBits = {mul_bits};
  localparam logic [MulBits-1:0] MontFactor = {mul_bits}'h{-pow(p, -1, radix) % radix:x};  // -1/p
  localparam coord_t MontOne = {coord(radix % p)};
  localparam coord_t MontBeta = {coord(curve.glv.beta * radix % p)};

  // The least multiple of p that no product of two operands exceeds.
  localparam logic [2*OperandBits:0] DotOffset = {2 * operand_bits + 1}'h{dot_offset:x};

  // Table k has the weight 2^(CoordBits - 1 + k RomBits) mod p. RomSumBits hold (Roms + 1) p.
  localparam int unsigned RomBits = {ROM_BITS};
  localparam int unsigned Roms = {len(weights)};
  localparam int unsigned RomSumBits = {((len(weights) + 1) * p).bit_length()};
  localparam coord_t RomWeights[Roms] = '{{
{weight_lines}
  }};"""
    twin = f"""\
constexpr int kThreeB = {3 * curve.b};
constexpr int kMulBits = {mul_bits};
{words("kModulus", p)}
{words("kMontOne", radix % p)}
{words("kMontBeta", curve.glv.beta * radix % p)}"""
    return _Field(bits, curve.montgomery(1), package, twin, _top_bits(curve, 64 * curve.limbs))
