"""The verifier beside snarkjs's, and what it makes of files that are no proof."""

import gzip
import json
from typing import NamedTuple

import pytest

import provers_files as files
import snarkjs
from optimsm import Groth16, InputError, verify
from reference import CURVES, G2, Curve, Pair
from sample_files import write_groth16

POINTS = "pi_a", "pi_b", "pi_c"


class Claim(NamedTuple):
    key: dict
    public: list
    proof: dict


@pytest.fixture(scope="module", params=["bn254", "bls12-381"])
def curve(request):
    return CURVES[request.param]


@pytest.fixture(scope="module")
def zkey(tmp_path_factory, curve):
    return write_groth16(tmp_path_factory.mktemp("key"), curve, steps=5, public=2)[0]


@pytest.fixture(scope="module")
def claim(zkey, verifies):
    proof, public = Groth16(zkey, "cpu").prove(zkey.with_name("witness.wtns"))
    return Claim(snarkjs.verification_key(zkey), public, proof)


@pytest.fixture
def run(cli, tmp_path):
    """run(claim, *flags) is `optimsm verify` on its files. Bytes are a file's contents."""

    def verify_files(claim, *flags):
        paths = [tmp_path / name for name in Claim._fields]
        for path, part in zip(paths, claim, strict=True):
            path.write_bytes(part if isinstance(part, bytes) else json.dumps(part).encode())
        return cli("verify", *paths, *flags)

    return verify_files


def group_of(curve, written) -> Curve:
    return G2[f"{curve.name}-g2"] if isinstance(written[0], list) else curve


def parsed(written):
    return tuple(Pair(*map(int, c)) if isinstance(c, list) else int(c) for c in written[:2])


def as_written(point, like):
    zero, one = (["0", "0"], ["1", "0"]) if isinstance(like[0], list) else ("0", "1")
    return (
        [zero, one, zero] if point is None else [*json.loads(json.dumps(point), parse_int=str), one]
    )


def times(curve, factor, written):
    return as_written(group_of(curve, written).multiply(factor % curve.r, parsed(written)), written)


def with_points(claim, **points):
    return claim._replace(proof=claim.proof | points)


def variants(curve, claim):
    """Changed forms of the claim, each with a name and with whether it is valid."""
    key, public, proof = claim
    a, b, c = (proof[name] for name in POINTS)
    yield "as it is", claim, True
    for factor in (-1, 5):
        inverse = pow(factor, -1, curve.r)
        scaled = with_points(claim, pi_a=times(curve, factor, a), pi_b=times(curve, inverse, b))
        yield f"rerandomised by {factor}", scaled, True
    yield "in hex", claim._replace(public=[hex(int(value)) for value in public]), True
    yield "with no z", with_points(claim, pi_a=a[:2], pi_b=b[:2], pi_c=c[:2]), True
    yield "with no labels", claim._replace(proof={name: proof[name] for name in POINTS}), True

    for name in POINTS:
        x, y, z = point = proof[name]
        for factor in (0, -1, 2):
            yield (
                f"{factor} {name}",
                with_points(claim, **{name: times(curve, factor, point)}),
                False,
            )
        for how, changed in {"x and y swapped": [y, x, z], "z changed": [x, y, x]}.items():
            yield f"{name} with {how}", with_points(claim, **{name: changed}), False
    yield "A and C swapped", with_points(claim, pi_a=c, pi_c=a), False
    yield "B's halves swapped", with_points(claim, pi_b=[b[0][::-1], b[1][::-1], b[2]]), False
    nothing = {name: as_written(None, proof[name]) for name in POINTS}
    yield "all infinity", with_points(claim, **nothing), False

    first, second = map(int, public)
    for values in (
        [first + 1, second],
        [first, second + 1],
        [second, first],
        [first + curve.r, second],
        [first, second + 2**256],
        [first - curve.r, second],
        [first],
        [first, second, 0],
    ):
        yield f"public {values}", claim._replace(public=list(map(str, values))), False

    for name in ("vk_alpha_1", "vk_beta_2", "vk_gamma_2", "vk_delta_2"):
        yield f"2 {name}", claim._replace(key=key | {name: times(curve, 2, key[name])}), False
    for index, point in enumerate(key["IC"]):
        ic = [*key["IC"][:index], times(curve, 2, point), *key["IC"][index + 1 :]]
        yield f"2 IC[{index}]", claim._replace(key=key | {"IC": ic}), False


def test_it_agrees_with_snarkjs(curve, claim):
    names, claims, validity = zip(*variants(curve, claim), strict=True)
    theirs = dict(zip(names, snarkjs.verdicts(claims), strict=True))
    assert theirs == dict(zip(names, validity, strict=True))
    assert {name: verify(*each) for name, each in zip(names, claims, strict=True)} == theirs


