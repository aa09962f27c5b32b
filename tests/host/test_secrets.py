"""What a witness leaves in a process, whose memory the test reads while it waits for a command."""

import os
import random
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from programs import build

import optimsm
import provers_files as files
import trapdoor
from optimsm import workloads
from reference import CURVES, GROUPS
from sample_files import groth16, write_groth16

BN = CURVES["bn254"]
OK, INPUT_ERROR = "0", "2"

# The allocator keeps all that is freed, so no fault can hide in pages that it happened to return.
KEEPING = "glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=0x100000000"


class Child:
    def __init__(self, process):
        self.process = process

    def do(self, *words, answer=OK):
        print(*words, file=self.process.stdin, flush=True)
        assert self.process.stdout.readline().strip() == answer

    def regions(self, shift=0):
        """Its writable memory, as 64-bit words that begin `shift` bytes after aligned ones."""
        folder = Path("/proc", str(self.process.pid))
        with (folder / "mem").open("rb", buffering=0) as memory:
            for line in (folder / "maps").read_text().splitlines():
                span, access = line.split()[:2]
                if access.startswith("rw"):
                    begin, end = (int(address, 16) for address in span.split("-"))
                    data = os.pread(memory.fileno(), end - begin, begin)
                    yield np.frombuffer(data, "<u8", (len(data) - shift) // 8, shift)

    def copies(self, words):
        """How often its memory has each of the words."""
        filled = [region[region != 0] for shift in (0, 4) for region in self.regions(shift)]
        held, wanted = np.sort(np.concatenate(filled)), np.array(words, np.uint64)
        return held.searchsorted(wanted, "right") - held.searchsorted(wanted, "left")

    def words(self):
        """All that are too large to be addresses or counts."""
        return np.concatenate([region[region >> 48 != 0] for region in self.regions()])

    def new_numbers(self, known):
        """How often two neighbouring words look random, as a half's do, and neither is known."""
        count = 0
        for region in self.regions():
            places = np.flatnonzero(region >> 48)
            is_random = region[places].view(np.uint8).reshape(-1, 8)[:, :6].all(axis=1)
            count += (np.diff(places[is_random & ~np.isin(region[places], known)]) == 1).sum()
        return count


@contextmanager
def started(*command):
    with subprocess.Popen(
        list(map(str, command)),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"GLIBC_TUNABLES": KEEPING},
    ) as process:
        yield Child(process)


def uniform(curve, count, seed=1):
    rng = random.Random(seed)
    return [rng.randrange(curve.r) for _ in range(count)]


def limbs(values):
    """Those that are too large to be there by chance."""
    every = (value >> shift & 2**64 - 1 for value in values for shift in range(0, 384, 64))
    return [limb for limb in every if limb >> 48]


def pieces(curve, values):
    """Of the values and their negatives, plain and in Montgomery form."""
    large = [value for value in values if 2**192 < value < curve.r - 2**192]  # r itself is public
    return limbs(value * factor % curve.r for value in large for factor in (1, -1, 2**256))


def written(path, values):
    path.write_bytes(b"".join(value.to_bytes(32, "little") for value in values))
    return path


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def points_file(curve, count):
    points = files.pairs(workloads.Bases(curve.name).points(count))
    Path("points").write_bytes(files.points_file(curve, points, "montgomery"))
    return points


@pytest.fixture
def c_caller(root):
    """c_caller(curve, backend, threads) starts witness_user.cpp on the file `points`."""
    program = build(root, "witness_user")
    return lambda curve, backend, threads: started(program, "points", curve.name, backend, threads)


@pytest.mark.parametrize("backend", ["cpu", "sim", "cuda-emu"])
def test_the_bases_that_a_boolean_witness_selects_leave_no_copies(c_caller, backend):
    xs = [x * 2**256 % BN.p % 2**64 for x, _ in points_file(BN, 500)]
    bits = [value % 2 for value in uniform(BN, len(xs))]
    with c_caller(BN, backend, threads=1) as child:
        child.do("open")
        before = child.copies(xs)
        child.do("msm", written(Path("witness"), bits))
        child.do("close")
        assert before.all() and (child.copies(xs) <= before).all()


@pytest.mark.parametrize(
    ("backend", "curve", "count", "threads", "other_keys"),
    [
        ("cpu", "bn254", 3, 1, 0),
        ("cpu", "bn254", 2000, 1, 0),
        ("cpu", "bls12-381", 2000, 3, 0),
        ("sim", "bn254", 100, 1, 0),
        ("sim", "bn254-g2", 100, 1, 0),
        ("sim", "bls12-381", 100, 2, 1),
        ("cuda-emu", "bn254", 100, 2, 1),
        pytest.param("sim-exact", "bls12-381", 3, 1, 0, marks=pytest.mark.long),
    ],
)
def test_a_witness_leaves_no_number_that_another_does_not(
    c_caller, backend, curve, count, threads, other_keys
):
    """So no half, bucket or partial sum is left either, in whatever form a backend has it."""
    curve, known = GROUPS[curve], []
    points_file(curve, count)
    with c_caller(curve, backend, threads) as child:
        for _ in range(other_keys):
            child.do("open")
        for seed in (1, 2, 3):  # the first two leave what is public, such as multiples of bases
            witness = uniform(curve, count, seed)
            child.do("open")
            known.append(child.words())
            child.do("msm", written(Path("witness"), witness))
            child.do("msm", written(Path("refused"), [*witness[1:], curve.r]), answer=INPUT_ERROR)
            child.do("close")
            known.append(child.words())
        assert child.copies(pieces(curve, witness)).sum() == 0
        assert child.new_numbers(np.concatenate(known[:-1])) == 0


