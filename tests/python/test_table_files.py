"""Tables on disk: the format, and what happens to damaged ones."""

import os
import pickle
import resource
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

import optimsm
import provers_files as files
from optimsm import Engine, InputError, _native, workloads
from provers_files import BLS, pair, sealed, some_points, some_scalars
from reference import CURVES, GROUPS
from release_tables import LATER_RELEASE, OUTSIDER, RELEASE, release_tables

BN = CURVES["bn254"]
VERSION_1 = Path(__file__).parent / "data" / "version-1.table"
"""Six BN254 points, with a window of 16 bits, 4 planes and 2 rounds. It must load for ever."""


def refusal(tmp_path, data):
    path = tmp_path / "damaged.table"
    path.unlink(missing_ok=True)  # overwriting makes some file systems wait for the disk
    path.write_bytes(data)
    with pytest.raises(InputError, match=f"^{path}: ") as caught:
        Engine.load(path, "cpu")
    return str(caught.value)


def in_version_2(table):
    """A table of version 1 and of the role plain, as docs/tables.md has it once it is checked."""
    header = sealed(table[:8] + struct.pack("<I", 2) + table[12:48] + struct.pack("<I8x", 1))
    (points,) = struct.unpack_from("<Q", table, 16)
    return header + table[64:] + sealed(struct.pack("<64xQQ", points, 0) + header[60:])


