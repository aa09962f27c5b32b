"""A program's scalars are held to what the points are, as the command line's files are."""

from functools import partial

import numpy as np
import pytest

import optimsm
import provers_files as files
from optimsm import Engine, InputError, read_points, read_scalars
from provers_files import BLS, pair, some_points, some_scalars

POINTS, SCALARS = some_points(BLS, 15), some_scalars(BLS)
WITNESS, OTHER = (read_scalars(files.wtns(BLS, values)) for values in (SCALARS, SCALARS[:4]))

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(params=["engine", "saved", "batch", "once"])
def msm_on(request, tmp_path):
    """msm_on(section) gives a function from scalars to their sum over that section of a key."""

    def opened(section):
        points = read_points(files.groth16(BLS), section=section)
        if request.param == "once":
            return partial(optimsm.msm, points, backend="cpu")
        engine = Engine(points, "cpu")
        if request.param == "saved":
            engine.save(tmp_path / section)
            engine = Engine.load(tmp_path / section, "cpu")
        if request.param == "batch":
            return lambda scalars, **more: engine.msm_batch([scalars], **more)[0]
        return engine.msm

    return opened


def test_a_witness_that_does_not_belong_is_refused(msm_on):
    with pytest.raises(InputError, match="not a witness"):
        msm_on("h")(OTHER)
    with pytest.raises(InputError, match=r"has 4 values, and the circuit .* has 12"):
        msm_on("a")(OTHER)


def test_section_c_takes_a_whole_witness_or_its_private_part(msm_on):
    results = map(msm_on("c"), [WITNESS, SCALARS, WITNESS[3:], SCALARS[3:]])
    assert set(map(pair, results)) == {BLS.msm(SCALARS[3:], POINTS[3:12])}


@pytest.mark.parametrize(("section", "first"), [("a", 0), ("b1", 1), ("c", 3), ("h", 6)])
def test_a_part_of_a_section_needs_an_offset(msm_on, section, first):
    with pytest.raises(InputError, match=r"4 scalars use a part .* a slice, or give an offset"):
        msm_on(section)(SCALARS[:4])
    for offset in (0, 2):
        want = BLS.msm(SCALARS[:4], POINTS[first + offset :][:4])
        assert pair(msm_on(section)(SCALARS[:4], offset=offset)) == want


def test_a_slice_of_a_section_takes_any_number_of_scalars():
    points = read_points(files.groth16(BLS), section="a")[:5]
    assert pair(optimsm.msm(points, SCALARS[:4])) == BLS.msm(SCALARS[:4], POINTS[:4])


def test_a_file_as_long_as_section_c_that_begins_with_1_must_be_called_private(msm_on):
    with pytest.raises(InputError, match=r"another circuit's whole witness.*private_part"):
        msm_on("c")(read_scalars(b"1\n" * 9))
    for private in (read_scalars(b"1\n" * 12)[3:], read_scalars(b"1\n" * 9, private_part=True)):
        assert pair(msm_on("c")(private)) == BLS.msm([1] * 9, POINTS[3:12])
    for row, count in [(b"1\n", None), (b"1\n", 12), (b"1\n\n", 12)]:
        with pytest.raises(InputError, match="12 values are too many for a private part of 9"):
            msm_on("c")(read_scalars(row * 12, private_part=True, count=count))
    with pytest.raises(InputError, match="whole witness and no private part"):
        read_scalars(files.wtns(BLS, SCALARS), private_part=True)


def test_the_command_holds_scalars_to_the_whole_section(cli, tmp_path):
    (key := tmp_path / "key").write_bytes(files.groth16(BLS))
    (two := tmp_path / "two").write_text("5\n6\n")
    for section, first in [("a", 0), ("h", 6)]:
        for count in ([], ["--count", 3]):
            assert "--count" in cli("msm", key, two, "--section", section, *count).refusal()
        done = cli("msm", key, two, "--section", section, "--count", 2, "--json")
        assert (done.point, done.err) == (BLS.msm([5, 6], POINTS[first:][:2]), "")
    (ones := tmp_path / "ones").write_text("1\n" * 9)
    assert "--private-part" in cli("msm", key, ones, "--section", "c").refusal()
    done = cli("msm", key, ones, "--section", "c", "--private-part", "--json")
    assert (done.point, done.err) == (BLS.msm([1] * 9, POINTS[3:12]), "")


@pytest.mark.parametrize("format", ["montgomery", "gnark", "text", "table"])
def test_a_bare_array_refuses_a_shorter_wtns(cli, tmp_path, format):
    (wtns := tmp_path / "wtns").write_bytes(files.wtns(BLS, SCALARS))
    text = "".join("{},{}\n".format(*point or (0, 0)) for point in POINTS).encode()
    data = text if format in ("text", "table") else files.points_file(BLS, POINTS, format)
    (array := tmp_path / "array").write_bytes(data)
    if format == "table":
        Engine(read_points(data), "cpu").save(array, force=True)
    assert "has 12 values for 15 points" in cli("msm", array, wtns).refusal()
    with pytest.raises(InputError, match="has 12 values for 15 points"):
        optimsm.msm(read_points(array), WITNESS)
    assert cli("msm", array, wtns, "--count", 12, "--json").point == BLS.msm(SCALARS, POINTS[:12])


def test_bare_powers_of_tau_take_a_shorter_wtns():
    tau = files.powers(BLS, 15)
    points = read_points(files.points_file(BLS, tau, "montgomery"))
    assert pair(optimsm.msm(points, WITNESS)) == BLS.msm(SCALARS, tau[:12])


def test_a_blob_as_bytes_is_refused_until_its_order_is_named():
    basis = read_points(files.kzg_setup(POINTS[6:10], []).encode())
    values = [1 << 240, 2 << 240, 3 << 240, 4 << 240]  # below r in either order
    blob, ordered = files.scalars_file(BLS, values, "be"), [POINTS[i] for i in (6, 8, 7, 9)]
    rows = np.frombuffer(blob, np.uint8).reshape(4, 32)
    for buffer in (blob, bytearray(blob), memoryview(blob), rows):
        for points in (basis, basis[:]):
            with pytest.raises(InputError, match=r'big-endian.*format="be"'):
                optimsm.msm(points, buffer)
    assert pair(optimsm.msm(basis, read_scalars(blob, format="be"))) == BLS.msm(values, ordered)
    small = np.array([[1], [2], [3], [4]], np.uint8)
    assert pair(optimsm.msm(basis, small)) == BLS.msm([1, 2, 3, 4], ordered)


@pytest.mark.parametrize("text", [b"%064x" % 5, b"1234567\n" * 4, b'["1", "2"]'.ljust(32)])
def test_a_buffer_of_text_is_not_summed_as_its_characters(text):
    with pytest.raises(InputError, match="numbers as text"):
        optimsm.msm(read_points(files.points_file(BLS, POINTS, "gnark")), text, reduce=True)
