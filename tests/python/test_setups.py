"""Other provers' setups, keys and witnesses, and files that only look like them."""

import base64
import gzip
import json
import struct

import pytest

import optimsm
import provers_files as files
import setup_files
from optimsm import InputError, read_points, read_scalars
from optimsm.formats.registry import POINTS
from provers_files import BLS, pairs, powers, some_points, some_scalars
from reference import CURVES

# A warning that no test waits for is a failure.
pytestmark = pytest.mark.filterwarnings("error")

BN = CURVES["bn254"]
both_curves = pytest.mark.parametrize("curve", [BN, BLS], ids=lambda curve: curve.name)
every_setup = pytest.mark.parametrize(
    ("curve", "format", "size", "write"),
    [
        pytest.param(curve, *setup, id=f"{curve.name}-{setup[0]}")
        for curve in (BN, BLS)
        for setup in setup_files.setups(curve)
    ],
)


@every_setup
def test_a_setup_is_detected_and_described(cli, tmp_path, curve, format, size, write):
    tau = powers(curve, size)
    (path := tmp_path / "setup").write_bytes(write(curve, tau))
    assert pairs(read_points(path, curve=curve.name)) == tau
    assert pairs(read_points(path, curve=curve.name, format=format, count=3)) == tau[:3]
    described = cli("inspect", path, "--curve", curve.name, "--json").json
    assert (described["format"], described["sections"]["tau"]) == (format, size)


@every_setup
def test_a_setup_that_is_cut_says_so(curve, format, size, write):
    data = write(curve, powers(curve, size))
    for cut in (data[:-1], data[:-70]):
        for named in (format, None):
            with pytest.raises(InputError, match="cut short"):
                read_points(cut, curve=curve.name, format=named, count=1)


@every_setup
def test_no_power_of_tau_is_infinity(curve, format, size, write):
    tau = list(powers(curve, size))
    tau[2:4] = None, None
    data = write(curve, tau)
    assert pairs(read_points(data, curve=curve.name, count=2)) == tuple(tau[:2])
    with pytest.raises(InputError, match=r"point 2 is infinity.* hole"):
        read_points(data, curve=curve.name)


def test_a_hole_in_a_lagrange_basis_is_refused_unless_tau_is_one():
    bases = [BN.generator, BN.generator, None]
    with pytest.raises(InputError, match="point 1 is infinity"):
        read_points(files.ptau(BN, 1, powers(BN, 3), bases), section="lagrange", count=2)
    fresh = files.ptau(BN, 1, [BN.generator] * 3, bases)
    assert pairs(read_points(fresh, section="lagrange", count=2)) == tuple(bases[1:])
    with pytest.raises(InputError, match="point 0 is infinity"):
        read_points(files.ptau(BN, 1, [None] * 3))


def test_no_monomial_point_of_ethereums_setup_is_infinity():
    setup = files.kzg_setup(some_points(BLS)[:2], [BLS.generator, None])
    with pytest.raises(InputError, match="point 1 is infinity"):
        read_points(setup.encode(), section="monomial")


def unlikely_infinities():
    points, blank = some_points(BN, 7), (None,) * 7
    key = {5: points, 6: points, 8: points[1:], 9: points}
    bare = (BN.generator, *points[1:])
    yield files.ptau(BN, 2, points), {}, points
    yield files.zkey(BN, 1, 7, 0, 7, key), {"section": "h"}, points
    yield files.zkey(BN, 1, 7, 0, 7, key | {5: blank}), {"section": "a"}, blank
    yield (
        setup_files.bellman_key(BN, 1, dict.fromkeys(("a", "b1", "c", "h"), points)),
        {"section": "h"},
        points,
    )
    for format in ("montgomery", "xy"):
        yield setup_files.array(BN, bare, format), {"format": format}, bare


