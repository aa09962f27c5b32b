"""Every binary format on every curve, against files that the tests write themselves."""

import json
import os
import pickle
import struct
import threading

import pytest

import optimsm
import provers_files as files
from optimsm import InputError, read_points, read_scalars
from provers_files import BLS, pairs, some_points, some_scalars
from reference import CURVES

BN = CURVES["bn254"]
every_curve = pytest.mark.parametrize("curve", CURVES.values(), ids=CURVES)
ENCODINGS = [("montgomery", False)] + [
    (format, compressed)
    for format in ("arkworks", "gnark", "zcash")
    for compressed in (False, True)
]


def encodings(curve):
    flags = {"zcash": 3, "gnark": 2}
    return [each for each in ENCODINGS if flags.get(each[0], 0) <= -curve.p.bit_length() % 8]


@every_curve
def test_arrays_of_points_are_read_and_detected(curve):
    points = some_points(curve)
    for format, compressed in encodings(curve):
        data = files.points_file(curve, points, format, compressed)
        assert pairs(read_points(data, curve=curve.name, format=format)) == points
        if (format, compressed) == ("arkworks", True) and curve.name in ("bn254", "grumpkin"):
            with pytest.raises(InputError, match=r"halo2curves.*--points-format"):
                read_points(data, curve=curve.name)
        else:
            assert pairs(read_points(data, curve=curve.name, count=5)) == points[:5]


@every_curve
def test_results_are_written_in_each_encoding(curve):
    for point in some_points(curve)[3:6]:
        ours = optimsm.Point(curve.name, *(point or (None, None)))
        for format, compressed in encodings(curve):
            assert ours.to_bytes(format, compressed) == files.encode(
                curve, point, format, compressed
            )
        customary = "gnark" if curve.name == "bls24-315" else "arkworks"
        assert ours.to_bytes() == files.encode(curve, point, customary, True)
        assert ours.to_bytes("ptau") == files.encode(curve, point, "montgomery")


def test_encodings_that_do_not_exist_are_refused():
    point = optimsm.Point("bn254", *BN.generator)
    for arguments in [("zcash",), ("eip2537",), ("montgomery", True), ("pem",)]:
        with pytest.raises(InputError, match="encoding"):
            point.to_bytes(*arguments)


@every_curve
def test_scalars_are_read_and_counted_ones_detected(curve):
    scalars = list(some_scalars(curve))
    for format in ("le", "be", "arkworks", "gnark"):
        data = files.scalars_file(curve, scalars, format)
        assert list(read_scalars(data, curve=curve.name, format=format)) == scalars
        if format in ("arkworks", "gnark"):
            assert list(read_scalars(data)) == scalars
    witness = read_scalars(files.wtns(curve, scalars))
    assert (witness.curve, list(witness)) == (curve.name, scalars)


@every_curve
def test_a_scalar_not_below_r_is_named_but_not_shown(curve):
    data = files.scalars_file(curve, [1, 2, curve.r + 5, curve.r], "be")
    with pytest.raises(InputError, match=r"^the buffer: scalar 2 is not below the group order r$"):
        read_scalars(data, curve=curve.name, format="be")
    assert list(read_scalars(data, curve=curve.name, format="be", reduce=True)) == [1, 2, 5, 0]


def test_the_byte_order_of_bare_scalars_is_never_guessed():
    # As little-endian, these are not even below r.
    data = files.scalars_file(BLS, [0xFF] * 3, "be")
    with pytest.raises(InputError, match=r"le or be.*--scalars-format"):
        read_scalars(data)
    with pytest.raises(InputError, match="le or be or text"):
        read_scalars(b"1" * 32)


def test_scalars_suit_any_curve_unless_one_was_named():
    data = files.scalars_file(BLS, [5], "le")
    for curve in (BN, CURVES["mnt4-298"]):
        points = [optimsm.Point(curve.name, *curve.generator)]
        result = optimsm.msm(points, read_scalars(data, format="le"))
        assert files.pair(result) == curve.multiply(5, curve.generator)
        for named in ({"curve": "bls12-381"}, {"reduce": True}):
            with pytest.raises(InputError, match="scalars are for bls12-381"):
                optimsm.msm(points, read_scalars(data, format="le", **named))


