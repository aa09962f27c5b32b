"""The reference groups that a block of the arithmetic was built for."""

from dataclasses import replace

from card_form import form
from reference import GROUPS
from rtl_bench import bench_curve, bench_form

RADIX_BITS = {"bn254": 260, "bls12-377": 384}
"""log2 of Montgomery's R in the integer form, where BN254 stands in for a curve of 256 bits."""


def groups(dut):
    name = bench_curve().name
    if bench_form() != form(GROUPS[name]):
        return [replace(GROUPS[name], name=f"{name} in integers")]
    return [GROUPS[name], GROUPS[f"{name}-g2"]] if int(dut.HasG2.value) else [GROUPS[name]]
