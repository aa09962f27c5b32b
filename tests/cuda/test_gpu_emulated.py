"""What the emulator can see of the CUDA backend: balance, memory, launches and failures."""

import _thread
import ctypes
import gc
import os
import re
import threading
import time
import warnings
from itertools import count, pairwise
from pathlib import Path

import pytest

import optimsm
from optimsm import _native, workloads
from reference import CURVES
from sample_files import write_groth16

MIB = 2**20


class Controls(ctypes.Structure):
    """Mirrors the struct in host/src/backends/cuda/plugin/emulator/controls.hpp."""

    _fields_ = (
        ("multiprocessors", ctypes.c_int),
        ("resident_blocks", ctypes.c_int),
        ("memory", ctypes.c_uint64),
        ("calls_until_failure", ctypes.c_int64),
        ("resources", ctypes.c_int64),
        ("device_bytes", ctypes.c_uint64),
        ("launches", ctypes.c_uint64),
        ("additions", ctypes.c_uint64),
        ("busiest_additions", ctypes.c_uint64),
        ("broken", ctypes.c_uint64),
        ("outdated", ctypes.c_uint64),
        ("architecture", ctypes.c_int),
        ("work_digest", ctypes.c_uint64),
        ("freed_unwiped", ctypes.c_uint64),
    )


def emulator_path():
    folders = os.environ.get("OPTIMSM_PLUGIN_PATH", "").split(":")
    folders.append(Path(_native.__file__).parent / "lib/plugins")
    paths = (Path(folder, "liboptimsm_cuda-emu.so") for folder in folders if folder)
    return next(filter(Path.exists, paths))


@pytest.fixture
def gpu():
    """The emulator's controls. A test must give back every resource that it took."""
    function = ctypes.CDLL(emulator_path()).optimsm_emulator_controls
    function.restype = ctypes.POINTER(Controls)
    controls = function().contents
    gc.collect()
    before = Controls.from_buffer_copy(controls)
    yield controls
    sizes = "multiprocessors", "resident_blocks", "memory"
    for name in (*sizes, "calls_until_failure", "broken", "outdated", "architecture"):
        setattr(controls, name, getattr(before, name))
    assert (controls.resources, controls.device_bytes) == (before.resources, before.device_bytes)


class Problem:
    def __init__(self, size, curve="bn254"):
        self.curve, self.size, self.bases = curve, size, workloads.Bases(curve)
        self.points = self.bases.points(size)

    def engine(self, **options):
        return optimsm.Engine(self.points, "cuda-emu", **options)

    def check(self, engine, kind="uniform"):
        scalars = workloads.scalars(self.curve, self.size, kind)
        assert engine.msm(scalars) == self.bases.msm(scalars)


@pytest.mark.parametrize("kind", ["uniform", "boolean", "equal"])
def test_the_busiest_thread_adds_at_most_a_tenth_more_than_the_mean(gpu, kind, record_property):
    gpu.multiprocessors = 1
    problem = Problem(2**14, "bls12-381")
    with problem.engine(precompute=False) as engine:
        gpu.additions = gpu.busiest_additions = 0
        problem.check(engine, kind)
        digits = 2 * engine.stats.plan.rounds
    record_property("busiest_over_mean", gpu.busiest_additions / gpu.additions)
    assert gpu.additions <= gpu.busiest_additions <= 1.1 * gpu.additions
    if kind == "boolean":
        assert gpu.additions == sum(workloads.scalars(problem.curve, problem.size, kind))
    else:
        assert 0.9 * digits <= gpu.additions / problem.size <= digits


@pytest.mark.parametrize("curve", ["bls12-381", "bn254-g2", "mnt4-298", "pallas"])
@pytest.mark.parametrize("fixed_work", [True, False])
def test_under_fixed_work_each_thread_does_the_same_for_any_scalars(gpu, curve, fixed_work):
    problem, digests = Problem(70, curve), set()
    kinds = [workloads.scalars(curve, 70, kind) for kind in ("uniform", "boolean", "equal")]
    with problem.engine(fixed_work=fixed_work, window=6, memory=70 * 1000) as engine:
        for scalars in (*kinds, [0] * 70):
            gpu.work_digest = 0
            assert engine.msm(scalars) == problem.bases.msm(scalars)
            digests.add(gpu.work_digest)
    assert len(digests) == (1 if fixed_work else 4)


