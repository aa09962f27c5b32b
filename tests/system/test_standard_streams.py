"""The command line as a child, with whatever its parent gave it for standard streams."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

import provers_files as files
from provers_files import BLS, some_points, some_scalars

OPTIMSM = Path(sys.executable).with_name("optimsm")
MSM = [OPTIMSM, "msm", "points", "-", "--backend", "cpu", "--json"]
SCALARS = files.wtns(BLS, some_scalars(BLS))
SUM = files.encode(BLS, files.expected(BLS), "zcash", True).hex()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "points").write_bytes(files.points_file(BLS, some_points(BLS), "gnark"))
    (tmp_path / "scalars").write_bytes(SCALARS)
    (tmp_path / "empty").touch()
    return tmp_path


def shell(arguments, **variables):
    command = ["bash", "-c", f'"$0" {arguments}', OPTIMSM]
    return subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, timeout=120
    )


def test_standard_input_is_read_from_where_it_stands(folder):
    (folder / "both").write_bytes(b"a title\n" + SCALARS)
    with (folder / "both").open("rb", buffering=0) as file:
        file.readline()
        assert json.loads(subprocess.check_output(MSM, stdin=file))["compressed"] == SUM


def test_standard_input_may_be_a_socket_that_does_not_block():
    ours, theirs = socket.socketpair()
    theirs.setblocking(False)
    with ours, theirs, subprocess.Popen(MSM, stdin=theirs, stdout=subprocess.PIPE) as process:
        ours.sendall(SCALARS[:100])
        with pytest.raises(BlockingIOError):  # once the child has read all that there is
            while theirs.recv(1, socket.MSG_PEEK) and process.poll() is None:
                time.sleep(0.02)
        ours.sendall(SCALARS[100:])
        ours.shutdown(socket.SHUT_WR)
        assert json.load(process.stdout)["compressed"] == SUM


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("msm points - <&-", "-: cannot read: standard input is closed"),
        ("msm points - 0>>scalars", "/dev/stdin: cannot read: Bad file descriptor"),
        ("msm points scalars >&-", "standard output: cannot write: it is closed"),
        ("--help >/dev/full", "standard output: cannot write: No space left on device"),
    ],
)
def test_a_stream_that_is_needed_and_unusable_is_an_error(arguments, message):
    done = shell(arguments)
    assert (done.returncode, done.stderr) == (2, f"error: {message}\n")


@pytest.mark.parametrize("errors", ["2>&-", "2>/dev/full"])
def test_a_message_that_cannot_be_written_changes_nothing(errors):
    done = shell(f"msm points scalars --backend cpu --devices 2 --json <&- {errors}")  # it warns
    assert (done.returncode, json.loads(done.stdout)["x"]) == (0, str(files.expected(BLS)[0]))
    done = shell(f"msm points {errors}")
    assert (done.returncode, done.stdout) == (2, "")


def test_a_file_is_written_with_every_stream_closed(folder):
    assert shell("msm points scalars -o sum <&- >&- 2>&-").returncode == 0
    assert (folder / "sum").read_bytes() == files.encode(BLS, files.expected(BLS), "gnark", False)


def test_a_name_that_the_output_cannot_encode_is_spelt_out():
    done = shell("precompute points -o 表", PYTHONIOENCODING="latin-1")
    assert done.returncode == 0 and "\\u8868" in done.stdout


@pytest.mark.parametrize(
    "arguments", ["{}", "msm a b {}", "msm --{}", "msm a b --curve {}", "msm a b --count {}"]
)
def test_the_messages_of_click_cannot_drive_the_terminal(cli, arguments):
    done = cli(*(word.format("\x1b]0;x\x07\n\x9b") for word in arguments.split()))
    assert done.status == 2 and "x07" in done.err.splitlines()[-1]
    assert done.err.replace("\n", "").isprintable()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_request_to_end_unwinds_as_ctrl_c_does(folder, number):
    os.mkfifo("fifo")
    before = set(folder.iterdir())
    with (
        subprocess.Popen(
            [OPTIMSM, "msm", "points", "fifo", "-o", "sum"],
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
        ) as process,
        (folder / "fifo").open("wb"),
    ):
        process.send_signal(number)
        assert (process.wait(), process.stderr.read()) == (128 + number, b"error: interrupted\n")
    assert set(folder.iterdir()) == before


def test_the_handlers_of_signals_are_left_as_they_were(cli):
    before = signal.getsignal(signal.SIGTERM), signal.getsignal(signal.SIGINT)
    assert cli("msm", "points", "scalars").status == 0
    assert (signal.getsignal(signal.SIGTERM), signal.getsignal(signal.SIGINT)) == before
