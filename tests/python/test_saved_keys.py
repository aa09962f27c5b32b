"""A whole key in one file: its format, where it proves, and what happens to a damaged one."""

import json
import os
import subprocess
import sys
from itertools import accumulate

import pytest

import optimsm
import provers_files as files
import snarkjs
import trapdoor
from optimsm import Engine, Groth16, InputError, read_points, read_scalars
from provers_files import BLS
from sample_files import groth16, write_groth16
from saved_keys import BN, KEY_OF_VERSION_1, SECTIONS, parts_of, points_of, saved_key, split

ZKEY, WITNESS = groth16(BN, steps=5)
WHOLE = KEY_OF_VERSION_1.read_bytes()


@pytest.fixture
def inputs(tmp_path):
    return write_groth16(tmp_path, BN, steps=5)


@pytest.fixture
def stored(tmp_path):
    """stored(data) is the path of a file with those bytes."""

    def store(data):
        path = tmp_path / "key.table"
        path.unlink(missing_ok=True)  # overwriting makes some file systems wait for the disk
        path.write_bytes(data)
        return path

    return store


@pytest.fixture
def refusal(stored):
    """refusal(data) is the message with which a prover refuses that file, naming it."""

    def refuse(data, **options):
        path = stored(data)
        with pytest.raises(InputError, match=f"^{path}: ") as caught:
            Groth16(path, "cpu", **options)
        return str(caught.value)

    return refuse


def all_verify(zkey, proofs):
    key = snarkjs.verification_key(zkey)
    return snarkjs.verdicts([(key, public, proof) for proof, public in proofs]) == [True] * len(
        proofs
    )


def test_version_1_is_as_documented_and_is_saved_again_whole(tmp_path):
    assert saved_key(parts_of(ZKEY)) == WHOLE
    Groth16(KEY_OF_VERSION_1, "cpu").save(tmp_path / "again")
    again = (tmp_path / "again").read_bytes()
    (*points, terms), (*old_points, old_terms) = split(again), split(WHOLE)
    assert again == saved_key([*points, terms]) and points == old_points

    def records(data):
        return sorted(data[i : i + 44] for i in range(0, len(data), 44))

    assert records(terms) == records(old_terms)


@pytest.mark.usefixtures("verifies")
def test_a_key_proves_on_every_backend_whichever_it_was_saved_from(cli, inputs, tmp_path):
    zkey, wtns = inputs
    paths = [tmp_path / name for name in ("cpu", "cuda-emu", "bare", "planned")]
    for path in paths[:2]:
        Groth16(zkey, path.name).save(path)
    Groth16(zkey, "cpu", precompute=False).save(paths[2])
    assert cli("precompute", zkey, "-o", paths[3], "--backend", "fpga").status == 0
    Groth16(KEY_OF_VERSION_1, "sim").save(from_card := tmp_path / "sim")
    runs = [(path, "cpu") for path in (*paths, from_card, KEY_OF_VERSION_1)]
    runs += [(paths[0], "sim"), (paths[3], "sim"), (paths[3], "cuda-emu")]
    assert all_verify(zkey, [Groth16(path, backend).prove(wtns) for path, backend in runs])


@pytest.mark.parametrize(
    ("curve", "public", "flags"),
    [(BN, 0, []), (BN, 6, []), (BLS, 1, ["--backend", "fpga", "--profile", "large"])],
    ids=["no public value", "no private value", "cards without G2"],
)
def test_the_commands_take_it_in_place_of_the_zkey(cli, tmp_path, verifies, curve, public, flags):
    zkey, wtns = write_groth16(tmp_path, curve, steps=5, public=public)
    table, proof, values = (tmp_path / name for name in ("table", "proof", "public"))
    written = cli("precompute", zkey, "-o", table, "--json", *flags).json
    described = cli("inspect", table, "--json").json
    assert written == described | {"seconds": written["seconds"]}
    assert described["sections"] == cli("inspect", zkey, "--json").json["sections"]
    facts = {"curve": curve.name, "public": public, "matrices": True, "checked": True, "version": 1}
    assert facts.items() <= described.items() and described["bytes"] == table.stat().st_size
    assert all(10 <= described["shapes"][name]["window"] <= 19 for name in ("a", "h"))

    assert cli("prove", table, wtns, proof, values, "--json").json["variables"] == 7
    claim = json.loads(proof.read_text()), json.loads(values.read_text())
    assert verifies(zkey, *claim)
    assert cli("verify", table, values, proof).out == "valid\n"
    assert not optimsm.verify(table, claim[1], claim[0] | {"pi_c": claim[0]["pi_a"]})