def test_a_point_outside_its_subgroup_is_invalid(run, curve, claim):
    """In G1, what has been added changes no pairing."""
    for name in POINTS if curve.name != "bn254" else ["pi_b"]:
        written = claim.proof[name]
        group = group_of(curve, written)
        outside = (
            files.point_off_the_subgroup(group) if name == "pi_b" else files.outside_subgroup()
        )
        stray = group.multiply(curve.r, outside)
        done = run(
            with_points(claim, **{name: as_written(group.add(parsed(written), stray), written)})
        )
        cause = f"point {name[-1].upper()} is not in the prime-order subgroup"
        assert (done.status, done.out) == (1, f"invalid: the proof's {cause}\n")


def test_the_cause_of_an_invalid_proof(run, curve, claim):
    (x, y, z), (first, second) = claim.proof["pi_a"], claim.public
    for changed, cause in [
        (claim._replace(public=[first, int(second) + curve.r]), "public value 1 is not below"),
        (claim._replace(public=[first, "9" * 5000]), "public value 1 is not below"),
        (claim._replace(public=[first]), "takes 2 public values, not 1"),
        (claim._replace(public=[second, first]), "fails the pairing check"),
        (with_points(claim, pi_a=[y, x, z]), "point A is not on the curve"),
        (with_points(claim, pi_a=[int(x) + curve.p, y, z]), "pi_a has a coordinate outside the"),
    ]:
        done = run(changed, "--json")
        assert (done.status, done.err) == (1, "")
        assert json.loads(done.out)["valid"] is False and cause in json.loads(done.out)["cause"]


def test_the_forms_of_its_arguments(run, tmp_path, zkey, claim):
    assert run(claim, "--json").json == {"valid": True, "cause": None}
    saved = [json.dumps(part, indent=1).replace("\n", "\r\n") for part in claim]
    for encoding in ("utf-8-sig", "utf-16"):
        assert run([text.encode(encoding) for text in saved]).out == "valid\n"
    assert verify(str(tmp_path / "key"), tmp_path / "public", tmp_path / "proof") is True
    assert verify(zkey, tuple(map(int, claim.public)), claim.proof) is True
    assert verify(zkey, claim.public[::-1], claim.proof) is False


def test_what_cannot_be_read_is_no_verdict(run, tmp_path, zkey, curve, claim):
    key, public, proof = claim
    holed = files.sections(zkey.read_bytes())
    holed[3] = bytes(len(holed[3]))
    infinity = as_written(None, key["vk_gamma_2"])
    stray = as_written(files.point_off_the_subgroup(G2[f"{curve.name}-g2"]), infinity)
    for name, part, cause in [
        ("key", proof, "is a proof, and not a verification key"),
        ("key", key | {"curve": "secp256k1"}, "neither bn128 nor bls12381"),
        ("key", key | {"nPublic": 3}, "not one more than nPublic"),
        ("key", key | {"IC": []}, "IC is not an array of points"),
        ("key", key | {"IC": [*key["IC"][:2], ["1", "1", "1"]]}, "IC[2] is not on the curve"),
        ("key", key | {"IC": [*key["IC"][:2], ["0", "1", "0"]]}, "ic: point 2 is infinity"),
        ("key", files.container(b"zkey", 1, holed), "ic: point 0 is infinity"),
        ("key", key | {"vk_gamma_2": infinity}, "gamma is infinity"),
        ("key", key | {"vk_delta_2": stray}, "vk_delta_2 is not in the prime-order subgroup"),
        ("key", key | {"vk_alpha_1": ["-1", "2", "1"]}, "vk_alpha_1 has a coordinate"),
        ("key", {"protocol": "plonk", "curve": "bn128"}, "not of Groth16"),
        ("key", gzip.compress(zkey.read_bytes()), "gzip"),
        ("key", zkey.read_bytes()[:-9], "is cut short"),
        ("public", proof, "is a proof, and not an array of public values"),
        ("public", [public[0], 1.5], "value 1 is not an integer"),
        ("public", [True, None], "value 0 is not an integer"),
        ("public", zkey.with_name("witness.wtns").read_bytes(), "is a wtns"),
        ("proof", public, "is an array, and not a proof"),
        ("proof", json.dumps(proof)[:-9].encode(), "is not valid JSON"),
        ("proof", b"", "is not valid JSON"),
        ("proof", {"pi_a": proof["pi_a"]}, "it has no pi_b"),
        ("proof", proof | {"pi_b": proof["pi_a"]}, "pi_b is not x, y and z of a point in G2"),
        ("proof", proof | {"pi_c": ["x", "y", "z"]}, "a coordinate of pi_c is not an integer"),
    ]:
        changed = claim._replace(**{name: part})
        assert f"{tmp_path / name}: " in (line := run(changed).refusal()) and cause in line
        with pytest.raises(InputError):
            verify(*changed)
