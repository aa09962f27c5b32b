"""The Python interface: what it takes, what it refuses, and how it lives among threads."""

import array
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import optimsm
import provers_files as files
from optimsm import DeviceError, Engine, InputError, workloads
from provers_files import BLS, pair, some_points, some_scalars
from reference import CURVES


def points_of(curve):
    data = files.points_file(curve, some_points(curve), "montgomery")
    return optimsm.read_points(data, curve=curve.name, format="montgomery")


@pytest.fixture(scope="module")
def engine():
    with Engine(points_of(BLS), "cpu") as opened:
        yield opened


@pytest.mark.parametrize("curve", CURVES.values(), ids=CURVES)
def test_every_form_of_scalars_gives_the_same_point(curve):
    scalars = some_scalars(curve)
    packed = files.scalars_file(curve, scalars, "le")
    count = -(-curve.r.bit_length() // 64)
    limbs = np.array([[k >> 64 * i & 2**64 - 1 for i in range(count)] for k in scalars], np.uint64)
    forms = [
        scalars,
        iter(scalars),
        np.array(scalars, dtype=object),
        packed,
        bytearray(packed),
        memoryview(b"x" + packed)[1:],
        np.frombuffer(packed, np.uint8).reshape(len(scalars), -1),
        limbs,
        limbs.astype(">u8"),
        np.asfortranarray(limbs),
        limbs.repeat(2, axis=0)[::2],
        optimsm.read_scalars(packed, curve=curve.name, format="le"),
    ]
    with Engine(points_of(curve), "cpu") as engine:
        assert [pair(p) for p in engine.msm_batch(forms)] == [files.expected(curve)] * len(forms)
    assert pair(optimsm.msm(points_of(curve), limbs)) == files.expected(curve)
    assert np.array_equal(np.asarray(forms[-1]), limbs)


def test_vectors_of_small_integers(engine):
    bits = [1, 0, 1, 1, 1]
    forms = [np.array(bits, dtype) for dtype in (bool, np.int8, np.uint32, np.int64)]
    forms += [np.array(bits, np.uint64).reshape(-1, 1), array.array("i", bits)]
    assert {pair(engine.msm(form)) for form in forms} == {BLS.msm(bits, some_points(BLS)[:5])}


def test_prefixes_offsets_and_nothing(engine):
    points, scalars = some_points(BLS), some_scalars(BLS)[:3]
    for offset in (0, 4, 9):
        want = BLS.msm(scalars, points[offset : offset + 3])
        assert pair(engine.msm(scalars, offset=offset)) == want
        assert pair(optimsm.msm(points_of(BLS), scalars, offset=offset)) == want
    nothing = [[], b"", np.empty((0, 4), np.uint64)]
    assert engine.msm_batch(nothing, offset=12) == [optimsm.Point("bls12-381", None, None)] * 3
    assert engine.msm_batch([]) == []
    assert Engine(points_of(BLS)[:0]).msm([]).is_infinity


def test_reduce(engine):
    want = BLS.msm([BLS.r - 1, 2**300, 5], some_points(BLS)[:3])
    assert pair(engine.msm([-1, 2**300, BLS.r + 5], reduce=True)) == want
    ones = np.full((1, 4), 2**64 - 1, np.uint64)
    assert pair(engine.msm(ones, reduce=True)) == BLS.multiply(2**256 - 1, some_points(BLS)[0])


@pytest.mark.parametrize(
    ("scalars", "offset", "cause"),
    [
        ([1] * 13, 0, "13 scalars are too many for 12 points"),
        ([1] * 3, 10, "3 scalars at offset 10 are too many"),
        ([1], -1, "offset must be"),
        ([1], 2**64, "offset must be"),
        ([1, BLS.r], 0, "scalar 1 is not below"),
        ([1, 2, 2**300], 0, "scalar 2 is not below"),
        (bytes(32) + b"\xff" * 32, 0, "scalar 1 is not below"),
        ([1, -1], 0, "scalar 1 is negative"),
        (np.array([1, -1]), 0, "scalar 1 is negative"),
        ([1.0], 0, "scalar 0 is a float"),
        (bytes(33), 0, "33 bytes"),
        (np.ones(4, np.uint64), 0, "reshape"),
        (np.ones(64, np.uint8), 0, "reshape"),
        (np.ones((4, 3), np.uint64), 0, r"\(n, 4\) uint64"),
        (np.ones((1, 4), np.int64), 0, r"\(n, 4\) uint64"),
        (np.ones(3), 0, "float64"),
        ("12", 0, "not str"),
        ({1, 2}, 0, "not set"),
        (5, 0, "not int"),
    ],
)
def test_bad_scalars_are_refused(engine, scalars, offset, cause):
    with pytest.raises(InputError, match=cause):
        engine.msm(scalars, offset=offset)
    if not offset:
        with pytest.raises(InputError, match=f"MSM 1 of the batch: .*{cause}"):
            engine.msm_batch([[1], scalars])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"backend": "cpu", "fixed_work": True}, "the backend cpu cannot do fixed work"),
        ({"backend": "sim", "fixed_work": True}, "the backend sim cannot do fixed work"),
        ({"backend": "gpu"}, "unknown backend 'gpu': choose from auto"),
        ({"profile": "fast"}, "unknown profile"),
        ({"split": 3}, "unknown split"),
        ({"threads": 0}, "threads must be"),
        ({"devices": 0}, "devices must be"),
        ({"devices": []}, "empty"),
        ({"devices": [1, 1]}, "named twice"),
        ({"window": 40}, "window of 40 bits"),
        ({"window": 8.0}, "window must be"),
        ({"memory": "lots"}, "not a size"),
        ({"memory": 100}, "least that would do"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        Engine(points_of(BLS), **options)


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ([optimsm.Point("bls12-381", *files.outside_subgroup())], "point 0 is not in the prime"),
        ([optimsm.Point("bn254", 1, 2), optimsm.Point("bn254", -1, 2)], "point 1 has a coord"),
        ([optimsm.Point("bn254", 1, 2), optimsm.Point("bls12-381", 1, 2)], "point 1 is on"),
        ("setup.ptau", "read_points"),
    ],
)
def test_point_objects_are_checked(points, cause):
    with pytest.raises(InputError, match=cause):
        Engine(points)


