"""Groth16 proofs from the files of snarkjs and circom."""

import json
import os
import time
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias, Unpack, cast

from . import _native
from .arguments import path_bytes, thread_count
from .curves import find_curve
from .errors import Error, InputError, warn
from .formats import impostors
from .formats.proving import check_key, is_saved_key, is_wtns
from .formats.source import Source, StandardInput
from .options import EngineArguments, Options
from .progress import Report, stage
from .sequences import view_of

if TYPE_CHECKING:
    from .scalars import ScalarsLike

Witness: TypeAlias = "str | os.PathLike[str] | ScalarsLike"


class Documents(NamedTuple):
    """A proof and its public values, as snarkjs has them in JSON, and how the proof was made."""

    proof: dict[str, Any]
    public: list[str]
    stages: list[_native.Stage]


class Groth16:
    """Keeps a proving key and its tables on a backend, for any number of proofs.

    Args:
        zkey: snarkjs's file, or a key that `save` or `optimsm precompute` wrote with its tables.
        precompute: False keeps the bare points, which is quicker for a single proof.
        validate: False skips the subgroup checks, for a key that has passed them before.

    The other options are those of `Engine` except `cluster`, and `memory` bounds the five tables
    together. If the backend is a card without G2, the sum in G2 runs on the CPU, with a budget of
    that size to itself. Several threads may use a prover at once.
    """

    def __init__(
        self,
        zkey: str | os.PathLike[str],
        backend: str = "auto",
        *,
        precompute: bool = True,
        validate: bool = True,
        **options: Unpack[EngineArguments],
    ) -> None:
        checked = Options.of(backend=backend, precompute=bool(precompute), **options)
        self._start(zkey, checked, bool(validate))

    @classmethod
    def _of(cls, zkey: str, options: Options, validate: bool, alias: str = "") -> Self:
        """A prover from checked options. The errors of its proofs call the key `alias`, if set."""
        prover = cls.__new__(cls)
        prover._start(zkey, options, validate, alias)
        return prover

    def _start(
        self, zkey: str | os.PathLike[str], options: Options, validate: bool, alias: str = ""
    ) -> None:
        path = path_bytes(zkey)
        source = Source.of(zkey)
        if not check_key(source).is_provable and is_saved_key(source):
            raise InputError(
                f"{source.name}: this key was saved from memory and has no matrices, so only a "
                "caller that computes the quotient can prove with it, from C or Rust"
            )
        self._irreplaceable = [] if source.path is None or is_saved_key(source) else [source.path]
        start = time.perf_counter()
        with stage("Reading the key") as report:
            key = _native.Key(path, validate, thread_count(options.threads), report)
        if alias:
            key.name = alias
        loaded = time.perf_counter()
        with stage("Preparing the tables") as report:
            prover = _native.Prover(key, options.native(), report)
        self._prover: _native.Prover | None = prover
        self._curve = find_curve(key.curve)
        self._stats: dict[str, Any] = {
            "curve": key.curve,
            "backend": prover.backend,
            "variables": key.variables,
            "public": key.public_values,
            "domain": key.domain,
            "seconds": {"load": loaded - start, "precompute": time.perf_counter() - loaded},
        }
        for message in prover.warnings:
            warn(message)

    @property
    def curve(self) -> str:
        """The curve's name."""
        return self._curve.name

    @property
    def stats(self) -> dict[str, Any]:
        """The key's size and the times of the last proof, as `optimsm prove --json` prints them."""
        return self._stats

    def prove(self, witness: Witness) -> tuple[dict[str, Any], list[str]]:
        """The proof and the public values, both as snarkjs has them in JSON.

        `witness` is the path of a wtns, the bytes of one, or its values in any form that
        `Engine.msm` takes. The proof has been verified. If it fails, that is an InputError, or a
        DeviceError if a device gave a wrong sum.
        """
        proof, public = self._documents(witness)
        return json.loads(proof), json.loads(public)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes the whole key with its tables, to be opened in place of the zkey.

        A file of that name stays whole until the new one is. One that is read-only, or may be a
        zkey, a setup or a witness, is replaced only with `force`, and the prover's own zkey never.
        """
        from .outputs import output_file

        prover = self._open_prover()
        file = output_file(path, _native.Output.saved_key, bool(force), self._irreplaceable)
        with stage("Writing the key") as report:
            prover.save(file, report)

    def close(self) -> None:
        """Frees the tables and the devices."""
        self._prover = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        state = f"on {self._stats['backend']}" if self._prover else "closed"
        return f"<Groth16 prover of {self._stats['variables']} {self.curve} variables, {state}>"

    def _open_prover(self) -> _native.Prover:
        if (prover := self._prover) is None:
            raise InputError("the prover is closed")
        return prover

    def _health(self) -> _native.DeviceHealth:
        return self._open_prover().health()

    def _prove_wtns(self, wtns: Source, report: Report) -> Documents:
        """Proves a wtns, with no stats or warnings. What `report` raises cancels the proof."""
        prover = self._open_prover()
        with _read(prover, wtns, by_name=False) as values:
            proof, public, stages, _ = prover.prove(values, os.fsencode(wtns.name), report)
        return Documents(json.loads(proof), json.loads(public), stages)

    def _documents(self, witness: Witness, validate_on_failure: bool = False) -> tuple[str, str]:
        prover = self._open_prover()
        start = time.perf_counter()
        if source := _as_file(witness):
            values = _read(prover, source, by_name=not isinstance(witness, StandardInput))
        else:
            from .scalars import Scalars, as_scalars  # a witness in a file needs neither

            given, wanted = cast("ScalarsLike", witness), self._stats["variables"]
            given = given._counted(wanted) if isinstance(given, Scalars) else given
            values = as_scalars(given, self._curve, wanted=wanted)._limbs
        name = source.name if source and isinstance(witness, str | os.PathLike) else "the witness"
        read = time.perf_counter()
        try:
            with stage(f"Proving on {prover.backend}") as report:
                proof, public, stages, warnings = prover.prove(values, os.fsencode(name), report)
        except Error:
            # A point outside its subgroup can also make a sound device disagree with the CPU.
            if validate_on_failure:
                with stage("Checking the key") as report:
                    prover.check_subgroups(report)
            raise
        seconds = {"witness": read - start, "proof": time.perf_counter() - read}
        self._stats = self._stats | {
            "seconds": self._stats["seconds"] | seconds,
            "stages": {each.name: _described(each) for each in stages},
        }
        for message in warnings:
            warn(message)
        return proof, public


def _as_file(witness: Witness) -> Source | None:
    """The witness's file, or None for values: those begin with 1, and so with no signature."""
    if isinstance(witness, str | os.PathLike):
        return Source.of(witness)
    view = view_of(witness)
    if view is None or view.ndim != 1 or view.itemsize != 1:
        return None
    source = Source.of(view)
    if source.size == 0 or source.read(0, 1)[0] == 1:
        return None
    return source if is_wtns(source) or impostors.mismatch(source, impostors.WTNS) else None


def _read(prover: _native.Prover, wtns: Source, by_name: bool) -> memoryview:
    with impostors.reading(wtns, impostors.WTNS):
        if wtns.path and by_name:
            return memoryview(prover.read_witness(path_bytes(wtns.name)))
        return memoryview(prover.decode_witness(wtns.read(0, wtns.size)))


def _described(part: _native.Stage) -> dict[str, Any]:
    on_cards = {"cycles": part.cycles, "clock_mhz": part.clock_mhz} if part.cycles else {}
    return {"backend": part.backend, "seconds": part.seconds, **on_cards}
