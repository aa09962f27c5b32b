"""What the host needs to write a card's table and to read its sums, for each group of a card."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from . import BANNER, scaling, seed_form, tower_form, tower_pieces
from .curves import Group, groups
from .elements import Element
from .host_curves import type_name
from .protocol import Card, profiles_of
from .rtl_curve import form

LIMB = 2**64

SEED_PIECE_BITS = 55
"""The host cuts a residue into seven pieces of this width on its way into the seed form."""


def _braced(values: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, values)) + "}"


def _limbs(values: Iterable[int]) -> str:
    return _braced(f"{value % LIMB:#x}" for value in values)


def _residue(group: Group, value: int) -> str:
    return _limbs(group.curve.montgomery(value) >> 64 * i for i in range(group.curve.limbs))


def _part_worths(group: Group, scales: Sequence[Element]) -> str:
    """What a 1 in each part of X, Y and Z is on the group's own curve, by its components."""
    units = scaling.units(group.curve.p)[: group.degree]
    axes = (
        _braced(
            _braced(_residue(group, c) for c in (worth.c0, worth.c1)[: group.degree])
            for worth in (unit / scale for unit in units)
        )
        for scale in (*scales, units[0])
    )
    shape = f"[3][{group.degree}][{group.degree}]"
    return f"Limbs<{group.curve.limbs}> kPartWorths{shape}{_braced(axes)}"


def _piece_worths(
    group: Group, scales: Sequence[Element], worths: Callable[[int], Iterable[str]]
) -> str:
    """What a 1 in each piece of a stored x and y adds to each of its parts in the table.

    `worths` gives that for the pieces of one component, from the factor that the part takes it by.
    """
    components = [Element(group.curve.p, 1), Element(group.curve.p, 0, 1)][: group.degree]

    def of_part(scale: Element, part: int) -> str:
        factors = (scaling.parts(scale * component)[part] for component in components)
        return _braced(worth for factor in factors for worth in worths(factor))

    axes = (_braced(of_part(scale, part) for part in range(group.degree)) for scale in scales)
    return f"kPieceWorths[2][{group.degree}][{group.degree} * kPieces]{_braced(axes)}"


def _integer(group: Group) -> list[str]:
    if group.degree != 1:
        raise ValueError(f"the form of {group.curve.name} has no parts for {group.name}")
    return [_part_worths(group, [Element(group.curve.p, 1)] * 2)]


def _seed(group: Group) -> list[str]:
    curve, field = group.curve, seed_form.SeedForm(group.curve)
    x_scale, y_scale = scaling.scales(group, seed_form.EQUATIONS)
    lows = range(0, curve.p.bit_length(), SEED_PIECE_BITS)

    def worths(factor: int) -> Iterator[str]:
        for low in lows:
            worth = (factor << low) * pow(curve.montgomery(1), -1, curve.p) % curve.p
            yield _limbs(worth // field.seed**k % field.seed for k in range(seed_form.COEFFICIENTS))

    table_scales = x_scale * field.table_factor(group), y_scale
    return [
        _part_worths(group, [x_scale, y_scale]),
        f"Limb kSeed = {field.seed:#x}",
        f"Limbs<{seed_form.COEFFICIENTS}> kModulus{_limbs(field.modulus[:-1])}",
        f"unsigned kPieceBits = {SEED_PIECE_BITS}, kPieces = {len(lows)}",
        f"Limbs<{seed_form.COEFFICIENTS}> {_piece_worths(group, table_scales, worths)}",
    ]


def _tower(group: Group) -> list[str]:
    tower = tower_form.TowerForm(group.curve)
    pieces = tower_pieces.TowerPieces(tower)
    scales = scaling.scales(group, tower_form.EQUATIONS)

    def worths(factor: int) -> Iterator[str]:
        for worth in pieces.worths(factor):
            yield _braced([_limbs(worth.coefficients), _limbs(worth.places)])

    span = range(tower_form.COEFFICIENTS)
    units = (_residue(group, tower.value([int(i == k) for i in span])) for k in span)
    return [
        _part_worths(group, scales),
        f"std::int64_t kSeed = {tower.seed:#x}",
        f"std::array kCoordinateBits{_braced(f'{n}U' for n in tower_form.COORD_BITS)}",
        f"std::array kTableBits{_braced(f'{n}U' for n in tower_form.TABLE_BITS)}",
        f"Limbs<{group.curve.limbs}> kCoefficientWorths[]{_braced(units)}",
        f"Limbs<{len(span)}> kZeros[]{_braced(map(_limbs, pieces.zeros))}",
        f"unsigned kPieceBits = {tower_pieces.PIECE_BITS}, kPieces = {pieces.count}",
        f"TowerElement<Limb> {_piece_worths(group, scales, worths)}",
    ]


CONSTANTS = {"integer": _integer, "seed": _seed, "tower": _tower}
"""The members that each form of host/src/backends/fpga/forms asks for."""


def _struct(group: Group) -> str:
    name, kind = f"{type_name(group)}OnCard", form(group.curve)
    members = [f"using Group = {type_name(group)}", f"using Form = {kind.title()}Form<{name}>"]
    members += [f"static constexpr {constant}" for constant in CONSTANTS[kind](group)]
    return "\n".join([f"struct {name} {{", *(f"  {member};" for member in members), "};", ""])


def _is_on_a_card(group: Group) -> bool:
    name = group.curve.name
    has_g2 = any(Card.of(name, profile).g2 for profile in profiles_of(name))
    return group.curve.card and (group.degree == 1 or has_g2)


def files() -> dict[str, str]:
    """The generated header, by its name."""
    on_cards = list(filter(_is_on_a_card, groups().values()))
    lines = [
        f"// {BANNER}",
        "#pragma once",
        *(f'#include "backends/fpga/forms/{kind}.hpp"' for kind in CONSTANTS),
        '#include "curves.hpp"',
        "namespace optimsm::fpga {",
        *map(_struct, on_cards),
        f"using CardGroups = std::tuple<{', '.join(f'{type_name(g)}OnCard' for g in on_cards)}>;",
        "}  // namespace optimsm::fpga",
    ]
    return {"card_groups.hpp": "\n".join([*lines, ""])}
