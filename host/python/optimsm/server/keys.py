"""The resident keys, and the health of their devices."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from anyio import CapacityLimiter, from_thread, to_thread

from ..errors import DeviceError, InputError, blaming
from ..formats.proving import check_key, wtns_bytes
from ..formats.source import Source
from ..groth16 import Documents, Groth16
from ..options import Options
from .log import logger
from .refusals import Refusal
from .uploads import Inbox

_DOUBT = 30
"""Seconds for which a key is unhealthy after its devices have failed at a proof.

The state must end by itself, since a load balancer sends an unhealthy server no proof to end it.
"""


class Key:
    """A prover under the name by which clients ask for it."""

    def __init__(
        self, name: str, prover: Groth16, passed_over: list[str], logged_failures: set[str]
    ) -> None:
        self.name = name
        self.inbox = Inbox(wtns_bytes(prover.stats["variables"]))
        self._prover = prover
        self._logged_failures = logged_failures
        self._passed_over = passed_over
        self._in_doubt_until = -math.inf

    @property
    def working_devices(self) -> int:
        """The cards or GPUs that it still has, or 1 for the CPU."""
        return self._prover._health().working

    @property
    def failures(self) -> list[str]:
        """Each device that it has lost or had to pass over, with the cause."""
        return self._prover._health().failures or self._passed_over

    @property
    def can_prove(self) -> bool:
        """False if no device is left, or if the devices have just failed to make a proof."""
        return self.working_devices > 0 and time.monotonic() >= self._in_doubt_until

    def described(self) -> dict[str, Any]:
        """Its entry in `GET /keys`."""
        stats = self._prover.stats
        return {
            "name": self.name,
            **{fact: stats[fact] for fact in ("curve", "variables", "public", "domain", "backend")},
            "witness_bytes": self.inbox.size,
            "devices": self.working_devices,
            "failures": self.failures,
        }

    def require_device(self) -> None:
        """Refuses a request that is sure to fail."""
        if self.working_devices == 0:
            raise Refusal("no_device", f"no device is left: {'; '.join(self.failures)}")

    async def prove(self, wtns: memoryview) -> Documents:
        """A verified proof. If it is cancelled, the devices have finished with it on return."""
        try:
            try:
                documents = await self._attempt(wtns)
            except DeviceError:
                self.require_device()
                # A device that gives wrong sums is retired only after it has spoiled a proof.
                documents = await self._attempt(wtns)
        except InputError as error:
            raise Refusal("bad_witness", str(error)) from None
        except DeviceError as error:
            self._in_doubt_until = time.monotonic() + _DOUBT
            raise Refusal("no_device", str(error)) from None
        self._in_doubt_until = -math.inf
        return documents

    def log_failures(self) -> None:
        """Writes a line for each failed device that no key has reported yet."""
        for failure in self.failures:
            if failure not in self._logged_failures:
                self._logged_failures.add(failure)
                logger.error(failure)

    async def _attempt(self, wtns: memoryview) -> Documents:
        try:
            return await to_thread.run_sync(
                self._prover._prove_wtns,
                Source("the body", wtns),
                lambda _done, _total: from_thread.check_cancelled(),
                limiter=CapacityLimiter(1),  # only the queue limits the threads
            )
        except DeviceError as error:
            logger.error(f"a proof for {self.name} failed: {error}")
            raise
        finally:
            self.log_failures()


def by_name(paths: Sequence[str]) -> dict[str, str]:
    """Names each key after its file, and refuses what can be refused without loading any."""
    named: dict[str, str] = {}
    for path in paths:
        check_key(Source.of(path))
        name = Path(path).stem
        with blaming(path):
            if not name.isprintable() or not name.strip("."):
                raise InputError("its name cannot stand in a URL: rename it, or link to it")
            if name in named:
                raise InputError(f"would have the name {name}, as {named[name]} has: rename one")
        named[name] = path
    return named


@contextmanager
def resident(paths: dict[str, str], options: Options, validate: bool) -> Iterator[dict[str, Key]]:
    """Opens the keys in their order. Leaving wipes and frees the devices."""
    logged_failures: set[str] = set()
    with ExitStack() as stack:
        keys: dict[str, Key] = {}
        for name, path in paths.items():
            try:
                prover = Groth16._of(path, options, validate, alias=f"the key {name}")
            except DeviceError as error:
                earlier = " beside the keys before it" if keys else ""
                raise DeviceError(f"{path}: cannot be made resident{earlier}: {error}") from None
            passed_over = prover._open_prover().warnings if options.backend == "auto" else []
            keys[name] = Key(name, stack.enter_context(prover), passed_over, logged_failures)
            keys[name].log_failures()
        yield keys
