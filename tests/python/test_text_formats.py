"""Text as people save it gives the clean file's values, or a message that names the cause."""

import json
import pickle
import random
import re
import subprocess
import sys
import traceback
from copy import copy
from functools import partial
from operator import itemgetter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import optimsm
import provers_files as files
from optimsm import InputError, read_points, read_scalars
from provers_files import BLS, pairs, some_points, some_scalars
from reference import CURVES

SCALARS = list(some_scalars(BLS))
POINTS = some_points(BLS)

pytestmark = pytest.mark.filterwarnings("error")

SPELLINGS = {
    "decimal": str,
    "signed": "{:+}".format,
    "0x": "{:#x}".format,
    "0X": "{:#X}".format,
    "bare": "{:x}".format,
    "padded": "{:096X}".format,
    "quoted": '"{}"'.format,
    "single-quoted": "' {:#x} '".format,
    "formula": '="{}"'.format,
}
SAVINGS = {
    "plain": lambda lines: "\n".join(lines).encode(),
    "crlf": lambda lines: "".join(f"{line}\r\n" for line in lines).encode(),
    "cr": lambda lines: "\r".join(lines).encode(),
    "bom": lambda lines: "\n".join(lines).encode("utf-8-sig"),
    "utf-16": lambda lines: "\r\n".join(lines).encode("utf-16"),
    "blank lines": lambda lines: ("\n" + "\n \n".join(lines) + "\n,,\n").encode(),
    "spaces": lambda lines: "\n".join(f" \t{line}\u00a0 " for line in lines).encode(),
    "comments": lambda lines: ("# caf\xe9\n" + " // 7\n#5\n".join(lines)).encode("latin-1"),
    "header": lambda lines: "\n".join(['"x value"', *lines]).encode(),
    "trailing commas": lambda lines: ",\n".join(lines).encode(),
    "trailing semicolons": lambda lines: ";;\n".join(lines).encode(),
}


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_each_spelling_survives_each_way_of_saving(save):
    for spell in SPELLINGS.values():
        assert list(read_scalars(save(list(map(spell, SCALARS))), count=12)) == SCALARS
        for separator in (",", " ; ", "\t", " ", "|"):
            lines = [separator.join(map(spell, point or (0, 0))) for point in POINTS]
            assert pairs(read_points(save(lines), count=12, validate=False)) == POINTS


@pytest.mark.parametrize("curve", CURVES.values(), ids=CURVES)
def test_hex_strings_are_in_the_customary_encoding(curve):
    points, scalars = some_points(curve), list(some_scalars(curve))
    encoding = "gnark" if curve.name == "bls24-315" else "arkworks"
    read = partial(read_points, curve=curve.name, format="text", validate=False)
    for compressed in (False, True):
        strings = [files.encode(curve, point, encoding, compressed).hex() for point in points]
        for text in (
            "point\n0X" + "\n".join(strings).upper(),
            json.dumps(strings),
            ";".join(strings),
        ):
            assert pairs(read(text.encode())) == points
    assert list(read_scalars(json.dumps(scalars).encode(), curve=curve.name)) == scalars


