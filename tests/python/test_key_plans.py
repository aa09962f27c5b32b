"""`optimsm plan --key`, beside what real provers do."""

import re
import struct

import pytest

import provers_files as files
import trapdoor
from bench.circuits import multiples
from optimsm import Groth16, InputError
from provers_files import BLS
from reference import CURVES
from sample_files import write_groth16

BN = CURVES["bn254"]
SUMS = "a", "b1", "b2", "c", "h"


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """Hardly a point of this key is infinity, which a plan cannot know of."""
    folder, (circuit, witness) = tmp_path_factory.mktemp("plans"), trapdoor.chain(BN, 880, 3)
    (zkey := folder / "circuit.zkey").write_bytes(trapdoor.zkey(BN, circuit, multiples))
    (wtns := folder / "witness.wtns").write_bytes(trapdoor.wtns(BN, witness))
    return zkey, wtns


def as_flags(options):
    return [f"--{name}={value}" for name, value in options.items()]


def shapes(plan):
    return {
        name: {key: table["plan"][key] for key in ("window", "planes", "rounds")}
        for name, table in plan["tables"].items()
    }


def saved_shapes(cli, path):
    return cli("inspect", path, "--json").json["shapes"]


@pytest.mark.parametrize("options", [{}, {"devices": 2, "memory": "1500KiB"}], ids=str)
def test_the_cycles_are_those_of_the_simulated_card(cli, inputs, options):
    zkey, wtns = inputs
    plan = cli("plan", "--key", zkey, "--scalars", wtns, *as_flags(options), "--json").json
    with Groth16(zkey, "sim", **options) as prover:
        prover.prove(wtns)
    assert list(plan["stages"]) == list(prover.stats["stages"])
    assert all(plan[key] == prover.stats[key] for key in ("curve", "variables", "public", "domain"))
    for name in SUMS:
        simulated = prover.stats["stages"][name]["cycles"]
        assert plan["stages"][name]["cycles"] == pytest.approx(simulated, rel=0.03), name
    assert plan["cycles"] == sum(plan["stages"][name]["cycles"] for name in SUMS)


@pytest.mark.parametrize(
    "options",
    [
        {"backend": "cpu", "memory": 900_000},
        {"backend": "sim", "memory": 1_000_000},
        {"backend": "sim", "memory": 700_000, "devices": 3},
        {"backend": "cuda-emu", "memory": 900_000},
    ],
    ids=str,
)
def test_the_memory_is_divided_as_a_prover_divides_it(cli, inputs, tmp_path, options):
    plan = cli("plan", "--key", inputs[0], *as_flags(options), "--json").json
    with Groth16(inputs[0], **options) as prover:
        prover.save(saved := tmp_path / "circuit.table")
    assert shapes(plan) == saved_shapes(cli, saved)
    assert options["memory"] / 2 < plan["table_bytes"] <= options["memory"]
    assert plan["modelled"] == ("total_seconds" in plan) == (options["backend"] == "sim")


def test_public_values_take_room_in_the_table_c_and_no_additions(cli, tmp_path):
    circuit, witness = trapdoor.chain(BN, 880, 700)
    (zkey := tmp_path / "circuit.zkey").write_bytes(trapdoor.zkey(BN, circuit, multiples))
    (wtns := tmp_path / "witness.wtns").write_bytes(trapdoor.wtns(BN, witness))
    plan = cli("plan", "--key", zkey, "--scalars", wtns, "--memory=1500KiB", "--json").json
    assert shapes(plan)["c"]["planes"] >= shapes(plan)["a"]["planes"]
    with Groth16(zkey, "sim", memory="1500KiB") as prover:
        prover.prove(wtns)
    simulated = prover.stats["stages"]["c"]["cycles"]
    assert plan["stages"]["c"]["cycles"] == pytest.approx(simulated, rel=0.03)


def test_a_saved_key_keeps_its_own_planes(cli, inputs, tmp_path):
    saved = tmp_path / "circuit.table"
    assert cli("precompute", inputs[0], "-o", saved, "--backend=fpga", "--window=15").status == 0
    of_zkey, of_saved = (cli("plan", "--key", key, "--json").json for key in (inputs[0], saved))
    assert shapes(of_saved) == saved_shapes(cli, saved) != shapes(of_zkey)
    assert of_saved["stages"]["quotient"] == of_zkey["stages"]["quotient"]


