"""`make hw` and `make hw_emu` among recording stand-ins for AMD's tools."""

import re
import shutil
import subprocess
import sys
import tarfile
import venv
from pathlib import Path

import pytest

from codegen.curves import curves
from codegen.floorplan import Floorplan
from codegen.protocol import KERNELS, PROFILES
from codegen.vitis import RTL_KERNEL
from virtual.kernels import CONNECTIVITY, ROOT, read_wiring
from virtual.xclbin import design_keys
from vitis import KERNEL_CELL, Vitis, netlist

MINORS = ("", ".11", ".12", ".13", ".14")
BUCKETS = f"{KERNEL_CELL}/gen_adders[1].u_unit/u_engine/u_accumulator/u_store"


def values(call, flag):
    return [call[i + 1] for i, word in enumerate(call) if word == flag]


@pytest.fixture(scope="module")
def new_vitis(tmp_path_factory, require):
    require(shutil.which("tclsh"), "tclsh")

    def create(curve="bls12-381", profile="default", without=None):
        cells = [cell for cell in netlist(curve, profile) if not (without and without in cell)]
        return Vitis(tmp_path_factory.mktemp("vitis"), cells)

    return create


@pytest.fixture(scope="module")
def built(new_vitis):
    vitis = new_vitis("bn254", "small")
    vitis.run = vitis.make("hw", "CURVE=bn254", "PROFILE=small", "FREQ=250", "PLATFORM=some_shell")
    assert vitis.run.returncode == 0, vitis.run.stderr
    return vitis


def test_each_kernel_is_compiled_linked_and_packaged_as_asked(built):
    for call in built.calls("v++"):
        assert values(call, "--target") + values(call, "--platform") == ["hw", "some_shell"]
    compiles = built.calls("v++", "--compile")
    assert [values(call, "--hls.clock") for call in compiles] == [
        [f"250000000:{k}"] for k in KERNELS
    ]
    assert [[Path(call[-1]).stem] for call in compiles] == [values(c, "--kernel") for c in compiles]

    (link,), (package,) = built.calls("v++", "--link"), built.calls("v++", "--package")
    objects = {Path(word).stem for word in link if word.endswith(".xo")}
    assert objects == set(read_wiring(CONNECTIVITY.read_text()).units.values())
    assert values(link, "--kernel_frequency") == ["250"]
    assert set(map(Path, values(link, "--config"))) == set(CONNECTIVITY.parent.glob("*.cfg"))
    assert values(link, "--output") == package[-1:]


def test_the_xclbin_gets_the_keys_and_the_place_that_the_host_looks_for(built):
    (call,) = built.calls("xclbinutil")
    keys = design_keys("bn254", "small")
    assert values(call, "--key-value") == [f"USER:{key}:{value}" for key, value in keys.items()]
    found = (built.folder / "plugins" / "bn254_small.xclbin").resolve(strict=True)
    assert found == built.folder / "hw" / "bn254_small.xclbin"


def test_the_rtl_is_packaged_whole_for_the_curve_and_profile(built):
    (work,) = (built.folder / "hw").glob("*MHz*")
    ((_, files),) = built.tcl("add_files")
    generated = {work / name for name in ("curve_pkg.sv", "protocol_pkg.sv", f"{RTL_KERNEL}.v")}
    foreign = ("seed/*", "integer/*", "multiplier/karatsuba*")  # to the tower form
    written = {file for file in ROOT.glob("rtl/**/*.sv") if not any(map(file.match, foreign))}
    assert {work / file for file in files.split()} == generated | written
    read = set()  # Vivado compiles them in this order, so a package must precede its users
    for file in files.split():
        read.add((work / file).stem)
        assert set(re.findall(r"(\w+_pkg)::", (work / file).read_text())) <= read, file
    assert ".Profile(3)" in (work / f"{RTL_KERNEL}.v").read_text()
    assert re.search(r"CurveId = 2;", (work / "curve_pkg.sv").read_text())

    streams = read_wiring(CONNECTIVITY.read_text()).streams
    ends = [end for stream in streams for end in (stream.source, stream.sink)]
    clocked = [
        b for call in built.tcl("ipx::associate_bus_interfaces") for b in values(call, "-busif")
    ]
    assert sorted(clocked) == sorted(port for unit, port in ends if unit == f"{RTL_KERNEL}_1")
    (package,) = built.tcl("package_xo")
    assert values(package, "-ctrl_protocol") == ["ap_ctrl_none"]


def test_the_packager_keeps_the_modules_that_only_other_parameters_reach(built):
    calls = (built.folder / "tcl.log").read_text().splitlines()
    setting = calls.index("set_property\tsource_mgmt_mode\tDisplayOnly\tproject")
    assert "ipx::package_project" in [call.split("\t")[0] for call in calls[setting:]]