def test_a_named_backend_never_falls_back():
    with pytest.raises(DeviceError):
        Engine(points_of(BLS), "fpga", xclbin="absent.xclbin")
    with pytest.warns(RuntimeWarning, match="running on the CPU.*fpga: "):
        assert Engine(points_of(BLS), devices=200).stats.backend == "cpu"


@pytest.mark.parametrize("options", [{"devices": [2]}, {"profile": "paper"}])
def test_the_cpu_warns_of_options_for_other_devices(options):
    with pytest.warns(RuntimeWarning, match="has no effect"):
        Engine(points_of(BLS), "cpu", **options)


def test_errors_share_a_base():
    assert issubclass(InputError, ValueError)
    assert issubclass(InputError, optimsm.Error) and issubclass(DeviceError, optimsm.Error)


def test_numpys_booleans_and_its_empty_array_are_scalars():
    with Engine(points_of(BLS), "cpu") as engine:
        assert files.pair(engine.msm([np.False_, np.True_])) == some_points(BLS)[1]
        assert engine.msm(np.array([])).is_infinity
    assert list(engine.stats) == list(engine.stats.as_dict())


@pytest.mark.parametrize(("memory", "limit"), [("4KiB", 4096), ("2.4 kB", 2400), (1152, 1152)])
def test_stats_describe_the_last_call(memory, limit):
    with Engine(points_of(BLS), "cpu", window=8, memory=memory) as engine:
        engine.msm_batch([[1, 2], [3]])
    stats = engine.stats
    assert "plan" in stats and "cycles" not in stats and dict(stats.plan)["window"] == 8
    assert (stats.n, stats.backend, stats["plan"]["window"], stats.cycles) == (3, "cpu", 8, None)
    assert stats.plan.table_bytes == 12 * 96 * stats.plan.planes <= limit
    assert min(stats.seconds.load, stats.seconds.precompute, stats.seconds.msm) > 0
    with pytest.raises(InputError, match="closed"):
        engine.msm([1])


def test_one_engine_serves_many_threads():
    bases = workloads.Bases("bn254")
    inputs = [workloads.scalars("bn254", 100 + seed, seed=seed) for seed in range(24)]
    with Engine(bases.points(128), "cpu") as engine, ThreadPoolExecutor(6) as pool:
        assert list(pool.map(engine.msm, inputs)) == list(map(bases.msm, inputs))


@pytest.fixture(scope="module")
def slow():
    """An engine, and a batch that would take it minutes."""
    points = workloads.Bases("mnt4-753").points(2**12)
    return Engine(points, "cpu", precompute=False), [workloads.scalars("mnt4-753", 2**12)] * 500


def test_other_threads_run_meanwhile_and_ctrl_c_stops_the_work(slow):
    engine, batch = slow
    # The timer's thread can only send the signal if the GIL is free.
    timer = threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT])
    start = time.process_time()
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        engine.msm_batch(batch)
    assert time.process_time() - start < 1.2 * os.cpu_count()
    assert engine.msm([1, 2]) == workloads.Bases("mnt4-753").msm([1, 2])


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_of_fork_can_use_an_engine_that_was_busy(slow):
    engine, batch = slow
    want = workloads.Bases("mnt4-753").msm([3, 4])
    busy = threading.Thread(target=engine.msm, args=[batch[0]])
    busy.start()
    time.sleep(0.05)
    if (child := os.fork()) == 0:
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(60)
            os._exit(int(engine.msm([3, 4]) != want))
        finally:
            os._exit(2)
    busy.join()
    assert os.waitpid(child, 0)[1] == 0
