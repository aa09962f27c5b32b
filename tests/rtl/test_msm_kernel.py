"""The whole RTL kernel at its AXI4-Stream ports: job control, rows, adder units and reports too."""

import random

import cocotb
import pytest
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiStreamBus, AxiStreamSink, AxiStreamSource

from card_form import decode_coordinates, part_count, table_entries
from checksum import checksum
from codegen.protocol import CONSTANTS, PROFILES, RECORDS, Card
from digits import DIGIT, digit_record
from pipeline import pack, unpack
from reference import GROUPS
from rtl_bench import bench_curve, simulate

LANES, WORD_BITS = CONSTANTS["lanes"], CONSTANTS["word_bits"]
ITERATIONS = 8
STATES = ("accumulating", "stalled", "waiting", "aggregating", "draining")
FAULTS = ("bad_point", "bad_sum", "bad_full_bit", "unbalanced")


def pauses(share):
    while True:
        yield random.random() < share


class Kernel:
    """Sends rows of (multiple of the generator, digit, digit), and works out the result by logs."""

    def __init__(self, dut, idle=0.0, backpressure=0.0):
        self.dut, self.curve = dut, bench_curve()
        (profile,) = (name for name, p in PROFILES.items() if p.id == dut.Profile.value)
        self.card = Card.of(self.curve.name, profile)
        self.digits = self.port(AxiStreamSource, "digits", idle)
        self.lanes = [self.port(AxiStreamSource, f"points{i}", idle) for i in range(LANES)]
        self.reports = self.port(AxiStreamSink, "reports", backpressure)
        self.use(g2=False)

    def use(self, g2):
        """Sets the group of the jobs that are sent, and of the results that are read."""
        self.group = GROUPS[self.curve.name + "-g2" * g2]
        self.parts = part_count(self.group)
        self.points = [table_entries(self.group, self.multiple(log)) for log in range(6)]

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

    def send(self, rows, tag, iteration, aggregate=True, stray_lanes=0, flips=0):
        """Queues a job on every stream, with the bits `flips` wrong in its last word of digits."""
        command = {"tag": tag, "iteration": iteration, "aggregate": aggregate, "g2": self.parts > 1}
        words = [RECORDS["command"].pack(rows=self.parts * len(rows), **command)]
        for row in rows:
            digits = [digit_record(two[i], i, ITERATIONS) for _, *two in row for i in range(2)]
            words.append(pack(digits, DIGIT.bits))
        words[-1] ^= flips
        self.digits.send_nowait([*words, RECORDS["trailer"].pack(scalar_checksum=tag // 3)])
        for lane, source in enumerate(self.lanes):
            entries = [tag ^ (stray_lanes >> lane & 1) << 5 * lane] * CONSTANTS["tag_rows"]
            entries += [entry for row in rows for entry in self.points[row[lane][0]]]
            bits = self.curve.entry_bits
            count = len(entries) * bits // WORD_BITS
            source.send_nowait(unpack(pack(entries, bits), WORD_BITS, count))

    async def receive(self):
        """The report's fields, and for each adder its counts with its two sums' coordinates."""
        first, *rest = [(await self.reports.recv()).tdata[0] for _ in range(self.card.report_words)]
        report, adders = RECORDS["report"].unpack(first), []
        for low in range(0, len(rest), self.card.adder_words):
            activity, *sums = rest[low : low + self.card.adder_words]
            assert not any(sums[6 * self.parts :])
            adder = RECORDS["activity"].unpack(activity)
            for name, start in (("plain", 0), ("weighted", 3)):
                adder[name] = [sums[6 * s + start + i] for s in range(self.parts) for i in range(3)]
            adders.append(adder)
        assert report["words"] == self.card.report_words
        assert all(sum(adder[state] for state in STATES) == report["cycles"] for adder in adders)
        return report, adders

    def terms(self, rows, iteration):
        """Each digit of one iteration, with the logarithm of its point, unless that is infinity."""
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
        assert not faults(report, adders)
        return report, adders


def faults(report, adders):
    """What the card's checks found: each field that is set, and the adder if it has one."""
    found = {(name, i) for i, adder in enumerate(adders) for name in FAULTS if adder[name]}
    return found | ({"bad_digit"} if report["bad_digit"] else set())


def random_rows(count, largest=1000):
    def pair():
        return random.randrange(6), *(random.randint(-largest, largest) for _ in range(2))

    return [[pair() for _ in range(LANES)] for _ in range(count)]


async def run_back_to_back(kernel, groups):
    """Queues a job in each of the groups, and then checks all that their results say."""
    shapes = [(40, 0xC0FFEE, 2), (12, 2**32 - 1, ITERATIONS - 1), (8, 5, 0)]
    jobs = [
        (g2, random_rows(count), *rest) for g2, (count, *rest) in zip(groups, shapes, strict=False)
    ]
    await kernel.start()
    for g2, *job in jobs:
        kernel.use(g2)
        kernel.send(*job)
    for g2, rows, tag, first_iteration in jobs:
        kernel.use(g2)
        report, adders = await kernel.check(rows, tag, first_iteration)
        assert (report["version"], report["curve"]) == (CONSTANTS["version"], kernel.curve.id)
        assert report["profile"] == kernel.dut.Profile.value
        assert (report["rows"], report["scalar_checksum"]) == (kernel.parts * len(rows), tag // 3)
        entries = [entry for row in rows for log, *_ in row for entry in kernel.points[log]]
        assert report["table_checksum"] == checksum(entries)
        for iteration, adder in enumerate(adders, first_iteration):
            digits = [abs(digit) for digit, _ in kernel.terms(rows, iteration)]
            assert adder["accumulating"] == kernel.parts * len(digits)
            assert adder["additions"] == len(digits) - len(set(digits))


@cocotb.test(timeout_time=1, timeout_unit="ms")
@cocotb.parametrize((("idle", "backpressure"), [(0.0, 0.0), (0.5, 0.8)]))
async def jobs_back_to_back(dut, idle, backpressure):
    await run_back_to_back(Kernel(dut, idle, backpressure), [False, False])


@cocotb.test(timeout_time=1, timeout_unit="ms")
@cocotb.parametrize((("idle", "backpressure"), [(0.0, 0.0), (0.5, 0.8)]))
async def g2_and_g1_take_turns(dut, idle, backpressure):
    await run_back_to_back(Kernel(dut, idle, backpressure), [True, False, True])


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def g2_merges_in_one_bucket_over_two_jobs(dut):
    kernel = Kernel(dut)
    kernel.use(g2=True)
    await kernel.start()
    first, second = (random_rows(count, largest=1) for count in (40, 8))
    kernel.send(first, 1, 0, aggregate=False)
    _, adders = await kernel.receive()
    assert not any(any(adder["plain"] + adder["weighted"]) for adder in adders)
    kernel.send(second, 2, 0)
    await kernel.check(first + second, 2, 0)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def g2_that_a_reset_cut_short_is_cleared_in_g1(dut):
    kernel = Kernel(dut)
    await kernel.start()
    kernel.use(g2=True)
    kernel.send(random_rows(8), 1, 2)
    await ClockCycles(dut.ap_clk, 70)
    await kernel.reset()
    kernel.use(g2=False)
    kernel.send([], 2, 0)
    _, adders = await kernel.receive()
    assert all(adder["aggregating"] > 20 * 129 + 129 for adder in adders)
    kernel.use(g2=True)
    kernel.send(rows := random_rows(8), 3, 2)
    await kernel.check(rows, 3, 2)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def one_busy_adder_holds_the_rows_back(dut):
    kernel = Kernel(dut)
    await kernel.start()
    digits = iter(random.sample(range(1, 1300 * ITERATIONS, ITERATIONS), 2 * LANES * 92))
    rows = [[(1, next(digits), -next(digits)) for _ in range(LANES)] for _ in range(92)]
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
    assert not any(any(adder["plain"] + adder["weighted"]) for adder in adders)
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
    assert not any(adder[name] for adder in adders for name in FAULTS if name != "unbalanced")
    kernel.send(rows := random_rows(8), 3, 2)
    await kernel.check(rows, 3, 2)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def lanes_that_begin_with_another_tag_are_reported(dut):
    kernel = Kernel(dut, idle=0.5)
    await kernel.start()
    for lanes in (0b1000001, 0b0111110, 0):
        kernel.send(random_rows(4), 7, 0, aggregate=False, stray_lanes=lanes)
        report, _ = await kernel.receive()
        assert report["stray_lanes"] == lanes
    kernel.send([], 8, 0)  # the buckets outlive this test
    await kernel.receive()


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def a_flipped_digit_is_reported_by_its_own_job(dut):
    kernel = Kernel(dut, idle=0.5, backpressure=0.5)
    await kernel.start()
    last = kernel.card.adders - 1
    rows = [[(1, 1 + last, 0)] * LANES] * 4
    for field, found in {
        "negative": {"bad_digit", ("bad_point", last)},
        "nonzero": {"bad_digit"},
        "iteration": {"bad_digit"} | ({("bad_point", last ^ 1)} if last ^ 1 <= last else set()),
    }.items():
        kernel.send(rows, 1, 0, flips=1 << DIGIT.offset(field))
        assert faults(*await kernel.receive()) - {("bad_sum", last), ("bad_sum", last ^ 1)} == found
    kernel.send(rows, 2, 0)
    await kernel.check(rows, 2, 0)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def counts_from_the_first_word_in_to_the_last_word_out(dut):
    kernel = Kernel(dut)
    await kernel.start()
    kernel.send(random_rows(12), 1, 0)
    while not dut.digits_tvalid.value:
        await RisingEdge(dut.ap_clk)
    cycles, words = 1, 0
    while words < kernel.card.report_words:
        await RisingEdge(dut.ap_clk)
        cycles += 1
        words += int(dut.reports_tvalid.value)
    report, _ = await kernel.receive()
    assert report["cycles"] == cycles


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def the_largest_digit_reaches_the_last_bucket(dut):
    kernel = Kernel(dut)
    await kernel.start()
    for g2 in {False, kernel.card.g2}:
        kernel.use(g2)
        buckets = kernel.card.buckets // (4 if g2 else 1)
        largest = ITERATIONS * buckets
        rows = random_rows(4)
        rows[0][0], rows[1][3] = (1, largest, ITERATIONS), (5, largest - ITERATIONS, -largest)
        kernel.send(rows, 1, ITERATIONS - 1)
        _, (adder, *_) = await kernel.check(rows, 1, ITERATIONS - 1)
        assert adder["aggregation_additions"] >= 2 * buckets


def run(curve, profile, tests):
    parameters = {"Profile": PROFILES[profile].id}
    simulate("msm_kernel", __name__, curve=curve, parameters=parameters, tests=tests)


@pytest.mark.parametrize("profile", ["default", "paper"])
def test_msm_kernel(profile):
    run("bls12-381", profile, "^(?!.*(largest_digit|g2))")


@pytest.mark.parametrize("profile", ["default", pytest.param("small", marks=pytest.mark.long)])
def test_msm_kernel_with_g2(profile):
    run("bn254", profile, "g2|counts_from|another_tag|reader_that_is_late|one_busy")


@pytest.mark.long
@pytest.mark.parametrize(("curve", "profile"), [("bls12-381", "paper"), ("bn254", "default")])
def test_msm_kernel_on_the_last_bucket(curve, profile):
    run(curve, profile, "largest_digit")