def test_eip2537_takes_any_256_bit_scalar():
    points, scalars = some_points(BLS)[2:5], [2**256 - 1, 7, BLS.r]
    data = files.eip2537(points, scalars)
    assert pairs(read_points(data)) == points
    assert list(read_scalars(data, format="eip2537")) == [k % BLS.r for k in scalars]


@every_curve
def test_ptau_sections(curve):
    points = files.powers(curve, 15)
    data = files.ptau(curve, 2, points[:7], points[::-1])
    assert read_points(data).curve == curve.name
    assert pairs(read_points(data)) == points[:7]
    for size in (1, 2, 4):
        basis = read_points(data, section="lagrange", count=size)
        assert pairs(basis) == points[::-1][size - 1 : 2 * size - 1]


@pytest.mark.parametrize(
    ("count", "cause"), [(None, "depends on its size"), (3, "of size 3"), (8, "up to 4")]
)
def test_a_lagrange_basis_needs_its_exact_size(count, cause):
    points = some_points(BLS, 15)
    with pytest.raises(InputError, match=cause):
        read_points(files.ptau(BLS, 2, points[8:], points), section="lagrange", count=count)


def test_a_prefix_of_a_lagrange_basis_is_refused_also_from_a_table(tmp_path):
    points = files.powers(BLS, 15)
    basis = read_points(files.ptau(BLS, 2, points[:7], points), section="lagrange", count=4)
    optimsm.Engine(basis).save(tmp_path / "table")
    loaded = optimsm.Engine.load(tmp_path / "table")
    for msm in (optimsm.Engine(basis).msm, loaded.msm, lambda k: optimsm.msm(basis, k)):
        assert files.pair(msm([1, 2, 3, 4])) == BLS.msm([1, 2, 3, 4], points[3:7])
        with pytest.raises(InputError, match="Lagrange basis of size 4"):
            msm([1, 2])


@every_curve
def test_zkey_sections(curve):
    p = some_points(curve, 15)
    for section, points in {"a": p[:12], "b1": p[1:13], "c": p[3:12], "h": p[6:14]}.items():
        assert pairs(read_points(files.groth16(curve), section=section)) == points
    tau = files.powers(curve, 10)
    assert pairs(read_points(files.zkey(curve, 2, 5, 1, 4, {14: tau}))) == tau


def test_the_kzg_lagrange_points_are_bit_reversed():
    points = some_points(BLS, 16)
    text = files.kzg_setup(points[:8], points[8:])
    lines = ["0x" + line for line in text.split()]
    as_json = json.dumps({"g1_monomial": lines[12:], "g1_lagrange": lines[2:10]})
    older = files.kzg_setup(points[:8], [])
    for setup in (text, as_json, older, "\ufeff# mainnet\r\n" + text.upper().replace("\n", "\r\n")):
        assert pairs(read_points(setup.encode())) == tuple(
            points[i] for i in (0, 4, 2, 6, 1, 5, 3, 7)
        )
    for setup in (text, as_json):
        assert pairs(read_points(setup.encode(), section="monomial")) == points[8:]