@pytest.mark.usefixtures("verifies")
def test_a_key_of_several_blocks_on_several_threads(cli, tmp_path, refusal):
    from bench.circuits import multiples

    circuit, witness = trapdoor.chain(BN, 4100)
    (zkey := tmp_path / "circuit.zkey").write_bytes(trapdoor.zkey(BN, circuit, multiples))
    table = tmp_path / "table"
    shapes = cli("precompute", zkey, "-o", table, "--memory", "6MiB", "--json").json["shapes"]
    assert shapes["h"]["planes"] > 1 and table.stat().st_size - zkey.stat().st_size < 6 << 20
    wtns = trapdoor.wtns(BN, witness)
    budgets = None, "4MiB"
    assert all_verify(
        zkey, [Groth16(table, "cpu", threads=3, memory=m).prove(wtns) for m in budgets]
    )

    data = bytearray(table.read_bytes())
    data[128 + sum(map(len, split(data)[:5])) + 64 + (8192 + 5000) * 64] ^= 1
    assert (
        "section h: the table is corrupt: plane 1 fails its checksum in the block from point 4096"
        in refusal(data)
    )


def reversed_in(*wrong):
    """A change that leaves every point on the curve, and spoils any sum that reads those planes."""

    def backwards(plane):
        return b"".join(plane[i - 64 : i] for i in range(len(plane), 0, -64))

    return lambda planes: [backwards(p) if i in wrong else p for i, p in enumerate(planes)]


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({}, [1, 2, 3]),
        ({"memory": 6500}, [2]),
        ({"memory": 3000}, []),
        ({"window": 12}, []),
        ({"precompute": False}, []),
    ],
    ids=str,
)
def test_a_prover_keeps_the_planes_that_suit_its_options(stored, tmp_path, options, kept):
    """The key's first planes take 2,624 bytes. Saving it again shows which planes were read."""
    parts = parts_of(ZKEY, {"h": reversed_in(1, 2, 3)})
    Groth16(stored(saved_key(parts)), "cpu", **options).save(tmp_path / "again")
    again = (tmp_path / "again").read_bytes()
    assert [plane for plane in (1, 2, 3) if parts[5][64 + 512 * plane :][:512] in again] == kept


def test_a_forged_plane_gives_no_proof(stored):
    path = stored(saved_key(parts_of(ZKEY, {"h": reversed_in(0)})))
    with pytest.raises(InputError, match=f"does not verify: .* of {path}.* or the key is damaged"):
        Groth16(path, "cpu").prove(WITNESS)


@pytest.mark.parametrize("section", SECTIONS)
def test_a_section_serves_an_msm(cli, inputs, tmp_path, section):
    _, wtns = inputs
    points = points_of(section, files.sections(ZKEY)[5 + SECTIONS.index(section)])
    assert files.pairs(read_points(KEY_OF_VERSION_1, section=section)) == tuple(points)
    values = [*WITNESS, 5] if section == "h" else WITNESS[-len(points) :]
    (listed := tmp_path / "values").write_text("\n".join(map(hex, values)))
    given = listed if section == "h" else wtns
    done = cli("msm", KEY_OF_VERSION_1, given, "--section", section, "--json")
    assert done.point == (files.BN_G2 if section == "b2" else BN).msm(values, points)
    assert (done.json["section"], done.json["plan"]["planes"]) == (section, 4)


def test_what_takes_one_section_asks_for_it(cli, inputs, tmp_path):
    zkey, wtns = inputs
    assert "a, b1, b2, c, h" in cli("msm", KEY_OF_VERSION_1, wtns).refusal()
    assert "no section 'tau'" in cli("msm", KEY_OF_VERSION_1, wtns, "--section", "tau").refusal()
    assert "not a witness" in cli("msm", KEY_OF_VERSION_1, wtns, "--section", "h").refusal()
    with pytest.raises(InputError, match="is a saved key"):
        Engine.load(KEY_OF_VERSION_1)
    table = tmp_path / "table"
    assert "needs --section" in cli("precompute", zkey, "--count", 3, "-o", table).refusal()
    assert "not bls12-381" in cli("precompute", zkey, "--curve", BLS.name, "-o", table).refusal()
    zkey.write_bytes(files.zkey(BN, 2, 5, 1, 4, {14: files.powers(BN, 10)}))
    assert cli("precompute", zkey, "-o", table, "--json").json["origin"]["section"] == "tau"


