"""The connection to Dask, which carries the data, runs the tasks and notices a lost worker."""

import asyncio
import concurrent.futures
import os
import threading
import time
import uuid
from collections.abc import Callable, Coroutine, Iterable
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from distributed import Client, Future

from ..errors import DeviceError, InputError
from ..points import Points
from ..progress import stage
from . import residents
from .delivery import Channel, channel_to
from .guard import private_route
from .members import PAUSED, Member, Roll

PATIENCE_SECONDS = 15.0
"""How long to wait for the scheduler to answer, and for a worker to join it or to resume."""

_POLL_SECONDS = 0.25
_BRIEF_SECONDS = 2.0
"""How long to wait for what a worker answers at once if it can answer at all."""

_T = TypeVar("_T")


@dataclass(frozen=True)
class Loss:
    """A worker that did not do its part. If `is_failure`, it tried, and is not asked again."""

    member: Member
    cause: str
    is_failure: bool

    def __str__(self) -> str:
        return f"worker {self.member.address}: {self.cause}"


class Link:
    """One engine's connection to a Dask cluster.

    Every wait heeds Ctrl-C, and ends if the scheduler or the worker goes away.
    """

    def __init__(self, cluster: Any, allow_unencrypted: bool) -> None:
        self.engine = f"optimsm-{uuid.uuid4().hex}"
        self.roll = Roll()
        self._allow_unencrypted = allow_unencrypted
        self._routes: dict[Member, str] = {}
        self._is_swept = False
        self._process = os.getpid()
        self._is_borrowed = isinstance(cluster, Client)
        self._client = cluster if self._is_borrowed else _connect(cluster)
        if self._client.asynchronous:
            raise InputError("an engine blocks, so it needs a Dask client that is not asynchronous")
        if self._client.scheduler is None:
            raise DeviceError("the Dask client is closed")
        self._name = f"the Dask scheduler at {self._client.scheduler.address}"

    def open(self) -> None:
        """Arranges that the engine's tables do not outlive this process."""

        async def register() -> None:
            await self._client.register_plugin(residents.Sweeper(self.engine, self._client.id))

        self._ask(register())
        self._is_swept = True

    def close(self) -> None:
        """Frees the engine's tables, and disconnects unless the client is the caller's."""
        if os.getpid() != self._process:
            return

        async def unregister() -> None:
            await self._client.unregister_scheduler_plugin(self.engine)

        if self._is_swept:
            self.free(self.roll.members(), [residents.Key(self.engine)])
            self._try(unregister())
        if not self._is_borrowed:
            self._client.close(timeout=PATIENCE_SECONDS)

    def check_process(self) -> None:
        """Raises DeviceError in a child of fork, where the client's thread no longer runs."""
        if os.getpid() != self._process:
            raise DeviceError("this engine's connection belongs to the process that forked")

    def _start(self, job: Coroutine[Any, Any, _T]) -> concurrent.futures.Future[_T]:
        if self._client.status in ("closing", "closed"):
            job.close()
            raise DeviceError(f"the connection to {self._name} is closed")
        return asyncio.run_coroutine_threadsafe(job, self._client.loop.asyncio_loop)

    def _ask(self, question: Coroutine[Any, Any, _T]) -> _T:
        answer = self._start(question)
        try:
            return answer.result(PATIENCE_SECONDS)
        except (OSError, concurrent.futures.CancelledError) as error:
            answer.cancel()
            raise DeviceError(f"{self._name} does not answer") from error
        except Exception as error:
            raise DeviceError(f"{self._name} failed: {error!r}") from error

    def _try(self, errand: Coroutine[Any, Any, _T]) -> _T | None:
        """Runs a coroutine and returns its result, or None if it fails or is slow.

        A slow one goes on running, so that it still reaches a worker that is frozen for now.
        """
        with suppress(Exception):
            return self._start(errand).result(_BRIEF_SECONDS)
        return None

    async def _run(
        self, members: list[Member], function: Callable[..., _T], *arguments: Any
    ) -> list[_T]:
        """Calls a function on workers, outside Dask's queue, and returns the results that came."""
        addresses = [member.address for member in members]
        answers = await self._client.run(function, *arguments, workers=addresses, on_error="ignore")
        return list(answers.values())

    def free(self, members: Iterable[Member], keys: list[residents.Key]) -> None:
        """Frees tables on those of the workers that are still there."""
        if present := sorted(set(members) & set(self.roll.members())):
            self._try(self._run(present, residents.free, keys))

    def call_roll(self) -> None:
        """Brings `roll` up to date."""

        async def ask() -> Any:
            return await self._client.scheduler.identity(n_workers=-1)

        self.roll.update(self._ask(ask())["workers"])

    def await_workers(self, losses: list[Loss]) -> list[Member]:
        """Returns the workers that are ready and have not failed, waiting for at least one.

        If none comes in time, it raises DeviceError with each worker's cause.
        """
        failed = {loss.member for loss in losses if loss.is_failure}
        start = time.monotonic()
        while True:
            self.call_roll()
            members = self.roll.members()
            if ready := [m for m in members if m not in failed and self.roll.is_ready(m)]:
                return ready
            # One that has just died is listed for a moment yet, and Dask may then restart it.
            is_hopeless = members and failed.issuperset(members)
            if time.monotonic() - start > (_BRIEF_SECONDS if is_hopeless else PATIENCE_SECONDS):
                causes = {m: Loss(m, why, False) for m in members if (why := self.roll.trouble(m))}
                causes |= {loss.member: loss for loss in losses}
                raise DeviceError(
                    "; ".join([f"{self._name} has no usable worker", *map(str, causes.values())])
                )
            time.sleep(_POLL_SECONDS)

    def admit(self, members: Iterable[Member]) -> None:
        """Allows channels to these workers. Raises InputError if one may not be sent scalars."""
        for member in members:
            address = member.address
            self._routes[member] = address if self._allow_unencrypted else private_route(address)

    def on_each(
        self,
        title: str,
        members: Iterable[Member],
        job: Callable[[Member], Coroutine[Any, Any, None]],
    ) -> list[Loss]:
        """Runs job(member) for all members at once, and returns the losses.

        Bad input ends all the jobs and is raised, but a loss ends only its own.
        """
        jobs = {member: self._start(_attempt(job, member)) for member in members}
        losses = []
        try:
            with stage(title) as report:
                while jobs:
                    concurrent.futures.wait(jobs.values(), _POLL_SECONDS, "FIRST_EXCEPTION")
                    if not all(_has_succeeded(future) for future in jobs.values()):
                        self.call_roll()
                        if report:
                            report(0, 0)
                    for member, future in list(jobs.items()):
                        is_done = future.done()
                        if loss := self._loss(member, future):
                            losses.append(loss)
                        if loss or is_done:
                            jobs.pop(member).cancel()
            return losses
        finally:
            for future in jobs.values():
                future.cancel()

    def _loss(self, member: Member, job: concurrent.futures.Future[None]) -> Loss | None:
        if _has_succeeded(job):
            return None
        trouble = self.roll.trouble(member)
        if job.cancelled():
            return Loss(member, trouble or "Dask cancelled its task", False)
        if job.done() and (error := job.exception()):
            if isinstance(error, InputError):
                raise error
            return Loss(member, trouble or str(error), self.roll.is_ready(member))
        # A pause stops no task that has begun, and one may be nearly through a long build.
        if trouble == PAUSED and any(self._try(self._run([member], residents.is_busy)) or ()):
            self.roll.forgive_pause(member)
            return None
        return Loss(member, trouble, False) if trouble else None

    def submit(self, member: Member, task: Callable[..., Any], *arguments: object) -> Future:
        """Submits a task that runs on that worker and on no other."""
        return self._client.submit(task, *arguments, workers=[member.address], pure=False)

    def channel(self, member: Member, key: residents.Key) -> AbstractAsyncContextManager[Channel]:
        """Opens a channel to a worker, for the scalars that go with its table `key`."""
        return channel_to(self._routes[member], key, self._client.connection_args)

    async def send(self, member: Member, points: Points) -> Future:
        """Puts points on a worker, without making them part of a task that the scheduler keeps."""
        sending = self._client.scatter(
            points, workers=[member.address], hash=False, asynchronous=True
        )
        # If it were cancelled half way, the data would stay there with no future to release it.
        return await asyncio.shield(sending)