@pytest.mark.parametrize(
    ("curve", "profile"),
    [
        *((name, "default") for name, curve in curves().items() if curve.card),
        ("bls12-381", "large"),
    ],
)
def test_vivado_is_given_the_floorplan_that_synthesis_checks(new_vitis, curve, profile):
    vitis = new_vitis(curve, profile)
    run = vitis.make("hw", f"CURVE={curve}", f"PROFILE={profile}")
    assert run.returncode == 0, run.stderr
    floorplan = Floorplan.of(curve, profile)
    for cell in netlist(curve, profile):
        path = cell.removeprefix(KERNEL_CELL).lstrip("/").replace("/", ".")
        first, last = floorplan.slrs(path)
        if first == last or "_q_reg" in cell:
            assert vitis.slr_of(cell) == (first if "send_q_reg" in cell else last), cell


def test_a_build_ends_with_its_slack_and_utilisation(built):
    lines = built.run.stdout.splitlines()
    assert lines[0] == "worst setup slack: 0.012 ns, into some_reg/D"
    assert [line.split("|")[2].strip() for line in lines[2:]] == ["SLR0", "2", "4", "5", "6", "7"]


def test_only_what_changed_is_built_again(new_vitis):
    vitis = new_vitis()
    assert vitis.make("hw").returncode == 0
    assert values(vitis.calls("v++", "--link")[0], "--kernel_frequency") == ["260"]
    assert vitis.make("hw", "--what-if=scripts/generate.py").returncode == 0
    assert vitis.calls("v++") == vitis.calls("vivado") == []
    assert vitis.make("hw", "FREQ=200").returncode == 0
    assert len(vitis.calls("v++")) == len(KERNELS) + 2


@pytest.mark.parametrize(
    ("paths", "verdict"),
    [
        (
            [f"setup -0.001 kernel_clock {BUCKETS}/some_reg/D", "hold 0.004 kernel_clock a/D"],
            "setup by 0.001 ns on kernel_clock (260 MHz) in buckets",
        ),
        (
            [
                "setup 0.1 kernel_clock a/D",
                "hold -0.02 kernel_clock level0_i/ulp/msm_1/inst/u_kernel/a/D",
            ],
            "hold by 0.02 ns on kernel_clock (260 MHz) in control and reports",
        ),
        (
            [
                "setup -0.3 hbm_aclk level0_i/ulp/hmss_0/a/D",
                "setup -0.2 kernel_clock level0_i/ulp/scalar_reader_1/a/D",
                "hold 0.004 kernel_clock a/D",
            ],
            "setup by 0.3 ns on hbm_aclk (450 MHz) in hmss_0, "
            "and setup by 0.2 ns on kernel_clock (260 MHz) in scalar_reader_1",
        ),
    ],
)
def test_a_timing_miss_is_fatal_and_leaves_its_reports(new_vitis, paths, verdict):
    vitis = new_vitis()
    run = vitis.make("hw", paths=paths)
    assert run.returncode != 0
    assert f"the design misses {verdict}" in run.stdout.splitlines()
    reports = {file.name for file in vitis.folder.glob("hw/*/*.rpt")}
    assert reports == {"timing.rpt", "congestion.rpt", "utilization.rpt"}
    assert list(vitis.folder.glob("**/*.xclbin")) == []
    settings = CONNECTIVITY.with_name("implementation.cfg").read_text()
    assert "[advanced]" in settings
    assert "param=compiler.enableAutoFrequencyScaling=false" in settings.splitlines()


def test_a_block_that_synthesis_renamed_stops_the_build(new_vitis):
    run = new_vitis(without="u_first").make("hw")
    assert run.returncode != 0
    assert "u_adder/u_first, which belongs in SLR0" in run.stderr


def test_emulation_is_built_apart_and_without_placement(new_vitis):
    vitis = new_vitis()
    assert vitis.make("hw_emu").returncode == 0
    assert {values(call, "--target")[0] for call in vitis.calls("v++")} == {"hw_emu"}
    assert vitis.tcl("get_cells") == list((vitis.folder / "plugins").iterdir()) == []
    assert values(vitis.calls("emconfigutil")[0], "--od") == [str(vitis.folder / "hw_emu")]
    assert (vitis.folder / "hw_emu" / "bls12-381_default.xclbin").exists()


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("CURVE=mnt4-298", "no card for"),
        ("PROFILE=fast", "no profile"),
        ("CURVE=bn254 PROFILE=large", "profile large is only for bls12-381"),
        ("FREQ=260MHz", "FREQ is"),
    ],
)
def test_a_bad_setting_is_refused_in_one_line(new_vitis, setting, cause):
    (line,) = new_vitis().make("hw", *setting.split()).stderr.splitlines()
    assert cause in line


