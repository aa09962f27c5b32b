"""Each fault ends in the right point or in exit status 3 with its cause, never in a wrong point."""

import json
import re
import struct
import sys

import pytest

from cards import on_cards, point_of, refusal_of
from codegen.protocol import CONSTANTS, RECORDS, Card
from problems import write_problem
from upsets import ADDER_CAUSES, UPSETS
from virtual.kernels import CONNECTIVITY
from virtual.xclbin import design_keys, link

pytestmark = pytest.mark.usefixtures("xrt")

WORD = CONSTANTS["word_bits"]
VERSION = CONSTANTS["version"]
FIRST_SUM = 2 * WORD  # after the report and the first adder's activity
CAUSES = {
    "hang": "it hung: no result within 3000 ms; run `xrt-smi reset --device",
    "dead": "it hung: no result within 3000 ms",
    "error": "point_reader_1 ended in an error",
    "flip": "a point that is not on the curve",
    "zero": "a result of all zeros",
    "stale": "a stale result",
    "scalar": "the scalars that it read differ from those that were sent",
    "table": "the table that it read differs from the one that was sent",
    "no-memory": "XRT could not allocate",
    "no-transfer": "XRT could not copy",
}
# With more threads a table goes up in more parts, and two flips of one bit may cancel.
IN_ONE_UPLOAD = "--split", "points", "--threads", "1"
UNOPENED = {
    "busy": "in use by another process",
    "locked": "run `xrt-smi reset --device",
    "no-load": "XRT could not load",
}


@pytest.fixture(scope="module")
def problem(tmp_path_factory):
    """An MSM whose jobs take a virtual card well under the deadline that the hangs are given."""
    return write_problem(tmp_path_factory.mktemp("problem"), 700, scalar_bits=9)


@pytest.fixture
def msm(problem):
    def run(cards, *flags, faults="", **variables):
        if "hang" in faults or "dead" in faults:
            variables["OPTIMSM_CARD_TIMEOUT"] = "3"
        command = (*problem.command, *IN_ONE_UPLOAD, *flags)
        return on_cards(cards, *command, faults=faults, **variables)

    return run


# Job 0 is the handshake, so these set in with the MSM.
@pytest.mark.parametrize("kind", CAUSES)
def test_the_other_card_redoes_the_share_of_one_that_fails(msm, problem, kind):
    run = msm(2, faults=f"1:{kind}:1:{FIRST_SUM}")
    assert point_of(run) == problem.expected
    (warning,) = (line for line in run.stderr.splitlines() if line.startswith("warning: "))
    assert warning.startswith("warning: card 1")
    assert CAUSES[kind] in warning


@pytest.mark.parametrize("kind", CAUSES)
def test_the_only_card_fails_with_the_cause(msm, kind):
    refusal = refusal_of(msm(1, faults=f"0:{kind}:1:{FIRST_SUM}"))
    assert refusal.startswith("error: card 0")
    assert CAUSES[kind] in refusal


def test_faults_at_the_handshake(msm, problem):
    run = msm(5, faults="0:zero,1:error,2:no-memory,3:hang")
    assert point_of(run) == problem.expected
    assert all(CAUSES[kind] in run.stderr for kind in ("zero", "error", "no-memory", "hang"))


def test_a_card_that_fails_while_it_redoes_anothers_share(msm, problem):
    run = msm(3, faults="0:zero:1,2:stale:2")
    assert point_of(run) == problem.expected
    assert CAUSES["stale"] in run.stderr


def test_a_card_that_fails_between_chunks_of_its_table(tmp_path):
    problem = write_problem(tmp_path, 2500, scalar_bits=9)
    flags = ["--split", "points", "--window", "16", "--memory", "105KiB"]
    run = on_cards(2, *problem.command, *flags, faults="1:error:2")
    assert point_of(run) == problem.expected
    assert json.loads(run.stdout)["plan"]["chunks"] == 2
    assert CAUSES["error"] in run.stderr


TILE_BYTES = 224 * 96


@pytest.fixture(scope="module")
def two_tiles(tmp_path_factory):
    return write_problem(tmp_path_factory.mktemp("two_tiles"), 448, scalar_bits=9)