def with_point(table, plane, index, change):
    """The table with change(bytes) for one point, and with that block's checksum to match."""
    version, _, points, _, planes = struct.unpack_from("<IIQII", table, 8)
    blocks = -(-points // 4096)
    checksums = len(table) - 88 * (version == 2) - 4 * planes * blocks
    size = (checksums - 64) // (planes * points)
    data, start = bytearray(table), 64 + plane * points * size
    point = slice(start + index * size, start + (index + 1) * size)
    data[point] = change(table[point])
    block = index // 4096
    covered = data[start : start + points * size][block * 4096 * size :][: 4096 * size]
    struct.pack_into("<I", data, checksums + 4 * (plane * blocks + block), zlib.crc32(covered))
    return data


def test_version_1_is_as_documented_and_is_written_back_as_version_2(tmp_path):
    assert VERSION_1.read_bytes() == files.table(BN, 2, some_points(BN, 6), 16, 4, 2)
    with Engine.load(VERSION_1, "cpu") as engine:
        assert pair(engine.msm(some_scalars(BN, 6))) == files.expected(BN, 6)
        plan = engine.stats.plan
        assert (engine.curve, plan.window, plan.planes, plan.rounds) == ("bn254", 16, 4, 2)
        engine.save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == in_version_2(VERSION_1.read_bytes())


@pytest.mark.parametrize("table", list(release_tables()), ids=str)
def test_a_table_of_a_release_gives_its_sum_and_is_saved_whole(cli, table, tmp_path):
    path, version, curve, points = table
    scalars = some_scalars(curve)[: len(points)]
    with Engine.load(path, "cpu") as engine:
        assert pair(engine.msm(scalars)) == curve.msm(scalars, points)
        engine.save(tmp_path / "again")
    old, new = (cli("inspect", each, "--json").json for each in (path, tmp_path / "again"))
    assert (old["version"], old["checked"], new["version"], new["checked"]) == (
        version,
        False,
        2,
        True,
    )
    assert new["origin"] == old["origin"]
    planes = (tmp_path / "again").read_bytes()[64:-88]
    assert planes == path.read_bytes()[64 : -88 if version == 2 else None]
    assert files.pairs(optimsm.read_points(tmp_path / "again")) == points


@pytest.mark.parametrize("name", ["bls12-381", "bls12-381-g2", "bn254", "bn254-g2", "bls12-377"])
def test_the_tables_of_the_releases_give_their_sums_on_a_simulated_card(name):
    """One table for each release and version, since a card takes a second for each."""
    tables = {(t.path.parent, t.version): t for t in release_tables() if t.curve.name == name}
    releases = {LATER_RELEASE} if name.endswith("-g2") else {RELEASE, LATER_RELEASE}
    assert {folder for folder, _ in tables} == releases
    for path, _, curve, points in tables.values():
        scalars = some_scalars(curve)[: len(points)]
        with Engine.load(path, "sim") as engine:
            assert pair(engine.msm(scalars)) == curve.msm(scalars, points), path


def test_a_point_outside_the_subgroup_is_found_when_its_table_is_loaded(cli, tmp_path):
    points = [*some_points(BLS, 2), files.outside_subgroup(), BLS.generator]
    source, scalars = tmp_path / "points", tmp_path / "scalars.txt"
    source.write_bytes(files.points_file(BLS, points, "zcash"))
    scalars.write_text("5\n6\n0\n7\n")
    built, saved, resaved = (tmp_path / name for name in ("built", "saved", "resaved"))
    cli("precompute", source, "--points-format", "zcash", "--no-validate", "-o", built)
    unchecked = optimsm.read_points(source, format="zcash", validate=False)
    Engine(pickle.loads(pickle.dumps(unchecked[:3])), "cpu").save(saved)
    Engine.load(built, "cpu", validate=False).save(resaved)

    for path in (built, saved, resaved, OUTSIDER):
        for load in (Engine.load, optimsm.read_points):
            with pytest.raises(InputError, match=f"^{path}: point 2 is not in the prime-order"):
                load(path)
        assert cli("inspect", path, "--json").json["checked"] is False
    assert "point 2 is not in the prime" in cli("msm", built, scalars, "--verify").refusal()
    want = BLS.msm([5, 6, 0, 7], points)
    assert cli("msm", built, scalars, "--no-validate", "--json").point == want


@pytest.mark.parametrize("validate", [False, True])
def test_a_table_records_whether_its_points_were_checked(cli, tmp_path, validate):
    source, table = tmp_path / "points", tmp_path / "table"
    source.write_bytes(files.points_file(BLS, some_points(BLS), "zcash"))
    points = optimsm.read_points(source, format="zcash", validate=validate)
    for each in (points, points[2:], pickle.loads(pickle.dumps(points))):
        Engine(each, "cpu").save(table)
        assert cli("inspect", table, "--json").json["checked"] is validate
    Engine.load(table, "cpu", validate=False).save(table)
    assert cli("inspect", table, "--json").json["checked"] is validate
    with Engine.load(table, "cpu") as engine:
        assert pair(engine.msm(some_scalars(BLS))) == files.expected(BLS)
        engine.save(table)
    assert cli("inspect", table, "--json").json["checked"] is True


def flipped(point):
    return bytes([point[0] ^ 1]) + point[1:]


def without_y(point):
    """Doubling such a point gives infinity, so a check of the result would miss it."""
    return point[:48] + bytes(48)


def unreduced(point):
    return (int.from_bytes(point[:48], "little") + BLS.p).to_bytes(48, "little") + point[48:]


@pytest.mark.parametrize("plane", [0, 1, 7])
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (flipped, "is not on the curve"),
        (without_y, "is not on the curve"),
        (unreduced, "has a coordinate that is not below"),
    ],
)
def test_a_bad_point_under_a_good_checksum_is_named(cli, tmp_path, plane, change, cause):
    old = (LATER_RELEASE / "bls12-381.table").read_bytes()
    cause = f"the table is corrupt: point 2 of plane {plane} {cause}"
    for table in (old, in_version_2(old)):
        assert cause in refusal(tmp_path, with_point(table, plane, 2, change))
        with pytest.raises(InputError, match=cause):
            Engine.load(tmp_path / "damaged.table", "cpu", validate=False)
        assert cause in cli("inspect", tmp_path / "damaged.table").refusal()


@pytest.mark.parametrize(("plane", "named"), [(0, 1), (3, 3)])
def test_a_point_that_is_zeroed_in_one_plane_is_named(tmp_path, plane, named):
    zeroed = with_point(VERSION_1.read_bytes(), plane, 4, lambda point: bytes(len(point)))
    assert f"point 4 of plane {named} is no multiple" in refusal(tmp_path, zeroed)


