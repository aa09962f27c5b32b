"""The host's conversions against card_form.py, to which the RTL's tests hold the card."""

import random
import subprocess
from itertools import product

import pytest

import card_form as card
from affine import random_points
from card_form import BN_SEED, SEED, TOWER_BITS, TOWER_TABLE_BITS
from codegen import tower_pieces
from codegen.curves import curves
from codegen.tower_form import TowerForm
from host.programs import build
from pipeline import pack, unpack
from reference import GROUPS, Pair

WORD_BITS = 512


def each(*names):
    return pytest.mark.parametrize("group", [GROUPS[name] for name in names], ids=names)


each_group = each("bls12-381", "bls12-381-g2", "bls12-377", "bn254", "bn254-g2")


@pytest.fixture
def convert(root, group):
    random.seed(1)
    command = [build(root, "card_coordinates"), group.name]
    return lambda what, data: subprocess.check_output([*command, what], input=data)


@pytest.fixture
def entries_of(convert, group):
    """Each point's entries. The program has room for one point more, which must be infinity."""

    def run(points):
        data = convert("points", b"".join(in_memory(group, point) for point in points))
        size, parts = card.entry_bits(group) // 8, card.part_count(group)
        flat = [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
        *entries, padding = (flat[at : at + parts] for at in range(0, len(flat), parts))
        assert padding == card.table_entries(group, None)
        return entries

    return run


@pytest.fixture
def sum_of(convert):
    """What the host reads from X, Y and Z of each part, in either place of a report."""

    def run(parts):
        noise = [random.getrandbits(WORD_BITS) for _ in range(3)]
        plain = convert("plain", reported([[*part, *noise] for part in parts]))
        assert convert("weighted", reported([[*noise, *part] for part in parts])) == plain
        return plain

    return run


def limb_bytes(group):
    return -(-group.p.bit_length() // 64) * 8


def in_memory(group, point):
    size = limb_bytes(group)
    residues = [c for v in point or [group.b * 0] * 2 for c in (v if isinstance(v, Pair) else [v])]
    return b"".join(((c << 8 * size) % group.p).to_bytes(size, "little") for c in residues)


def from_stored(group, value):
    return value * pow(256, -limb_bytes(group), group.p) % group.p


def reported(parts):
    return b"".join(word.to_bytes(WORD_BITS // 8, "little") for part in parts for word in part)


def coordinates(group, point, scale=None):
    parts = card.point_parts(group, point, scale)
    return [list(unpack(part, card.coord_bits(group), 3)) for part in parts]


@each_group
def test_table_points(entries_of, group):
    points = [None, *random_points(group, 300), None]
    assert [card.decode_entries(group, entries) for entries in entries_of(points)] == points


def digit_edges(group):
    """Residues whose digits in the seed are at the edges of a division, or of a carry."""
    edges = (0, 1, SEED // 2 - 1, SEED // 2, SEED - 1)
    low = [sum(random.choice(edges) * SEED**k for k in range(5)) for _ in range(300)]
    return low + [value + (group.p // SEED**5 - 1) * SEED**5 for value in low]


def corners():
    """Residues around those whose coefficients are the largest, where each rounding is a tie."""
    x = BN_SEED
    for signs, bits in product(product((-1, 1), repeat=4), (0, 4, 48, 50, 52, 54)):
        a_slant, a_level, b_slant, b_level = signs
        a = ((6 * a_level + a_slant) * x // 2, a_slant * x)
        b = ((6 * b_level + b_slant) * x // 4, b_slant * x // 2)
        for _ in range(6):
            yield card.tower_value([c + random.randint(-(2**bits), 2**bits) for c in (*a, *b)])


def tower_edges():
    yield from corners()
    # Where a0 changes its sign, and where it outgrows 64 bits.
    for a0, a1, step in product((0, 2**63, -(2**63)), (0, BN_SEED, -BN_SEED), (-1, 0, 1)):
        yield card.tower_value([a0 + step, a1, 0, 0])


def extreme_coordinates(group, scale):
    """Values with each part at an edge once it is scaled, and values with extreme stored bits."""
    p = group.p
    residues = [
        *(tower_edges() if card.form(group) == "tower" else digit_edges(group)),
        0,
        1,
        p - 1,
    ]
    stored = [p - 1, *(2**bits - less for bits in range(p.bit_length()) for less in (0, 1))]
    plain = [from_stored(group, value) for value in stored]
    if card.part_count(group) > 1:
        pairs = [(e, random.choice(residues)) for e in residues] + [(0, 1), (1, 0), (1, -1)]
        pairs += [(e0, both - e0) for e0, both in pairs]
        residues = [card.g(p) * e1 + e0 for e0, e1 in pairs]
        plain = [Pair(*pair) for c in plain for pair in ((c, c), (c, 0), (0, c))]
    inverse = pow(scale, -1, p)
    return [value * inverse % p for value in residues] + plain


def extreme_entries(entries_of, group):
    """The halves of the entries of extreme points, each of which must stand for its point."""
    factors = zip(card.scales(group), card.table_factors(group), strict=True)
    xs, ys = (extreme_coordinates(group, scale * factor % group.p) for scale, factor in factors)
    points = [(x, group.generator[1]) for x in xs] + [(group.generator[0], y) for y in ys]
    for point, entries in zip(points, entries_of(points), strict=True):
        assert card.decode_entries(group, entries) == point
        for entry in entries:
            yield from unpack(entry, card.entry_bits(group) // 2, 2)


@each("bls12-381", "bls12-381-g2")
def test_extreme_digits_can_be_negated_and_never_mark_infinity(entries_of, group):
    for coordinate in extreme_entries(entries_of, group):
        assert max(map(abs, card.unpack_signed(coordinate, 64, 6))) < 0.9 * 2**63


@each("bls12-377")
def test_integers_are_stored_as_they_are(entries_of, group):
    points = [(x, group.p - x) for x in extreme_coordinates(group, 1) if x]
    assert entries_of(points) == [card.table_entries(group, point) for point in points]


@each("bn254", "bn254-g2")
def test_extreme_residues_fit_the_table_and_the_cards_preparation(entries_of, group):
    for coordinate in extreme_entries(entries_of, group):
        a0, a1, b0, b1 = card.unpack_tower(coordinate, TOWER_TABLE_BITS)
        assert b1 != -(2**62)
        assert max(abs(a0), abs(a1), abs(a0 - a1)) < 2 ** (TOWER_BITS[0] - 1)
        assert max(abs(b0), abs(b1), abs(b0 - b1)) < 2 ** (TOWER_BITS[2] - 1)


def test_the_generator_refuses_pieces_too_wide_to_round_within_the_table(monkeypatch):
    monkeypatch.setattr(tower_pieces, "PIECE_BITS", 55)
    with pytest.raises(ValueError, match="the table of bn254 does not fit"):
        tower_pieces.TowerPieces(TowerForm(curves()["bn254"]))


@each("bls12-377")
def test_a_y_of_zero_is_not_infinity(entries_of, group):
    ((entry,),) = entries_of([(group.p - 1, 0)])
    y = entry >> card.entry_bits(group) // 2
    assert y != 0 and card.decode_coordinate(group, y) == 0


@each_group
def test_sums(sum_of, group):
    for point in [None, *random_points(group, 4)]:
        assert sum_of(coordinates(group, point)) == in_memory(group, point)


def extreme_words(group):
    """Coordinates whose coefficients are the least or the greatest that their bits allow."""
    if card.form(group) == "tower":
        ends = [(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for bits in TOWER_BITS]
        return [card.pack_tower(coefficients) for coefficients in product(*ends)]
    words = (pack([2**63, 2**63 - 1] * 3, 64), 2**384 - 1)
    return [word % 2 ** card.coord_bits(group) for word in words]


@each_group
def test_sums_with_extreme_bits(sum_of, group):
    for z in extreme_words(group):
        parts = coordinates(group, group.generator, scale=card.decode_coordinate(group, z))
        parts[0][2] = z
        assert sum_of(parts) == in_memory(group, group.generator)


@each_group
def test_a_zero_may_have_bits_set(sum_of, group):
    if card.form(group) == "tower":
        zero = card.pack_tower((-2 * BN_SEED, 2 * BN_SEED, 0, 1))
    else:
        zero = card.encode_integer(group, group.p)
    parts = [[zero, y, zero] for _, y, _ in coordinates(group, None)]
    assert sum_of(parts) == in_memory(group, None)


@each_group
def test_what_is_no_point_is_refused(sum_of, group):
    """Each fault keeps the last part the sum of the others, so only the curve's equation fails."""
    right, other = (coordinates(group, group.generator) for _ in range(2))
    for axis in range(3):
        mixed = [
            [*part[:axis], foreign[axis], *part[axis + 1 :]]
            for part, foreign in zip(right, other, strict=True)
        ]
        assert sum_of(mixed) == b""
    assert sum_of([[x, y, 0] for x, y, _ in right]) == b""
    assert sum_of([[0, 0, 0] for _ in right]) == b""


@each_group
def test_one_wrong_bit_in_any_part_is_refused(sum_of, group):
    for part, axis in product(range(card.part_count(group)), range(3)):
        parts = coordinates(group, group.generator)
        parts[part][axis] ^= 1 << random.randrange(card.coord_bits(group))
        assert sum_of(parts) == b""