def test_a_file_of_another_kind_is_called_what_it_is(cli, inputs, tmp_path):
    zkey, wtns = inputs
    cli("precompute", zkey, "--section", "a", "-o", table := tmp_path / "table")
    outputs = tmp_path / "proof", tmp_path / "public"
    line = cli("prove", table, wtns, *outputs).refusal()
    assert f"{table}: is a table of one section" in line and "no --section" in line
    line = cli("prove", zkey, KEY_OF_VERSION_1, *outputs).refusal()
    assert f"{KEY_OF_VERSION_1}: is a saved key, and not a wtns" in line
    assert "is a table of one section" in cli("verify", table, *outputs).refusal()
    with pytest.raises(InputError, match="holds points and no scalars"):
        read_scalars(KEY_OF_VERSION_1)


def test_a_key_with_no_matrices_verifies_but_makes_no_proof(cli, stored, refusal, tmp_path):
    bare = saved_key(parts_of(ZKEY)[:-1])
    assert "has no matrices" in refusal(bare)
    proof, public = Groth16(KEY_OF_VERSION_1, "cpu").prove(WITNESS)
    assert optimsm.verify(stored(bare), public, proof)
    again = cli("precompute", stored(bare), "-o", tmp_path / "again", "--json").json
    assert again["matrices"] is False
    assert "quotient" not in cli("plan", "--key", stored(bare), "--json").json["stages"]


def test_no_flag_lets_a_hole_into_a_whole_key(cli, stored, tmp_path):
    line = cli("precompute", stored(ZKEY), "-o", tmp_path / "saved", "--allow-infinity").refusal()
    assert "--allow-infinity needs --section" in line


def test_the_verifier_reads_no_table_and_no_term(stored):
    proof, public = Groth16(KEY_OF_VERSION_1, "cpu").prove(WITNESS)
    start, *tables, terms = split(WHOLE)
    blank = [table[:64] + bytes(len(table) - 168) + table[-104:] for table in tables]
    assert optimsm.verify(
        stored(WHOLE[:128] + start + b"".join(blank) + terms[::-1]), public, proof
    )
    swapped = start[:-128] + start[-64:] + start[-128:-64]
    with pytest.raises(InputError, match="its fixed points fail their checksum"):
        optimsm.verify(stored(WHOLE.replace(start, swapped)), public, proof)


def test_a_flipped_bit_anywhere_is_refused(cli, stored, refusal):
    """Each field of each header and trailer, and a sample of the points and terms."""
    borders = list(accumulate(map(len, split(WHOLE)), initial=128))
    fields = (
        at + at // 4 % 4 for border in borders[:-1] for at in range(border - 128, border + 64, 4)
    )
    for position in (*fields, *range(128, len(WHOLE), 61), len(WHOLE) - 1):
        damaged = bytearray(WHOLE)
        damaged[position] ^= 1 << position % 8
        line = refusal(damaged)
        assert any(cause in line for cause in ("checksum", "version", "is not a")), position
    for end in borders:
        damaged = WHOLE[: end - 110] + bytes([WHOLE[end - 110] ^ 1]) + WHOLE[end - 109 :]
        assert "checksum" in cli("inspect", stored(damaged)).refusal()


def test_a_prover_with_no_tables_reads_only_their_first_planes(stored, refusal):
    def flipped(plane):
        damaged = bytearray(WHOLE)
        damaged[128 + len(split(WHOLE)[0]) + 64 + plane * 64 * len(WITNESS)] ^= 1
        return damaged

    assert "plane 0" in refusal(flipped(0), precompute=False)
    assert "plane 1" in refusal(flipped(1))
    proof, public = Groth16(stored(flipped(1)), "cpu", precompute=False).prove(WITNESS)
    assert optimsm.verify(KEY_OF_VERSION_1, public, proof)


def test_a_wrong_length_and_a_hole_are_refused(refusal):
    for length in (8, 127, 128, *accumulate(map(len, split(WHOLE)[:-1]), initial=128), -1):
        assert "cut short" in refusal(WHOLE[:length])
    assert "too long" in refusal(WHOLE + b"\0")
    for start in range(512, len(WHOLE), 512):
        refusal((WHOLE[:start] + bytes(512) + WHOLE[start + 512 :])[: len(WHOLE)])


def test_the_parts_of_two_keys_of_one_size_do_not_mix(refusal):
    circuit, _ = trapdoor.chain(BN, 5)
    rows = [
        ({v: 2 * k for v, k in a.items()}, {v: 3 * k for v, k in b.items()}, c)
        for a, b, c in circuit.rows
    ]
    parts = parts_of(trapdoor.zkey(BN, trapdoor.Circuit(7, 1, rows)), {"h": reversed_in(0)})
    other = saved_key(parts)
    assert len(other) == len(WHOLE)
    for mine, theirs in zip(split(WHOLE), parts, strict=True):
        assert "checksum" in refusal(WHOLE.replace(mine, theirs))
    for cut in range(128, len(WHOLE) - 200, 300):
        assert "checksum" in refusal(WHOLE[:cut] + other[cut:])


