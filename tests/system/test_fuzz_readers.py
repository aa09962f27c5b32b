"""Seeded damage to a good file of every format ends in values or in an InputError."""

import json
import random
import signal
import struct

import pytest

import provers_files as files
import setup_files
from optimsm import InputError, read_points, read_scalars
from optimsm.formats.registry import POINTS, SCALARS
from provers_files import BLS, pairs, powers, some_points, some_scalars
from reference import CURVES
from saved_keys import KEY_OF_VERSION_1

BN, MNT = CURVES["bn254"], CURVES["mnt4-298"]
SPLICES = [
    bytes(8),
    b"\xff" * 8,
    b"\xff\xfe",
    b"9" * 30,
    *(bytes([c]) for c in b"\n\r,;\"'[]{}#-.e x"),
]


def seeds():
    """A reader, a good file for it, and the arguments that it needs."""
    p, k = some_points(BLS, 15), some_scalars(BLS, 3)
    for curve, format in [(BLS, "zcash"), (BN, "gnark"), (MNT, "arkworks")]:
        for compressed in (False, True):
            data = files.points_file(curve, some_points(curve)[2:5], format, compressed)
            yield read_points, data, {"format": format, "curve": curve.name}
    yield read_points, files.points_file(BLS, p[2:5], "montgomery"), {"format": "montgomery"}
    yield read_points, files.eip2537(p[2:5], k), {"format": "eip2537"}
    ptau = files.ptau(BLS, 1, p[:3], p[:7])
    yield read_points, ptau, {"format": "ptau"}
    yield read_points, ptau, {"format": "ptau", "section": "lagrange", "count": 2}
    sections = dict.fromkeys((5, 6, 9), p[:2]) | {8: p[:1]}
    yield read_points, files.zkey(BLS, 1, 2, 0, 2, sections), {"format": "zkey", "section": "c"}
    for format, size, write in setup_files.setups(BN):
        yield read_points, write(BN, powers(BN, size)), {"format": format, "curve": BN.name}
    key = setup_files.bellman_key(BLS, 1, dict.fromkeys(("a", "b1", "c", "h"), p[:2]), 1)
    yield read_points, key, {"format": "bellman", "section": "c"}
    yield read_points, files.points_file(BLS, p[2:5], "arkworks-0.3"), {"format": "arkworks-0.3"}
    for format, data in {
        "xy": setup_files.array(BN, some_points(BN)[2:5], "xy"),
        "eigenda": setup_files.array(BN, powers(BN, 3), "gnark", True),
        "halo2curves": files.points_file(BN, some_points(BN)[2:5], "halo2curves", True),
    }.items():
        yield read_points, data, {"format": format, "curve": BN.name}
    setup = files.kzg_setup(p[:2], p[2:4])
    strings = setup.split()[2:4]
    for text in (setup, json.dumps({"g1_lagrange": strings})):
        yield read_points, text.encode(), {"format": "kzg-setup"}
    ceremony = json.dumps({"transcripts": [{"powersOfTau": {"G1Powers": strings}}]})
    yield read_points, ceremony.encode(), {"format": "kzg-setup", "section": "monomial"}
    for text in (
        "\n".join(strings),
        "x,y\n1,2\ninfinity\n",
        '[[1, 2], null, {"x": "0x1", "y": 2}]',
    ):
        yield (
            read_points,
            text.encode(),
            {"format": "text", "curve": (BN if "," in text else BLS).name},
        )
    yield read_points, files.table(BN, 2, some_points(BN, 2), 16, 2, 4), {"format": "table"}
    yield read_points, KEY_OF_VERSION_1.read_bytes(), {"format": "table", "section": "c"}

    for format in ("le", "be", "arkworks", "gnark"):
        yield read_scalars, files.scalars_file(BLS, k, format), {"format": format}
    yield read_scalars, files.eip2537(p[:3], k), {"format": "eip2537"}
    yield read_scalars, files.wtns(MNT, k), {"format": "wtns"}
    witness = struct.pack(">II", 1, 2) + files.scalars_file(BLS, k, "gnark")
    yield read_scalars, witness, {"format": "gnark-witness"}
    yield read_scalars, files.scalars_file(BLS, k, "le"), {"format": "montgomery"}
    yield read_scalars, files.scalars_file(BLS, k, "be").hex().encode(), {"format": "be"}
    yield read_scalars, b'sep=;\nA title\n""\nw;\n="1";\n2;\n', {"format": "text"}
    for text in ("value\r\n1, # one\r\n'0x2'\r\n", "1;20;3", '[1, "0x2"]', f"{k[0]:x}\n"):
        yield read_scalars, text.encode(), {"format": "text"}


def test_every_format_has_a_seed():
    formats = {(read, arguments["format"]) for read, _, arguments in seeds()}
    assert formats == {
        *((read_points, format) for format in POINTS),
        *((read_scalars, format) for format in SCALARS),
    }


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        # Half of the damage falls on the start, where the headers are.
        at = rng.randrange(min(len(data), rng.choice([128, len(data)])) + 1)
        splice = rng.choice([*SPLICES, rng.randbytes(4), data[at // 2 : at]])
        match rng.randrange(5):
            case 0:
                del data[at:]
            case 1:
                del data[at : at + rng.randint(1, 100)]
            case 2:
                data[at:at] = splice
            case 3:
                data[at : at + len(splice)] = splice
            case 4 if at < len(data):
                data[at] ^= 1 << rng.randrange(8)
    return bytes(data)


@pytest.fixture
def deadline():
    """Only so that a reader that hangs fails its test."""

    def fail(*_):
        pytest.fail("a reader hangs")

    previous = signal.signal(signal.SIGPROF, fail)
    signal.setitimer(signal.ITIMER_PROF, 300)
    yield
    signal.setitimer(signal.ITIMER_PROF, 0)
    signal.signal(signal.SIGPROF, previous)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "rounds",
    [100, pytest.param(500, marks=pytest.mark.long), pytest.param(3000, marks=pytest.mark.long)],
)
@pytest.mark.parametrize(
    ("read", "good", "arguments"),
    [pytest.param(*seed, id=f"{seed[0].__name__}-{seed[2]['format']}") for seed in seeds()],
)
def test_damaged_files(deadline, tmp_path, read, good, arguments, rounds):
    rng = random.Random(rounds)
    refused = 0
    for round in range(rounds):
        data = damaged(good, rng) if round else good
        (path := tmp_path / "input").write_bytes(data)
        try:
            values = read(path, **arguments | ({"format": None} if round % 2 else {}))
        except InputError as error:
            assert round and str(error).startswith(f"{path}: "), data
            refused += 1
        else:
            if read is read_points:
                assert all(map(CURVES[values.curve].contains, pairs(values))), data
        path.unlink()
    assert refused > rounds // 4
