"""The modelled time of a proof on cards, with the host's work overlapped as the prover does it."""

from collections.abc import Mapping
from math import log2
from typing import NamedTuple

INSTRUCTION_SET = "AVX-512 IFMA"


class _CurveRates(NamedTuple):
    blinding: float
    verifying: float
    g2_point: float
    """For each point of b2 with its table, if the cards leave that sum to the CPU. Estimated."""


# All of the host's rates, in seconds of one thread of a Xeon at 2.6 GHz with that code. To
# measure them again, read `stats["stages"]` of a prover on `cpu` with `threads=1`. Two circuits
# whose terms are not in proportion to their domains give the two rates of the quotient.
_TERM = 10e-9
"""The quotient's time for each term of the matrices."""
_ROW_LEVEL = 14e-9
"""The quotient's time for each row of the domain, and each of the log2(rows) levels."""
_VALUE = 3e-9
"""The time to check one value of the witness. Estimated."""
_BY_CURVE = {
    "bn254": _CurveRates(blinding=0.43e-3, verifying=1.1e-3, g2_point=3.5e-6),
    "bls12-381": _CurveRates(blinding=0.82e-3, verifying=1.6e-3, g2_point=7e-6),
}
_AFTER_H = 0.5
"""The share of verifying that needs the sum h."""

_TERM_BYTES = 8
_SCALAR_BYTES = 32
_ROW_BYTES = 3 * 40
"""For the three polynomials of a quotient, in digits of 52 bits."""


class Circuit(NamedTuple):
    """What the host's time depends on."""

    curve: str
    variables: int
    domain: int
    terms: int | None
    """None for a key with no matrices, whose caller computes the quotient."""


def host_bytes(circuit: Circuit) -> int:
    """The memory of the matrices and of one proof, if the matrices have few distinct values."""
    scalars = (circuit.variables + circuit.domain) * _SCALAR_BYTES
    if circuit.terms is None:
        return scalars
    return scalars + circuit.terms * _TERM_BYTES + circuit.domain * _ROW_BYTES


def host_stages(circuit: Circuit, threads: int) -> dict[str, float]:
    """The seconds of each stage that the CPU may have, taken to gain from every thread."""
    rates = _BY_CURVE[circuit.curve]
    stages = {
        "witness": circuit.variables * _VALUE,
        "b2": circuit.variables * rates.g2_point / threads,
        "blinding": rates.blinding,
        "verifying": rates.verifying,
    }
    if circuit.terms is not None:
        transforms = circuit.domain * log2(max(circuit.domain, 2)) * _ROW_LEVEL
        stages["quotient"] = (circuit.terms * _TERM + transforms) / threads
    return stages


def total_seconds(host: Mapping[str, float], cards: Mapping[str, float]) -> float:
    """The time of a proof, from the seconds of `host_stages` and of the sums that cards have."""
    of_witness = sum(seconds for name, seconds in cards.items() if name != "h")
    quotient = host.get("quotient", 0)
    h_ends = max(quotient, of_witness) + cards["h"]
    cpu_is_free = quotient + (0 if "b2" in cards else host["b2"])
    drafted = max(cpu_is_free, of_witness) + host["blinding"] + (1 - _AFTER_H) * host["verifying"]
    return host["witness"] + max(h_ends, drafted) + _AFTER_H * host["verifying"]
