"""Points of G2 in each format and section that holds them."""

import json

import pytest

import optimsm
import provers_files as files
import setup_files
from optimsm import InputError, read_points
from provers_files import BLS, BLS_G2, BN_G2, pairs, powers, some_points, some_scalars
from reference import CURVES, G2, Pair
from sample_files import write_groth16

each_group = pytest.mark.parametrize("group", G2.values(), ids=G2)


@each_group
@pytest.mark.parametrize("format", ["arkworks", "gnark", "zcash", "montgomery", "xy"])
def test_arrays_are_read_detected_and_written(group, format):
    points = some_points(group)
    if (group, format) == (BN_G2, "zcash"):
        with pytest.raises(InputError, match="no zcash encoding"):
            read_points(bytes(128), curve=group.name, format=format)
        return
    for compressed in (False,) if format in ("montgomery", "xy") else (False, True):
        data = files.points_file(group, points, format, compressed)
        read = read_points(data, curve=group.name, format=format)
        assert pairs(read) == points
        assert data.endswith(b"".join(point.to_bytes(format, compressed) for point in read))
        is_doubtful = format == "xy" or (group, format, compressed) == (BN_G2, "arkworks", True)
        assert is_doubtful or pairs(read_points(data, curve=group.name)) == points


@each_group
def test_text(group):
    points = some_points(group)
    nested = [[*map(list, p), [1, 0]] if p else [[0, 0], [1, 0], [0, 0]] for p in points]
    for text in (
        json.dumps(nested),
        json.dumps([p and dict(zip("xy", p, strict=True)) for p in points]),
        "\n".join(",".join(map(str, (*p[0], *p[1]))) if p else "inf" for p in points),
        "\n".join(files.encode(group, p, "arkworks").hex() for p in points),
    ):
        assert pairs(read_points(text.encode(), curve=group.name)) == points
    with pytest.raises(InputError, match="has a field count of 2, where x and y take 4"):
        read_points(b"1,2\n3,4\n", curve=group.name)


@each_group
def test_the_section_of_each_setup(group):
    curve = CURVES[group.name.removesuffix("-g2")]
    for format, size, write in setup_files.setups(curve):
        if format == "zkey":
            continue
        data = write(curve, powers(curve, size))
        for choice in ({"curve": curve.name, "section": "tau-g2"}, {"curve": group.name}):
            read = read_points(data, **choice)
            assert len(read) >= 2 and pairs(read) == powers(group, len(read)), format
        with pytest.raises(InputError, match=f"section tau holds points of {curve.name}, not of"):
            read_points(data, curve=group.name, section="tau")


def test_a_key_s_section_takes_the_witness_also_through_a_table(cli, tmp_path):
    zkey, wtns = write_groth16(tmp_path, BLS, steps=3)
    points = [p and (Pair(*p[0]), Pair(*p[1])) for p in pairs(read_points(zkey, section="b2"))]
    assert b"".join(files.encode(BLS_G2, p, "montgomery") for p in points) in zkey.read_bytes()
    want = BLS_G2.msm(optimsm.read_scalars(wtns), points)
    assert cli("msm", zkey, wtns, "--section", "b2", "--json").point == want
    assert cli("precompute", zkey, "--section", "b2", "-o", tmp_path / "table").status == 0
    assert cli("msm", tmp_path / "table", wtns, "--json").point == want
    on_a_card = "msm", zkey, wtns, "--section", "b2", "--backend", "sim"
    assert cli(*on_a_card, "--json").point == want
    line = cli(*on_a_card, "--profile", "large").refusal(3)
    assert "there is no card for bls12-381-g2 in profile large, only in default, small" in line


@each_group
def test_a_result_is_written_as_text_and_read_back(cli, tmp_path, group):
    points, scalars = some_points(group)[:3], some_scalars(group, 3)
    (tmp_path / "points").write_text(json.dumps(points))
    (tmp_path / "scalars").write_text(json.dumps(scalars))
    paths = (tmp_path / name for name in ("points", "scalars"))
    done = cli("msm", *paths, "--curve", group.name, "-o", tmp_path / "sum")
    assert "\nx.c1 " in done.out
    assert pairs(read_points(tmp_path / "sum", curve=group.name)) == (group.msm(scalars, points),)


@each_group
@pytest.mark.parametrize("size", [2, 300])
def test_a_point_outside_the_subgroup_is_found(group, size):
    outsider = files.point_off_the_subgroup(group)
    errors = [outsider, group.multiply(group.r, outsider)]
    if group is BLS_G2:  # the cofactor has the factor 13 twice
        order = files.twist_order(group)
        errors.append(group.multiply(order // 13**2, outsider))
    for error in errors:
        points = list(some_points(group, size))
        points[1] = group.add(points[1], error)
        points[-1] = group.add(points[-1], group.negate(error)) if size > 2 else points[-1]
        assert error and group.multiply(group.r, points[1])
        with pytest.raises(InputError, match="point 1 is not in the prime-order subgroup"):
            read_points(files.points_file(group, points, "xy"), curve=group.name, format="xy")


def test_g1_s_name_on_a_file_of_g2_is_corrected():
    data = files.points_file(BN_G2, some_points(BN_G2), "gnark")
    with pytest.raises(InputError, match="may hold bn254-g2 points"):
        read_points(data, curve="bls12-381")
    with pytest.raises(InputError, match=r"it is a pair \(c0, c1\)"):
        optimsm.msm([optimsm.Point(BN_G2.name, 1, 2)], [1])