@pytest.mark.parametrize(
    ("data", "choice", "points"), list(unlikely_infinities()), ids=lambda _: ""
)
def test_infinity_must_be_allowed_where_it_is_only_unlikely(cli, tmp_path, data, choice, points):
    with pytest.raises(InputError, match=r"point \d is infinity.* hole.*--allow-infinity"):
        read_points(data, curve="bn254", **choice)
    assert pairs(read_points(data, curve="bn254", allow_infinity=True, **choice)) == points

    (path := tmp_path / "points").write_bytes(data)
    (scalars := tmp_path / "scalars").write_text("2\n" * 7)
    flags = ["--curve=bn254", *(f"--section={choice[key]}" for key in choice.keys() & {"section"})]
    assert "is infinity" in cli("msm", path, scalars, *flags).refusal()
    assert "is infinity" in cli("precompute", path, "-o", tmp_path / "table", *flags).refusal()
    done = cli("msm", path, scalars, *flags, "--allow-infinity", "--json")
    assert (done.point, done.err) == (BN.msm([2] * 7, points), "")


def test_no_flag_allows_infinity_among_the_powers_of_a_ceremony():
    with pytest.raises(InputError, match="point 2 is infinity"):
        read_points(files.ptau(BN, 1, [*powers(BN, 2), None]), allow_infinity=True)


def test_gnarks_setup_on_a_curve_with_a_wider_g2():
    curve = CURVES["bls24-315"]
    data = setup_files.gnark_srs(curve, powers(curve, 3), compressed=True)
    assert pairs(read_points(data, curve=curve.name)) == powers(curve, 3)


def test_the_top_basis_of_a_ptau_is_true_only_below_the_ceremonys_power():
    bases = powers(BN, 15)
    cut_down = files.ptau(BN, 2, bases[:7], bases, ceremony_power=28)
    assert pairs(read_points(cut_down, section="lagrange", count=8)) == bases[7:]
    for data in (files.ptau(BN, 2, bases[:7], bases), files.ptau(BN, 2, bases[:7], bases[:7], 28)):
        with pytest.raises(InputError, match="up to 4"):
            read_points(data, section="lagrange", count=8)


@pytest.mark.parametrize("compressed", [False, True])
def test_halo2s_lagrange_basis_is_used_whole(compressed):
    tau, basis = powers(BN, 8)[:4], powers(BN, 8)[4:]
    data = setup_files.halo2(BN, tau, basis, compressed)
    assert pairs(read_points(data, curve="bn254", section="lagrange")) == basis
    with pytest.raises(InputError, match="a prefix of it is not a basis"):
        read_points(data, curve="bn254", section="lagrange", count=2)


def test_a_sealed_transcript_needs_its_section_named():
    tau = powers(BN, 5)[1:]
    data = setup_files.aztec(BN, tau)
    with pytest.raises(InputError, match=r"begins after the generator.*--section tau "):
        read_points(data, curve="bn254", format="aztec")
    assert pairs(read_points(data, curve="bn254", section="tau")) == tau


def test_a_transcript_with_two_points_swapped_fails_its_checksum(cli, tmp_path):
    tau = powers(BN, 5)
    swapped = setup_files.aztec(BN, (*tau[:3], tau[4], tau[3]))[:-64]
    (path := tmp_path / "transcript").write_bytes(swapped + setup_files.aztec(BN, tau)[-64:])
    with pytest.raises(InputError, match="BLAKE2b"):
        read_points(path, curve="bn254", count=2)
    assert "BLAKE2b" in cli("inspect", path, "--curve", "bn254").refusal()


@both_curves
@pytest.mark.parametrize("contributions", [None, 2])
def test_a_bellman_key_pairs_with_a_witness_as_a_zkey_does(cli, tmp_path, curve, contributions):
    p, k = some_points(curve, 15), some_scalars(curve)
    sections = {"a": p[:12], "b1": p[1:6], "c": p[3:12], "h": p[6:14]}
    (key := tmp_path / "key").write_bytes(
        setup_files.bellman_key(curve, 3, sections, contributions)
    )
    (witness := tmp_path / "witness").write_bytes(files.wtns(curve, k))
    for name, points in sections.items():
        assert pairs(read_points(key, curve=curve.name, section=name)) == points
    assert cli("msm", key, witness, "--section", "c", "--json").point == curve.msm(k[3:], p[3:12])
    for name in ("b1", "h"):
        cli("msm", key, witness, "--section", name).refusal()


