"""Real provers' files through the command line, against the results that their tools gave."""

import json
import re
from functools import partial
from pathlib import Path

import pytest

import optimsm
from codegen.curves import curves
from gpus import gpu_count
from optimsm.curves import find_curve
from reference import G2

VECTORS = Path(__file__).resolve().parents[3] / "shared" / "vectors"
CARD_CURVES = [name for name, curve in curves().items() if curve.card]
BLOB_2 = (
    "a421e229565952cfff4ef3517100a97da1d4fe57956fa50a442f92af03b1bf37"
    "adacc8ad4ed209b31287ea5bb94d9d06"
)


def cases(name, wanted=lambda case: True):
    """Without the folder there is one empty case, which the `vectors` fixture skips."""
    index = VECTORS / name
    listed = json.loads(index.read_text(encoding="utf-8")) if index.exists() else []
    return [pytest.param(case, id=case["name"]) for case in listed if wanted(case)] or [None]


def arguments(vectors, case):
    flags = [
        (f"--{key.replace('_', '-')}", case[key])
        for key in ("curve", "section", "points_format", "scalars_format")
    ]
    given = [word for flag in flags if flag[1] for word in flag]
    return ["msm", vectors / case["points"], vectors / case["scalars"], "--json", *given]


def check(done, case):
    document = done.json
    assert (document["x"], document["y"]) == (case["expected_x"], case["expected_y"])
    assert (document["n"], document["curve"]) == (case["n"], case["curve"])
    assert done.err == ""


@pytest.mark.parametrize("case", cases("manifest.json"))
def test_on_the_cpu(cli, vectors, case):
    check(cli(*arguments(vectors, case), "--backend", "cpu"), case)


@pytest.mark.parametrize("case", cases("manifest.json", lambda case: case["curve"] in CARD_CURVES))
def test_on_the_simulated_card(cli, vectors, case):
    check(cli(*arguments(vectors, case), "--backend", "sim"), case)


GPUS = [
    ("cuda-emu", 1, "auto"),
    pytest.param("cuda-emu", 2, "points", marks=pytest.mark.full),
    pytest.param("cuda-emu", 3, "iterations", marks=pytest.mark.full),
    pytest.param("cuda-emu", 8, "auto", marks=pytest.mark.full),
    *(("cuda", count, "auto") for count in sorted({1, gpu_count()}) if gpu_count()),
]


@pytest.mark.parametrize("case", cases("manifest.json"))
@pytest.mark.parametrize(("backend", "devices", "split"), GPUS)
def test_on_gpus(cli, vectors, case, backend, devices, split):
    flags = "--backend", backend, "--devices", devices, "--split", split
    check(cli(*arguments(vectors, case), *flags), case)


@pytest.mark.parametrize("case", cases("manifest.json", lambda case: 0 < case["n"] <= 600))
def test_formats_are_detected(cli, vectors, case):
    bare = case["scalars_format"] in ("le", "be")
    named = case["points_format"] in ("ptau", "zkey") or case["curve"] == "bls12-381"
    unsaid = {"points_format": None}
    unsaid |= {} if bare else {"scalars_format": None}
    unsaid |= {"curve": None} if named else {}
    done = cli(*arguments(vectors, case | unsaid), "--backend", "cpu")
    if case["points"] == "arkworks/bn254/points_compressed.bin":
        assert re.search("arkworks or halo2curves.*--points-format", done.refusal())
    else:
        check(done, case)


@pytest.mark.parametrize("case", cases("field/strict.json"))
def test_files_from_the_field(cli, vectors, monkeypatch, case):
    monkeypatch.chdir(vectors / "field")
    done = cli("msm", *case["args"], "--json")
    if case["expect"] == "point":
        assert (done.point, done.err) == ((int(case["x"]), int(case["y"])), "")
    else:
        assert re.search(case.get("says", ""), done.refusal())


@pytest.mark.parametrize("backend", ["cpu", "sim", "cuda-emu", *["cuda"] * bool(gpu_count())])
@pytest.mark.parametrize("case", cases("g2/cases.json"))
def test_g2(cli, vectors, monkeypatch, case, backend):
    monkeypatch.chdir(vectors / "g2")
    done = cli("msm", *case["args"], "--json", "--backend", backend)
    if case["expect"] == "point":
        assert (done.json["x"], done.json["y"], done.err) == (case["x"], case["y"], "")
        assert done.json["backend"] == backend
    else:
        assert re.search(case.get("says", ""), done.refusal())