def _has_succeeded(job: concurrent.futures.Future[None]) -> bool:
    return job.done() and not job.cancelled() and job.exception() is None


async def _attempt(job: Callable[[Member], Coroutine[Any, Any, None]], member: Member) -> None:
    try:
        await job(member)
    except Exception as error:
        # Dask keeps a task's error while its future lives, and the traceback holds that future.
        error.__traceback__ = None
        if isinstance(error, InputError):
            raise InputError(str(error)) from None
        raise DeviceError(str(error) if isinstance(error, DeviceError) else repr(error)) from None


def _connect(cluster: Any) -> Client:
    address = getattr(cluster, "scheduler_address", cluster)
    if not isinstance(address, str) or not address.strip():
        raise InputError("cluster must be a Dask client or an address such as tcp://host:8786")
    try:
        return _client_in_time(cluster)
    except OSError as error:
        cause = str(error) or "it takes the connection and does not answer"
        raise DeviceError(f"cannot reach a Dask scheduler at {address}: {cause}") from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"cannot use {address} as a Dask scheduler's address: {error}") from None


def _client_in_time(cluster: Any) -> Client:
    """Connects a Dask client, or raises TimeoutError after about PATIENCE_SECONDS.

    Dask's own timeout leaves out its handshake, so a mute peer would block the caller.
    """
    started: concurrent.futures.Future[Client] = concurrent.futures.Future()
    options = {"timeout": PATIENCE_SECONDS, "set_as_default": False, "direct_to_workers": True}

    def start() -> None:
        try:
            started.set_result(Client(cluster, **options))
        except Exception as error:
            started.set_exception(error)

    threading.Thread(target=start, daemon=True).start()
    try:
        return started.result(PATIENCE_SECONDS + _POLL_SECONDS)
    except BaseException:
        started.add_done_callback(lambda late: late.exception() or late.result().close())
        raise