@pytest.mark.parametrize("code", ["scalar", "avx2"])
def test_narrower_code_leaves_no_number_either(c_caller, monkeypatch, code):
    monkeypatch.setenv("OPTIMSM_VECTOR_CODE", code)
    test_a_witness_leaves_no_number_that_another_does_not(c_caller, "cpu", "bn254", 2000, 1, 0)


def secrets_of_a_proof(zkey):
    """The private values, and the sums in G1 that the witness has before they are blinded."""
    _, witness = groth16(BN)
    sections = [(optimsm.read_points(zkey, section=name)) for name in ("a", "b1", "c")]
    sums = [optimsm.msm(points, witness[-len(points) :], "cpu") for points in sections]
    return pieces(BN, witness[2:]) + limbs(point.x * 2**256 % BN.p for point in sums)


@pytest.mark.parametrize("backend", ["sim", "cuda-emu"])
def test_a_proof_from_c_leaves_nothing(c_caller, tmp_path, backend):
    points_file(BN, 1)
    zkey, wtns = write_groth16(tmp_path, BN)
    with c_caller(BN, backend, threads=2) as child:
        child.do("prove", zkey, wtns, "proof", "public")
        assert child.copies(secrets_of_a_proof(zkey)).sum() == 0


@contextmanager
def python_caller():
    """Its commands are statements."""
    script = "import optimsm, sys\nfor line in sys.stdin: exec(line); print(0, flush=True)"
    with started(sys.executable, "-c", script) as child:
        yield child


@contextmanager
def piped(name):
    """The name of a pipe that brings the file."""
    os.mkfifo("pipe")
    with subprocess.Popen(["cp", name, "pipe"]) as writer:
        try:
            yield "pipe"
        finally:
            writer.kill()


@pytest.mark.parametrize("is_piped", [False, True], ids=["file", "pipe"])
def test_a_proof_from_python_leaves_nothing(tmp_path, is_piped):
    zkey, wtns = write_groth16(tmp_path, BN)
    with python_caller() as child, piped(wtns) as pipe:
        path = pipe if is_piped else wtns
        child.do(f"with optimsm.Groth16('{zkey}', 'cpu') as prover: prover.prove('{path}')")
        assert child.copies(secrets_of_a_proof(zkey)).sum() == 0


@pytest.mark.parametrize(
    ("format", "count", "is_piped"),
    [("wtns", 100, False), ("le", 100, False), ("arkworks", 100, False), ("wtns", 40_000, True)],
)
def test_scalars_that_python_reads_go_with_their_last_reference(format, count, is_piped):
    witness = [1, *uniform(BN, count)]
    data = (
        trapdoor.wtns(BN, witness) if format == "wtns" else files.scalars_file(BN, witness, format)
    )
    Path("witness").write_bytes(data)
    with python_caller() as child, piped("witness") as pipe:
        path, named = pipe if is_piped else "witness", "le" if format == "le" else None
        child.do(f"scalars = optimsm.read_scalars('{path}', curve='bn254', format={named!r})")
        assert child.copies(limbs(witness)).all()
        child.do("del scalars")
        assert child.copies(pieces(BN, witness)).sum() == 0


@pytest.mark.parametrize(
    "call", ["msm(values[::-1])", "msm_batch(values for _ in 'ab')"], ids=["strided", "lazy batch"]
)
def test_an_array_that_its_owner_wipes_leaves_no_copy(call):
    points_file(BN, 2000)
    witness = uniform(BN, 2000)
    written(Path("witness"), witness)
    with python_caller() as child:
        child.do("import numpy; values = numpy.empty((2000, 4), 'u8')")
        child.do("with open('witness', 'rb', buffering=0) as file: file.readinto(values)")
        child.do("points = optimsm.read_points('points', curve='bn254', format='montgomery')")
        child.do(f"with optimsm.Engine(points, 'cpu') as engine: engine.{call}")
        child.do("values.fill(0)")
        assert child.copies(pieces(BN, witness)).sum() == 0


INTERRUPTED = """
import optimsm, signal, sys
from optimsm import workloads

points = workloads.Bases("bn254").points(4000)
staying = optimsm.Engine(points[:2], "sim", precompute=False)
signal.signal(signal.SIGALRM, signal.default_int_handler)
with optimsm.Engine(points, "sim", precompute=False) as engine:
    scalars = optimsm.read_scalars("witness", curve="bn254", format="le")
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.3)
        engine.msm_batch([scalars] * 1000)
    except KeyboardInterrupt:
        del scalars
for line in sys.stdin:
    print(eval(line), flush=True)
"""


def test_a_card_that_is_closed_in_mid_job_keeps_nothing_and_serves_its_other_keys():
    witness = uniform(BN, 4000)
    written(Path("witness"), witness)
    with started(sys.executable, "-c", INTERRUPTED) as child:
        child.do("'scalars' in dir()", answer="False")
        assert child.copies(pieces(BN, witness)).sum() == 0
        child.do("staying.msm([0, 1]) == points[1]", answer="True")
