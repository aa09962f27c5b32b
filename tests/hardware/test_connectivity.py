"""Holds connectivity/, the HLS kernels, the RTL's ports and the host's arguments to one another."""

import json
import re
import subprocess
from collections import Counter

import pytest

from codegen import declaration
from codegen.protocol import CHANNEL_BYTES, CHANNELS, CONSTANTS, KERNELS, PROFILES
from codegen.vitis import RTL_KERNEL
from virtual.kernels import CONNECTIVITY, ROOT, hls_kernel, read_wiring

WIRING = read_wiring(CONNECTIVITY.read_text())
RTL_UNIT = f"{RTL_KERNEL}_1"
HLS_UNITS = {unit: hls_kernel(name) for unit, name in WIRING.units.items() if unit != RTL_UNIT}
LANES, WORD_BITS = CONSTANTS["lanes"], CONSTANTS["word_bits"]

each_kernel = pytest.mark.parametrize("name", KERNELS)


def ports(mode):
    kernels = HLS_UNITS.items()
    return [(unit, port) for unit, k in kernels for port in k.arguments if k.mode(port) == mode]


def test_there_is_a_reader_for_each_lane_and_one_of_each_other_kernel():
    expected = dict.fromkeys([*KERNELS, RTL_KERNEL], 1) | {"point_reader": LANES}
    assert Counter(WIRING.units.values()) == expected


@each_kernel
def test_a_kernel_takes_the_arguments_that_the_host_sets(name):
    kernel = hls_kernel(name)
    memory, stream, *words = kernel.arguments.items()
    assert (memory[1], kernel.mode(memory[0])) == ("hls::burst_maxi<Word>", "m_axi")
    assert (stream[1], kernel.mode(stream[0])) == ("hls::stream<Word>&", "axis")
    assert words == [(argument, "unsigned") for argument in KERNELS[name]]
    assert set(kernel.interfaces) == {memory[0], stream[0], "return"}
    assert kernel.mode("return") == "ap_ctrl_chain"


@each_kernel
def test_no_argument_is_a_verilog_keyword(tmp_path, name):
    """Vitis would rename its port, and the line of connectivity would then match nothing."""
    ports = ", ".join(f"input wire {argument}" for argument in hls_kernel(name).arguments)
    (tmp_path / "ports.v").write_text(f"module ports({ports}); endmodule\n")
    subprocess.run(["verilator", "--lint-only", "--quiet", tmp_path / "ports.v"], check=True)


@each_kernel
def test_no_burst_is_longer_than_4_kib(name):
    options = next(iter(hls_kernel(name).interfaces.values()))
    (length,) = (int(value) for option, value in options.items() if "burst_length" in option)
    assert length * WORD_BITS // 8 <= 4096


def test_every_stream_port_is_connected_once_and_the_right_way():
    source = (ROOT / "rtl" / "msm_kernel.sv").read_text()
    rtl = re.findall(r"(input|output) +logic +\[(\d+):0\] (\w+)_tdata", source)
    assert {int(top) + 1 for _, top, _ in rtl} == {WORD_BITS}
    writes = {end: WIRING.units[end[0]] != "result_writer" for end in ports("axis")}
    writes |= {(RTL_UNIT, port): direction == "output" for direction, _, port in rtl}
    assert sorted(s.source for s in WIRING.streams) == sorted(e for e in writes if writes[e])
    assert sorted(s.sink for s in WIRING.streams) == sorted(e for e in writes if not writes[e])


def test_each_stream_joins_ports_of_one_name_and_lane_through_the_simulated_depth():
    for stream in WIRING.streams:
        (unit, port), (_, other) = stream.source, stream.sink
        lane = int(unit.removeprefix("point_reader_")) - 1 if port == "points" else ""
        assert (other, stream.depth) == (f"{port}{lane}", CONSTANTS["stream_depth"])


def test_each_memory_port_has_channels_of_its_own_behind_one_switch():
    assert sorted(WIRING.channels) == sorted(ports("m_axi"))
    assert sorted(c for channels in WIRING.channels.values() for c in channels) == list(range(32))
    for (_, port), channels in WIRING.channels.items():
        assert len(channels) == CHANNELS[port]
        assert channels[0] // 4 == channels[-1] // 4
        assert len(channels) * CHANNEL_BYTES < 2**32  # XRT's limit on a buffer


def test_the_hls_kernels_are_where_the_budget_leaves_room_for_them():
    (slr,) = declaration("u55c")["set_aside"]
    assert WIRING.slrs == dict.fromkeys(HLS_UNITS, slr)


@pytest.mark.parametrize("profile", PROFILES)
def test_the_table_and_scalars_of_2_to_the_24_points_fit_their_banks(profile):
    command = ["plan", "--size", "2^24", "--backend", "fpga", "--profile", profile, "--json"]
    run = subprocess.run([ROOT / ".venv/bin/optimsm", *command], capture_output=True, check=True)
    plan = json.loads(run.stdout)["plan"]
    assert (plan["window"], plan["chunks"]) == (19, 1)
    tiles = -(-(2**24) // (LANES * CONSTANTS["tile_rows"]))
    lane_bytes = tiles * CONSTANTS["tile_rows"] * 96
    assert plan["table_bytes"] == plan["planes"] * LANES * lane_bytes
    needed = {
        "bases": 7 * lane_bytes,  # all planes, which the planner may find not worth their upload
        "scalars": 2 * tiles * LANES * CONSTANTS["tile_rows"] * 32,  # one MSM's, and the next's
        "results": CONSTANTS["report_slots"] * CONSTANTS["max_report_words"] * WORD_BITS // 8,
    }
    for (_, port), channels in WIRING.channels.items():
        assert needed[port] <= len(channels) * CHANNEL_BYTES


def test_a_line_that_the_tests_do_not_understand_is_an_error():
    with pytest.raises(ValueError, match="unknown line"):
        read_wiring("sp=point_reader_1.bases:DDR[0]")
