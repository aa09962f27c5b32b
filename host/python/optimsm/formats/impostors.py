"""Names the files that are often found where a key, a setup or a witness should be."""

import re
from collections.abc import Container, Iterator
from contextlib import contextmanager

from .. import _native
from .._curves import CURVES
from ..errors import InputError, blaming
from .source import Source

ZKEY, WTNS, PTAU, TABLE = "a zkey", "a wtns", "a ptau", "a table of one section"
SAVED_KEY = "a saved key"
ARRAY, OBJECT = "JSON, with an array of values", "JSON, with an object, as a circuit's inputs are"
JSON = (ARRAY, OBJECT, "JSON, with a proof", "JSON, with a verification key")

_PAGE = "as a server's error page is: download the file again"
_UNPACK = "optimsm reads only what has been unpacked"
_AGAIN = "copy or download it again, as bytes"
_AS_UTF_8 = f"changed by being handled as text in UTF-8: {_AGAIN}"
# An entry with a colon has its own advice. Any other is a noun, which "and not a zkey" may follow.
_TEXTS = {
    r"version https://(git-lfs|hawser)\.": "a Git LFS pointer: fetch the file with `git lfs pull`",
    r"(\.\./|\.git/|/)+annex/objects/": "a git-annex pointer: fetch the file with `git annex get`",
    r"<(!doctype html|html|head|body|h1|title|meta|script)\b": f"HTML, {_PAGE}",
    r"<[?!a-z]": f"XML or HTML, {_PAGE}",
    r"(HTTP/[0-9.]+ )?([45][0-9]{2}\W+)?((\w+ )?not found|forbidden|unauthorized|access denied"
    r"|bad (request|gateway)|service unavailable|too many requests|internal server error)": (
        f"an HTTP error message, {_PAGE}"
    ),
    r"(data:[^,]*,)?(emtleQ|d3Rucw)": "encoded in base64: decode it first",
    r"(0x)?(7a6b6579|77746e73)": "encoded in hex: decode it first",
    r'\{\s*"(errors?|message|code|detail|status\w*)"\s*:': f"a message in JSON, {_PAGE}",
    r'\{.*"n8q"': "JSON, with a key that `snarkjs zkey export json` wrote",
    r'\{.*"(vk_alpha_1|nPublic)"': JSON[3],
    r'\{.*"pi_[abc]"': JSON[2],
    r"\{": OBJECT,
    r"\[": ARRAY,
}
# Bare scalars are held to these too, so no small integer and hardly any random one matches.
_BINARIES = {
    rb"\x1f\x8b\x08[\0-\x1f].{4}[\0\x02\x04](?!\0{4})": f"compressed with gzip: {_UNPACK}",
    rb"\x28\xb5\x2f\xfd(?!\0{8})": f"compressed with zstd: {_UNPACK}",
    rb"\xfd7zXZ\0\0[^\0]": f"compressed with xz: {_UNPACK}",
    rb"BZh[1-9]1AY&SY": f"compressed with bzip2: {_UNPACK}",
    rb"7z\xbc\xaf\x27\x1c\0[^\0]": f"a 7-Zip archive: {_UNPACK}",
    rb"PK\x03\x04[^\0]\0(?!\0{12})": "a ZIP archive: unpack it, or save a spreadsheet as CSV",
    rb".{257}ustar": f"a tar archive: {_UNPACK}",
    rb"r1cs[\x01\x02]\0\0\0[^\0]": "a circuit's r1cs",
    rb"\0asm\x01\0\0\0(?!\0{8})": "WebAssembly, as a circuit's witness generator is",
    rb"zky[b-k][\x01\x02]\0\0\0[^\0]": "one chunk of a key that was split by sections",
    rb"(\xff\xfe|\xfe\xff)?\0?(z\0k\0e\0y|w\0t\0n\0s)": f"saved as text in UTF-16: {_AGAIN}",
    rb"\xef\xbb\xbf(zkey|wtns)": _AS_UTF_8,
    rb"zkey\x01\0\0\0\r\n": f"changed by a transfer in text mode: {_AGAIN}",
    rb"zkey[\x01\x02]\0\0\0[^\0]": ZKEY,
    rb"wtns[\x01\x02]\0\0\0[^\0]": WTNS,
    rb"ptau[\x01\x02]\0\0\0[^\0]": PTAU,
    re.escape(_native.TABLE_MAGIC): TABLE,
    re.escape(_native.KEY_MAGIC): SAVED_KEY,
}
_SETUP = ": `snarkjs groth16 setup` makes that of a ptau and an r1cs"
_CALCULATE = ": `snarkjs wtns calculate` makes that of the circuit's inputs"
_ADVICE = {
    **dict.fromkeys([(PTAU, ZKEY), ("a circuit's r1cs", ZKEY)], _SETUP),
    (TABLE, ZKEY): ": with no --section, `optimsm precompute` saves the whole key",
    (OBJECT, WTNS): _CALCULATE,
}


def mismatch(source: Source, wanted: str, accepted: Container[str] = ()) -> str | None:
    """What to say of a file that is recognisably neither `wanted` nor one of `accepted`."""
    if source.is_text:
        text = source.sample.lstrip()
        kinds = (kind for sign, kind in _TEXTS.items() if re.match(sign, text, re.I | re.S))
    else:
        start = source.read(0, 512)  # searched where it lies, since it may be a witness
        kinds = (kind for sign, kind in _BINARIES.items() if re.match(sign, start, re.S))
    found = next(kinds, None)
    if found in (ZKEY, WTNS) and re.search(_primes_as_text(), source.read(0, 512)):
        found = _AS_UTF_8
    if found is None or found == wanted or found in accepted:
        return None
    sequel = "" if ":" in found else f", and not {wanted}{_ADVICE.get((found, wanted), '')}"
    return f"is {found}{sequel}"


@contextmanager
def reading(source: Source, wanted: str, accepted: Container[str] = ()) -> Iterator[None]:
    """Gives an InputError the file's name, and replaces its cause with any `mismatch`."""
    with blaming(source.name):
        try:
            yield
        except InputError:
            if complaint := mismatch(source, wanted, accepted):
                raise InputError(complaint) from None
            raise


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