@pytest.mark.skipif(shutil.which("v++") is not None, reason="Vitis is installed")
def test_without_vitis_one_line_says_what_is_missing(new_vitis):
    vitis = new_vitis()
    (vitis.folder / "v++").unlink()
    run = vitis.make("hw")
    (line,) = (run.stdout + run.stderr).splitlines()
    assert run.returncode != 0
    assert "not on PATH: v++." in line


def test_make_reads_the_declarations_as_python_does():
    show = "show: ; @echo $(CARD_CURVES); echo $(PROFILE_IDS)"
    make = ["make", "-s", "--no-print-directory", "-C", ROOT, "--eval", show, "show"]
    names, ids = map(str.split, subprocess.check_output(make, text=True).splitlines())
    assert names == [name for name, curve in curves().items() if curve.card]
    assert ids == [f"{name}={profile.id}" for name, profile in PROFILES.items()]


@pytest.fixture
def old_machine(new_vitis, tmp_path):
    """A fresh clone, no Python with tomllib, no compiler, and a micromamba that has this Python."""
    vitis = new_vitis()
    vitis.root = tmp_path / "clone"
    shutil.copytree(ROOT, vitis.root, ignore=shutil.ignore_patterns("build", ".*", "docs"))
    venv.create(tmp_path / "old", symlinks=True)
    (site,) = tmp_path.glob("old/lib/*/site-packages")
    (site / "old.pth").write_text("import sys; sys.modules['tomllib'] = None\n")
    programs = {f"python3{minor}": f'exec {tmp_path}/old/bin/python "$@"' for minor in MINORS}
    programs["g++"] = "exit 1"
    programs["micromamba"] = f'mkdir -p "$5/bin" && ln -s {sys.executable} "$5/bin/python3.12"'
    for name, body in programs.items():
        (vitis.folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (vitis.folder / name).chmod(0o755)
    return vitis


@pytest.mark.skipif(shutil.which("v++") is not None, reason="Vitis is installed")
def test_an_old_python_reaches_the_line_about_vitis(old_machine):
    (old_machine.folder / "vivado").unlink()
    run = old_machine.make("hw")
    (line,) = (run.stdout + run.stderr).splitlines()
    assert "not on PATH: vivado." in line


@pytest.mark.parametrize("target", ["hw", "hw_emu"])
def test_an_old_machine_builds_the_xclbin_without_the_host(old_machine, target):
    run = old_machine.make(target)
    assert (run.returncode, run.stderr) == (0, "")
    assert (old_machine.folder / target / "bls12-381_default.xclbin").exists()
    assert [made.name for made in old_machine.root.glob("build/*")] == ["python"]


def test_the_debug_report_has_the_logs_and_the_self_test_and_no_scalars(old_machine):
    paths = ["setup -0.3 hbm_aclk a/D", "hold 0.1 hbm_aclk a/D"]
    assert old_machine.make("hw", paths=paths).returncode != 0
    (work,) = old_machine.folder.glob("hw/*")
    (work / "v++_linked.log").write_text("the linker's last words")
    for folder in (work, old_machine.folder, old_machine.root):
        for name in ("scalars.bin", "scalars.txt", "witness.wtns", "trace.vcd"):
            (folder / name).write_text("a secret")
    for name in ("lspci", "dmesg", "xrt-smi", "optimsm"):
        (old_machine.folder / name).write_text(f'#!/bin/sh\necho "{name} heard $*"; exit 3\n')
        (old_machine.folder / name).chmod(0o755)

    run = old_machine.make("debug-report", "SELFTEST_FLAGS=--curve bn254", SOME_KEY="a secret")
    assert run.returncode == 0, run.stderr
    with tarfile.open(old_machine.folder / "debug-report.tar.gz") as archive:
        files = {Path(m.name).name: archive.extractfile(m).read() for m in archive if m.isfile()}
    assert {"timing.rpt", "congestion.rpt", "machine.txt", "tools.txt"} < files.keys()
    assert b"hbm_aclk (450 MHz)" in files["summary.txt"]
    assert files["v++_linked.log"] == b"the linker's last words"
    assert b"optimsm heard devices\n" in files["optimsm.txt"]
    assert b"optimsm heard selftest --curve bn254\n(status 3)" in files["optimsm.txt"]
    assert b"xrt-smi heard examine" in files["cards.txt"]
    assert not any(b"secret" in contents for contents in files.values())
