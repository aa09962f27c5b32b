"""The commands, on files that the tests write themselves."""

import os
import re

import pytest

import provers_files as files
from optimsm import DeviceError, Engine, Point
from optimsm.cli.precompute import _shape
from optimsm.curves import find_curve
from optimsm.options import Options
from provers_files import BLS, some_points, some_scalars
from reference import CURVES

BN = CURVES["bn254"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "points").write_bytes(files.points_file(BLS, some_points(BLS), "gnark"))
    (tmp_path / "scalars").write_bytes(files.wtns(BLS, some_scalars(BLS)))
    return tmp_path


def test_the_json_of_an_msm(cli):
    done = cli("msm", "points", "scalars", "--backend", "cpu", "--json")
    assert (done.point, done.err) == (files.expected(BLS), "")
    document = done.json
    read = {"points_format": "gnark", "section": None, "scalars_format": "wtns"}
    results = ["x", "y", "compressed", "plan", "seconds"]
    assert list(document) == ["curve", "n", "backend", *read, *results]
    assert read.items() <= document.items()
    assert (document["curve"], document["n"], document["backend"]) == ("bls12-381", 12, "cpu")
    assert document["compressed"] == files.encode(BLS, done.point, "zcash", True).hex()
    assert list(document["seconds"]) == ["load", "precompute", "msm"]
    plan = ["window", "planes", "rounds", "iterations", "split", "chunks", "table_bytes"]
    assert list(document["plan"]) == plan


def test_the_result_names_the_formats_and_the_section(cli, folder):
    (folder / "key").write_bytes(files.groth16(BLS))
    done = cli("msm", "key", "scalars", "--section", "b1")
    assert "points as zkey, section b1; scalars as wtns" in done.out
    cli("precompute", "key", "--section", "b1", "-o", "table")
    document = cli("msm", "table", "scalars", "--json").json
    assert (document["points_format"], document["section"]) == ("table", "b1")


@pytest.mark.parametrize(
    ("data", "format"),
    [
        (b"", "le"),
        (b"\xef\xbb\xbf", "text"),
        (b"scalar\n\n", "text"),
        (b"[]", "text"),
        (bytes(8), "arkworks"),
    ],
)
def test_a_file_of_no_scalars_needs_its_format(cli, folder, data, format):
    (folder / "scalars").write_bytes(data)
    assert re.search(
        "scalars: is empty .*--scalars-format", cli("msm", "points", "scalars").refusal()
    )
    done = cli("msm", "points", "scalars", "--scalars-format", format, "--json")
    assert (done.point, done.err) == (None, "")


def test_an_output_format_that_the_curve_lacks_is_refused_before_the_work(cli, monkeypatch):
    cli("gen", "--size=2", "--curve=bn254", "--points=points", "--scalars=scalars", "--force")
    monkeypatch.delattr(Engine, "_of")
    done = cli("msm", "points", "scalars", "--curve=bn254", "-o", "out", "--output-format=zcash")
    assert "zcash" in done.refusal()


def test_a_witness_of_another_curve_is_refused(cli):
    cli("gen", "--size", 12, "--curve", "bn254", "--points", "points", "--force")
    line = cli("msm", "points", "scalars", "--curve", "bn254").refusal()
    assert "scalars: is for the curve bls12-381, not bn254" in line


def test_a_table_remembers_what_its_section_takes_of_a_witness(cli, folder):
    points, scalars = some_points(BLS, 15), some_scalars(BLS)
    (folder / "key").write_bytes(files.groth16(BLS))
    (folder / "other").write_bytes(files.wtns(BLS, scalars[:4]))
    for section in "ach":
        cli("precompute", "key", "--section", section, "-o", section)
    assert cli("msm", "c", "scalars", "--json").point == BLS.msm(scalars[3:], points[3:12])
    assert "has 4 values, and the circuit of a has 12" in cli("msm", "a", "other").refusal()
    assert "takes a quotient's values" in cli("msm", "h", "other").refusal()
    bench = cli("bench", "--points", "key", "--section", "c", "--scalars", "scalars", "--json")
    assert bench.json["runs"][0]["n"] == 9
    cli("precompute", "points", "-o", "table")
    assert "may be another circuit's witness" in cli("msm", "table", "other").err


