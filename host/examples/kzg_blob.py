"""Commits to an EIP-4844 blob and proves its value at one point.

    python kzg_blob.py trusted_setup.txt blob.bin --backend cpu

optimsm computes the two MSMs in G1, and the polynomial arithmetic is plain Python here. To verify
the opening, use a KZG library such as ckzg.
"""

import argparse
import hashlib
import json
from functools import partial
from pathlib import Path

import optimsm

R = 0x73EDA753299D7D483339D80809A1D80553BDA402FFFE5BFEFFFFFFFF00000001
N = 4096
ROOT = pow(7, (R - 1) // N, R)
# A blob holds a polynomial's values at the Nth roots of unity, in bit-reversed order.
DOMAIN = [pow(ROOT, int(f"{i:012b}"[::-1], 2), R) for i in range(N)]


def challenge(blob: bytes, commitment: bytes) -> int:
    """The point at which Ethereum opens a blob."""
    transcript = b"FSBLOBVERIFY_V1_" + N.to_bytes(16) + blob + commitment
    return int.from_bytes(hashlib.sha256(transcript).digest()) % R


def divide(values: list[int], z: int) -> tuple[int, list[int]]:
    """y = f(z), and (f(x) - y) / (x - z) on the domain, from f on the domain."""
    inverses = [pow(x - z, -1, R) if x != z else 0 for x in DOMAIN]
    if z in DOMAIN:
        y = values[DOMAIN.index(z)]
    else:  # the barycentric formula
        total = sum(f * x * inverse for f, x, inverse in zip(values, DOMAIN, inverses, strict=True))
        y = total * (1 - pow(z, N, R)) * pow(N, -1, R) % R
    quotient = [(f - y) * inverse % R for f, inverse in zip(values, inverses, strict=True)]
    if z in DOMAIN:  # its degree is below N - 1, so the products q(x) * x sum to zero
        total = sum(q * x for q, x in zip(quotient, DOMAIN, strict=True))
        quotient[DOMAIN.index(z)] = -total * pow(z, -1, R) % R
    return y, quotient


def prove(engine: optimsm.Engine, blob: Path, z: int | None = None) -> dict[str, bytes]:
    """The commitment, and the proof that the blob's polynomial is y at z."""
    values = optimsm.read_scalars(blob, format="be")
    if len(values) != N:
        raise optimsm.InputError(f"{blob}: a blob has {N} scalars, not {len(values)}")
    commitment = engine.msm(values).to_bytes()
    z = challenge(blob.read_bytes(), commitment) if z is None else z % R
    y, quotient = divide(list(values), z)
    proof = engine.msm(quotient).to_bytes()
    return {"commitment": commitment, "z": z.to_bytes(32), "y": y.to_bytes(32), "proof": proof}


def main() -> None:
    parser = argparse.ArgumentParser(description="Commit to an EIP-4844 blob, and open it.")
    parser.add_argument("setup", type=Path, help="Ethereum's trusted_setup.txt")
    parser.add_argument("blob", type=Path)
    parser.add_argument("--backend", default="auto", help="fpga, cuda, cpu, sim, ...")
    parser.add_argument("--at", type=partial(int, base=0), metavar="Z", help="open here instead")
    given = parser.parse_args()
    try:
        with optimsm.Engine(optimsm.read_points(given.setup), given.backend) as engine:
            result = prove(engine, given.blob, given.at)
    except (optimsm.Error, OSError) as error:
        raise SystemExit(f"error: {error}") from None
    fields = {name: value.hex() for name, value in result.items()}
    print(json.dumps({"backend": engine.stats.backend} | fields, indent=2))


if __name__ == "__main__":
    main()
