"""What a file is, when a prover or a verifier was given it in the place of another."""

import re
from contextlib import AbstractContextManager
from functools import cache, partial

from .. import _native
from .._curves import CURVES
from . import impostors, rows
from .source import Source

ZKEY, WTNS = "zkey", "wtns"

_SIGNED = {
    rb"zkey": "a zkey",
    rb"wtns": "a wtns",
    rb"ptau": "a ptau",
    rb"r1cs": "a circuit's r1cs",
    rb"\0asm": "WebAssembly, as a circuit's witness generator is",
    rb"zky[b-k]": "one chunk of a key that was split by sections",
    re.escape(_native.TABLE_MAGIC): "a table of one section",
}
_IN_JSON = {
    r'"n8q"': "a key that `snarkjs zkey export json` wrote",
    r'"(vk_alpha_1|nPublic)"': "a verification key",
    r'"pi_[abc]"': "a proof",
    r"\A\s*\[": "an array of values",
    r"": "an object, as a circuit's inputs are",
}
_ADVICE = {
    ("a wtns", ZKEY): "the key comes first, so the arguments may be swapped",
    ("a zkey", WTNS): "the key comes first, so the arguments may be swapped",
    ("a ptau", ZKEY): "`snarkjs groth16 setup` makes that of a ptau and an r1cs",
    ("a circuit's r1cs", ZKEY): "`snarkjs groth16 setup` makes that of a ptau and an r1cs",
    ("JSON", WTNS): "`snarkjs wtns calculate` makes that of the circuit's inputs",
}
_AGAIN = "copy or download it again, as bytes"
_HEADER = 512


def expecting(source: Source, wanted: str) -> AbstractContextManager[None]:
    """An InputError gets the file's name, and says what the file is if it is not what is wanted."""
    return impostors.reading(source, partial(mismatch, wanted=wanted))


def mismatch(source: Source, wanted: str) -> str | None:
    """What to say of a file that is recognisably something else than `wanted`."""
    if complaint := _mangled(source) or impostors.unmask(source):
        return complaint
    start = source.read(0, _HEADER)
    found = next((noun for sign, noun in _SIGNED.items() if re.match(sign, start)), None)
    contents = ""
    if wanted in (ZKEY, WTNS) and rows.is_text(source) and rows.json_opening(source):
        text = rows.sample(source)
        found = "JSON"
        contents = next(f", with {n}" for sign, n in _IN_JSON.items() if re.search(sign, text))
    if found is None or found == f"a {wanted}":
        return None
    advice = _ADVICE.get((found, wanted))
    return f"is {found}{contents}, and not a {wanted}" + (f": {advice}" if advice else "")


def _mangled(source: Source) -> str | None:
    """The searches copy nothing, since the file may be a witness."""
    start = source.read(0, _HEADER)
    if re.match(rb"(\xff\xfe|\xfe\xff)?\0?(z\0k\0e\0y|w\0t\0n\0s)", start):
        return f"has been saved as text in UTF-16, as PowerShell's > does: {_AGAIN}"
    if re.match(rb"(data:[^,]*,)?(emtleQ|d3Rucw)", start):
        return "is encoded in base64: decode it first"
    if re.match(rb"(0x)?(7a6b6579|77746e73)", start, re.IGNORECASE):
        return "is encoded in hex: decode it first"
    if re.match(rb"zkey\x01\0\0\0\r\n", start):
        return f"has had its line ends converted, as by a transfer in text mode: {_AGAIN}"
    is_signed = re.match(rb"(\xef\xbb\xbf)?(zkey|wtns)[\x01\x02]\0", start)
    if is_signed and (is_signed[1] or re.search(_primes_as_text(), start)):
        return f"has been handled as text in UTF-8, which changed its bytes: {_AGAIN}"
    return None


@cache
def _primes_as_text() -> bytes:
    """A pattern for what becomes of a header's prime when it is decoded and encoded again."""
    primes = {each for curve in CURVES.values() if curve.degree == 2 for each in (curve.p, curve.r)}
    stored = [prime.to_bytes(-(-prime.bit_length() // 8), "little") for prime in primes]
    texts = [
        data.decode(encoding, errors)
        for data in stored
        for encoding in ("utf-8", "ascii", "latin-1", "cp1252")
        for errors in ("replace", "ignore")
    ]
    forms = {text.encode(encoding, "replace") for text in texts for encoding in ("utf-8", "ascii")}
    return b"|".join(map(re.escape, forms))
