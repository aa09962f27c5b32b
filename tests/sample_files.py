"""The files that the manual's samples name, made from nothing."""

from functools import cache

import trapdoor
from optimsm import workloads
from provers_files import BLS, kzg_setup, pairs, scalars_file


@cache
def groth16(curve, steps=40, public=1):
    """The bytes of a zkey, and a witness."""
    circuit, witness = trapdoor.chain(curve, steps, public)
    return trapdoor.zkey(curve, circuit), witness


def write_groth16(folder, curve, **sizes):
    key, witness = groth16(curve, **sizes)
    (folder / "circuit.zkey").write_bytes(key)
    (folder / "witness.wtns").write_bytes(trapdoor.wtns(curve, witness))
    return folder / "circuit.zkey", folder / "witness.wtns"


@cache
def _blob():
    """A setup with the layout of Ethereum's but arbitrary points, and a random blob."""
    points = pairs(workloads.Bases(BLS.name).points(4096))
    return kzg_setup(points, points), scalars_file(BLS, workloads.scalars(BLS.name, 4096), "be")


def write_all(folder):
    write_groth16(folder, BLS)
    (folder / "trusted_setup.txt").write_text(_blob()[0])
    (folder / "blob.bin").write_bytes(_blob()[1])