@pytest.mark.parametrize(
    ("name", "curve", "section"),
    [
        ("kzg/trusted_setup.txt", "bls12-381", "g2"),
        ("field/hez_08.ptau", "bn254", "tau-g2"),
        ("field/halo2_k3.srs", "bn254", "tau-g2"),
    ],
)
def test_real_setups_begin_with_the_generator_in_g2(vectors, name, curve, section):
    first = optimsm.read_points(vectors / name, curve=curve, section=section)[0]
    assert (first.x, first.y) == G2[f"{curve}-g2"].generator


def test_a_lagrange_basis_in_g2_sums_to_the_generator(vectors):
    basis = optimsm.read_points(vectors / "field/hez_08.ptau", section="lagrange-g2", count=16)
    total = optimsm.msm(basis, [1] * 16)
    assert (total.x, total.y) == G2["bn254-g2"].generator


@pytest.mark.parametrize(
    ("name", "curve", "size", "generator"),
    [
        ("snarkjs/bn254_pot8.ptau", "bn254", 8, 5),
        ("snarkjs/bls12-381_pot10.ptau", "bls12-381", 8, 5),
        ("field/hez_08.ptau", "bn254", 512, 5),
        ("field/halo2_k3.srs", "bn254", 8, 7),
        ("field/setup16.txt", "bls12-381", 16, 7),
    ],
)
def test_the_root_of_unity_of_each_lagrange_basis(vectors, name, curve, size, generator):
    """As the manual has it. The evaluations of the highest power of X commit to that of tau."""
    is_blob, r = name.endswith(".txt"), find_curve(curve).r
    read = partial(optimsm.read_points, vectors / name, curve=curve)
    order = [int(f"{i:04b}"[::-1], 2) if is_blob else i for i in range(size)]
    tau = read(section="monomial" if is_blob else "tau")
    degree = min(size, len(tau)) - 1
    root = pow(generator, (r - 1) // size, r)
    basis = read(section="lagrange", count=size)
    assert optimsm.msm(basis, [pow(root, i * degree, r) for i in order]) == tau[degree]


@pytest.mark.parametrize("backend", ["cpu", "sim"])
@pytest.mark.parametrize("case", cases("rejects.json"))
def test_rejects(cli, vectors, case, backend):
    line = cli(*arguments(vectors, case), "--backend", backend).refusal()
    assert case["points"] in line or case["scalars"] in line
    has_no_index = re.search("more-scalars|another-curve|empty_input|as-groth16", case["name"])
    assert has_no_index or re.search(r"(point|scalar|record) \d+ ", line)


@pytest.mark.parametrize("library", ["arkworks", "gnark"])
def test_results_are_written_as_the_library_wrote_them(cli, vectors, tmp_path, library):
    inputs = sorted(vectors.glob(f"{library}/*/points_*.bin"))
    assert len(inputs) >= 8
    for points in inputs:
        scalars, curve = points.with_name("scalars.bin"), points.parent.name
        flags = "--curve", curve, "--points-format", library, "-o", tmp_path / "out"
        assert cli("msm", points, scalars, *flags).status == 0
        result = points.with_name(points.name.replace("points", "result"))
        assert (tmp_path / "out").read_bytes() == result.read_bytes()


def test_a_blob_commitment_from_python(vectors):
    points = optimsm.read_points(vectors / "kzg/trusted_setup.txt")
    blob = optimsm.read_scalars(vectors / "kzg/valid_blob_2.bin", format="be")
    with optimsm.Engine(points) as engine:
        assert engine.msm(blob).to_bytes().hex() == BLOB_2


def test_the_h_section_of_a_real_key(vectors):
    """There is no published sum for it, so its bytes are found by another route."""
    key = (vectors / "snarkjs/note64.zkey").read_bytes()
    points = optimsm.read_points(key, section="h")
    section = b"".join(point.to_bytes("zkey") for point in points)
    assert len(points) == 1024
    assert (9).to_bytes(4, "little") + len(section).to_bytes(8, "little") + section in key