@both_curves
def test_arrays_of_other_programs_are_detected(curve):
    points = some_points(curve)[4:]
    for encoding, compressed in [("xy", False), ("gnark", True)]:
        data = setup_files.array(curve, points, encoding, compressed)
        assert pairs(read_points(data, curve=curve.name)) == points
    for count in range(1, 9):
        for compressed in (False, True) if curve is BLS else (False,):
            data = files.points_file(curve, points[:count], "arkworks-0.3", compressed)
            assert pairs(read_points(data, curve=curve.name)) == points[:count]


@pytest.mark.parametrize(
    ("curve", "points", "format", "cause"),
    [
        (BLS, some_points(BLS), "xy", "hole in a zcash file"),
        (BN, some_points(BN)[6:], "eigenda", "too short"),
        (BN, (None,) * 8 + some_points(BN), "montgomery", "begins with zeros"),
        (BN, (None,) * 8 + some_points(BN), "xy", "begins with zeros"),
    ],
    ids=["xy", "eigenda", "zeros", "zeros in xy"],
)
def test_an_array_that_may_be_something_else_needs_its_format(curve, points, format, cause):
    form = ("gnark", True) if format == "eigenda" else (format,)
    data = setup_files.array(curve, points, *form)
    with pytest.raises(InputError, match=f"{cause}.*--points-format"):
        read_points(data, curve=curve.name)
    assert pairs(read_points(data, curve=curve.name, format=format)) == points


@both_curves
def test_arkworks_0_3_writes_infinity_as_0_1(curve):
    size = files.width(curve.p)
    data = struct.pack("<Q", 1) + bytes(size) + (1 | 1 << 8 * size - 2).to_bytes(size, "little")
    assert pairs(read_points(data, curve=curve.name, format="arkworks-0.3")) == (None,)


@pytest.mark.parametrize(("odd", "infinity"), [(0x80, 0), (0x40, 0x80), (0x80, 0x40)])
def test_the_flags_of_each_release_of_halo2curves(odd, infinity):
    points = some_points(BN)
    numbers = [p[0] | p[1] % 2 * odd << 248 if p else infinity << 248 for p in points]
    records = [number.to_bytes(32, "little") for number in numbers]
    as_json = json.dumps([record.hex() for record in records]).encode()
    for data in (struct.pack("<Q", 12) + b"".join(records), b"".join(records), as_json):
        assert pairs(read_points(data, curve="bn254", format="halo2curves")) == points


def test_halo2curvess_points_are_never_taken_for_arkworkss():
    points = some_points(BN)
    data = files.points_file(BN, points, "arkworks", True)
    as_json = json.dumps(data[8:].hex(" ", 32).split()).encode()
    for format, file in [("arkworks", data), ("text", as_json)]:
        with pytest.raises(InputError, match=f"{format} or halo2curves.*--points-format"):
            read_points(file, curve="bn254")
        assert pairs(read_points(file, curve="bn254", format=format)) == points
    older = data[:8] + b"".join((x | 1 << 254).to_bytes(32, "little") for x, _ in powers(BN, 12))
    with pytest.raises(InputError, match="may be halo2curves points: say so"):
        read_points(older, curve="bn254")


@pytest.mark.parametrize(
    ("encoding", "compressed"),
    [("halo2curves", True), ("arkworks-0.3", True), ("bellman", True), ("aztec", False)],
)
def test_results_are_written_in_these_encodings(encoding, compressed):
    for point in some_points(BN)[2:7]:
        ours = optimsm.Point("bn254", *(point or (None, None)))
        assert ours.to_bytes(encoding, compressed) == files.encode(BN, point, encoding, compressed)