def refused_points():
    points = some_points(BLS, 15)
    ptau, groth16 = files.ptau(BLS, 2, points[:7]), files.groth16(BLS)
    setup = files.kzg_setup(points[:4], points[4:8]).encode()
    bad = [*points[:6], files.outside_subgroup(), (1, 1)]
    wide = files.points_file(BN, some_points(BN), "arkworks")
    yield files.points_file(BLS, bad, "zcash"), {"format": "zcash"}, "point 6 is not in the prime"
    yield files.points_file(BLS, bad[7:], "zcash"), {}, "point 0 is not on the curve"
    yield wide, {}, "may hold bn254 points: say so with --curve"
    yield wide[: 8 + 32 * 12], {"curve": "bn254", "format": "arkworks"}, "cut short"
    yield struct.pack("<Q", 2**60) + bytes(96), {"format": "arkworks"}, "cut short"
    yield bytes(480), {}, "may be montgomery or eip2537 points"
    yield b"", {}, "is empty"
    yield files.wtns(BLS, [1]), {}, "holds scalars"
    yield ptau[:-1], {}, "cut short: section 2"
    yield ptau, {"curve": "bn254"}, "for the curve bls12-381, not bn254"
    yield ptau, {"section": "lagrange", "count": 2}, "prepare phase2"
    yield ptau, {"count": 8}, "holds 7 points, fewer than the 8"
    yield ptau, {"format": "zkey"}, "not a zkey"
    yield files.ptau(BLS, 3, points[:7]), {}, "calls for 15 points"
    yield files.ptau(BLS, 59, points[:7]), {}, r"claims 2\^60 points"
    yield groth16, {}, "needs --section.*a, b1, c, h"
    yield groth16, {"section": "b2"}, "no section 'b2'"
    yield files.zkey(BLS, 11, 1, 0, 1, {}), {}, "protocol 11"
    yield files.points_file(BLS, points, "gnark"), {"section": "a"}, "no sections"
    yield setup[:-10], {}, "monomial point 3 .line 12. has 87 hex digits"
    yield setup[:-97], {}, "cut short"
    yield files.kzg_setup(points[:3], []).encode(), {}, "not a power of two"
    yield files.kzg_setup([BLS.generator, None], []).encode(), {}, "begin with the generator"


@pytest.mark.parametrize(
    ("data", "arguments", "cause"),
    [pytest.param(*case, id=case[2]) for case in refused_points()],
)
def test_bad_points_are_refused_with_the_file_and_the_cause(tmp_path, data, arguments, cause):
    path = tmp_path / "setup.bin"
    path.write_bytes(data)
    with pytest.raises(InputError, match=f"^{path}: .*{cause}"):
        read_points(path, **arguments)


def test_only_the_points_asked_for_are_checked():
    good = some_points(BLS)[:3]
    data = files.points_file(BLS, [*good, files.outside_subgroup(), (1, 1)], "gnark")
    assert pairs(read_points(data, format="gnark", count=3)) == good
    assert len(read_points(data, format="gnark", count=4, validate=False)) == 4
    with pytest.raises(InputError, match="point 4 is not on the curve"):
        read_points(data, format="gnark", validate=False)


def test_a_pipe_is_read_like_a_file(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    writer = threading.Thread(target=pipe.write_bytes, args=[files.wtns(BLS, [1, 2])])
    writer.start()
    assert list(read_scalars(pipe)) == [1, 2]
    writer.join()


@pytest.mark.parametrize(
    ("source", "cause"),
    [("absent", "No such file"), (".", "Is a directory"), ("/dev/zero", "neither"), (7, "not int")],
)
def test_what_is_no_file_is_refused(source, cause):
    with pytest.raises(InputError, match=cause):
        read_points(source)


def test_points_and_scalars_slice_and_pickle():
    points = read_points(files.points_file(BLS, some_points(BLS), "zcash"))
    scalars = read_scalars(files.wtns(BLS, some_scalars(BLS)))
    for protocol in (4, 5):
        assert pairs(pickle.loads(pickle.dumps(points[2:-1], protocol))) == some_points(BLS)[2:-1]
        assert tuple(pickle.loads(pickle.dumps(scalars[-5:], protocol))) == some_scalars(BLS)[-5:]
    assert (repr(points), repr(scalars)) == ("<12 bls12-381 points>", "<12 scalars>")
    with pytest.raises(InputError, match="step"):
        points[::2]


def test_points_and_scalars_know_their_file():
    points, scalars = read_points(files.groth16(BN), section="h"), read_scalars(b"5\n6\n")
    points, scalars = pickle.loads(pickle.dumps((points[1:], scalars[1:])))
    assert (points.format, points.section, scalars.format) == ("zkey", "h", "text")


@pytest.mark.parametrize("values", [[0, 5], [2, 5], [1 + 2**64], []])
def test_a_wtns_begins_with_1(values):
    with pytest.raises(InputError, match="does not begin with the constant 1"):
        read_scalars(files.wtns(BN, values))