@pytest.mark.parametrize(
    "item",
    [
        lambda p: p,
        lambda p: [str(v) for v in ((*p, 1) if p else (0, 1, 0))],
        lambda p: dict(zip("xy", map(hex, p) if p else (None, None), strict=True)),
    ],
    ids=["numbers", "snarkjs", "objects"],
)
def test_json_pairs(item):
    assert pairs(read_points(json.dumps(list(map(item, POINTS)), indent=1).encode())) == POINTS


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("wtns_value\n5\n", [5]),
        ("2024 export\n\nScalars\n5\n", [5]),
        (",value\n,5\n,6\n", [5, 6]),
        ("5\n\ufeff6\n", [5, 6]),
        ("5;6;\n\n", [5, 6]),
        ("sep=;\r\n5;6;7", [5, 6, 7]),
        ("100; 200; 300", [100, 200, 300]),
        ('"100","200"', [100, 200]),
        ('2024-01-05\nDec 2024\nWitness (12" run)\nscalar\n5\n', [5]),
        ("5\r\n6\r\n\x1a", [5, 6]),
        ("10\n0x10\n007\n", [10, 16, 7]),
        ("1, 2, 30", [1, 2, 30]),
        ("ff\n1A\n", [255, 26]),
        ("0" * 63 + "1\n" + "0" * 64, [1, 0]),
        ('["1", 2, "0x3"]', [1, 2, 3]),
        ("sep=,\nscalar\n5\n6\n", [5, 6]),
        ("sep=|\r\n5|\r\n6|\r\n", [5, 6]),
        ('Export of 2024-05-01;\n"";\nValue (hex);\n0x5;\n', [5]),
        ("Witness\nof circuit 7\n\nw\n5\n\n\n", [5]),
        ("## Scalars\n5 #five\n# and\n6\n", [5, 6]),
        ("1234567890123450\n1234567890123451\n", [1234567890123450, 1234567890123451]),
    ],
)
def test_small_files(text, values):
    assert list(read_scalars(text.encode())) == values


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32", "utf-16-le", "shift_jis"])
def test_a_header_in_another_script(encoding):
    text = "# saved by a spreadsheet\n\u30b9\u30ab\u30e9\u30fc\n1\n2\n"
    assert list(read_scalars(text.encode(encoding), count=2)) == [1, 2]


FAILURES = [
    "Err:502",
    "NaN",
    "l23",
    "Ox1f",
    "WAHR",
    "n.d.",
    "Error",
    "Fehler",
    "Invalid Number",
    "no value",
    "NaT",
]
MARKS = ["#NV", "#", "########", "#\u0417\u041d\u0410\u0427!", "#\xa1VALOR!", "#N/D", "#SPILL_"]


WITH_GAPS = [
    *(
        (f"5\n{mark}\n7\n", "line 2 may be an error mark")
        for mark in [*MARKS, "#VALUE!", '"#N/A";']
    ),
    *((f"{word}\n5\n7\n", "line 1 is a title or an unknown header") for word in FAILURES),
    ("O1234567\n5\n7\n", "line 1 is a title"),
    ("Scalars of run 7\n5\n7\n", "line 1 is a title"),
    ("w\nErr:502\n5\n7\n", "line 2 is a title"),
    ("5\n7\n#NV\n\n", "line 3 may be an error mark"),
    ("w\r\n5\r\n\r\n7\r\n", "line 3 is empty"),
    ("w;\n;\n5;\n7;\n", "line 2 is empty"),
    ('w\n5\n""\n7\n', "line 3 is empty"),
    ("\n5\n7\n", "line 1 is empty"),
    ('5\n7\n""\n', "line 3 is empty"),
    ("5\n7\n-\n", "line 3 is empty"),
    ("Value\n-----\n5\n7\n", "line 2 is empty"),
    ('5\n"" # missing\n7\n', "line 2 is empty"),
    ("5\n#### # too narrow\n7\n", "line 2 may be an error mark"),
    ("5\n" + "#" * 10**6 + "\n7\n", "line 2 may be an error mark"),
]


@pytest.fixture
def msm(cli, tmp_path):
    """msm(points, scalars, *flags) runs the command on those two texts."""

    def run(points, scalars, *flags):
        (tmp_path / "points").write_text(points)
        (tmp_path / "scalars").write_text(scalars)
        return cli("msm", tmp_path / "points", tmp_path / "scalars", "--json", *flags)

    return run


def rows(*indices):
    """Those of POINTS as pairs. None gives an empty row."""
    return "".join(";\n" if i is None else "{};{}\n".format(*POINTS[i]) for i in indices)


