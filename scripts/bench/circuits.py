"""Compiles circuits with circom, and gives them keys and witnesses on BN254."""

import json
import random
import struct
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import optimsm
import trapdoor
from reference import CURVES, Curve, Point

BUILD = Path(__file__).resolve().parents[2] / "build"
SNARKJS = BUILD / "snarkjs/node_modules/.bin/snarkjs"
CIRCOM = BUILD / "circom/node_modules/.bin/circom2"
BN254 = CURVES["bn254"]

CIRCUITS = {
    "SHA-256": ("hash", "Sha256(512)", 512, 2),
    "Poseidon": ("dense", "Dense(120)", 2, 2**250),
}
"""The arguments of `prepared` for each. Both have a domain of 2^16."""
TENTH = "tenth", "Dense(12)", 2, 2**250


class Files(NamedTuple):
    """What a prover and a verifier need."""

    zkey: Path
    wtns: Path
    verification_key: Path
    constraints: int


def multiples(group: Curve, scalars: Sequence[int]) -> list[Point]:
    """The generator times each scalar, as trapdoor.Multiples asks, computed quickly by optimsm.

    A mistake cannot go unseen, since snarkjs would verify no proof under a wrong key.
    """
    with optimsm.Engine([optimsm.Point(group.name, *group.generator)], "cpu") as engine:
        sums = engine.msm_batch([scalar] for scalar in scalars)
    return [None if each.is_infinity else (each.x, each.y) for each in sums]


def read_r1cs(data: bytes) -> trapdoor.Circuit:
    """Parses the file of constraints that circom writes."""
    starts, offset = {}, 12
    while offset < len(data):
        number, length = struct.unpack_from("<IQ", data, offset)
        starts[number], offset = offset + 12, offset + 12 + length
    variables, outputs, inputs, _, _, rows = struct.unpack_from("<4IQI", data, starts[1] + 4 + 32)
    offset = starts[2]

    def combination() -> trapdoor.Combination:
        nonlocal offset
        first = offset + 4
        offset = first + 36 * int.from_bytes(data[offset:first], "little")
        terms = struct.iter_unpack("<I32s", data[first:offset])
        return {variable: int.from_bytes(value, "little") for variable, value in terms}

    listed = [(combination(), combination(), combination()) for _ in range(rows)]
    return trapdoor.Circuit(variables, outputs + inputs, listed)


def prepared(name: str, main: str, inputs: int, bound: int) -> Files:
    """Compiles the circom component `main`, and makes its key and witness, unless they are kept.

    The witness comes from `inputs` random values below `bound`. The files are in
    build/circom/`name`.
    """
    folder = BUILD / "circom" / name
    zkey, wtns, key = (folder / each for each in ("main.zkey", "main.wtns", "key.json"))

    def run(*command: str | Path) -> None:
        subprocess.run(command, cwd=folder.parent, check=True, stdout=subprocess.DEVNULL)

    if not key.exists():
        folder.mkdir(exist_ok=True)
        source = Path(__file__).with_suffix(".circom").read_text(encoding="utf-8")
        (folder / "main.circom").write_text(f"{source}component main = {main};\n", encoding="utf-8")
        values = [str(random.Random(i).randrange(bound)) for i in range(inputs)]
        (folder / "input.json").write_text(json.dumps({"in": values}), encoding="utf-8")
        run(CIRCOM, f"{name}/main.circom", "--r1cs", "--wasm", "-l", "node_modules", "-o", name)
        run(SNARKJS, "wtns", "calculate", folder / "main_js/main.wasm", folder / "input.json", wtns)
        circuit = read_r1cs((folder / "main.r1cs").read_bytes())
        zkey.write_bytes(trapdoor.zkey(BN254, circuit, multiples))
        run(SNARKJS, "zkey", "export", "verificationkey", zkey, key)
    return Files(zkey, wtns, key, len(read_r1cs((folder / "main.r1cs").read_bytes()).rows))
