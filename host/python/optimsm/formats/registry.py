"""Every format, by name. A new one is a subclass of PointFormat or ScalarFormat, and a line here.

The order settles a tie: a file goes to the first format that claims it, and where several read
the same points from it, to the first of those.
"""

from . import arkworks, aztec, bare, bellman, eip2537, gnark, halo2, iden3, kzg, table, text
from .entry import PointFormat, ScalarFormat

POINTS: dict[str, PointFormat] = {
    format.name: format
    for format in (
        bare.Zcash(),
        arkworks.Points(),
        gnark.Points(),
        bare.Montgomery(),
        eip2537.Points(),
        bare.Xy(),
        bare.EigenDa(),
        arkworks.OldPoints(),
        halo2.Points(),
        arkworks.Setup(),
        gnark.Setup(),
        halo2.Setup(),
        aztec.Transcript(),
        bellman.Parameters(),
        bellman.Setup(),
        bellman.PowersOfTau(),
        iden3.Ptau(),
        iden3.Zkey(),
        kzg.Setup(),
        text.Points(),
        table.Table(),
    )
}

SCALARS: dict[str, ScalarFormat] = {
    format.name: format
    for format in (
        bare.LittleEndian(),
        bare.BigEndian(),
        bare.MontgomeryScalars(),
        arkworks.Scalars(),
        gnark.Scalars(),
        gnark.Witness(),
        eip2537.Scalars(),
        iden3.Wtns(),
        text.Scalars(),
    )
}
