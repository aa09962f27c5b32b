"""Several engines on the same devices, and the border between the library and its backends."""

import gc
import os
import re
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import optimsm
from optimsm import _native, workloads

CURVE = "bls12-381"
CARDS = ["sim"]
if "OPTIMSM_VIRTUAL_CARDS" in os.environ:  # tests/hardware runs this file that way
    CARDS.append("fpga")


class Key:
    def __init__(self, backend, size, curve=CURVE, **options):
        self.size, self.bases = size, workloads.Bases(curve, seed=size)
        self.points = self.bases.points(size)
        self.engine = optimsm.Engine(self.points, backend, **options)

    def check(self, count=None, offset=0):
        scalars = workloads.scalars(self.points.curve, count or self.size - offset, seed=offset)
        found = self.engine.msm(scalars, offset=offset)
        assert found == self.bases.msm(scalars, offset)
        assert found == optimsm.msm(self.points[offset : offset + len(scalars)], scalars, "cpu")


def free_memory(backend, devices, curve=CURVE):
    return _native.probe(curve, _native.Options(backend=backend, device_count=devices))[2]


@pytest.mark.parametrize("backend", [*CARDS, "cuda-emu", "cpu"])
def test_three_keys_stay_resident_on_the_same_devices(backend):
    gc.collect()
    devices = 1 if backend == "cpu" else 2
    free, keys = [free_memory(backend, devices)], []
    for size in (30, 250, 500):
        keys.append(Key(backend, size, devices=devices, window=10))
        free.append(free_memory(backend, devices))
        assert free[-1] < free[-2]

    with ThreadPoolExecutor(len(keys)) as threads:
        for offset in (0, 9):
            for call in [threads.submit(key.check, offset=offset) for key in keys]:
                call.result()

    keys.pop().engine.close()
    assert free_memory(backend, devices) == free[2]
    keys.pop(0).engine.close()
    assert free_memory(backend, devices) > free[2]
    keys[0].check()
    keys[0].engine.close()
    assert free_memory(backend, devices) == free[0]


@pytest.mark.parametrize("backend", CARDS)
@pytest.mark.parametrize("groups", [("bn254", "bn254-g2"), ("bn254-g2", "bn254")], ids="+".join)
def test_keys_of_both_groups_take_turns_on_one_card(backend, groups):
    gc.collect()
    free = free_memory(backend, 1, "bn254")
    first, second = (Key(backend, 40, group, devices=1, window=10) for group in groups)
    with first.engine, second.engine:
        tables = sum(key.engine.stats.plan.table_bytes for key in (first, second))
        assert {free_memory(backend, 1, group) for group in groups} == {
            free - tables - 2 * 7 * 2048  # each table ends in the middle of a page of every lane
        }
        for offset, key in enumerate((first, second, first)):
            key.check(offset=offset)
        first.engine.close()
        second.check()


@pytest.mark.parametrize("backend", CARDS)
def test_a_quarter_of_a_key_keeps_both_cards_busy(backend):
    key = Key(backend, 2**12, devices=2, split="points")
    with key.engine as engine:
        key.check(key.size // 4)
        idler, busier = sorted(card.additions for card in engine.stats.devices)
    assert idler >= 0.75 * busier > 0


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("backend", ["sim", "cuda-emu", "cpu"])
def test_a_child_that_was_forked_in_mid_call_opens_its_own_devices(backend):
    key, stop = Key(backend, 200, precompute=False, window=10), threading.Event()

    def keep_busy():
        while not stop.is_set():
            key.check()

    def status_of_child():
        if (child := os.fork()) == 0:
            try:
                signal.alarm(60)
                Key(backend, 3, window=10).check()
                os._exit(0)
            finally:
                os._exit(1)
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])

    with key.engine, ThreadPoolExecutor(1) as thread:
        key.check()
        busy = thread.submit(keep_busy)
        statuses = [status_of_child() for _ in range(3)]
        stop.set()
        busy.result()
    assert statuses == [0] * 3


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("void optimsm_open_gpus() {}", "has no function optimsm_plugin_version: rebuild it"),
        ("int optimsm_plugin_version() { return 999; }", "is from another build .* version 999,"),
    ],
)
def test_a_plugin_of_another_build_is_refused_by_name(tmp_path, monkeypatch, source, cause):
    plugin = tmp_path / "liboptimsm_cuda-emu.so"
    subprocess.run(["cc", "-shared", "-xc", "-o", plugin, "-"], input=source.encode(), check=True)
    monkeypatch.setenv("OPTIMSM_PLUGIN_PATH", str(tmp_path))
    with pytest.raises(optimsm.DeviceError, match=f"{re.escape(str(plugin))} {cause}"):
        Key("cuda-emu", 1)


def test_no_code_outside_the_backends_tests_which_one_it_has(root):
    words = {word for each in _native.BACKENDS for word in (each.name, each.device.lower())}
    name = f'"({"|".join(words)})"'
    test = re.compile(rf"(==|!=|\bin|\bcase|with\() ?[(\[{{]?{name}|{name} (==|!=|in )", re.I)
    sources = [path for ending in ("py", "cpp", "hpp") for path in root.glob(f"host/**/*.{ending}")]
    found = [
        f"{path}: {line.strip()}"
        for path in sources
        if not path.is_relative_to(root / "host/src/backends")
        for line in path.read_text().splitlines()
        if test.search(line)
    ]
    assert len(sources) > 100
    assert found == []