def test_ethereums_other_json():
    points = some_points(BLS, 16)
    strings = ["0x" + files.encode(BLS, point, "zcash", True).hex() for point in points]
    older = json.dumps({"setup_G1": strings[4:8], "setup_G1_lagrange": strings[:4]}).encode()
    assert pairs(read_points(older)) == tuple(points[i] for i in (0, 2, 1, 3))
    assert pairs(read_points(older, section="monomial")) == points[4:8]

    parts = [{"numG1Powers": 4, "powersOfTau": {"G1Powers": strings[i : i + 4]}} for i in (4, 8)]
    for key in ("transcripts", "contributions"):
        data = json.dumps({key: parts}).encode()
        assert pairs(read_points(data, section="monomial")) == points[4:8]
        assert pairs(read_points(data, section="monomial-1")) == points[8:12]
        with pytest.raises(InputError, match="no section 'lagrange', only monomial, monomial-1"):
            read_points(data)
        with pytest.raises(InputError, match="has 4 G1Powers, not numG1Powers"):
            read_points(data.replace(b": 4", b": 5"), section="monomial")


@both_curves
def test_gnarks_witness(curve):
    scalars = list(some_scalars(curve))
    vector = files.scalars_file(curve, scalars, "gnark")
    for public in (0, 5, 12):
        assert list(read_scalars(struct.pack(">II", public, 12 - public) + vector)) == scalars
    with pytest.raises(InputError, match="do not add up"):
        read_scalars(struct.pack(">II", 5, 5) + vector, format="gnark-witness")


@pytest.mark.parametrize("curve", CURVES.values(), ids=CURVES)
def test_scalars_in_montgomery_form(curve):
    size = 8 * -(-curve.r.bit_length() // 64)
    scalars = list(some_scalars(curve))
    data = b"".join(((k << 8 * size) % curve.r).to_bytes(size, "little") for k in scalars)
    assert list(read_scalars(data, curve=curve.name, format="montgomery")) == scalars
    with pytest.raises(InputError, match="scalar 12 is not below"):
        read_scalars(data + curve.r.to_bytes(size, "little"), curve=curve.name, format="montgomery")


def test_scalars_in_montgomery_form_suit_only_their_curve(cli, tmp_path):
    (path := tmp_path / "five").write_bytes(((5 << 256) % BN.r).to_bytes(32, "little"))
    (points := tmp_path / "points").write_text("1,2\n")
    done = cli("msm", points, path, "--curve", "bn254", "--scalars-format", "montgomery", "--json")
    assert done.point == BN.multiply(5, BN.generator)
    with pytest.raises(InputError, match="scalars are for bls12-381"):
        optimsm.msm(read_points(points, curve="bn254"), read_scalars(path, format="montgomery"))


@pytest.mark.parametrize(
    "spell",
    [
        bytes.hex,
        lambda data: f"0x{data.hex().upper()}\r\n",
        lambda data: json.dumps("0x" + data.hex()),
        lambda data: json.dumps(data.hex(" ", 32).split()),
        lambda data: data.hex("\n", -30) + "\n",
    ],
    ids=["bare", "0x", "string", "array", "xxd"],
)
def test_hex_spells_the_bytes_of_a_binary_format(spell):
    scalars = list(some_scalars(BLS, 10))
    for format in ("le", "be"):
        text = spell(files.scalars_file(BLS, scalars, format))
        for data in (text.encode(), text.encode("utf-16")):
            assert list(read_scalars(data, format=format)) == scalars
    call = spell(files.eip2537(some_points(BLS, 10), scalars)).encode()
    assert pairs(read_points(call, format="eip2537")) == some_points(BLS, 10)
    assert list(read_scalars(call, format="eip2537")) == scalars


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"1234567\n" * 8, "cut short"),
        (b"0x1\n" * 8, "cut short"),
        (b"ab" * 48, "cut short"),
        (b"1" * 32, "cut short"),
        ("Gr\xf6\xdfenma\xdf \xe4\n12345\n12345\n1234567\n".encode("cp1252"), "cut short"),
        (b"1234567\n" * 3 + b"123456\n\x1a", "cut short"),
        (("1\n" * 8).encode("utf-16-le"), "cut short"),
        (b'{"blob": "0x%064x"}' % 5 + b" " * 18, "JSON object"),
        (b"0x%064x\nand some more words here    \n" % 5, "more than hex"),
        (b"a message of thirty-two letters." * 2, "has no values"),
    ],
)
def test_text_is_never_summed_as_its_characters(text, cause):
    assert len(text) % 32 == 0
    with pytest.raises(InputError, match=f"is text.*{cause}"):
        read_scalars(text, format="be", reduce=True)


