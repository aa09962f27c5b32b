"""Groth16 proofs checked against a key, all as snarkjs has them in JSON."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Integral
from typing import Any, TypeAlias

from . import _native
from .arguments import path_bytes, thread_count
from .curves import Curve, find_curve, g2_of
from .errors import InputError, RejectedValue, blaming
from .formats import impostors
from .formats.column import load_json
from .formats.proving import check_key, is_key
from .formats.source import Source
from .points import xy_from_projective

Document: TypeAlias = "str | os.PathLike[str] | Mapping[str, Any] | Sequence[str | int]"

_CURVES = {"bn128": "bn254", "bn254": "bn254", "altbn128": "bn254", "bls12381": "bls12-381"}
_INTEGER = re.compile(r"(-?)(?:0[xX]([0-9a-fA-F]+)|([0-9]+))")
_ORDER = ": the key comes first, then the public values, then the proof"
_TELLING_DIGITS = 256
"""A number with so many is out of range, whatever the rest are."""


class _Invalid(InputError):
    """A well-formed point whose coordinates are out of range, which makes a proof invalid."""


def verify(key: Document, public: Document, proof: Document) -> bool:
    """Whether a Groth16 proof is valid for those public values.

    Each argument is the path of snarkjs's JSON file, or that file parsed. `key` is a verification
    key, or the path of a zkey or a saved key. Raises InputError for what cannot be read as such.
    """
    return objection(key, public, proof) is None


def objection(key: Document, public: Document, proof: Document) -> str | None:
    """Why the proof is invalid, if it is."""
    verifier = _verifier(key)
    curve = find_curve(verifier.curve)
    with _opened(_source(public), public, "list of public values") as document:
        values = _public_values(document, curve)
    with _opened(_source(proof), proof, "proof") as document:
        try:
            points = _proof(document, curve)
        except _Invalid as error:
            return f"the proof's {error}"
    return verifier.objection(points, values, curve.scalar_bytes)


def _source(given: Document) -> Source | None:
    return None if isinstance(given, Mapping | list | tuple) else Source.of(given)


@contextmanager
def _opened(source: Source | None, given: Document, wanted: str) -> Iterator[Any]:
    """The parsed document. An InputError gets its name."""
    if source is None:
        with blaming(f"the {wanted}"):
            yield given
    else:
        with impostors.reading(source, f"a {wanted}", impostors.JSON):
            yield load_json(source)


def _verifier(key: Document) -> _native.Verifier:
    source, threads = _source(key), thread_count(None)
    if source and is_key(source):
        check_key(source)
        return _native.Verifier(path_bytes(source.name), threads)
    with _opened(source, key, "verification key") as document:
        return _native.Verifier(_key_parts(document, threads), threads)


def _key_parts(key: Any, threads: int) -> list[_native.Bases]:
    in_g2 = "vk_beta_2", "vk_gamma_2", "vk_delta_2"
    _check_members(key, "verification key", "vk_alpha_1", *in_g2, "IC", "curve")
    name = re.sub("[^a-z0-9]", "", str(key["curve"]).lower())
    if name not in _CURVES:
        raise InputError("its curve is neither bn128 nor bls12381")
    g1, g2 = _groups(find_curve(_CURVES[name]))
    ic = key["IC"]
    if not isinstance(ic, list | tuple) or not ic:
        raise InputError("IC is not an array of points")
    if "nPublic" in key and _integer(key["nPublic"], "nPublic") != len(ic) - 1:
        raise InputError(f"IC has {len(ic)} points, which is not one more than nPublic")

    def decoded(group: Curve, points: dict[str, Any]) -> _native.Bases:
        data = b"".join(_point(point, label, group) for label, point in points.items())
        stride = 2 * group.coordinate_bytes
        try:
            return _native.decode_points(group.name, data, stride, "xy", threads=threads)
        except RejectedValue as error:
            raise InputError(f"{list(points)[error._index]} {error._cause}") from None

    return [
        decoded(g1, {"vk_alpha_1": key["vk_alpha_1"]}),
        *(decoded(g2, {each: key[each]}) for each in in_g2),
        decoded(g1, {f"IC[{index}]": point for index, point in enumerate(ic)}),
    ]


def _public_values(values: Any, curve: Curve) -> bytes:
    """The values as bytes. One that is out of range becomes r, which the library refuses."""
    if not isinstance(values, list | tuple):
        raise InputError(f"is {_kind(values)}, and not an array of public values{_ORDER}")
    numbers = (_integer(value, f"value {index}") for index, value in enumerate(values))
    clamped = (number if 0 <= number < curve.r else curve.r for number in numbers)
    return b"".join(number.to_bytes(curve.scalar_bytes, "little") for number in clamped)


def _proof(proof: Any, curve: Curve) -> bytes:
    g1, g2 = _groups(curve)
    groups = {"pi_a": g1, "pi_b": g2, "pi_c": g1}
    _check_members(proof, "proof", *groups)
    return b"".join(_point(proof[name], name, group) for name, group in groups.items())


def _groups(curve: Curve) -> tuple[Curve, Curve]:
    return curve, g2_of(curve) or curve


def _kind(document: Any) -> str:
    if not isinstance(document, Mapping):
        return "an array" if isinstance(document, list | tuple) else "a single value"
    if "pi_a" in document:
        return "a proof"
    if "n8q" in document:
        return "a whole key that `snarkjs zkey export json` wrote"
    return "a verification key" if "vk_alpha_1" in document else "an object"


def _check_members(document: Any, wanted: str, *names: str) -> None:
    if (kind := _kind(document)) not in ("an object", f"a {wanted}"):
        raise InputError(f"is {kind}, and not a {wanted}{_ORDER}")
    if missing := [name for name in names if name not in document]:
        if document.get("protocol") in ("plonk", "fflonk"):
            raise InputError(f"is a {wanted} of PLONK or fflonk, not of Groth16")
        raise InputError(f"is not a {wanted} of Groth16: it has no {missing[0]}")


def _integer(value: Any, name: str) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    if not isinstance(value, str) or not (match := _INTEGER.fullmatch(value)):
        raise InputError(f"{name} is not an integer")
    sign, hexadecimal, decimal = match.groups()
    digits = (hexadecimal or decimal).lstrip("0")[:_TELLING_DIGITS]
    return int(f"{sign}0{digits}", 16 if hexadecimal else 10)


def _point(point: Any, name: str, group: Curve) -> bytes:
    """The `xy` encoding of a point in JSON: x, y and perhaps z, in G2 each as c0 and c1."""
    is_array = isinstance(point, list | tuple) and len(point) in (2, 3)
    parts = [each if group.degree == 2 else [each] for each in point] if is_array else []
    if not parts or not all(isinstance(p, list | tuple) and len(p) == group.degree for p in parts):
        raise InputError(f"{name} is not x, y and z of a point in G{group.degree}")
    numbers = [_integer(n, f"a coordinate of {name}") for part in parts for n in part]
    try:
        return xy_from_projective(group, [*numbers, 1, 0][: 3 * group.degree], lambda _: name)
    except InputError as error:
        raise _Invalid(*error.args) from None