@pytest.mark.parametrize(("planes", "fault"), [(1, "1:zero"), (1, "1:zero:1"), (8, "1:zero:1")])
def test_the_other_card_takes_over_in_a_budget_that_only_its_own_share_fits(
    two_tiles, planes, fault
):
    flags = ["--devices", "2", "--window", "16", "--memory", planes * TILE_BYTES]
    run = on_cards(2, *two_tiles.command, *flags, faults=fault)
    assert point_of(run) == two_tiles.expected
    assert re.fullmatch(f"warning: card 1.*{CAUSES['zero']}.* took over its share\n", run.stderr)


def test_the_other_card_takes_some_planes_of_a_table_from_a_file(cli, tmp_path):
    """The card fails as the table is loaded, so the plan that is shown is the second."""
    problem, table = write_problem(tmp_path, 448), tmp_path / "table"
    _, _, points, *others = problem.command
    shape = ["--backend", "sim", "--window", "10", "--curve", "bls12-381"]
    assert cli("precompute", points, "-o", table, *shape).status == 0
    budget = 13 * TILE_BYTES
    command = "optimsm", "msm", table, *others, "--memory", budget
    run = on_cards(2, *command, faults="1:no-memory:1")
    assert point_of(run) == problem.expected
    plan = json.loads(run.stdout)["plan"]
    assert 1 < plan["planes"] < 13
    assert (plan["chunks"], plan["table_bytes"]) == (1, 2 * plan["planes"] * TILE_BYTES)


def test_a_budget_that_no_plan_fits_is_refused_with_the_card_that_failed(msm):
    refusal = refusal_of(msm(2, "--memory", TILE_BYTES - 1, faults="1:zero"))
    assert re.match(f"error: card 1: .*{CAUSES['zero']}; the other cards cannot take over", refusal)
    assert refusal.endswith(f"the least that would do is {TILE_BYTES} bytes")


def test_a_card_that_failed_its_handshake_is_named_when_the_last_one_fails(msm):
    refusal = refusal_of(msm(2, faults="0:zero,1:stale:1"))
    assert re.match(f"error: no card is left: card 0.*{CAUSES['zero']}.*card 1", refusal)


def test_with_no_card_left_every_cause_is_given(msm):
    refusal = refusal_of(msm(2, faults="0:zero:1,1:stale:2"))
    assert all(words in refusal for words in ("no card is left", CAUSES["zero"], CAUSES["stale"]))


SECOND_ADDER = FIRST_SUM + Card.of("bls12-381", "default").adder_words * WORD
FLIPS = {
    **{f"coordinate {i}": (FIRST_SUM + i * WORD + 75 * i, CAUSES["flip"]) for i in range(6)},
    "the second adder's sum": (SECOND_ADDER + 383, CAUSES["flip"]),
    **{
        f"the second adder's {field}": (
            SECOND_ADDER - WORD + RECORDS["activity"].offset(field),
            f"its adder 1 {cause}",
        )
        for field, cause in ADDER_CAUSES.items()
    },
    "padding": (FIRST_SUM + WORD - 1, None),
    **{
        field: (RECORDS["report"].offset(field), cause)
        for field, cause in {
            "version": f"protocol version {VERSION ^ 1}",
            "curve": "is for curve number 0",
            "profile": "is of profile number 0",
            "words": "a result of 38 words, not 39",
            "tag": "stale",
            "rows": "rows of the",
            "lost": "lost or repeated a point",
            "bad_digit": "a flipped bit in a digit",
            "stray_lanes": "lane 0 gave the points of another job",
            "cycles": None,
            "scalar_checksum": CAUSES["scalar"],
            "table_checksum": CAUSES["table"],
        }.items()
    },
}


@pytest.mark.parametrize("where", FLIPS)
def test_a_flipped_bit_anywhere_in_a_result(msm, problem, where):
    bit, cause = FLIPS[where]
    run = msm(1, faults=f"0:flip:1:{bit}")
    if cause:
        assert cause in refusal_of(run)
    else:
        assert point_of(run) == problem.expected


@pytest.mark.parametrize(("kind", "bit"), [("scalar", 256 * 699 + 200), ("table", 768 * 31 + 767)])
def test_a_checksum_covers_the_far_end_too_and_is_never_shown(msm, kind, bit):
    assert (
        refusal_of(msm(1, faults=f"0:{kind}:1:{bit}"))
        == f"error: card 0 (0000:00:00.0): {CAUSES[kind]}"
    )