@pytest.mark.parametrize(("text", "cause"), WITH_GAPS, ids=lambda value: ascii(value)[:24])
def test_a_row_that_may_stand_for_a_value_is_skipped_only_if_none_is_missing(msm, text, cause):
    want = BLS.msm([5, 7], POINTS[:2])
    for done in (msm(rows(0, 1), text), msm(rows(0, 1, 2), text, "--count", 2)):
        assert (done.point, done.err) == (want, "")
    assert re.search(f"scalars: {cause}.* are 2, not 3", msm(rows(0, 1, 2), text).refusal())

    points, scalars = read_points(rows(0, 1, 2).encode()), read_scalars(text.encode())
    assert files.pair(optimsm.msm(points[:2], pickle.loads(pickle.dumps(scalars)))) == want
    with pytest.raises(InputError, match=f"^the buffer: {cause}"):
        optimsm.msm(points, scalars)


@pytest.mark.parametrize(
    "use", [list, np.asarray, itemgetter(0), itemgetter(slice(1)), lambda s: list(copy(s))]
)
def test_scalars_with_a_gap_give_out_no_value_until_they_are_counted(use):
    with pytest.raises(InputError, match=r"line 2 is empty.*count="):
        use(read_scalars(b"5\n\n7\n"))
    assert list(read_scalars(b"5\n\n7\n", count=2)) == [5, 7]
    with pytest.raises(InputError, match="line 2 is empty"):
        read_scalars(b"5\n\n7\n", count=3)
    with pytest.raises(InputError, match="holds 2 scalars, not 3"):
        read_scalars(b"5\n7\n", count=3)


@pytest.mark.parametrize("top", ["Identity\n", "error,error\n", ";\n", "#NV;#NV\n"])
def test_the_rule_holds_for_points_too(msm, top):
    assert msm(top + rows(0, 1), "5\n7\n").point == BLS.msm([5, 7], POINTS[:2])
    for scalars in ("5\n", "5\n6\n7\n"):
        assert "points: line 1 " in msm(top + rows(0, 1), scalars).refusal()
    with pytest.raises(InputError, match=r"line 1 .*count="):
        read_points((top + rows(0, 1)).encode())


def test_a_gap_below_the_points_that_are_used_does_no_harm(msm):
    assert msm(rows(0, 1, None, 2), "5\n7\n").point == BLS.msm([5, 7], POINTS[:2])


def test_two_files_with_gaps_must_have_them_in_the_same_places(msm):
    assert msm(rows(0, None, 1), "5\n\n7\n").point == BLS.msm([5, 7], POINTS[:2])
    for points in (rows(None, 0, 1), rows(0, None, None, 1)):
        assert "may lack another" in msm(points, "5\n\n7\n").refusal()


def test_scalars_with_a_gap_do_not_choose_a_lagrange_basis(cli, tmp_path):
    tau = files.powers(BLS, 15)
    (ptau := tmp_path / "ptau").write_bytes(files.ptau(BLS, 2, tau[:7], tau))
    (scalars := tmp_path / "scalars").write_text("5\n#NV\n#NV\n7\n")
    assert "line 2 " in cli("msm", ptau, scalars, "--section", "lagrange").refusal()


@pytest.mark.parametrize("bits", [53, 64, 254])
def test_random_numbers_are_not_called_rounded(bits):
    rng = random.Random(bits)
    values = [rng.getrandbits(bits) for _ in range(2000)]
    assert list(read_scalars("\n".join(map(str, values)).encode())) == values


@pytest.mark.parametrize("text", ['["0x{}","","0x{}"]', "0x{},,0x{}", "0x{}\n0x\n0x{}", ",{},{}"])
def test_an_empty_field_in_hex_is_refused(text):
    with pytest.raises(InputError, match=r"string [01] .*has an empty field"):
        read_scalars(text.format(f"{5:064x}", f"{6:064x}").encode(), format="be")


def test_an_empty_line_in_hex_is_a_gap():
    text = f"{5:064x}\n\n{6:064x}\n".encode()
    assert list(read_scalars(text, format="be", count=2)) == [5, 6]
    with pytest.raises(InputError, match="line 2 is empty"):
        list(read_scalars(text, format="be"))


