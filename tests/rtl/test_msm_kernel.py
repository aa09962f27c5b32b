"""The whole RTL kernel at its AXI4-Stream ports: job control, rows, adder units and reports too."""

import random

import cocotb
import pytest
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiStreamBus, AxiStreamSink, AxiStreamSource

from card_form import decode_coordinates, encode_table_point
from checksum import checksum
from codegen.protocol import CONSTANTS, PROFILES, RECORDS
from pipeline import pack, unpack
from reference import CURVES
from rtl_bench import bench_curve, simulate

LANES, WORD_BITS, POINT_BITS = (CONSTANTS[name] for name in ("lanes", "word_bits", "point_bits"))
ITERATIONS = 8
STATES = ("accumulating", "stalled", "waiting", "aggregating", "draining")


def pauses(share):
    while True:
        yield random.random() < share


class Kernel:
    """Sends rows of (multiple of the generator, digit, digit), and works out the result by logs."""

    def __init__(self, dut, idle=0.0, backpressure=0.0):
        self.dut, self.curve = dut, bench_curve()
        self.adders = int(dut.Adders.value)
        self.group = CURVES[self.curve.name]
        self.digits = self.port(AxiStreamSource, "digits", idle)
        self.lanes = [self.port(AxiStreamSource, f"points{i}", idle) for i in range(LANES)]
        self.reports = self.port(AxiStreamSink, "reports", backpressure)
        self.points = [encode_table_point(self.group, self.multiple(log)) for log in range(6)]

    def port(self, kind, name, share):
        port = kind(AxiStreamBus.from_prefix(self.dut, name), self.dut.ap_clk, byte_lanes=1)
        port.log.setLevel("WARNING")
        if share:
            port.set_pause_generator(pauses(share))
        return port

    def multiple(self, log):
        return self.group.multiply(log % self.group.r, self.group.generator)

    async def start(self):
        Clock(self.dut.ap_clk, 4, "ns").start()
        await self.reset()

    async def reset(self):
        for level in (0, 1):
            self.dut.ap_rst_n.value = level
            await ClockCycles(self.dut.ap_clk, 16)

    def send(self, rows, tag, iteration, aggregate=True, stray_lanes=0):
        command = {"tag": tag, "rows": len(rows), "iteration": iteration, "aggregate": aggregate}
        words = [RECORDS["command"].pack(**command)]
        for row in rows:
            digits = [self.record(digit) for _, *two in row for digit in two]
            words.append(pack(digits, RECORDS["digit"].bits))
        self.digits.send_nowait([*words, RECORDS["trailer"].pack(scalar_checksum=tag // 3)])
        for lane, source in enumerate(self.lanes):
            points = [tag ^ (stray_lanes >> lane & 1) << 5 * lane] * CONSTANTS["tag_rows"]
            points += [self.points[row[lane][0]] for row in rows]
            count = len(points) * POINT_BITS // WORD_BITS
            source.send_nowait(unpack(pack(points, POINT_BITS), WORD_BITS, count))

    @staticmethod
    def record(digit):
        bucket, iteration = divmod(abs(digit) - 1, ITERATIONS)
        fields = {"bucket": bucket, "iteration": iteration, "negative": digit < 0, "nonzero": 1}
        return RECORDS["digit"].pack(**fields) if digit else 0

    async def receive(self):
        """The report's fields, and for each adder its counts with its two sums' coordinates."""
        first, *rest = [
            (await self.reports.recv()).tdata[0] for _ in range(CONSTANTS["report_words"])
        ]
        report, size = RECORDS["report"].unpack(first), CONSTANTS["adder_words"]
        assert not any(rest[self.adders * size :])
        adders = [
            RECORDS["activity"].unpack(words[6]) | {"plain": words[:3], "weighted": words[3:6]}
            for words in (rest[adder * size :] for adder in range(self.adders))
        ]
        assert all(sum(adder[state] for state in STATES) == report["cycles"] for adder in adders)
        return report, adders

    def terms(self, rows, iteration):
        """Of the sum: a digit, and the logarithm of the finite point that it multiplies."""
        return [
            (digit, log * factor)
            for row in rows
            for log, *two in row
            for digit, factor in zip(two, (1, self.curve.glv.eigenvalue), strict=True)
            if log and digit and (abs(digit) - 1) % ITERATIONS == iteration
        ]

    async def check(self, rows, tag, first_iteration):
        report, adders = await self.receive()
        for iteration, adder in enumerate(adders, first_iteration):
            sums = [decode_coordinates(self.group, adder[name]) for name in ("weighted", "plain")]
            expected = sum(digit * log for digit, log in self.terms(rows, iteration))
            assert self.group.msm([ITERATIONS, iteration + 1], sums) == self.multiple(expected)
        assert (report["tag"], report["stray_lanes"], report["lost"]) == (tag, 0, 0)
        return report, adders


def random_rows(count, largest=1000):
    def pair():
        return random.randrange(6), *(random.randint(-largest, largest) for _ in range(2))

    return [[pair() for _ in range(LANES)] for _ in range(count)]


@cocotb.test(timeout_time=1, timeout_unit="ms")
@cocotb.parametrize((("idle", "backpressure"), [(0.0, 0.0), (0.5, 0.8)]))
async def jobs_back_to_back(dut, idle, backpressure):
    kernel = Kernel(dut, idle, backpressure)
    await kernel.start()
    jobs = [(random_rows(40), 0xC0FFEE, 2), (random_rows(10), 2**32 - 1, ITERATIONS - 1)]
    for job in jobs:
        kernel.send(*job)
    for rows, tag, first_iteration in jobs:
        report, adders = await kernel.check(rows, tag, first_iteration)
        assert (report["version"], report["curve"]) == (CONSTANTS["version"], kernel.curve.id)
        assert (report["profile"], report["rows"]) == (dut.Profile.value, len(rows))
        assert report["scalar_checksum"] == tag // 3
        assert report["table_checksum"] == checksum(kernel.points[p[0]] for r in rows for p in r)
        for iteration, adder in enumerate(adders, first_iteration):
            digits = [abs(digit) for digit, _ in kernel.terms(rows, iteration)]
            assert adder["accumulating"] == len(digits)
            assert adder["additions"] == len(digits) - len(set(digits))


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def one_busy_adder_holds_the_rows_back(dut):
    kernel = Kernel(dut)
    await kernel.start()
    digits = iter(random.sample(range(1, 1300 * ITERATIONS, ITERATIONS), 2 * LANES * 90))
    rows = [[(1, next(digits), -next(digits)) for _ in range(LANES)] for _ in range(90)]
    kernel.send(rows, 1, 0)
    _, (busy, *others) = await kernel.check(rows, 1, 0)
    assert busy["waiting"] < 100
    assert all(other["waiting"] > 500 for other in others)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def reports_wait_for_a_reader_that_is_late(dut):
    kernel = Kernel(dut)
    await kernel.start()
    kernel.reports.pause = True
    for tag in range(5):
        kernel.send([], tag, 0, aggregate=False)
    await ClockCycles(dut.ap_clk, 400)
    kernel.reports.pause = False
    assert [(await kernel.receive())[0]["tag"] for _ in range(5)] == list(range(5))


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def buckets_wait_for_the_job_that_aggregates(dut):
    kernel = Kernel(dut)
    await kernel.start()
    first, second = random_rows(8), random_rows(8, largest=20)
    kernel.send(first, 1, 0, aggregate=False)
    _, adders = await kernel.receive()
    assert not any(adder["aggregating"] or adder["aggregation_additions"] for adder in adders)
    kernel.send(second, 2, 0)
    await kernel.check(first + second, 2, 0)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def an_empty_job_clears_what_a_reset_left(dut):
    kernel = Kernel(dut)
    await kernel.start()
    kernel.send(random_rows(24), 1, 2)
    await ClockCycles(dut.ap_clk, 100)
    await kernel.reset()
    kernel.send([], 2, 0)
    _, adders = await kernel.receive()
    assert all(decode_coordinates(kernel.group, adder["plain"]) for adder in adders)
    kernel.send(rows := random_rows(6), 3, 2)
    await kernel.check(rows, 3, 2)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def lanes_that_begin_with_another_tag_are_reported(dut):
    kernel = Kernel(dut, idle=0.5)
    await kernel.start()
    for lanes in (0b1000001, 0b0111110, 0):
        kernel.send(random_rows(2), 7, 0, aggregate=False, stray_lanes=lanes)
        report, _ = await kernel.receive()
        assert report["stray_lanes"] == lanes
    kernel.send([], 8, 0)  # the buckets outlive this test
    await kernel.receive()


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def counts_from_the_first_word_in_to_the_last_word_out(dut):
    kernel = Kernel(dut)
    await kernel.start()
    kernel.send(random_rows(12), 1, 0)
    while not dut.digits_tvalid.value:
        await RisingEdge(dut.ap_clk)
    cycles, words = 1, 0
    while words < CONSTANTS["report_words"]:
        await RisingEdge(dut.ap_clk)
        cycles += 1
        words += int(dut.reports_tvalid.value)
    report, _ = await kernel.receive()
    assert report["cycles"] == cycles


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def the_largest_digit_reaches_the_last_bucket(dut):
    kernel = Kernel(dut)
    await kernel.start()
    largest = ITERATIONS * 2**16
    rows = random_rows(2)
    rows[0][0], rows[1][3] = (1, largest, ITERATIONS), (5, largest - ITERATIONS, -largest)
    kernel.send(rows, 1, ITERATIONS - 1)
    _, (adder, *_) = await kernel.check(rows, 1, ITERATIONS - 1)
    assert adder["aggregation_additions"] >= 2 * 2**16


@pytest.mark.parametrize("profile", ["default", "paper"])
def test_msm_kernel(profile):
    parameters = {"Profile": PROFILES[profile].id}
    simulate("msm_kernel", __name__, parameters=parameters, tests="^(?!.*largest_digit)")


@pytest.mark.long
def test_msm_kernel_on_the_last_bucket():
    parameters = {"Profile": PROFILES["paper"].id}
    simulate("msm_kernel", __name__, parameters=parameters, tests="largest_digit")
