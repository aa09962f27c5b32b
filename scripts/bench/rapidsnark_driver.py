"""Proves with rapidsnark's library for contenders.py, which describes the exchange."""

import ctypes
import sys
import time
from ctypes import byref, c_ulonglong, create_string_buffer
from pathlib import Path

ROOM = 1 << 20
"""Bytes for a proof, for its public values, and for a message."""


def main(library_path: str, zkey: str, wtns: str) -> None:
    """Keeps the key in a prover object, and the bytes of the witness in memory."""
    library, prover = ctypes.CDLL(library_path), ctypes.c_void_p()
    key, witness = Path(zkey).read_bytes(), Path(wtns).read_bytes()
    proof, public, message = (create_string_buffer(ROOM) for _ in range(3))

    def call(name: str, *arguments: object) -> None:
        if library[name](*arguments, message, c_ulonglong(ROOM)):
            raise SystemExit(f"rapidsnark: {message.value.decode()}")

    call("groth16_prover_create", byref(prover), key, c_ulonglong(len(key)))
    for request in sys.stdin:
        outputs = proof, byref(c_ulonglong(ROOM)), public, byref(c_ulonglong(ROOM))
        began = time.perf_counter()
        call("groth16_prover_prove", prover, witness, c_ulonglong(len(witness)), *outputs)
        seconds = time.perf_counter() - began
        Path(request.rstrip("\n")).write_bytes(proof.value)
        print(seconds, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
