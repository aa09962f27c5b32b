"""The bits that a simulated card can flip inside its kernel, and how the host must name each."""

from digits import DIGIT

BAD_DIGIT = "it found a flipped bit in a digit on the way to an adder"
ADDER_CAUSES = {
    "bad_point": "found a flipped bit in a point's sign, half or bucket number",
    "bad_sum": "found a flipped bit in the bucket number of a sum",
    "bad_full_bit": "found a bucket's full bit flipped: run `xrt-smi reset",
    "unbalanced": "lost or repeated a value in its buckets",
}
BAD_POINT, BAD_SUM, BAD_FULL_BIT, UNBALANCED = (f"its adder 0 {c}" for c in ADDER_CAUSES.values())

# Entries of OPTIMSM_VIRTUAL_FAULTS without their card, all for the job after the handshake.
UPSETS = {
    "sign": (f"digit:1:{DIGIT.offset('negative')}", BAD_DIGIT),
    "bucket": (f"digit:1:{DIGIT.offset('bucket') + 2}", BAD_DIGIT),
    "half": ("half:1", BAD_DIGIT),
    "lane": ("lane:1:1", BAD_DIGIT),
    "late sign": ("late-sign:1", BAD_POINT),
    "late half": ("late-half:1", BAD_POINT),
    "late bucket": ("late-bucket:1:4", BAD_POINT),
    "bucket of a sum": ("sum-bucket:1:9", BAD_SUM),
    "full bit": ("full:1:2", BAD_FULL_BIT),
    "lost value": ("lost:1", UNBALANCED),
    "repeated value": ("repeated:1", UNBALANCED),
}