def with_part(index, change):
    parts = split(WHOLE)
    parts[index] = change(parts[index])
    return saved_key(parts)


def outside_g2(data, index):
    point = files.encode(files.BN_G2, files.point_off_the_subgroup(files.BN_G2), "montgomery")
    return data[: 128 * index] + point + data[128 * (index + 1) :]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: saved_key(split(WHOLE), version=2), "version 2, newer than"),
        (lambda: saved_key(split(WHOLE), version=0), "describes no key"),
        (lambda: saved_key(split(WHOLE), curve=99), "curve number 99"),
        (lambda: saved_key(split(WHOLE), curve=8), "describes no key"),
        (lambda: with_part(0, lambda start: start[:576]), "is no verification key"),
        (lambda: with_part(0, lambda start: start[:-64]), "do not belong together"),
        (lambda: with_part(1, lambda _: split(WHOLE)[3]), "do not belong together"),
        (lambda: with_part(5, lambda _: split(WHOLE)[1]), "not a power of two"),
        (lambda: with_part(6, lambda terms: terms[:-1]), "do not belong together"),
        (lambda: with_part(6, lambda terms: b"\2" + terms[1:]), "term 0 of the matrices"),
        (
            lambda: with_part(0, lambda s: s[:64] + outside_g2(s[64:], 3)),
            "gamma: point 0 is not in",
        ),
        (
            lambda: saved_key(parts_of(ZKEY, {"c": lambda p: [*p[:3], b"\7" + p[3][1:]]})),
            "section c: the table is corrupt: point 0 of plane 3 is not on the curve",
        ),
    ],
)
def test_a_file_with_good_checksums_is_still_checked(refusal, make, cause):
    assert cause in refusal(make())


def test_a_key_records_whether_its_points_were_checked(cli, inputs, tmp_path, refusal):
    zkey, _ = inputs
    table = tmp_path / "table"
    assert cli("precompute", zkey, "-o", table, "--no-validate", "--json").json["checked"] is False
    for validate in (False, True):
        Groth16(table, "cpu", validate=validate).save(table)
        assert cli("inspect", table, "--json").json["checked"] is validate

    sections = files.sections(ZKEY)
    zkey.write_bytes(files.container(b"zkey", 1, sections | {7: outside_g2(sections[7], 1)}))
    assert "section b2: point 1 is not in" in cli("precompute", zkey, "-o", table).refusal()
    assert cli("precompute", zkey, "-o", table, "--no-validate").status == 0
    assert "section b2: point 1 is not in the prime-order" in refusal(table.read_bytes())


def test_what_a_saved_key_replaces_and_what_replaces_it(cli, inputs, stored, tmp_path):
    zkey, wtns = inputs
    table = stored(WHOLE)
    assert "is a saved key" in cli("precompute", zkey, "--section", "a", "-o", table).refusal()
    assert "is also an input" in cli("precompute", table, "-o", table).refusal()
    assert table.read_bytes() == WHOLE
    assert cli("precompute", zkey, "--section", "a", "-o", table, "--force").status == 0
    with Groth16(zkey, "cpu") as prover:
        for path, force, cause in [(wtns, False, "is a wtns"), (zkey, True, "is also an input")]:
            with pytest.raises(InputError, match=cause):
                prover.save(path, force=force)
        prover.save(table)
        prover.save(table)
        prover.save(wtns, force=True)
    assert table.read_bytes() == wtns.read_bytes() and zkey.read_bytes() == ZKEY
    with pytest.raises(InputError, match="closed"):
        prover.save(table)
    assert set(tmp_path.iterdir()) == {zkey, wtns, table}


def test_an_open_prover_has_no_more_need_of_its_file(stored):
    path = stored(WHOLE)
    prover = Groth16(path, "cpu")
    assert str(path) not in (os.path.realpath(each) for each in os.scandir("/proc/self/fd"))
    os.truncate(path, 0)
    assert prover.prove(WITNESS)[1] == [str(WITNESS[1])]


def test_a_proof_from_two_paths_imports_no_reader_of_other_formats(inputs):
    program = (
        "import sys; from optimsm.groth16 import Groth16\n"
        "Groth16(sys.argv[1], 'cpu').prove(sys.argv[2]); print(*sys.modules)"
    )
    command = sys.executable, "-c", program, KEY_OF_VERSION_1, inputs[1]
    assert not {"numpy", "optimsm.formats.registry"} & set(
        subprocess.check_output(command, text=True).split()
    )