def test_a_line_of_hex_may_be_longer_than_any_other():
    count = 2**18 + 1
    scalars = read_scalars(b'"0x' + b"%064x" % 5 * count + b'"\n', format="be")
    assert (len(scalars), scalars[-1]) == (count, 5)


@given(
    st.lists(st.integers(0, BLS.r - 1), min_size=1, max_size=4),
    st.sampled_from(["{}", "{:#x}", "{:064x}"]),
)
def test_no_file_is_misread(values, spelling):
    text = "".join(spelling.format(value) + "\n" for value in values)
    try:
        assert list(read_scalars(text.encode())) == values
    except InputError as error:
        assert re.search("may be|rounded", str(error)) and not spelling.startswith("{:#")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("5\n1.2E+76\n", r"scalar 1 \(line 2\) .* spreadsheet has rounded"),
        ("1,2E+76\n5\n", "spreadsheet has rounded"),
        ("1e76\n", "spreadsheet has rounded"),
        ("[1, 1.2e76]", "scalar 1 has a point or an exponent"),
        ("524358751751262" + "0" * 61 + "\n", "spreadsheet has rounded"),
        ("1,234,567\n", r"\(line 1\) .* columns or groups of digits"),
        ("12 345\n", r"\(line 1\) .* columns or groups of digits"),
        ('"1,234","5,678"', "not an integer, .* groups of digits"),
        ("index,value\n0,5\n", r"scalar 0 \(line 2\) .* may be columns"),
        ("1,,2", "scalar 1 .* empty field"),
        ("1\n2\nabc\n", r"scalar 2 \(line 3\) is not decimal"),
        ("a\n0\n1\n", "put 0x before hex"),
        ("0" * 62 + "10\n", "may be decimal or hex"),
        ("a\n0x5\n0x7\n", "scalar 0 .* may be a header"),
        (f"b1\n{2**250 - 1:064x}\n", "scalar 0 .* may be a header"),
        ("1\nvalue\n2\n", r"scalar 1 \(line 2\) is not an integer"),
        ("hello\n", "has no values"),
        ('",5"\n6\n', "line 2 begins in another column"),
        ("5,6" + "\n" * 99 + "7", "may be columns"),
        ("5,\n,6\n", "line 2 begins in another column"),
        ("5\n6\nscalar\n7\n", r"scalar 2 \(line 3\) is not an integer"),
        ("5;#NV;7", r"scalar 1 \(line 1\) is not an integer"),
        ("4\n5,#NV\n6,#NV\n", r"\(line 2\) .* may be columns"),
        (",6,7", "scalar 0 .* empty field"),
        ("xff\n6\n", "scalar 0 .* not an integer"),
        ('"5"\n"6', "line 2 ends inside quotes"),
        ('"1,5"', "not an integer"),
        ("16#FF\n", "not an integer"),
        ("0b101\n0b11\n", "scalar 0 .* may be binary"),
        ("5\n(3)\n7\n", r"\(line 2\) .* may be negative"),
        (f"5\n{123457 * 10**70}\n", r"scalar 1 \(line 2\) .* rounded"),
        (f"{2**64 - 2}\n18446744073709500000\n", "rounded"),
        ("[9007199254740990, 12]", "scalar 0 .* rounded"),
        ("[18446744073709552000]", "rounded"),
        (f"0x{0:064x}{5:064x}", "may be 2 scalars in one hex string"),
        (f"0x{0:064x}{4:064x}\n" * 2, "may be 2 scalars in one hex string"),
        (files.scalars_file(BLS, SCALARS, "be").hex("\n", -30), "may be 12 scalars in one hex"),
        ("Dec\n0a\n0b\n", "scalar 0 .* may be a header"),
        ("# exported today\n[5, 6]\n", "line 2 begins JSON, which can have no comment"),
        ("// note\n[\n5\n]\n", "line 2 begins JSON"),
        ("sep=;\n1,5\n", "not an integer"),
        ("0x" + "ab" * 32 * 40, "may be 40 scalars in one hex string"),
        ("1\n\uff11\n", "not an integer"),
        ("3\n-1\n", r"scalar 1 \(line 2\) is negative"),
        (f"# c\n{BLS.r}\n", r"scalar 0 \(line 2\) is not below"),
        ("9" * 5000, "limit of 1024 digits"),
        ("1" * (2**24 + 1), "line 1 is longer than the limit"),
        ("[1, 2", "not valid JSON at line 1"),
        ("[1, true]", "scalar 1 is not an integer"),
        ("[1, null]", "scalar 1 is not an integer"),
        ("[[[1]]]", "nested deeper"),
        ("[" * 100_000, "nested deeper"),
        ('{"a": 1}', "JSON object"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_doubtful_scalars_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_scalars(text.encode(), format="text")


def test_negative_scalars_may_be_reduced():
    assert list(read_scalars(b"-1\n-0x2\n", reduce=True)) == [BLS.r - 1, BLS.r - 2]


@pytest.mark.parametrize("text", ["987654321x", "[987654321,", "987654321.5", "-987654321"])
def test_no_error_shows_a_scalar(text):
    with pytest.raises(InputError) as caught:
        read_scalars(text.encode())
    assert "987654321" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    "read",
    [
        partial(read_scalars, "987654321\n5\n"),
        partial(read_scalars, "[987654321, 5]"),
        partial(read_scalars, json.dumps({"secret": 987654321})),
        partial(read_scalars, json.dumps({"secret": "987654321"}, indent=1)),
        partial(read_scalars, (987654321).to_bytes(32, "little"), format="arkworks"),
        partial(read_scalars, (987654321 << 224).to_bytes(32, "big"), format="gnark"),
        partial(read_points, b"987654321\n5\n6\n"),
        partial(read_points, b"987654321\n5\n6\n", format="kzg-setup"),
    ],
)
def test_scalars_that_are_taken_for_something_else_are_not_shown(read):
    with pytest.raises(InputError) as caught:
        read()
    assert "987654321" not in str(caught.value)