def test_a_benchmark_takes_a_lagrange_basis_of_fewer_points_than_there_are_scalars(cli, folder):
    points = some_points(BLS)
    (folder / "ptau").write_bytes(files.ptau(BLS, 1, points[:3], points[:7]))
    inputs = ["--points", "ptau", "--section", "lagrange", "--scalars", "scalars"]
    assert cli("bench", *inputs, "--size", 2, "--json").json["runs"][0]["n"] == 2


def test_a_wrong_curve_is_blamed_on_the_file_that_names_one(cli, folder):
    (folder / "large").write_bytes((BLS.r - 1).to_bytes(32))
    (folder / "setup").write_text(files.kzg_setup(some_points(BLS)[:4], some_points(BLS)[:4]))
    cli("precompute", "points", "-o", "table")
    for name in ("table", "setup"):
        line = cli("msm", name, "large", "--scalars-format", "be", "--curve", "bn254").refusal()
        assert f"{name}: is for the curve bls12-381, not bn254" in line


def test_the_cpu_builds_a_table_only_for_a_budget(cli):
    arguments = ["msm", "points", "scalars", "--backend", "cpu", "--window", 10, "--json"]
    assert cli(*arguments).json["plan"]["planes"] == 1
    done = cli(*arguments, "--memory", "4K")
    assert done.point == files.expected(BLS)
    assert done.json["plan"]["planes"] > 1 and done.json["plan"]["table_bytes"] <= 4096


def test_a_card_counts_the_same_cycles_as_an_engine(cli):
    points = [Point(BLS.name, *(point or (None, None))) for point in some_points(BLS)]
    with Engine(points, "sim", devices=2) as engine:
        engine.msm(some_scalars(BLS))
    arguments = ["msm", "points", "scalars", "--backend", "sim", "--devices", 2, "--verify"]
    done = cli(*arguments, "--json")
    assert done.point == files.expected(BLS)
    assert done.json["cycles"] == max(card["cycles"] for card in done.json["devices"])
    assert done.json["devices"] == [card.as_dict() for card in engine.stats.devices]
    text = cli(*arguments).out
    assert f"{engine.stats.cycles:,}" in text and "at an assumed 260 MHz" in text


def test_verify_catches_a_table_that_lies(cli, folder):
    # Its checksums are good, but its planes are spaced for another window.
    honest = files.table(BLS, 1, some_points(BLS), 11, 2, 6)
    other = files.table(BLS, 1, some_points(BLS), 12, 2, 6)
    (folder / "table").write_bytes(honest[:64] + other[64:])
    line = cli("msm", "table", "scalars", "--backend", "sim", "--verify", "-o", "out").refusal(3)
    assert "verification failed" in line and not (folder / "out").exists()
    with pytest.raises(DeviceError, match="verification failed"):
        Engine.load("table", "cpu", verify=True).msm(some_scalars(BLS))


def test_a_witness_names_the_curve_and_section_c_takes_its_private_part(cli, folder):
    points, scalars = some_points(BN, 15), some_scalars(BN)
    (folder / "key").write_bytes(files.groth16(BN))
    (folder / "points").write_bytes(files.points_file(BN, points, "montgomery"))
    (folder / "scalars").write_bytes(files.wtns(BN, scalars))
    done = cli("msm", "points", "scalars", "--count", 12, "--json")
    assert done.point == BN.msm(scalars, points[:12])
    done = cli("msm", "key", "scalars", "--section", "c", "--json")
    assert (done.point, done.json["n"]) == (BN.msm(scalars[3:], points[3:12]), 9)

    (folder / "scalars").write_bytes(files.wtns(BN, scalars[:5]))
    refusals = [cli("msm", "key", "scalars", "--section", name).refusal() for name in "ach"]
    assert (
        refusals[:2]
        == ["error: scalars: the witness has 5 values, and the circuit of key has 12"] * 2
    )
    assert "not a witness" in refusals[2]
    assert "holds points and no scalars" in cli("msm", "key", "key", "--section", "a").refusal()


def test_wide_scalars_suggest_their_curve(cli, folder):
    mnt = CURVES["mnt4-298"]
    (folder / "scalars").write_bytes(files.scalars_file(mnt, some_scalars(mnt), "arkworks"))
    for command in (["msm", "points"], ["plan", "--scalars"]):
        assert "mnt4-298 scalars: say so with --curve" in cli(*command, "scalars").refusal()


