"""schemathesis tries the server against the document that it serves."""

import os
import subprocess
import sys
from pathlib import Path

from serving import served

# No schema can say which bytes are a witness of a key.
SETTINGS = """
hooks = "hooks"

[[operations]]
include-name = "POST /keys/{name}/proofs"
checks.positive_data_acceptance.expected-statuses = ["200", "413", "422"]
"""

# Nor would random bytes ever be one, so some requests get a real witness.
HOOKS = """
from pathlib import Path
import schemathesis

@schemathesis.hook
def before_call(context, case, kwargs):
    if case.method == "POST" and case.meta.generation.mode.is_positive and len(case.body.data) % 2:
        case.body.data = Path(case.path_parameters["name"]).read_bytes()
"""


def test_schemathesis_finds_no_fault(login, vote, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(SETTINGS)
    (tmp_path / "hooks.py").write_text(HOOKS)
    for circuit in (login, vote):
        (tmp_path / circuit.name).write_bytes(circuit.wtns)
    program = Path(sys.executable).with_name("schemathesis")
    flags = "--checks=all", "--seed=1", "--generation-database=none", "--no-color"
    with served(login, vote) as server:
        command = program, "run", f"{server.url}/openapi.json", *flags
        direct = os.environ | {"no_proxy": "*"}
        run = subprocess.run(command, cwd=tmp_path, env=direct, capture_output=True, text=True)
        assert run.returncode == 0, run.stdout + run.stderr
        for status in ("200", "404", "422"):
            assert server.metric("requests_total", route="/keys/{name}/proofs", status=status)
