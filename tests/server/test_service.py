"""The manual's systemd unit."""

import shlex
import ssl
import subprocess
import sys
from shutil import which

import manual
from serving import TOKEN, served

(UNIT,) = (
    block.code
    for block in manual.blocks(manual.ROOT / "docs/server.md")
    if block.file == "optimsm.service"
)


def values(setting):
    lines = (line.partition("=") for line in UNIT.replace("\\\n", " ").splitlines())
    return [value for name, _, value in lines if name == setting]


def test_systemd_has_no_complaint(require, tmp_path):
    require(which("systemd-analyze"), "systemd-analyze")
    (unit := tmp_path / "optimsm.service").write_text(UNIT.replace("/opt/optimsm", sys.prefix))
    run = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert run.returncode == 0 and unit.name not in run.stderr, run.stderr


def test_its_command_serves_and_stops(login, credentials, verifies, tmp_path):
    for name in (value.partition(":")[0] for value in values("LoadCredential")):
        (tmp_path / name).symlink_to(credentials["--token-file"].with_name(name))
    (command,) = values("ExecStart")
    _, verb, _key, *flags = shlex.split(command.replace("%d", str(tmp_path)))
    assert verb == "serve"
    tls = ssl.create_default_context(cafile=credentials["--tls-cert"])
    with served(login, *flags, listen="0.0.0.0:0", tls=tls) as server:
        assert login.is_proved_by(server.prove(login, Authorization=f"Bearer {TOKEN}"))
        assert server.stop() == 0