def test_the_scalars_choose_the_lagrange_basis(cli, folder):
    points = files.powers(BLS, 15)
    (folder / "ptau").write_bytes(files.ptau(BLS, 2, points[:7], points))
    (folder / "four").write_text("1\n2\n3\n4\n")
    (folder / "three").write_text("1\n2\n3\n")
    lagrange = ["--section", "lagrange", "--json"]
    assert cli("msm", "ptau", "four", *lagrange).point == BLS.msm([1, 2, 3, 4], points[3:7])
    assert "prefix" in cli("msm", "ptau", "three", *lagrange).refusal()
    (folder / "two").write_text("1\n2\n")
    assert "a part of" in cli("msm", "ptau", "two", *lagrange, "--count", 4).refusal()


def test_points_beyond_the_scalars_are_not_read(cli, folder):
    points = [*some_points(BLS), files.outside_subgroup()]
    (folder / "points").write_bytes(files.points_file(BLS, points, "zcash", True))
    (folder / "scalars").write_bytes(files.scalars_file(BLS, some_scalars(BLS), "gnark"))
    assert cli("msm", "points", "scalars", "--json").point == files.expected(BLS)
    done = cli("msm", "points", "scalars", "--count", 13)
    assert done.status == 2 and "error: points: point 12" in done.err
    assert cli("msm", "points", "scalars", "--count", 13, "--no-validate").status == 0


def test_the_result_is_written_in_the_callers_encoding(cli, folder):
    want = files.expected(BN)
    (folder / "scalars").write_bytes(files.wtns(BN, some_scalars(BN)))
    for format, compressed in [("gnark", True), ("arkworks", False), ("montgomery", False)]:
        (folder / "points").write_bytes(files.points_file(BN, some_points(BN), format, compressed))
        assert cli("msm", "points", "scalars", "-o", "out").status == 0
        assert (folder / "out").read_bytes() == files.encode(BN, want, format, compressed)
    cli("msm", "points", "scalars", "-o", "out", "--output-format", "gnark")
    assert (folder / "out").read_bytes() == files.encode(BN, want, "gnark", True)
    (folder / "points").write_text("".join("{} {}\n".format(*p or (0, 0)) for p in some_points(BN)))
    cli("msm", "points", "scalars", "-o", "out")
    assert (folder / "out").read_text() == "{},{}\n".format(*want)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("msm scalars points", 2, "scalars: is a wtns, which holds scalars and no points"),
        ("msm run1,2/points scalars", 2, "run1,2/points: cannot read: No such file"),
        ("msm points 12,34", 2, "SCALARS: there is no such file. Its name is not shown"),
        ("msm points scalars -o -", 2, "-: name a file"),
        ("msm points absent", 2, "absent: cannot read: No such file"),
        ("msm points scalars --count 5", 2, "12 scalars are too many for 5 points"),
        ("msm points scalars --curve bn254", 2, "points: does not hold bn254 points, but may hold"),
        ("msm points scalars --devices 2 --device-ids 0", 2, "either"),
        ("msm points scalars --device-ids 0,x", 2, "a list such as 0,2"),
        ("msm points scalars --threads 0", 2, "threads must be"),
        ("msm points scalars --memory 1", 2, "least that would do"),
        ("msm points scalars -o ./scalars", 2, "would be overwritten"),
        ("msm points scalars --backend fpga --xclbin absent", 3, ""),
        ("precompute points -o points", 2, "would be overwritten"),
        ("precompute points -o no/table", 2, "no/table: cannot write"),
        ("gen --size 4", 2, "--points FILE"),
        ("gen --size 4 --points a --scalars ./a", 2, "the same file"),
        ("gen --size 4 --points a --curve bn254 --points-format zcash", 2, "no zcash encoding"),
        ("plan --size 0", 2, "above 0"),
        ("plan --size 2^20 --window 25", 2, "10 to 19"),
    ],
)
def test_a_refusal_is_one_line_and_changes_no_file(cli, folder, arguments, status, cause):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert cause in cli(*arguments.split()).refusal(status)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    "arguments", ["", "mul", "msm points", "plan --size 2^60", "plan --size -1"]
)
def test_bad_usage_exits_with_2(cli, arguments):
    assert cli(*arguments.split()).status == 2


def test_a_file_name_cannot_drive_the_terminal(cli):
    name = "\x1b[2J[red]\n" + os.fsdecode(b"\xff")
    assert cli("inspect", name).refusal().startswith("error: \\x1b[2J[red]\\n\\udcff: cannot read")
    assert "\\x1b[2J[red]" in cli("precompute", "points", "-o", name).out
    assert cli("msm", name, "scalars", "--json").point == files.expected(BLS)