def test_the_least_memory_is_a_provers(cli, inputs):
    with pytest.raises(InputError) as refused:
        Groth16(inputs[0], "sim", memory=1)
    assert str(refused.value) in cli("plan", "--key", inputs[0], "--memory", 1).refusal()
    least = int(re.search(r"would do is (\d+) bytes", str(refused.value))[1])
    assert cli("plan", "--key", inputs[0], "--memory", least, "--json").json["table_bytes"] == least


@pytest.fixture
def huge_key(tmp_path):
    """A sparse zkey of 2^24 variables and rows, with holes for all its points and terms."""
    size, (zkey, _) = 2**24, write_groth16(tmp_path, BN, steps=5)
    sections = files.sections(zkey.read_bytes())
    sections[2] = sections[2][:72] + struct.pack("<III", size, 1, size) + sections[2][84:]
    sections[4] = struct.pack("<I", 3 * size)
    lengths = {4: 4 + 44 * 3 * size, 7: 128 * size, 8: 64 * (size - 2)}
    lengths |= dict.fromkeys((5, 6, 9), 64 * size)
    with zkey.open("wb") as file:
        file.write(b"zkey" + struct.pack("<II", 1, len(sections)))
        for number, data in sections.items():
            start = b"" if number in range(5, 10) else data
            length = lengths.get(number, len(data))
            file.write(struct.pack("<IQ", number, length) + start)
            file.seek(length - len(start), 1)
    yield zkey
    zkey.unlink()


def test_only_the_header_is_read_and_the_stages_overlap(cli, huge_key):
    def plan(*flags):
        return cli("plan", "--key", huge_key, *flags, "--json").json

    one, four, fast_host = plan(), plan("--devices", 4), plan("--threads", 512)
    assert 7 << 30 < one["table_bytes"] <= 14 << 30
    assert one["host_bytes"] > one["table_bytes"] + 5 * 32 * 2**24  # a witness, h, and a, b and c
    assert four["cycles"] < one["cycles"] / 3
    for each in (one, fast_host):
        seconds = {name: stage["seconds"] for name, stage in each["stages"].items()}
        of_witness = sum(seconds[name] for name in SUMS[:4])
        assert (seconds["quotient"] > of_witness) == (each is one)
        least = max(seconds["quotient"], of_witness) + seconds["h"]
        assert least < each["total_seconds"] < least + 0.2  # for checking the witness


def test_cards_without_g2_leave_it_to_the_cpu(cli, tmp_path):
    zkey, _ = write_groth16(tmp_path, BLS, steps=7)
    plan = cli("plan", "--key", zkey, "--profile", "large", "--json").json
    backends = ["fpga", "fpga", "cpu", "fpga", "fpga"]
    assert [plan["tables"][name]["backend"] for name in SUMS] == backends
    assert [plan["stages"][name]["backend"] for name in SUMS] == backends


def test_the_text_labels_what_is_modelled_also_with_no_private_value(cli, tmp_path):
    zkey, wtns = write_groth16(tmp_path, BN, steps=5, public=6)
    lines = cli("plan", "--key", zkey, "--scalars", wtns).out.splitlines()
    timed = [line for line in lines if re.search(r"\d m?s\b", line)]
    assert any(line.startswith("total ") for line in timed)
    assert all(line.endswith(", modelled") for line in timed)


def test_what_does_not_fit_the_key_is_refused(cli, inputs, tmp_path):
    zkey, wtns = inputs
    _, short = write_groth16(tmp_path, BN, steps=5)
    (other := tmp_path / "other.wtns").write_bytes(trapdoor.wtns(BLS, [1] * 882))
    (plonk := tmp_path / "plonk").write_bytes(
        files.zkey(BN, 2, 5, 1, 4, {14: files.powers(BN, 10)})
    )
    for arguments, cause in [
        ((zkey, "--scalars", short), f"{short}: the witness has 7 values"),
        ((zkey, "--scalars", other), "bls12-381"),
        ((zkey, "--curve", "bls12-381"), f"{zkey}: is for the curve bn254"),
        ((zkey, "--size", 5), "neither --size nor --servers"),
        ((zkey, "--servers", 2), "neither --size nor --servers"),
        ((wtns,), "is a wtns, and not a zkey"),
        ((plonk,), f"{plonk}: is a key of PLONK"),
    ]:
        assert cause in cli("plan", "--key", *arguments).refusal()


def test_a_profile_without_the_keys_card_is_refused_once(cli, inputs):
    refused = cli("plan", "--key", inputs[0], "--profile", "large", "--devices", 2).refusal(3)
    assert refused.startswith("error: there is no card for bn254") and refused.count("no card") == 1
