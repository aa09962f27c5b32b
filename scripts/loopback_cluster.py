"""A Dask scheduler and workers on this machine's loopback interface, for tests and benchmarks."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import Client

_START_SECONDS = 120
_LOOPBACK_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def _dask(folder: Path, arguments: list[str], **env: str) -> Iterator[subprocess.Popen[bytes]]:
    command = [sys.executable, "-m", "dask", *arguments, *_LOOPBACK_ONLY]
    with (folder / "log").open("ab") as log:
        process = subprocess.Popen(command, cwd=folder, env=os.environ | env, stderr=log)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@dataclass
class LoopbackCluster:
    """A running scheduler with a client. `workers` has each worker's process, by its address."""

    client: Client
    scheduler: subprocess.Popen[bytes]
    folder: Path
    cleanup: ExitStack
    workers: dict[str, subprocess.Popen[bytes]] = field(default_factory=dict)

    @property
    def address(self) -> str:
        """The address of the scheduler."""
        return str(self.client.scheduler.address)

    def add_workers(self, *backends: str, memory_limit: str = "0", port: int = 0) -> list[str]:
        """Starts a one-thread worker on each backend, and gives their addresses."""
        arguments = ["worker", self.address, "--no-nanny", "--nthreads", "1"]
        arguments += ["--memory-limit", memory_limit, "--local-directory", str(self.folder)]
        arguments += ["--worker-port", str(port)]
        wanted = len(self.client.nthreads()) + len(backends)
        started = [
            self.cleanup.enter_context(_dask(self.folder, arguments, OPTIMSM_WORKER_BACKEND=name))
            for name in backends
        ]
        self.client.wait_for_workers(wanted, timeout=_START_SECONDS)
        addresses = {pid: address for address, pid in self.client.run(os.getpid).items()}
        self.workers |= {addresses[process.pid]: process for process in started}
        return [addresses[process.pid] for process in started]


@contextmanager
def loopback_cluster() -> Iterator[LoopbackCluster]:
    """Starts a scheduler that has no workers yet, and kills every process at the end."""
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(TemporaryDirectory()))
        arguments = ["scheduler", "--port", "0", "--scheduler-file", "scheduler.json"]
        scheduler = cleanup.enter_context(_dask(folder, arguments))
        address = _address(folder / "scheduler.json")
        client = Client(address, set_as_default=False)
        cleanup.callback(client.close)
        yield LoopbackCluster(client, scheduler, folder, cleanup)


def _address(file: Path) -> str:
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline:
        try:
            return str(json.loads(file.read_text(encoding="utf-8"))["address"])
        except (OSError, ValueError):
            time.sleep(0.1)
    raise TimeoutError(f"no scheduler started: {file.with_name('log').read_text(encoding='utf-8')}")
