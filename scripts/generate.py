"""Writes the sources that platform/ declares: `generate.py host OUT` or `generate.py card OUT`."""

import argparse
from pathlib import Path

from codegen import (
    cpp_protocol,
    gpu_curves,
    host_cards,
    host_curves,
    rtl_curve,
    rtl_protocol,
    vitis,
)
from codegen.curves import curves
from codegen.protocol import PROFILES


def write(folder: Path, files: dict[str, str]) -> None:
    """Writes files into a folder. An unchanged one is left alone, so that nothing is rebuilt."""
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8")


def main() -> None:
    """Generates the host's sources or a card's, as the command line asks."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("side", choices=["host", "card"])
    parser.add_argument("out", type=Path)
    parser.add_argument("--curve", default="bls12-381")
    parser.add_argument("--profile", choices=PROFILES, help="also write what Vivado needs")
    arguments = parser.parse_args()

    if arguments.side == "host":
        write(arguments.out, host_curves.files() | gpu_curves.files())
        write(arguments.out, host_cards.files() | cpp_protocol.files())
        return
    on_card = {name: curve for name, curve in curves().items() if curve.card}
    if arguments.curve not in on_card:
        parser.error(f"there is no card for {arguments.curve}, only for {', '.join(on_card)}")
    curve = on_card[arguments.curve]
    write(arguments.out, rtl_curve.files(curve) | rtl_protocol.files(curve))
    write(arguments.out, cpp_protocol.hls_files(curve) | cpp_protocol.files())
    if arguments.profile:
        write(arguments.out, vitis.files(curve.name, arguments.profile, arguments.out))


if __name__ == "__main__":
    main()
