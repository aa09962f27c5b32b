"""Other libraries' MSMs, each in a process of its own.

A driver is started with a curve's name and a file of points in gnark's uncompressed format: a count
of four bytes, then x and y of each point, big-endian. Each line on its standard input names a file
of 32-byte little-endian scalars. It answers with a line that holds the seconds of the MSM alone and
the sum in hex, encoded like a point. It uses every processor that it may.
"""

import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import optimsm

Peer = Callable[[Path], tuple[float, bytes]]
Command = Sequence[str | Path]

DRIVERS = {
    "gnark-crypto": ["gnark-peer"],
    "blst": ["rust/release/rust-peers", "blst"],
    "arkworks": ["rust/release/rust-peers", "arkworks"],
}
"""Where scripts/make/bench.mk builds each, and its arguments."""


def built(folder: Path, drivers: Mapping[str, list[str]]) -> dict[str, Command]:
    """The commands of the drivers that have been built in the folder."""
    return {
        name: [folder / program, *arguments]
        for name, (program, *arguments) in drivers.items()
        if (folder / program).exists()
    }


def libraries(folder: Path, curve: str) -> dict[str, Command]:
    """The commands of the peers that have been built and that support the curve."""
    has_blst = curve.startswith("bls12-381")
    return {
        name: each for name, each in built(folder, DRIVERS).items() if name != "blst" or has_blst
    }


def write_points(points: optimsm.Points, file: Path) -> None:
    """Writes the points in gnark's uncompressed format, which every driver reads."""
    file.write_bytes(len(points).to_bytes(4) + points._bases.encode("gnark", False))


def ask(name: str, driver: "subprocess.Popen[str]", file: Path) -> list[str]:
    """Gives a driver the name of a file, and returns the words of its answer."""
    assert driver.stdin and driver.stdout
    print(file, file=driver.stdin, flush=True)
    answer: list[str] = driver.stdout.readline().split()
    if not answer:
        raise SystemExit(f"the driver of {name} stopped")
    return answer


def _sum(name: str, driver: "subprocess.Popen[str]", scalars: Path) -> tuple[float, bytes]:
    answer = ask(name, driver, scalars)
    return float(answer[0]), bytes.fromhex(answer[1])


@contextmanager
def started(commands: Mapping[str, Command], curve: str, points: Path) -> Iterator[dict[str, Peer]]:
    """Starts each driver, and yields for each a function that times it on a file of scalars."""
    with ExitStack() as stack:
        peers: dict[str, Peer] = {}
        for name, command in commands.items():
            driver = subprocess.Popen(
                [*command, curve, points], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            )
            peers[name] = partial(_sum, name, stack.enter_context(driver))
        yield peers