@pytest.mark.parametrize("kernels", ["", "scatter"])
def test_closing_wipes_all_that_the_gpu_holds_but_the_table(gpu, monkeypatch, kernels):
    monkeypatch.setenv("OPTIMSM_CUDA_KERNELS", kernels)
    problem = Problem(100)
    with problem.engine(window=6) as engine:
        problem.check(engine)
        gpu.freed_unwiped = 0
    assert gpu.freed_unwiped == 1


@pytest.mark.parametrize("curve", ["bls12-381", "bn254"])
def test_each_alternative_changes_the_work_and_not_the_sum(gpu, monkeypatch, curve):
    """The pairs fill several blocks of the scatter, and the shares are of unequal lengths."""
    problem, digests = Problem(333, curve), {}
    for kernels in ("", "spill", "scatter", "pairs", "tensor, scatter"):
        monkeypatch.setenv("OPTIMSM_CUDA_KERNELS", kernels)
        with problem.engine(window=7, precompute=False, split="points") as engine:
            gpu.work_digest = 0
            problem.check(engine)
            digests[kernels] = gpu.work_digest
    # Spilling moves values and leaves the arithmetic alone.
    assert len({digests[name] for name in digests if name != "spill"}) == 4
    monkeypatch.setenv("OPTIMSM_CUDA_KERNELS", "tensors")
    with pytest.raises(optimsm.InputError, match="unknown name 'tensors'"):
        problem.engine()


def test_scalars_are_checked_as_several_threads_copy_them(gpu):
    problem = Problem(20_000)
    scalars = list(workloads.scalars(problem.curve, problem.size, "boolean"))
    with problem.engine(precompute=False, window=8, threads=4) as engine:
        for index in (19_999, 9_000):
            bad = [*scalars[:index], *[CURVES[problem.curve].r] * (problem.size - index)]
            with pytest.raises(optimsm.InputError, match=f"MSM 1 of the batch: scalar {index} is"):
                engine.msm_batch([[1], bad])
        problem.check(engine, "boolean")


def test_bases_at_infinity_cost_no_addition(gpu):
    point, infinity = workloads.Bases("bn254").points(1)[0], optimsm.Point("bn254", None, None)
    gpu.additions = 0
    assert optimsm.msm([infinity] * 99 + [point], [5] * 99 + [1], "cuda-emu") == point
    assert gpu.additions == 1


def test_one_bucket_for_all_threads_is_joined_in_logarithmic_depth(gpu):
    launches = []
    for gpu.multiprocessors in (2, 8, 32):
        ones = [1] * 512 * gpu.multiprocessors  # one batch, with four pairs for each thread
        problem = Problem(len(ones))
        with problem.engine(precompute=False, window=8) as engine:
            before = gpu.launches
            assert engine.msm(ones) == problem.bases.msm(ones)
            launches.append(gpu.launches - before)
    # Four times the threads take one more launch, in which no thread adds more than four sums.
    assert [more - fewer for fewer, more in pairwise(launches)] == [1, 1]


@pytest.mark.parametrize("copies", [1, 1.9, 2, 3, 4, 9])
@pytest.mark.parametrize("devices", [1, 3])
def test_doublings_take_only_the_memory_that_the_planes_leave(gpu, copies, devices):
    problem, window, planes = Problem(60), 15, 9
    table, bucket = planes * problem.size * 64, 128
    options = {"window": window, "devices": devices, "split": "iterations"}

    def held(memory):
        before = gpu.device_bytes
        with problem.engine(memory=memory, **options) as engine:
            plan = engine.stats.plan
            assert (plan.planes, plan.iterations) == (planes, devices)
            problem.check(engine)
            # Every power of two meets every copy, and the bank beyond the last one.
            powers = [sign * (k << h) for h in range(15) for k in (1, 5) for sign in (1, -1)]
            scalars = [k % CURVES[problem.curve].r for k in powers]
            assert engine.msm(scalars) == problem.bases.msm(scalars)
            return (gpu.device_bytes - before) / devices

    doublings = min(int(copies) - 1, 3)
    buckets_saved = 2 * 2 ** (window - 2) * (1 - 2**-doublings) / devices
    expected = doublings * table - buckets_saved * bucket
    # The results of a second bank take a little more.
    assert 0 <= held(int(copies * table)) - held(table) - expected < 3000