def test_a_bad_point_of_g2_is_named(tmp_path):
    table = with_point((LATER_RELEASE / "bn254-g2.table").read_bytes(), 5, 3, flipped)
    assert "point 3 of plane 5 is not on the curve" in refusal(tmp_path, table)


def test_a_table_of_the_release_keeps_what_it_knew_of_its_section(cli, tmp_path):
    witness, other = tmp_path / "witness", tmp_path / "other"
    witness.write_bytes(files.wtns(BLS, some_scalars(BLS)))
    other.write_bytes(files.wtns(BLS, some_scalars(BLS)[:3]))
    want = BLS.msm(some_scalars(BLS)[3:], some_points(BLS, 15)[3:12])
    assert cli("msm", RELEASE / "c.table", witness, "--json").point == want
    for name, cause in (("a", "has 12"), ("h", "not a witness"), ("lagrange", "Lagrange basis")):
        assert cause in cli("msm", RELEASE / f"{name}.table", other).refusal()
    document = cli("inspect", RELEASE / "c-prefix.table", "--json").json
    assert (document["version"], document["origin"]["witness"]) == (1, {"first": 3, "size": 12})


@pytest.mark.parametrize("curve", GROUPS.values(), ids=GROUPS)
def test_a_saved_engine_loads(curve, tmp_path):
    points = [optimsm.Point(curve.name, *(p or (None, None))) for p in some_points(curve)]
    Engine(points, "cpu", window=12).save(tmp_path / "table")
    assert pair(Engine.load(tmp_path / "table").msm(some_scalars(curve))) == files.expected(curve)
    assert list(optimsm.read_points(tmp_path / "table", count=7)) == points[:7]


def test_a_table_of_no_points_loads(tmp_path):
    Engine(workloads.Bases("bn254").points(0)).save(tmp_path / "table")
    assert Engine.load(tmp_path / "table").msm([]).is_infinity


def test_a_flipped_bit_anywhere_is_refused(tmp_path):
    whole = VERSION_1.read_bytes()
    for position in range(len(whole)):
        damaged = bytearray(whole)
        damaged[position] ^= 1 << position % 8
        cause = "not an optimsm table" if position < 8 else "checksum"
        assert cause in refusal(tmp_path, damaged) or position in range(8, 12)


def test_every_block_of_a_long_table_is_verified(tmp_path, cli):
    path, scalars = tmp_path / "long.table", tmp_path / "one.txt"
    bases = workloads.Bases("bn254")
    Engine(bases.points(4096 + 5), "cpu", memory=2 * 4101 * 64, window=16).save(path)
    values = workloads.scalars("bn254", 10)
    assert Engine.load(path).msm(values, offset=4090) == bases.msm(values, 4090)

    off_the_curve = with_point(path.read_bytes(), 1, 4099, flipped)
    assert "point 4099 of plane 1 is not on the curve" in refusal(tmp_path, off_the_curve)

    damaged = bytearray(path.read_bytes())
    damaged[64 + 2 * 4101 * 64 - 1] ^= 4
    assert "plane 1 fails its checksum in the block from point 4096" in refusal(tmp_path, damaged)
    scalars.write_text("1\n")
    with pytest.raises(InputError, match="plane 1 fails"):
        optimsm.read_points(tmp_path / "damaged.table")
    for arguments in (["msm", scalars], ["inspect"]):
        line = cli(arguments[0], tmp_path / "damaged.table", *arguments[1:]).refusal()
        assert "damaged.table: the table is corrupt" in line