def misnamed():
    yield b"version https://git-lfs.github.com/spec/v1\noid sha256:abc\nsize 6", "Git LFS pointer"
    yield b"/annex/objects/SHA256E-s7--abc.ptau\n", "git-annex pointer"
    yield b"\n<!DOCTYPE html>\n<html>\n404\n</html>".ljust(96), "is HTML"
    yield b'<?xml version="1.0"?><Error/>', "is XML"
    yield b'{"message": "Not Found"}', "message in JSON"
    yield b"404: Not Found", "HTTP error"
    yield gzip.compress(files.wtns(BN, [1, 2, 3]), mtime=0).ljust(256, b"\0"), "gzip"
    yield b"scalars.bin".ljust(257, b"\0") + b"ustar".ljust(255, b"\0"), "tar archive"
    yield files.container(b"r1cs", 1, {1: bytes(40)}), "is a circuit's r1cs"
    yield b"\0asm\1\0\0\0\1".ljust(64, b"\0"), "WebAssembly"
    yield files.container(b"zkyf", 1, {1: bytes(40)}), "one chunk of a key"
    yield base64.b64encode(files.wtns(BN, [1, 2, 3])), "base64"
    yield b'{"protocol": "groth16", "nPublic": 1}', "verification key"


@pytest.mark.parametrize(("data", "cause"), list(misnamed()), ids=lambda each: str(each)[:20])
def test_what_is_no_input_is_named(data, cause):
    for format in (None, "ptau", "text"):
        with pytest.raises(InputError, match=cause):
            read_points(data, format=format)
    for format in (None, "le", "wtns"):
        with pytest.raises(InputError, match=cause):
            read_scalars(data, format=format)


def test_a_file_with_a_signature_is_not_read_as_bare_scalars():
    with pytest.raises(InputError, match="is a wtns, and not in the format le"):
        read_scalars(files.wtns(BN, [1, 2]) + bytes(20), format="le", reduce=True)


@pytest.mark.parametrize(
    "start", [b"\x1f\x8b\x08", b"\x28\xb5\x2f\xfd", b"PK\3\4", b"r1cs", b"\xff\xfe"]
)
def test_a_small_scalar_is_not_taken_for_a_signature(start):
    assert read_scalars(start.ljust(32, b"\0"), format="le")[0] == int.from_bytes(start, "little")


def test_section_headers_that_were_not_filled_in_are_named():
    whole = files.wtns(BN, some_scalars(BN))
    for start, cause in [(12, "a type and a length of 0"), (16, "a section has a length of 0")]:
        with pytest.raises(InputError, match=cause) as caught:
            read_scalars(whole[:start] + bytes(24 - start) + whole[24:])
        assert "cut short" not in str(caught.value)


@pytest.mark.parametrize("flags", [0b001, 0b011, 0b111])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_impossible_flags_are_named(flags, count):
    data = bytearray(files.points_file(BLS, powers(BLS, count), "zcash", True))
    data[0] = data[0] & 0x1F | flags << 5
    for format in (None, "zcash"):
        with pytest.raises(
            InputError, match="point 0 has an invalid combination of flag"
        ) as caught:
            read_points(data, format=format)
        assert "cut short" not in str(caught.value)


@both_curves
@pytest.mark.parametrize("size", [1001, 4800])
def test_an_unknown_layout_says_so_and_lists_the_known(curve, size):
    with pytest.raises(InputError, match="layout is unknown") as caught:
        read_points(setup_files.noise(size), curve=curve.name)
    assert ", ".join(POINTS) in str(caught.value) and "cut short" not in str(caught.value)