@pytest.mark.parametrize("split", ["iterations", "points", "slices"])
@pytest.mark.parametrize("devices", [2, 3, 8])
def test_devices_share_the_additions_and_repeat_none(gpu, split, devices):
    problem, additions = Problem(700), []
    for options in ({}, {"devices": devices, "split": split}):
        with problem.engine(precompute=False, window=9, **options) as engine:
            gpu.additions = 0
            problem.check(engine)
            additions.append(gpu.additions)
    assert additions[0] == additions[1]
    assert split != "iterations" or engine.stats.plan.iterations == devices


def test_the_window_shrinks_as_gpus_are_added(gpu, cli):
    gpu.multiprocessors, gpu.resident_blocks, gpu.memory = 132, 3, 79 * 2**30
    command = "plan", "--backend", "cuda-emu", "--size", "2^24", "--json", "--devices"
    windows = [cli(*command, devices).json["plan"]["window"] for devices in (1, 2, 8, 64)]
    assert windows == sorted(windows, reverse=True)
    assert windows[-1] < windows[0]


@pytest.mark.parametrize(("memory", "chunks"), [(MIB // 4, 2), (2 * MIB, 1)])
def test_a_small_gpu_takes_fewer_planes_then_chunks(gpu, memory, chunks):
    gpu.memory = memory
    problem = Problem(4000)
    with problem.engine() as engine:
        plan = engine.stats.plan
        assert plan.rounds > 1
        assert plan.chunks == chunks
        problem.check(engine)
        problem.check(engine, "equal")


def test_buckets_that_do_not_fit_take_several_iterations(gpu):
    gpu.memory = 4 * MIB
    problem = Problem(50)
    with problem.engine(window=12, precompute=False) as engine:
        assert engine.stats.plan.iterations > 1
        problem.check(engine)
    with pytest.raises(optimsm.DeviceError, match=r"too little free memory .* 24-bit window"):
        problem.engine(window=24, precompute=False)


@pytest.mark.parametrize("options", [{}, {"memory": 1100 * 64 * 8}, {"devices": 2}], ids=str)
def test_a_table_goes_from_the_gpu_to_a_file_and_back(gpu, tmp_path, options):
    gpu.multiprocessors = 1
    problem, path = Problem(1600), tmp_path / "bases.table"
    with problem.engine(window=16, memory=1600 * 64 * 8) as engine:
        assert engine.stats.plan.planes == 8
        problem.check(engine)
        engine.save(path)
    with optimsm.Engine.load(path, backend="cpu") as engine:
        problem.check(engine)
    with optimsm.Engine.load(path, backend="cuda-emu", **options) as engine:
        assert engine.stats.plan.planes == 8
        assert engine.stats.plan.chunks == (2 if "memory" in options else 1)
        problem.check(engine)


@pytest.mark.parametrize("devices", [1, 2])
def test_any_call_may_fail(gpu, devices):
    problem, survived = Problem(20), 0
    for failing in count(1, devices**3):
        gpu.calls_until_failure = failing
        try:
            with (
                warnings.catch_warnings(record=True, action="always") as caught,
                problem.engine(window=8, memory=20 * 64, devices=range(devices)) as engine,
            ):
                problem.check(engine, "boolean")
                failed, gpu.calls_until_failure = gpu.calls_until_failure <= 0, 0
        except optimsm.DeviceError as error:
            assert re.search("cannot .*: an injected failure", str(error))
            continue
        if not failed:
            break
        survived += 1
        assert "injected" in "".join(str(each.message) for each in caught), f"call {failing}"
    assert failing > 100
    assert survived == 0 if devices == 1 else survived > 10


@pytest.mark.parametrize("split", ["iterations", "points", "slices"])
def test_the_others_take_over_from_a_gpu_that_fails(gpu, split):
    first, second = Problem(200), Problem(90)
    options = {"devices": [5, 2, 7], "split": split}
    with first.engine(**options) as one, second.engine(**options) as other:
        first.check(one)
        gpu.broken = 1 << 2
        for problem, engine in (first, one), (second, other):
            with pytest.warns(match="GPU 2: .*injected failure; the other GPUs took over"):
                problem.check(engine)
            gpu.broken = 0  # the other engine learns of it all the same
            problem.check(engine)
        gpu.broken = 1 << 5 | 1 << 7
        for _ in range(2):
            with pytest.raises(optimsm.DeviceError, match=r"no GPU is left: GPU 2.*GPU 5.*GPU 7"):
                first.check(one)
        gpu.broken = 0
        with first.engine(**options) as reopened:
            first.check(reopened)


def test_the_gpus_that_are_left_keep_to_the_budget(gpu):
    problem, before = Problem(2400), gpu.device_bytes
    with problem.engine(devices=2, memory=1200 * 64, split="points") as engine:
        assert engine.stats.plan.chunks == 1
        both = gpu.device_bytes - before
        gpu.broken = 1 << 1
        with pytest.warns(match="GPU 1"):
            problem.check(engine, "words")
        assert gpu.device_bytes - before < 0.7 * both


@pytest.mark.parametrize("planes", [1, 3, 16])
@pytest.mark.parametrize("from_file", [False, True])
def test_one_gpu_takes_over_in_a_budget_that_only_its_own_share_fits(
    gpu, tmp_path, planes, from_file
):
    problem, path = Problem(64), tmp_path / "bases.table"
    options = {"devices": 4, "memory": planes * 16 * 64, "window": 8}
    engine = problem.engine(**options)
    if from_file:
        with engine:
            engine.save(path)
        engine = optimsm.Engine.load(path, backend="cuda-emu", **options)
    with engine:
        assert (engine.stats.plan.planes, engine.stats.plan.chunks) == (planes, 1)
        for failing in (3, 0, 2):
            gpu.broken |= 1 << failing
            with pytest.warns(match=f"GPU {failing}: .* took over"):
                problem.check(engine)


def test_a_prover_goes_on_in_a_small_budget(gpu, tmp_path):
    zkey, witness = write_groth16(tmp_path, CURVES["bn254"])
    options = {"devices": 4, "memory": 6 * 16 * 64, "window": 4, "verify": True}
    with optimsm.Groth16(zkey, "cuda-emu", **options) as prover:
        gpu.broken = 1 << 1
        with pytest.warns(match="GPU 1: .* took over"):
            prover.prove(witness)


def test_a_smaller_plan_is_tried_if_a_gpu_refuses_the_memory_after_a_failure(gpu):
    """The partial sums take more than the tenth of this memory that a plan leaves for them."""
    problem = Problem(2000)
    with problem.engine(devices=2, precompute=False) as engine:
        gpu.broken, gpu.memory = 1 << 1, 100_000
        with pytest.warns(match="GPU 1: .* took over"):
            problem.check(engine, "words")


@pytest.mark.parametrize(
    ("memory", "reason"), [(100, "it has 60 bytes free"), (200, "it has too little free memory")]
)
def test_with_no_room_on_the_others_the_gpu_that_failed_is_named(gpu, memory, reason):
    problem, enough = Problem(64), gpu.memory
    refusal = f"^GPU 1: .*injected failure; the other GPUs cannot take over: GPU 0: {reason}"
    with problem.engine(devices=2, memory=32 * 64, window=8) as engine:
        gpu.broken, gpu.memory = 1 << 1, memory
        for _ in range(2):
            with pytest.raises(optimsm.DeviceError, match=refusal):
                problem.check(engine)
        gpu.memory = enough
        with pytest.warns(match="GPU 1: .* took over"):
            problem.check(engine)


@pytest.mark.parametrize(("architecture", "advice"), [(75, "CUDAARCHS=75"), (61, "sm_75 or later")])
def test_a_gpu_that_the_build_has_no_code_for_is_passed_over(gpu, architecture, advice):
    problem, gpu.outdated, gpu.architecture = Problem(40), 0b01, architecture
    with problem.engine(devices=1) as engine:
        problem.check(engine)
    refusal = f"^GPU 0: it is sm_{architecture}, for which this build has no code: .*{advice}"
    with pytest.raises(optimsm.DeviceError, match=refusal):
        problem.engine(devices=[0, 1])


def test_auto_goes_on_to_another_gpu_and_then_to_the_cpu(gpu, cli, monkeypatch, tmp_path):
    (tmp_path / "liboptimsm_cuda.so").symlink_to(emulator_path())
    monkeypatch.setenv("OPTIMSM_PLUGIN_PATH", str(tmp_path))
    problem, every, cause = Problem(40), 2**64 - 1, "GPU 0: it is sm_75"
    gpu.architecture = 75
    for gpu.outdated, backend in (every - 0b10, "cuda"), (every, "cpu"):
        with pytest.warns(RuntimeWarning) as caught, optimsm.Engine(problem.points) as engine:
            problem.check(engine)
        assert engine.stats.backend == backend
        assert cause in str(caught[0].message)
    assert cause in cli("plan", "--backend", "cuda", "--size", "40").refusal(3)
    assert cli("devices", "--json").json["auto"] == "cpu"


def test_a_count_of_gpus_means_any_that_are_free(gpu):
    problem, gpu.broken = Problem(40), 0b110
    with problem.engine(devices=2) as engine:
        problem.check(engine)
        gpu.broken |= 0b1000
        with pytest.warns(match="GPU 3"):
            problem.check(engine)
    with pytest.raises(optimsm.DeviceError, match=r"GPU 2: .* leaves 1 of the 2 GPUs"):
        problem.engine(devices=[0, 2])


def test_keys_that_do_not_fit_together_are_planned_smaller_and_then_refused(gpu):
    gpu.memory = MIB
    problem, engines = Problem(1000), []
    with pytest.raises(optimsm.DeviceError, match=r"GPU 0: it has \d+ bytes free .* 1000 points"):
        while True:
            engines.append(problem.engine())
    planes = [engine.stats.plan.planes for engine in engines]
    assert planes == sorted(planes, reverse=True)
    assert planes[0] > planes[-1]
    engines[0].close()
    engines[0] = problem.engine()
    for engine in engines:
        problem.check(engine, "words")
        engine.close()


def test_an_engine_goes_on_after_an_interrupt(gpu):
    problem = Problem(1500)
    scalars = workloads.scalars(problem.curve, problem.size)

    def interrupt(launches):
        while gpu.launches < launches:
            time.sleep(0.001)
        _thread.interrupt_main()

    with problem.engine(precompute=False, devices=2) as engine:
        watcher = threading.Thread(target=interrupt, args=[gpu.launches + 5])
        watcher.start()
        with pytest.raises(KeyboardInterrupt):
            engine.msm_batch([scalars] * 1000)
        watcher.join()
        problem.check(engine, "sixteen")


def test_a_gpu_that_is_not_there(gpu):
    with pytest.raises(optimsm.DeviceError, match="there is no GPU 64: CUDA sees 64"):
        Problem(1).engine(devices=[0, 64])


def test_a_prover_tells_a_full_gpu_from_a_small_budget(gpu, tmp_path):
    zkey, _ = write_groth16(tmp_path, CURVES["bn254"])
    with pytest.raises(optimsm.InputError, match="budget of 100 bytes does not hold"):
        optimsm.Groth16(zkey, "cuda-emu", memory=100)
    gpu.memory = 1000
    with pytest.raises(optimsm.DeviceError, match=r"free memory of \d+ bytes is shared by 5"):
        optimsm.Groth16(zkey, "cuda-emu")
