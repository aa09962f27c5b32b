"""What programs hold scalars and points in gives the right point, or an error that says why not."""

import array
import ctypes
import itertools
import pickle
import time
import types
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import optimsm
import provers_files as files
from optimsm import Engine, InputError
from provers_files import BLS, pair, some_points

ROWS = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]


def expected(scalars, offset=0):
    return BLS.msm(scalars, some_points(BLS)[offset : offset + len(scalars)])


def packed(scalars):
    return files.scalars_file(BLS, scalars, "le")


@pytest.fixture(scope="module")
def engine():
    points = [optimsm.Point(BLS.name, *(point or (None, None))) for point in some_points(BLS)]
    with Engine(points, "cpu") as opened:
        yield opened


class Frame:
    """As in pandas, iterating gives the labels of the columns."""

    columns, ndim = (0, 1), 2

    def __iter__(self):
        return iter(self.columns)


class Column(list):
    """As in pandas, it has labels, but iterating gives the values."""

    ndim = 1

    def keys(self):
        return range(len(self))


def refilled_bytes():
    buffer = bytearray()
    for row in ROWS:
        buffer.clear()
        buffer += packed(row)
        yield buffer


def refilled_limbs():
    limbs = np.zeros((3, 4), np.uint64)
    for row in ROWS:
        limbs[:, 0] = row
        yield memoryview(limbs).toreadonly()


def refilled_list():
    values = []
    for row in ROWS:
        values[:] = row
        yield values