@pytest.fixture(scope="module")
def in_g2(tmp_path_factory):
    return write_problem(tmp_path_factory.mktemp("g2"), 448, 9, "bn254-g2")


LAST_SUM = FIRST_SUM + 3 * Card.of("bn254", "default").adder_words * WORD
FAULTS_IN_G2 = {
    "scalars": ("scalar", 0),
    **{f"entry {part} of a point": ("table", part * WORD + 300) for part in range(3)},
    **{f"part {part} of the last adder": ("flip", LAST_SUM + 6 * part * WORD) for part in range(3)},
}


@pytest.mark.parametrize("where", FAULTS_IN_G2)
def test_the_other_card_takes_over_in_g2(in_g2, where):
    kind, bit = FAULTS_IN_G2[where]
    run = on_cards(2, *in_g2.command, *IN_ONE_UPLOAD, faults=f"1:{kind}:1:{bit}")
    assert point_of(run) == in_g2.expected
    assert re.fullmatch(f"warning: card 1.*{CAUSES[kind]}.* took over its share\n", run.stderr)


@pytest.mark.parametrize("where", UPSETS)
def test_a_bit_that_flips_inside_the_only_card(msm, where):
    fault, cause = UPSETS[where]
    assert refusal_of(msm(1, faults=f"0:{fault}")).startswith(
        f"error: card 0 (0000:00:00.0): {cause}"
    )


@pytest.mark.parametrize("where", UPSETS)
@pytest.mark.parametrize("group", ["problem", "in_g2"])
def test_the_other_card_takes_over_from_one_in_which_a_bit_flips(request, group, where):
    (fault, cause), problem = UPSETS[where], request.getfixturevalue(group)
    run = on_cards(2, *problem.command, *IN_ONE_UPLOAD, faults=f"1:{fault}")
    assert point_of(run) == problem.expected
    assert re.fullmatch(f"warning: card 1.*: {cause}.* took over its share\n", run.stderr)


def test_a_failed_verification_keeps_the_warning_of_a_card_that_failed_before(msm):
    refusal = refusal_of(msm(2, "--verify", faults="0:swap:1,1:zero:1"))
    assert re.match(
        f"error: verification failed: .*; before that, card 1.*{CAUSES['zero']}", refusal
    )


@pytest.mark.parametrize("kind", UNOPENED)
def test_a_card_that_does_not_open_is_left_out_unless_it_was_named(msm, problem, kind):
    run = msm(3, faults=f"1:{kind}")
    assert point_of(run) == problem.expected
    assert "warning: card 1: " in run.stderr
    refusal = refusal_of(msm(3, "--device-ids", "0,1", faults=f"1:{kind}"))
    assert refusal.startswith("error: card 1: ")
    assert UNOPENED[kind] in run.stderr
    assert UNOPENED[kind] in refusal


def test_no_card_at_all(msm):
    assert refusal_of(msm(0)) == "error: XRT finds no card"


def test_more_cards_than_there_are(msm):
    assert "there is no card 2: XRT finds 2" in refusal_of(msm(2, "--devices", "4"))


@pytest.mark.parametrize("seconds", ["0", "-1", "soon", "10s", "nan", "inf"])
def test_a_deadline_that_is_no_time_is_bad_input(msm, seconds):
    run = msm(1, OPTIMSM_CARD_TIMEOUT=seconds)
    assert (run.returncode, run.stdout) == (2, "")
    assert "OPTIMSM_CARD_TIMEOUT" in run.stderr


RIGHT_KEYS = design_keys("bls12-381", "default")


def xclbin(board="bls12-381_default", keys=RIGHT_KEYS, wiring=lambda text: text, clock_mhz=260):
    return link(board, keys, wiring(CONNECTIVITY.read_text()), clock_mhz)


def with_first_section_at(offset):
    image = bytearray(xclbin())
    struct.pack_into("<Q", image, 480, offset)
    return image


