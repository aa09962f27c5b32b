"""What cards receive of a witness, and what overlaps in a prover, through prover_on_cards.cpp."""

import json
import subprocess

import pytest
from programs import build

import snarkjs
import trapdoor
from bench.circuits import multiples
from reference import CURVES

BN = CURVES["bn254"]
TILE = 224 * 32
"""The bytes of a tile of scalars."""

STEPS, PUBLIC = 300, 5
WITNESS, QUOTIENT = 2 * TILE, 3 * TILE
"""Of 302 variables and a domain of 512."""


def chain_from(start):
    values = [start]
    for i in range(STEPS):
        values.append(values[-1] * (values[-1] + i) % BN.r)
    return [1, *reversed(values)]


GOOD = [chain_from(start) for start in (3, 4, 5)]
BAD = [*GOOD[0][:-1], 6]


@pytest.fixture(scope="module")
def prove(root, tmp_path_factory, verifies):
    """prove(scene, witnesses, ...) gives what came of each, and each card's uploads.

    snarkjs has verified every proof among them, for its own witness's public values.
    """
    program, folder = build(root, "prover_on_cards"), tmp_path_factory.mktemp("prover")
    zkey = folder / "circuit.zkey"
    zkey.write_bytes(trapdoor.zkey(BN, trapdoor.chain(BN, STEPS, PUBLIC)[0], multiples))
    key = snarkjs.verification_key(zkey)

    def run(scene, witnesses, cards=1, split="auto"):
        paths = [folder / f"{i}.wtns" for i in range(len(witnesses))]
        for path, witness in zip(paths, witnesses, strict=True):
            path.write_bytes(trapdoor.wtns(BN, witness))
        command = program, scene, str(cards), split, zkey, *paths
        *results, uploads = map(json.loads, subprocess.check_output(command).splitlines())
        claims = [
            (key, list(map(str, witness[1 : PUBLIC + 1])), result["proof"])
            for witness, result in zip(witnesses, results, strict=True)
            if "proof" in result
        ]
        assert snarkjs.verdicts(claims) == [True] * len(claims)
        return [result.get("error") or result["warnings"] for result in results], uploads

    return run


def test_each_witness_goes_up_once_although_they_lie_at_one_address(prove):
    assert prove("plain", GOOD[:2]) == (["", ""], [[WITNESS, QUOTIENT] * 2])


@pytest.mark.parametrize(
    ("split", "shares"),
    [("auto", [TILE, TILE]), ("iterations", [WITNESS, WITNESS])],
)
def test_each_card_gets_its_share_of_a_witness_once(prove, split, shares):
    """The last upload is the card's share of the quotient."""
    said, uploads = prove("plain", GOOD[:1], 2, split)
    assert (said, [each[:-1] for each in uploads]) == ([""], [[share] for share in shares])


def test_quotients_overlap_another_proofs_sums_and_displace_no_witness(prove):
    said, (uploads,) = prove("threads", GOOD)
    assert said == [""] * 3
    assert sorted(uploads) == [WITNESS] * 3 + [QUOTIENT] * 3


def test_a_cancelled_proof_leaves_nothing_that_the_next_takes_for_its_own(prove):
    assert prove("cancelled", GOOD[:2]) == (["cancelled", ""], [[WITNESS, WITNESS, QUOTIENT]])


FAILURE = "simulated card 1: it broke; the other cards took over its share"


def test_the_card_that_takes_over_gets_the_whole_witness(prove):
    said, (uploads, _) = prove("failing", GOOD[:1], cards=2)
    assert (said, uploads[0], uploads[-1]) == ([FAILURE], TILE, QUOTIENT)
    assert WITNESS in uploads


def test_an_error_keeps_the_news_of_a_card_that_failed_before_it(prove):
    (error,), _ = prove("failing", [BAD], cards=2)
    assert "does not satisfy" in error and error.endswith(f"; before that, {FAILURE}")
