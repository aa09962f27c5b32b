"""What the host needs to write a card's table and to read its sums, for each group of a card."""

from collections.abc import Iterable, Sequence

from . import BANNER, scaling, seed_form, tower_form, tower_pieces
from .curves import Group, groups
from .elements import Element
from .host_curves import type_name
from .protocol import PROFILES, Card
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


def _part_worths(group: Group, units: Sequence[Element], scales: Sequence[Element]) -> str:
    """What a 1 in each part of X, Y and Z is on the group's own curve, by its components."""
    axes = (
        _braced(
            _braced(_residue(group, c) for c in (worth.c0, worth.c1)[: group.degree])
            for worth in (unit / scale for unit in units)
        )
        for scale in (*scales, Element(group.curve.p, 1))
    )
    shape = f"[3][{group.degree}][{group.degree}]"
    return f"Limbs<{group.curve.limbs}> kPartWorths{shape}{_braced(axes)}"


def _unscaled(group: Group) -> list[str]:
    if group.degree != 1:
        raise ValueError(f"the form of {group.curve.name} has no parts for {group.name}")
    one = Element(group.curve.p, 1)
    return [_part_worths(group, [one], [one, one])]


def _seed(group: Group) -> list[str]:
    curve, seed = group.curve, seed_form.SeedForm(group.curve).seed
    worths = (
        _limbs(2**low // seed**power % seed for power in range(seed_form.COEFFICIENTS))
        for low in range(0, curve.p.bit_length(), SEED_PIECE_BITS)
    )
    return [
        *_unscaled(group),
        f"Limb kSeed = {seed:#x}",
        f"unsigned kColumnBits = {seed_form.COLUMN_BITS}, kPieceBits = {SEED_PIECE_BITS}",
        f"Limbs<{seed_form.COEFFICIENTS}> kPieceWorths[]{_braced(worths)}",
    ]


def _tower(group: Group) -> list[str]:
    p, tower = group.curve.p, tower_form.TowerForm(group.curve)
    pieces = tower_pieces.TowerPieces(tower)
    scales = scaling.scales(group, tower.alpha(group), tower.beta(group))
    components = [Element(p, 1), Element(p, 0, 1)][: group.degree]

    def piece_worths(scale: Element, part: int) -> str:
        factors = (scaling.parts(scale * component, tower.g)[part] for component in components)
        return _braced(
            _braced([_limbs(worth.coefficients), _limbs(worth.places)])
            for factor in factors
            for worth in pieces.worths(factor)
        )

    axes = (_braced(piece_worths(s, part) for part in range(group.degree)) for s in scales)
    shape = f"[2][{group.degree}][{group.degree * pieces.count}]"
    span = range(tower_form.COEFFICIENTS)
    units = (_residue(group, tower.value([int(i == k) for i in span])) for k in span)
    return [
        _part_worths(group, [Element(p, 1), tower.g][: group.degree], scales),
        f"std::int64_t kSeed = {tower.seed:#x}",
        f"std::array kCoordinateBits{_braced(f'{n}U' for n in tower_form.COORD_BITS)}",
        f"std::array kTableBits{_braced(f'{n}U' for n in tower_form.TABLE_BITS)}",
        f"Limbs<{group.curve.limbs}> kCoefficientWorths[]{_braced(units)}",
        f"Limbs<{len(span)}> kZeros[]{_braced(map(_limbs, pieces.zeros))}",
        f"unsigned kPieceBits = {tower_pieces.PIECE_BITS}, kPieces = {pieces.count}",
        f"TowerElement<Limb> kPieceWorths{shape}{_braced(axes)}",
    ]


CONSTANTS = {"integer": _unscaled, "seed": _seed, "tower": _tower}
"""The members that each form of host/src/backends/fpga/forms asks for."""


def _struct(group: Group) -> str:
    name, kind = f"{type_name(group)}OnCard", form(group.curve)
    members = [f"using Group = {type_name(group)}", f"using Form = {kind.title()}Form<{name}>"]
    members += [f"static constexpr {constant}" for constant in CONSTANTS[kind](group)]
    return "\n".join([f"struct {name} {{", *(f"  {member};" for member in members), "};", ""])


def _is_on_a_card(group: Group) -> bool:
    has_g2 = any(Card.of(group.curve.name, profile).g2 for profile in PROFILES)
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
