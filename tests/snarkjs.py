"""The real snarkjs, which verifies our proofs."""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = ROOT / "build/snarkjs/node_modules/.bin/snarkjs"


def verifies(key, proof, public):
    """Whether snarkjs accepts a proof with its public values, both given as parsed JSON.

    `key` is the path of a zkey or of a verification key.
    """
    with TemporaryDirectory() as name:
        files = [Path(name, f"{each}.json") for each in ("key", "public", "proof")]
        if key.suffix == ".zkey":
            files[0].write_text(json.dumps(verification_key(key)))
        else:
            files[0] = key
        files[1].write_text(json.dumps(public))
        files[2].write_text(json.dumps(proof))
        run = subprocess.run([PROGRAM, "groth16", "verify", *files], capture_output=True, text=True)
    assert ("OK!" if run.returncode == 0 else "Invalid proof") in run.stdout, (
        run.stdout + run.stderr
    )
    return run.returncode == 0


_JUDGE = """
const {groth16} = require(process.argv[1]);
(async () => {
  const verdicts = [];
  for (const each of JSON.parse(require("fs").readFileSync(0))) {
    // For a B at infinity, snarkjs pairs with whatever an earlier claim left in a worker's memory.
    if (`${each[2].pi_b[2]}` === "0,0") await globalThis.curve_bls12381?.terminate();
    verdicts.push(await groth16.verify(...each).catch(() => false));
  }
  process.stdout.write(JSON.stringify(verdicts), () => process.exit());
})();
"""


def verdicts(claims):
    """Whether snarkjs accepts each claim, judged in one process.

    A claim is a verification key, public values and a proof, all as parsed JSON.
    """
    command = ["node", "-e", _JUDGE, PROGRAM.parents[1] / "snarkjs"]
    return json.loads(subprocess.check_output(command, input=json.dumps(claims), text=True))


def verification_key(zkey):
    """The verification key that snarkjs exports from a zkey, as parsed JSON."""
    with TemporaryDirectory() as name:
        path = Path(name, "key.json")
        export = [PROGRAM, "zkey", "export", "verificationkey", zkey, path]
        subprocess.run(export, check=True, capture_output=True)
        return json.loads(path.read_text())
