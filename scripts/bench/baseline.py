"""A driver, as peers.py describes them, for the version of optimsm that this Python has.

Its first argument says what to time: the MSM with a `table` or with `none`, or the table's `build`.
"""

import sys
import time
from functools import partial
from pathlib import Path

import optimsm


def main() -> None:
    """It uses only what every released version has."""
    mode, curve, path = sys.argv[1:]
    points = optimsm.read_points(path, curve=curve, format="gnark", validate=False)
    build = partial(optimsm.Engine, points, "cpu", precompute=mode != "none")
    engine = None
    for request in sys.stdin:
        scalars = optimsm.read_scalars(Path(request.rstrip("\n")), curve=curve, format="le")
        began = time.perf_counter()
        if engine is None or mode == "build":
            engine = build()
        built = time.perf_counter()
        total = engine.msm(scalars)
        seconds = built - began if mode == "build" else time.perf_counter() - built
        print(seconds, total.to_bytes("gnark", compressed=False).hex(), flush=True)


if __name__ == "__main__":
    main()