def groups():
    return (group for _, group in itertools.groupby(range(1, 10), lambda k: (k - 1) // 3))


def late_binding():
    return ((3 * row + k for k in (1, 2, 3)) for row in range(3))


@pytest.mark.parametrize(
    "batch", [refilled_bytes, refilled_limbs, refilled_list, groups, late_binding]
)
def test_an_item_of_a_batch_is_read_before_the_next_is_made(engine, batch):
    assert list(map(pair, engine.msm_batch(batch()))) == list(map(expected, ROWS))


@pytest.mark.parametrize("form", [list, iter, np.array])
def test_each_item_may_have_its_own_offset(engine, form):
    results = engine.msm_batch(ROWS, offset=form([9, 0, 4]))
    assert list(map(pair, results)) == list(map(expected, ROWS, [9, 0, 4]))
    assert pair(engine.msm_batch(ROWS, offset=np.array(2))[1]) == expected(ROWS[1], 2)


@pytest.mark.parametrize(
    ("offset", "cause"),
    [
        ([0, 1], "MSM 2 of the batch: has no offset"),
        ([0, 1, 2, 3], "more offsets than items"),
        (itertools.count(), "more offsets than items"),
        ([0, 10, 0], "MSM 1 of the batch: 3 scalars at offset 10 are too many"),
        ([0, "1", 0], "MSM 1 of the batch: offset must be"),
        (np.ma.array([0, 1, 2], mask=[0, 1, 0]), "MSM 1 of the batch: offset must be"),
        (np.zeros((3, 2), int), "offset must be"),
        ({0, 1, 2}, "no order"),
        ({0: 3, 1: 4, 2: 5}, "labels"),
    ],
)
def test_bad_offsets_are_refused(engine, offset, cause):
    with pytest.raises(InputError, match=cause):
        engine.msm_batch(ROWS, offset=offset)


@pytest.mark.parametrize(
    "scalars",
    [
        Column([1, 2, 3]),
        {"a": 1, "b": 2, "c": 3}.values(),
        range(1, 4),
        np.ma.array([1, 2, 3], mask=False),
        np.array([3, 0, 2, 0, 1], ">i2")[::-2],
        np.array([(0, 1), (0, 2), (0, 3)], "u1,<i4")["f1"],
        array.array("H", [1, 2, 3]),
        (ctypes.c_int * 3)(1, 2, 3),
        memoryview(array.array("B", packed([1, 2, 3]))),
        ctypes.create_string_buffer(packed([1, 2, 3]), 96),
        pickle.PickleBuffer(packed([1, 2, 3])),
    ],
    ids=lambda scalars: type(scalars).__name__,
)
@pytest.mark.filterwarnings("error")
def test_unusual_sequences_give_their_values(engine, scalars):
    assert pair(engine.msm(scalars)) == expected([1, 2, 3])


@pytest.mark.parametrize(
    ("scalars", "cause"),
    [
        (Frame(), "not Frame, which has labels"),
        (Counter([1, 2]), "not Counter, which has labels"),
        (types.MappingProxyType({1: 2}), "labels"),
        ({1: 2}.keys(), "labels"),
        (frozenset([1, 2]), "no order"),
        (np.ma.array([1, 2, 3], mask=[0, 1, 0]), "entry 1 of the array is masked"),
        (np.ma.array(np.ones((2, 4), np.uint64), mask=np.eye(2, 4, -1)), "entry 1 .* masked"),
        (np.ma.array([1, 2**70], mask=[0, 1]), "entry 1 .* masked"),
        ([1, np.ma.array(2, mask=True)], "scalar 1 is masked"),
        (array.array("B", range(32)), "two ways"),
        (np.array(5, object), "not ndarray"),
        (np.array(5), r"not \(\) int64"),
        (np.array([1, 2], "m8[s]"), "timedelta64"),
        (np.array(["1", "2"]), "U1"),
        (np.zeros(2, "O,i4"), "scalar 0 is a void"),
        (np.zeros(2, "V32"), "vector of integers"),
        (memoryview(np.ones((2, 2), object)), "not memoryview"),
        (itertools.count(), "too many"),
        (range(2**62), "too many"),
        (np.broadcast_to(np.int8(1), 2**40), "too many"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_could_be_taken_for_something_else_is_refused(engine, scalars, cause):
    with pytest.raises(InputError, match=cause):
        engine.msm(scalars)


def test_bytes_from_ctypes_are_refused_until_their_meaning_is_given(engine):
    data = (ctypes.c_uint8 * 64).from_buffer_copy(packed([1, 2]))
    with pytest.raises(InputError, match=r"c_uint8 can be read in two ways.*memoryview"):
        engine.msm(data)
    assert pair(engine.msm(memoryview(data))) == expected([1, 2])


@pytest.mark.parametrize(
    "batch", [{(1,), (2,)}, {(1,): [2]}, {1: 2}.items(), Frame(), "12", np.array(1)]
)
def test_a_batch_is_a_sequence(engine, batch):
    with pytest.raises(InputError, match="a batch must be a sequence"):
        engine.msm_batch(batch)


@pytest.mark.parametrize(
    "source",
    [
        np.array([1, 2, 3, 4], object),
        np.zeros(2, "O,i8"),
        (ctypes.c_char_p * 4)(b"1"),
        (ctypes.py_object * 4)(1, 2, 3, 4),
        np.ma.array(np.zeros(32, np.uint8), mask=True),
    ],
    ids=lambda source: type(source).__name__,
)
def test_pointers_and_hidden_values_are_not_a_files_bytes(source):
    with pytest.raises(InputError, match=r"a buffer of bytes|masked"):
        optimsm.read_scalars(source, format="le")


def test_an_array_of_any_shape_may_hold_a_files_bytes():
    records = np.frombuffer(packed([1, 2]), [("Odd", "<u8", 4)])
    assert list(optimsm.read_scalars(records, format="le")) == [1, 2]
    assert list(optimsm.read_scalars(np.empty((3, 0)), format="le")) == []


@pytest.mark.parametrize("unit", ["1f", "1F", "0", "\n", " ", "1 ", ",", "a/", "\n,"])
def test_long_text_in_the_place_of_a_name_is_refused_at_once(cli, unit):
    text = "1" + unit * 2**17 + "!z"
    start = time.process_time()
    for path in (text, Path(text)):
        with pytest.raises(InputError) as caught:
            optimsm.read_scalars(path)
        assert len(str(caught.value)) < 100
    for arguments in (["--output", text], ["--memory", text], ["--device-ids", text]):
        assert cli("msm", "points", "scalars", *arguments).status == 2
    assert time.process_time() - start < 10  # a quadratic pattern would take many minutes


def test_an_error_spells_out_control_characters():
    with pytest.raises(InputError, match=r"^\\x1b\[2J: cannot read"):
        optimsm.read_points("\x1b[2J")


def test_a_set_of_points_is_refused_and_a_dicts_keys_keep_their_order():
    terms = {optimsm.Point(BLS.name, *point): k for k, point in enumerate(some_points(BLS)[:2], 5)}
    assert pair(optimsm.msm(terms.keys(), terms.values())) == expected([5, 6])
    with pytest.raises(InputError, match="not set, which has no order"):
        optimsm.msm(set(terms), [5, 6])
