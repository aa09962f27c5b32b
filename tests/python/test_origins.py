"""Bases know what they are, whichever way they reach an engine."""

import pickle
import struct

import pytest

import optimsm
import provers_files as files
from optimsm import Engine, InputError, read_points
from provers_files import BLS, pair, sealed, some_points, some_scalars

POINTS, POWERS, SCALARS = some_points(BLS, 15), files.powers(BLS, 15), some_scalars(BLS)


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "key").write_bytes(files.groth16(BLS))
    (tmp_path / "ptau").write_bytes(files.ptau(BLS, 2, POWERS[:7], POWERS))
    (tmp_path / "setup").write_text(files.kzg_setup(POINTS[:4], POINTS[:4]))
    (tmp_path / "witness").write_bytes(files.wtns(BLS, SCALARS))
    (tmp_path / "other").write_bytes(files.wtns(BLS, SCALARS[:4]))
    (tmp_path / "two.txt").write_text("5\n6\n")


def saved(points):
    Engine(points, "cpu").save("table")


def pickled(points):
    saved(pickle.loads(pickle.dumps(points)))


def sliced_whole(points):
    saved(points[:])


def saved_twice(points):
    saved(points)
    Engine.load("table", "cpu").save("table")


def read_back(points):
    saved(points)
    saved(read_points("table"))


@pytest.mark.parametrize("route", [saved, pickled, sliced_whole, saved_twice, read_back])
def test_a_saved_engine_takes_the_scalars_that_its_section_takes(cli, route):
    route(read_points("key", section="h"))
    assert "not a witness" in cli("msm", "table", "other").refusal()

    route(read_points("key", section="a"))
    assert "the circuit of table has 12" in cli("msm", "table", "other").refusal()
    assert "another circuit's witness" in cli("msm", "table", "two.txt").refusal()

    route(read_points("key", section="c"))
    assert cli("msm", "table", "witness", "--json").point == BLS.msm(SCALARS[3:], POINTS[3:12])

    route(read_points("ptau", section="lagrange", count=4))
    assert "part of a Lagrange basis of size 4" in cli("msm", "table", "two.txt").refusal()

    route(read_points("setup"))
    assert "Lagrange basis" in cli("msm", "table", "two.txt").refusal()
    done = cli("msm", "table", "two.txt", "--count", 2, "--json")
    assert (done.point, done.err) == (BLS.msm([5, 6], [POINTS[0], POINTS[2]]), "")


def test_a_slice_knows_its_place_and_takes_any_part(cli):
    saved(read_points("ptau", section="lagrange", count=4)[1:][1:])
    assert pair(Engine.load("table", "cpu").msm([7])) == BLS.multiply(7, POWERS[5])
    assert cli("inspect", "table", "--json").json["origin"] == {
        "format": "ptau",
        "section": "lagrange",
        "role": "lagrange",
        "size": 4,
        "first": 2,
        "witness": None,
    }
    assert "ptau, section lagrange, 2 of its 4 points from index 2" in cli("inspect", "table").out


def test_a_slice_of_a_key_still_refuses_what_its_section_refuses(cli):
    saved(read_points("key", section="h")[2:])
    assert "not a witness" in cli("msm", "table", "other").refusal()
    saved(read_points("key", section="c")[1:])
    assert "the circuit of table has 12" in cli("msm", "table", "other").refusal()
    assert "too many" in cli("msm", "table", "witness").refusal()


def test_inspect_shows_the_part_of_a_witness(cli):
    cli("precompute", "key", "--section", "c", "-o", "table")
    document = cli("inspect", "table", "--json").json
    assert (document["version"], document["origin"]["witness"]) == (2, {"first": 3, "size": 12})
    assert "a witness of 12 values, from index 3 on" in cli("inspect", "table").out


def version_2(role=3, witness=(3, 12), names=(b"zkey", b"c"), size=9, first=0):
    """A table of one plane for section c of the key, in version 2 of docs/tables.md."""
    plain = files.table(BLS, 1, POINTS[3:12], 16, 1, 8, version=2)
    header = sealed(plain[:36] + struct.pack("<IIII8x", role, *witness, 1))
    return header + plain[64:] + sealed(struct.pack("<32s32sQQ", *names, size, first) + header[60:])


def test_version_2_is_as_documented(tmp_path):
    Engine(read_points("key", section="c"), "cpu", window=16, precompute=False).save("table")
    assert (tmp_path / "table").read_bytes() == version_2()


def refusal(path, data):
    path.unlink(missing_ok=True)
    path.write_bytes(data)
    with pytest.raises(InputError, match="the table is corrupt") as caught:
        optimsm.read_points(path)
    return str(caught.value)


def test_a_flipped_bit_in_the_origin_is_refused(tmp_path):
    whole = version_2()
    for position in range(len(whole) - 88, len(whole)):
        damaged = bytearray(whole)
        damaged[position] ^= 1 << position % 8
        assert "origin fails its checksum" in refusal(tmp_path / "table", damaged)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"role": 5}, "unknown role 5"),
        ({"role": 256 + 3}, "unknown role 259"),
        ({"role": 1}, "a role that takes none"),
        ({"witness": (3, 13)}, "does not end where"),
        ({"first": 1}, "has no 9 from index 1"),
        ({"first": 2**64 - 1}, "has no 9 from"),
        ({"size": 2**64 - 1}, "2^32 values"),
        ({"names": (b"\x1b[2J", b"c")}, "printable"),
        ({"names": (b"zkey", b"c" * 32)}, "at most 31"),
    ],
)
def test_an_origin_with_a_good_checksum_is_still_checked(tmp_path, fields, cause):
    assert cause in refusal(tmp_path / "table", version_2(**fields))
