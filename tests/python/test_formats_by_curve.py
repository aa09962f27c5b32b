"""Every format of points on every group: it reads the right points, or says that it has none."""

import json
from functools import partial

import pytest

import provers_files as files
import setup_files
from optimsm import InputError, read_points
from optimsm.formats.registry import POINTS
from provers_files import pairs, powers
from reference import CURVES, GROUPS

SIZE = 8


def spare_bits(group):
    return -group.p.bit_length() % 8


def has_encoding(group, encoding):
    """Whether the group has that encoding, by the rules of docs/formats.md."""
    is_bls = group.p == files.BLS.p
    return {
        "zcash": spare_bits(group) >= 3,
        "gnark": spare_bits(group) >= 2,
        "bellman": spare_bits(group) >= 2,
        "halo2curves": is_bls or spare_bits(group) < 3,
        "eip2537": is_bls,
    }.get(encoding, True)


def integers(point):
    return [n for each in point for n in (each if isinstance(each, tuple) else [each])]


def arrays(group, points):
    """Each format that is one array: its encoding, and a function that writes it."""
    for compressed in (False, True):
        for format in ("zcash", "arkworks", "arkworks-0.3", "gnark"):
            yield format, format, partial(files.points_file, group, points, format, compressed)
    for format, compressed in [("montgomery", False), ("xy", False), ("halo2curves", True)]:
        yield format, format, partial(files.points_file, group, points, format, compressed)
    yield "eigenda", "gnark", partial(setup_files.array, group, points, "gnark", True)
    records = (files.encode(group, point, "eip2537") + bytes(32) for point in points)
    yield "eip2537", "eip2537", partial(b"".join, records)
    lines = "".join(",".join(map(str, integers(point))) + "\n" for point in points)
    customary = "gnark" if group.name == "bls24-315" else "arkworks"
    strings = [[files.encode(group, p, customary, each).hex() for p in points] for each in (0, 1)]
    for text in (lines, json.dumps(points), *map("\n".join, strings)):
        yield "text", "xy", text.encode


def setups(curve, tau):
    """Each format of setup on the curve, its encoding and a writer. Ceremonies have 7 powers."""
    yield "ptau", "montgomery", partial(files.ptau, curve, 2, tau[:7])
    yield "zkey", "montgomery", partial(files.zkey, curve, 2, 5, 1, 2, {14: tau})
    if curve.name in ("pallas", "vesta", "grumpkin"):  # which have no pairing
        return
    for compressed in (False, True):
        yield "gnark-srs", "gnark", partial(setup_files.gnark_srs, curve, tau, compressed)
        write = partial(setup_files.arkworks_setup, curve, tau, compressed)
        yield "arkworks-setup", "arkworks", write
    if curve.name == "bls24-315":  # whose points in G2 are four times as long
        return
    for compressed in (False, True):
        yield "powersoftau", "bellman", partial(setup_files.ceremony, curve, tau[:7], compressed)
        if not compressed or has_encoding(curve, "halo2curves"):
            yield "halo2", "montgomery", partial(setup_files.halo2, curve, tau, None, compressed)
    yield "bellman-crs", "bellman", partial(setup_files.bellman_crs, curve, tau)
    sections = dict.fromkeys(("a", "b1", "c", "h"), tau)
    yield "bellman", "bellman", partial(setup_files.bellman_key, curve, 1, sections)
    if curve.name == "bn254":
        yield "aztec", "aztec", partial(setup_files.aztec, curve, tau)


def test_every_format_is_tried():
    """Ethereum's setup has one curve, and test_table_files.py has the tables."""
    tau = powers(curve := CURVES["bn254"], SIZE)
    tried = {format for format, _, _ in (*arrays(curve, tau), *setups(curve, tau))}
    assert tried == POINTS.keys() - {"kzg-setup", "table"}


@pytest.mark.parametrize("group", GROUPS.values(), ids=GROUPS)
def test_each_format(group):
    tau = powers(group, SIZE)
    kinds = [*arrays(group, tau), *(setups(group, tau) if group.name in CURVES else ())]
    for format, encoding, write in kinds:
        read = partial(read_points, curve=group.name, format=format)
        if has_encoding(group, encoding):
            points = read(write(), section="h" if format == "bellman" else None, count=7)
            assert pairs(points) == tau[:7], format
        else:
            with pytest.raises(InputError, match=f"no {encoding} encoding"):
                read(setup_files.noise(960))