@pytest.mark.parametrize(
    ("curve", "points_format", "scalars_format"),
    [
        ("bls12-381", "zcash", "be"),
        ("bn254", "montgomery", "le"),
        ("bls12-377", "text", "text"),
        ("bls24-315", "gnark", "gnark"),
        ("mnt4-298", "arkworks", "arkworks"),
    ],
)
def test_gen_writes_what_msm_reads(cli, curve, points_format, scalars_format):
    formats = ["--curve", curve, "--scalars-format", scalars_format, "--json"]
    names = ["--points", "p", "--scalars", "s", "--points-format", points_format]
    made = cli("gen", "--size", "2^5", "--kind", "sparse", "--compressed", *names, *formats)
    done = cli("msm", "p", "s", *formats)
    assert (done.point, done.json["n"]) == (made.point, 32)


def test_one_table_serves_the_cpu_and_any_number_of_cards(cli):
    written = cli("precompute", "points", "-o", "table", "--json").json
    described = cli("inspect", "table", "--json").json
    assert described.items() <= written.items()
    assert (described["points"], described["version"]) == (12, 2)
    for backend in (["cpu"], ["sim"], ["sim", "--devices", 3]):
        done = cli("msm", "table", "scalars", "--json", "--backend", *backend)
        assert done.point == files.expected(BLS)
        assert all(
            done.json["plan"][key] == described[key] for key in ("window", "planes", "rounds")
        )


def test_a_large_table_of_g2_gets_a_window_that_a_card_has_the_buckets_for():
    """Eight iterations of 2^13 buckets hold the digits of 17 bits."""
    assert _shape(find_curve("bn254-g2"), 2**22, Options.of()).window == 17


def test_a_table_for_cards_needs_no_card(cli):
    written = cli(
        "precompute", "points", "-o", "t", "--backend", "fpga", "--profile", "paper", "--json"
    )
    assert (written.json["window"], written.json["planes"]) == (19, 7)


def test_inspect(cli, folder):
    (folder / "key").write_bytes(files.groth16(BN))
    (folder / "text").write_text("123456789\n5\n6\n")
    described = {
        name: cli("inspect", name, "--json").json for name in ("key", "points", "scalars", "text")
    }
    assert described == {
        "key": {
            "format": "zkey",
            "curve": "bn254",
            "sections": {"a": 12, "b1": 12, "c": 9, "h": 8},
        },
        "points": {"format": "gnark", "curve": "bls12-381", "points": 12, "compressed": False},
        "scalars": {"format": "wtns", "curve": "bls12-381", "scalars": 12},
        "text": {"format": "text", "curve": None, "scalars": 3},
    }
    assert "123456789" not in cli("inspect", "text").out


def test_plan_is_for_cards_and_says_that_it_is_modelled(cli):
    paper = cli("plan", "--size", "2^24", "--profile", "paper", "--json").json
    assert paper["modelled"]
    assert paper["plan"]["table_bytes"] == pytest.approx(2**24 * 7 * 96, rel=1e-4)
    assert paper["host_bytes"] > 2 * paper["plan"]["table_bytes"]  # XRT keeps a copy of its own
    assert paper["msm_seconds"] == pytest.approx(paper["cycles"] / 260e6)
    assert "at an assumed 260 MHz, modelled" in cli("plan", "--size", 4096).out
    assert "cycles" not in cli("plan", "--size", 4096, "--backend", "cpu", "--json").json

    cluster = cli("plan", "--size", "2^27", "--profile", "paper", "--servers", 8, "--json").json
    assert (cluster["plan"], cluster["cycles"]) == (paper["plan"], paper["cycles"])
    assert cluster["network_seconds"] == pytest.approx(2**27 * 256 / 100e9)


def test_devices_says_why_a_backend_is_unusable(cli):
    document = cli("devices", "--curve", "mnt4-298", "--json").json
    backends = {entry["name"]: entry for entry in document["backends"]}
    assert list(backends) == ["fpga", "cuda", "cpu", "sim", "sim-exact", "cuda-emu"]
    assert backends["cpu"]["usable"] and backends[document["auto"]]["usable"]
    assert "mnt4-298" in backends["fpga"]["reason"]
    assert "simulated card" in cli("devices").out