def test_deep_json_is_refused_whatever_the_recursion_limit():
    script = "import sys, optimsm; sys.setrecursionlimit(10**7); optimsm.read_scalars(b'[' * 10**6)"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.returncode == 1 and "nested deeper" in run.stderr


GOOD = "{},{}\n".format(*BLS.generator)
HEX = files.encode(BLS, BLS.generator, "zcash", True).hex()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"x,y\n{GOOD}# next\n1,1\n", r"point 1 \(line 4\) is not on the curve"),
        (f"{GOOD}0,2\n", "point 1 .* not in the prime-order subgroup"),
        (f"{GOOD}3.7E+114,1.3E+114\n", "point 1 .* spreadsheet"),
        (f"{GOOD}{BLS.p},2\n", "outside the field"),
        (f"7,{GOOD}", "does not end in a z of 1"),
        (f",2\n{GOOD}", "line 2 begins in another column"),
        (GOOD.replace(",", ",,"), r"point 0 \(line 1\) has an empty column"),
        ("y,x\n{1},{0}\n".format(*BLS.generator), "line 1 is a header with y before x"),
        ("y_coord,x_coord\n{1},{0}\n".format(*BLS.generator), "y before x"),
        ("y," * 10**5 + "\n1,2\n", "not on the curve"),
        ("Point_Y;Point_X\n{1};{0}\n".format(*BLS.generator), "y before x"),
        (GOOD.replace("\n", ",0\n"), "does not end in a z of 1"),
        (f"{GOOD}{HEX}\n", "point 1 .* has a field count of 1"),
        (f"{HEX}\n{HEX[:-2]}\n", "point 1 .* has 94 hex digits, not 96"),
    ],
    ids=lambda value: ascii(value[-20:]),
)
def test_doubtful_points_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_points(text.encode())
