"""`optimsm bench`: what it sweeps, what it reports, and that it checks what it times."""

from itertools import product

import pytest

import optimsm
from optimsm import benchmark, workloads
from optimsm.curves import find_curve

ON_CPU = ("bench", "--backend", "cpu", "--repeats", 1)


@pytest.fixture(scope="module")
def files(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bench")
    paths = ("--points", folder / "points", "--scalars", folder / "\x1b[31mwitness")
    assert cli("gen", "--size", 90, *paths).status == 0
    return paths


def test_every_combination_of_the_lists_is_run(cli):
    lists = "--size 2^6..2^7 --window 5..6 --kind uniform,boolean --bits 16 --bits 999"
    report = cli(*ON_CPU, *lists.split(), "--table", "both", "--curve", "bn254", "--json").json
    seen = [
        (run["n"], run["table"], run["plan"]["window"], run["scalars"], run["bits"])
        for run in report["runs"]
    ]
    assert seen == list(
        product([64, 128], [True, False], [5, 6], ["uniform", "boolean"], [16, None])
    )
    assert report["checked"] == "logarithms"
    for run in report["runs"]:
        assert (run["plan"]["planes"] > 1) == run["table"]
        assert all(run["seconds"][stage] > 0 for stage in ("load", "precompute", "msm"))
        assert run["peak_bytes"] > run["plan"]["table_bytes"]


def test_a_larger_budget_buys_more_planes(cli):
    runs = cli(*ON_CPU, "--size", 256, "--memory", "24KiB,48KiB,96KiB", "--json").json["runs"]
    assert [run["plan"]["planes"] for run in runs] == [1, 2, 4]
    assert [run["memory"] for run in runs] == [24 << 10, 48 << 10, 96 << 10]


def test_the_callers_files_are_timed_whole_or_in_part(cli, files):
    report = cli(*ON_CPU, *files, "--json").json
    assert (report["checked"], [run["n"] for run in report["runs"]]) == ("cpu", [90])
    assert cli(*ON_CPU, *files[2:], "--size", 7, "--json").json["checked"] == "logarithms"
    assert cli(*ON_CPU, *files[:2], "--json").json["runs"][0]["n"] == 90
    assert "has 90 scalars, not 91" in cli(*ON_CPU, *files, "--size", "5,91").refusal()
    assert "holds 90 points" in cli(*ON_CPU, *files[:2], "--size", "5,91").refusal()


def test_the_text_has_a_line_a_run_and_no_escapes(cli, files):
    header, *lines = cli(*ON_CPU, *files, "--threads", "1..2").out.splitlines()
    assert header.split()[:4] == ["backend", "n", "scalars", "threads"]
    assert [line.split()[3] for line in lines] == ["1", "2"]
    assert all(r"\x1b[31mwitness" in line for line in lines)


def test_a_sweep_goes_on_past_what_a_backend_cannot_run(cli):
    finished = cli(*ON_CPU, "--size", 9, "--window", "30,8", "--json")
    assert [run["plan"]["window"] for run in finished.json["runs"]] == [8]
    assert "skipped cpu at size 9: a window of 30 bits" in finished.err
    assert "a window of 30 bits" in cli(*ON_CPU, "--size", 9, "--window", 30).refusal()


def test_profiles_and_numbers_of_cards_are_swept_where_they_matter(cli):
    flags = "--backend sim,cpu --profile default,small --devices 1..2 --size 448 --kind bytes"
    *cards, cpu = cli("bench", *flags.split(), "--json").json["runs"]
    seen = [(run["profile"], run["device_count"], len(run["devices"])) for run in cards]
    assert seen == [(name, count, count) for name in ("default", "small") for count in (1, 2)]
    assert [len(run["devices"][0]["adders"]) for run in cards] == [2, 2, 1, 1]
    assert (cpu["backend"], cpu["profile"], cpu["device_count"]) == ("cpu", None, None)
    header, *lines = cli("bench", *flags.split()).out.splitlines()
    assert header.split()[:4] == ["backend", "profile", "devices", "n"]
    assert lines[3].split()[:4] == ["sim", "small", "2", "448"]


def test_flags_for_devices_are_not_passed_over_in_silence(cli):
    assert "devices" in cli("bench", "--size", 9, "--devices", 0).refusal()
    assert "left out fpga" in cli("bench", "--size", 9, "--xclbin", "missing.xclbin").err


@pytest.mark.parametrize(
    "flags", ["--size 0", "--size 9..3", "--size 1,,2", "--memory lots", "--section tau"]
)
def test_bad_flags_are_refused(cli, flags):
    finished = cli(*ON_CPU, *flags.split())
    assert (finished.status, finished.out) == (2, "")


def test_a_wrong_sum_is_an_error_and_no_time(cli, monkeypatch):
    monkeypatch.setattr(optimsm.Engine, "msm", lambda *_: optimsm.Point("bls12-381", None, None))
    assert "cpu gave a wrong sum" in cli(*ON_CPU, "--size", 9).refusal(3)


@pytest.mark.parametrize("bits", [1, 64, 65, 297])
def test_narrowed_scalars_keep_their_low_bits(bits):
    scalars = workloads.scalars("mnt4-298", 20)
    narrowed = benchmark.narrowed(scalars, find_curve("mnt4-298"), bits)
    assert list(narrowed) == [scalar % 2**bits for scalar in scalars]


def test_the_peak_counts_memory_that_has_been_freed():
    resident = benchmark.restart_peak()
    if resident is None:
        pytest.skip("this system cannot restart the count")
    assert len(b"x" * (64 << 20)) > 0
    assert 60 << 20 < benchmark.peak_memory() - resident < 80 << 20
