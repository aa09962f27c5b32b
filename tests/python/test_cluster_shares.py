from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from optimsm.cluster.shares import Capability, divide, fill, gaps_between

CPU, CARDS = ("cpu", 1, 8), ("fpga", 4, 8)
AMPLE = 10**9


@pytest.mark.parametrize(
    ("workers", "sizes"),
    [
        ([(CPU, 1, AMPLE), (CARDS, 9, AMPLE)], [100, 900]),
        ([(CPU, 1.0, AMPLE), (CPU, 1.2, AMPLE)], [500, 500]),
        ([(CPU, 1, AMPLE), (CPU, 4, AMPLE)], [200, 800]),
        ([(CPU, 1, AMPLE), (CARDS, 99, 400), (CPU, 1, AMPLE)], [300, 400, 300]),
        ([(CPU, 1, 300), (CARDS, 99, 100)], [750, 250]),
    ],
    ids=["by speed", "noise", "a slow twin", "a full worker", "all full"],
)
def test_shares_follow_speed_and_memory(workers, sizes):
    assert list(map(len, divide(1000, [Capability(*worker) for worker in workers]))) == sizes


@given(
    st.integers(0, 2**32),
    st.lists(
        st.builds(
            Capability, st.sampled_from([CPU, CARDS]), st.floats(1, 1e9), st.integers(0, 2**32)
        ),
        min_size=1,
        max_size=9,
    ),
)
def test_the_ranges_tile_the_points(size, workers):
    parts = divide(size, workers)
    assert (parts[0].start, parts[-1].stop) == (0, size)
    assert all(left.start <= left.stop == right.start for left, right in pairwise(parts))
    if size <= sum(worker.capacity for worker in workers):
        assert all(len(p) <= w.capacity + 1 for p, w in zip(parts, workers, strict=True))


@pytest.mark.parametrize(
    ("held", "gaps", "added"),
    [
        ([0, 0], [range(90)], [[range(45)], [range(45, 90)]]),
        ([30, 30], [range(30, 60)], [[range(30, 45)], [range(45, 60)]]),
        ([30, 0, 30], [range(30, 60)], [[], [range(30, 60)], []]),
        ([60], [range(10), range(70, 90)], [[range(10), range(70, 90)]]),
        ([90, 0], [], [[], []]),
    ],
    ids=["at first", "survivors share it", "a newcomer takes it", "two gaps", "none"],
)
def test_a_lost_range_goes_to_those_that_hold_too_little(held, gaps, added):
    assert fill(gaps, held, [Capability(CPU, 1, AMPLE)] * len(held)) == added


@given(st.data(), st.integers(0, 200), st.lists(st.floats(1, 1e3), min_size=2, max_size=6))
def test_after_any_losses_each_point_has_one_worker(data, size, speeds):
    workers = [Capability(CPU, speed, AMPLE) for speed in speeds]
    parts = [[] for _ in workers]
    while workers:
        gaps = gaps_between([part for own in parts for part in own], size)
        held = [sum(map(len, own)) for own in parts]
        parts = [own + more for own, more in zip(parts, fill(gaps, held, workers), strict=True)]
        assert sorted(index for own in parts for part in own for index in part) == [*range(size)]
        lost = data.draw(st.integers(0, len(workers) - 1))
        del workers[lost], parts[lost]