def test_a_wrong_length_is_refused(tmp_path):
    whole = VERSION_1.read_bytes()
    for length in (8, 63, 64, 65, len(whole) // 2, len(whole) - 1):
        assert "cut short" in refusal(tmp_path, whole[:length])
    assert "too long" in refusal(tmp_path, whole + b"\0")


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ({"version": 3}, "version 3, newer than"),
        ({"number": 99}, "curve number 99"),
        ({"planes": 3}, "describes no table"),
        ({"rounds": 0}, "describes no table"),
        ({"window": 0}, "describes no table"),
    ],
)
def test_a_header_with_a_good_checksum_is_still_checked(tmp_path, header, cause):
    fields = {"number": 2, "window": 16, "planes": 4, "rounds": 2} | header
    assert cause in refusal(tmp_path, files.table(BN, points=[None], **fields))


def test_the_window_is_the_tables():
    with pytest.raises(InputError, match="built for a window of 16 bits, not 12"):
        Engine.load(VERSION_1, window=12)


def overwrite(path):
    """Writes another sound table of the same length over the file, in place."""
    with path.open("r+b") as file:
        file.write(files.table(BN, 2, some_points(BN, 12)[6:], 17, 4, 2))


def cut(path):
    os.truncate(path, 0)


def damage(path):
    with path.open("r+b") as file:
        file.seek(64)
        file.write(bytes(64))


@pytest.mark.parametrize("change", [overwrite, cut, damage, Path.unlink])
def test_what_happens_to_the_file_later_changes_no_result(tmp_path, change):
    path = tmp_path / "table"
    path.write_bytes(VERSION_1.read_bytes())
    engine, points = Engine.load(path, "cpu"), optimsm.read_points(path)
    change(path)
    assert pair(engine.msm(some_scalars(BN, 6))) == files.expected(BN, 6)
    assert files.pairs(points) == some_points(BN, 6)
    engine.save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == in_version_2(VERSION_1.read_bytes())


@pytest.mark.parametrize("change", [overwrite, cut, damage])
def test_a_change_between_the_header_and_the_points_is_refused(tmp_path, change):
    path = tmp_path / "table"
    path.write_bytes(VERSION_1.read_bytes())
    os.utime(path, (0, 0))
    opened = _native.TableFile(bytes(path))
    change(path)
    with pytest.raises(InputError, match="table: changed while it was being read"):
        opened.load(0, 6, True, True, 1, None)


def test_another_table_with_the_same_time_of_change_is_refused(tmp_path):
    path = tmp_path / "table"
    path.write_bytes(VERSION_1.read_bytes())
    os.utime(path, (0, 0))
    opened = _native.TableFile(bytes(path))
    overwrite(path)
    os.utime(path, (0, 0))
    with pytest.raises(InputError, match="table: changed while it was being read"):
        opened.load(0, 6, True, True, 1, None)


def test_a_table_that_memory_cannot_hold_is_not_called_a_bad_file(tmp_path):
    points, cap = 2**26, 2**31
    header = struct.pack("<8sIIQIII24x", b"OPTIMSM\x1a", 1, 2, points, 16, 1, 8)
    (tmp_path / "table").write_bytes(sealed(header))
    os.truncate(tmp_path / "table", 64 + points * 64 + points // 4096 * 4)
    (tmp_path / "one.txt").write_text("1\n")
    done = subprocess.run(
        [sys.executable, "-m", "optimsm", "msm", "table", "one.txt", "--backend", "cpu"],
        cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 3 and "out of memory" in done.stderr


def test_saving_replaces_a_table_that_is_in_use(tmp_path):
    path, link = tmp_path / "table", tmp_path / "link"
    path.write_bytes(VERSION_1.read_bytes())
    path.chmod(0o640)
    link.symlink_to(path)
    old = Engine.load(link, "cpu")
    Engine(workloads.Bases("bn254").points(2)).save(link)
    assert pair(old.msm(some_scalars(BN, 6))) == files.expected(BN, 6)
    assert (len(Engine.load(path)), path.stat().st_mode & 0o777) == (2, 0o640)
    assert sorted(tmp_path.iterdir()) == [link, path] and link.is_symlink()


@pytest.mark.parametrize(("name", "cause"), [("no/such", "cannot write"), (".", "not a regular")])
def test_a_bad_destination_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        Engine.load(VERSION_1).save(tmp_path / name)
