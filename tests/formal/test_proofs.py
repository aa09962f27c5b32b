"""Unbounded proofs at small sizes, by Yosys's temporal induction.

They start from the state after configuration, in which every register is zero. Each has a faulty
twin, the same proof of RTL with one mistake in it, that must be refuted. So a proof of nothing
cannot pass.
"""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from codegen import rtl_protocol
from codegen.curves import curves

BLOCKS = [
    "pkg/part_pkg",
    "pkg/bucket_pkg",
    "cells/delay",
    "cells/valid_delay",
    "cells/occupancy",
    "cells/fifo",
    "schedule/bucket_tickets",
    "schedule/collision_scheduler",
    "bucket/bit_memory",
    "bucket/full_bits",
    "bucket/bucket_bank",
    "bucket/store_check",
    "bucket/bucket_store",
    "bucket/value_count",
    "bucket/accumulator",
]

# The accumulator is proved in two steps, since its control needs a deep induction and its values a
# hard one. The second step assumes just what the first has proved.
CONTROL = "select -assert-count 2 c:values_*; chformal -remove c:values_*"
VALUES = "chformal -assert2assume t:$assert c:values_* %d"

IN_G2 = "-GHasG2=1 -GInG2=1"
G2_DEPTH = 13
LEAVING = "values[place(leaving_slot_q)]"

FULL, LONG = (pytest.mark.full,), (pytest.mark.long,)

INDUCTION = "-tempinduct -maxsteps 32"
# Showing that there is no shorter counterexample would take minutes.
SEARCH = "-seq 28"


@dataclass(frozen=True)
class Proof:
    top: str
    parameters: str
    step: str
    fault: tuple[str, str]
    """A piece of the RTL's text, and what the twin has in its place."""
    marks: tuple[pytest.MarkDecorator, ...] = ()
    depth: int = 0
    """No induction this short or shorter is tried, since it would fail, and slowly."""


PROOFS = {
    "no bucket in flight is issued": Proof(
        "scheduler_proof", "", "", ("Flight = Wait - ", "Flight = Wait - 1 - ")
    ),
    # Only the profile `paper` waits instead of merging.
    "waiting never overflows": Proof(
        "accumulator_proof",
        "-GMerge=0",
        CONTROL,
        ("2 * FifoDepth * (1 + most_after_first(HasG2)) + IssueLatency + StoreLatency", "3"),
        LONG,
    ),
    "waiting loses nothing": Proof(
        "accumulator_proof", "-GMerge=0", VALUES, ("b_o = addition.b", "b_o = '0"), LONG
    ),
    "merging never overflows": Proof(
        "accumulator_proof", "-GMerge=1", CONTROL, ("(Merge && returning)", "(1'b0)")
    ),
    "merging loses nothing": Proof(
        "accumulator_proof",
        "-GMerge=1",
        VALUES,
        ("? answers[Sum] :", "? answers[Sum] >> 1 << 1 :"),
    ),
    "G1 never overflows on a card with G2": Proof(
        "accumulator_proof", "-GHasG2=1", CONTROL, ("(Merge && returning)", "(1'b0)"), LONG
    ),
    "G1 loses nothing on a card with G2": Proof(
        "accumulator_proof", "-GHasG2=1", VALUES, (LEAVING, "'0"), LONG
    ),
    "G2 never overflows, and adds whole values": Proof(
        "accumulator_proof", IN_G2, CONTROL, ("ends(part_i) || add_o", "1'b1"), FULL, G2_DEPTH
    ),
    "G2 never mixes two values": Proof(
        "accumulator_proof",
        f"{IN_G2} -GAlike=1",
        CONTROL,
        (LEAVING, "values[place(leaving_slot_q ^ slot_t'(offset_q))]"),
        LONG,
        G2_DEPTH,
    ),
}

# All six addresses at once are too much for the solver.
PROOFS |= {
    f"G2 loses nothing of part {part} in bucket {bucket}": Proof(
        "accumulator_proof",
        f"{IN_G2} -GWatched={1 << 4 * bucket + part}",
        VALUES,
        (LEAVING, "values[place(leaving_slot_q) ^ 1]"),
        FULL if (bucket, part) == (1, 1) else LONG,
        G2_DEPTH,
    )
    for bucket in range(2)
    for part in range(3)
}

each_proof = pytest.mark.parametrize(
    "proof", [pytest.param(proof, id=name, marks=proof.marks) for name, proof in PROOFS.items()]
)


@pytest.fixture
def rtl(root):
    """The text of BLOCKS, without the attribute that would keep a proof from looking inside."""
    text = "\n".join((root / "rtl" / f"{block}.sv").read_text() for block in BLOCKS)
    return text.replace('(* keep_hierarchy = "yes" *)', "")


def solve(folder, proof, rtl, method):
    names = ("scheduler_slots", "parts_together", proof.top)
    own = [Path(__file__).with_name(f"{name}.sv").read_text() for name in names]
    texts = [*rtl_protocol.files(curves()["bn254"]).values(), rtl, *own]
    (folder / "design.sv").write_text("\n".join(texts))
    script = f"""
        read_slang --no-synthesis-define --top {proof.top} {proof.parameters} design.sv
        prep -flatten -top {proof.top}; memory_map; async2sync; chformal -lower
        {proof.step}
        select -assert-min 1 t:$assert
        setundef -zero -init; opt -fast
        sat {method} -prove-asserts -set-assumes
    """
    return subprocess.check_output(["yosys", "-p", script], cwd=folder, text=True)


@each_proof
def test_proof(tmp_path, rtl, proof):
    method = f"{INDUCTION} -initsteps {proof.depth}"
    assert "Induction step proven: SUCCESS" in solve(tmp_path, proof, rtl, method)


@each_proof
def test_faulty_twin(tmp_path, rtl, proof):
    assert rtl.count(proof.fault[0]) == 1
    assert "model found: FAIL" in solve(tmp_path, proof, rtl.replace(*proof.fault), SEARCH)
