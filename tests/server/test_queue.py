"""The queue's bound and its order, with proofs that end when the test says."""

import anyio
import pytest

from optimsm.server.queue import Queue
from optimsm.server.refusals import Refusal


class Requests:
    """Requests are named by their key's letter and a number."""

    def __init__(self, tasks, queue):
        self.tasks, self.queue = tasks, queue
        self.begun, self.refused, self.scopes = [], [], {}

    async def send(self, names):
        for name in names.split():
            self.tasks.start_soon(self._request, name)
            await anyio.wait_all_tasks_blocked()

    async def end(self, names):
        for name in names.split():
            self.scopes[name].cancel()
            await anyio.wait_all_tasks_blocked()

    async def _request(self, name):
        with anyio.CancelScope() as self.scopes[name]:
            try:
                with self.queue.place(name[0]) as place:
                    await self.queue.turn(place)
                    self.begun.append(name)
                    await anyio.sleep_forever()
            except Refusal as refusal:
                self.refused.append(f"{name} {refusal}")


def play(scene, length, parallel):
    async def main():
        async with anyio.create_task_group() as tasks:
            requests = Requests(tasks, Queue("abc", length, parallel))
            await scene(requests)
            tasks.cancel_scope.cancel()
        return " ".join(requests.begun), requests.refused

    return anyio.run(main)


@pytest.mark.parametrize("length", [1, 5])
def test_it_holds_so_many_beside_the_proofs_under_way(length):
    async def scene(requests):
        await requests.send(" ".join(f"a{i}" for i in range(length + 3)))
        assert (requests.queue.proving("a"), requests.queue.waiting("a")) == (2, length)

    assert play(scene, length, parallel=2) == ("a0 a1", [f"a{length + 2} queue_full"])


def test_keys_take_turns_and_each_keeps_its_order():
    async def scene(requests):
        await requests.send("a1 a2 a3 a4 b1 b2 c1")
        for _ in range(6):
            await requests.end(requests.begun[-1])

    assert play(scene, length=3, parallel=1) == ("a1 b1 c1 a2 b2 a3 a4", [])


def test_a_slow_key_gets_no_more_than_its_share_of_the_places():
    async def scene(requests):
        await requests.send("a1 a2 a3 a4 b1 b2 b3")
        await requests.end("a1 b1 b2")

    assert play(scene, length=3, parallel=2) == ("a1 a2 b1 b2 b3", [])


def test_a_request_that_leaves_gives_up_its_place_and_its_turn():
    async def scene(requests):
        await requests.send("a1 a2")
        await requests.end("a2")
        await requests.send("a3")
        await requests.end("a1")

    assert play(scene, length=1, parallel=1) == ("a1 a3", [])


def test_stopping_drops_only_those_that_wait_too_long(monkeypatch):
    monkeypatch.setattr("optimsm.server.queue.PATIENCE", 0)

    async def scene(requests):
        await requests.send("a1 a2")
        requests.queue.stop()
        await requests.send("b1")
        assert requests.queue.proving("a") == 1
        requests.queue.stop()
        await anyio.wait_all_tasks_blocked()

    begun, refused = play(scene, length=1, parallel=1)
    assert (begun, sorted(refused)) == ("a1", ["a1 stopping", "a2 stopping", "b1 stopping"])
