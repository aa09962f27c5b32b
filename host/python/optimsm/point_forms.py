"""How each format of file writes one point."""

from typing import NamedTuple

_RAW, _COMPRESSED, _BOTH = (False,), (True,), (False, True)


class PointForm(NamedTuple):
    """An encoding of the library, and the values that `compressed` may take. The last is usual."""

    encoding: str
    compressed: tuple[bool, ...]


POINT_FORMS = {
    **{name: PointForm(name, _BOTH) for name in ("zcash", "arkworks", "arkworks-0.3", "gnark")},
    **{name: PointForm(name, _RAW) for name in ("montgomery", "eip2537", "xy", "aztec", "bellman")},
    **dict.fromkeys(("halo2", "ptau", "zkey"), PointForm("montgomery", _RAW)),
    "halo2curves": PointForm("halo2curves", _COMPRESSED),
    "eigenda": PointForm("gnark", _COMPRESSED),
    "arkworks-setup": PointForm("arkworks", _BOTH),
    "gnark-srs": PointForm("gnark", _BOTH),
    "bellman-crs": PointForm("bellman", _RAW),
    "powersoftau": PointForm("bellman", _BOTH),
    "kzg-setup": PointForm("zcash", _COMPRESSED),
    "text": PointForm("", _BOTH),  # the curve's customary encoding, in hex
}
