"""Proves on the CPU for contenders.py, which describes the exchange."""

import json
import sys
import time
from pathlib import Path

import optimsm


def main(zkey: str, wtns: str) -> None:
    """Keeps the key in a prover, and the bytes of the witness in memory."""
    witness = Path(wtns).read_bytes()
    with optimsm.Groth16(zkey, "cpu") as prover:
        for request in sys.stdin:
            began = time.perf_counter()
            proof, _ = prover.prove(witness)
            seconds = time.perf_counter() - began
            Path(request.rstrip("\n")).write_text(json.dumps(proof), encoding="utf-8")
            print(seconds, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