WRONG_FILES = {
    "is for curve bn254, not bls12-381": lambda: xclbin(keys=design_keys("bn254", "default")),
    "is of profile paper, not default": lambda: xclbin(keys=design_keys("bls12-381", "paper")),
    "speaks protocol version 99": lambda: xclbin(keys=RIGHT_KEYS | {"optimsm_protocol": "99"}),
    "speaks protocol version 3, and this host version 4; `make hw CURVE=bls12-381": lambda: xclbin(
        keys=RIGHT_KEYS | {"optimsm_protocol": "3"}
    ),
    "`make hw` did not build it": lambda: xclbin(keys={}),
    "it is not an xclbin": lambda: b"",
    "cut short": lambda: xclbin()[:-1],
    "or damaged": lambda: with_first_section_at(2**64 - 8),
}


@pytest.mark.parametrize("cause", WRONG_FILES)
def test_a_wrong_xclbin_is_refused_before_a_card_is_programmed(msm, tmp_path, cause):
    path = tmp_path / "card.xclbin"
    path.write_bytes(WRONG_FILES[cause]())
    refusal = refusal_of(msm(1, "--xclbin", path, faults="0:no-load"))
    assert refusal.startswith(f"error: {path}: ")
    assert cause in refusal


def test_a_missing_xclbin_and_an_empty_folder(msm, tmp_path):
    assert "No such file" in refusal_of(msm(1, "--xclbin", tmp_path / "none.xclbin"))
    refusal = refusal_of(msm(1, OPTIMSM_XCLBIN=str(tmp_path)))
    assert f"no xclbin in {tmp_path}; `make hw CURVE=bls12-381 PROFILE=default`" in refusal


def test_the_right_xclbin_is_found_among_wrong_ones_and_gives_the_clock(msm, problem, tmp_path):
    for i, make in enumerate([*WRONG_FILES.values(), lambda: xclbin(clock_mhz=237)]):
        (tmp_path / f"{i}.xclbin").write_bytes(make())
    run = msm(1, "--xclbin", tmp_path)
    assert point_of(run) == problem.expected
    assert json.loads(run.stdout)["clock_mhz"] == 237


@pytest.mark.parametrize(
    ("board", "cause"),
    [("bn254_default", "is for curve bn254"), ("bls12-381_paper", "is of profile paper")],
)
def test_the_handshake_sees_through_an_xclbins_keys(msm, tmp_path, board, cause):
    (tmp_path / "card.xclbin").write_bytes(xclbin(board))
    assert f"its xclbin {cause}" in refusal_of(msm(1, "--xclbin", tmp_path))


MISWIRED = {
    "reserve scalar_reader_1": lambda text: re.sub(".*scalar_reader.*", "", text),
    "verification failed": lambda text: (
        text.replace("points2", "swap").replace("points3", "points2").replace("swap", "points3")
    ),
}


@pytest.mark.parametrize("cause", MISWIRED)
def test_virtual_cards_follow_the_connectivity_file(msm, tmp_path, cause):
    (tmp_path / "card.xclbin").write_bytes(xclbin(wiring=MISWIRED[cause]))
    assert cause in refusal_of(msm(1, "--xclbin", tmp_path, "--verify"))


@pytest.mark.parametrize(
    ("faults", "flags", "cause"),
    [("0:busy", [], "in use"), ("", ["--window", "7"], "takes no window of 7 bits")],
)
def test_auto_says_why_it_passed_over_a_card(msm, problem, faults, flags, cause):
    run = msm(1, "--backend", "auto", *flags, faults=faults)
    result = json.loads(run.stdout)
    assert (result["backend"], int(result["x"])) == ("cpu", problem.expected[0])
    assert re.fullmatch(f"warning: running on cpu; fpga: .*{cause}.*\n", run.stderr)


EMPTY_MSM_IN_A_BATCH = """
import optimsm
from optimsm import workloads

bases = workloads.Bases("bls12-381")
with optimsm.Engine(bases.points(2), "fpga") as engine:
    assert engine.msm_batch([[1, 2], []]) == [bases.msm([1, 2]), bases.msm([])]
"""


def test_an_empty_msm_beside_a_failed_card():
    run = on_cards(2, sys.executable, "-c", EMPTY_MSM_IN_A_BATCH, faults="1:zero")
    assert run.returncode == 0, run.stderr
