"""The command line as a process: under a memory cap, on a full disk, killed, and on a terminal."""

import os
import pty
import resource
import signal
import struct
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

import provers_files as files
from provers_files import BLS, some_points, some_scalars

OPTIMSM = Path(sys.executable).with_name("optimsm")
GIB = 2**30


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scalars").write_bytes(files.wtns(BLS, some_scalars(BLS)))
    return tmp_path


def limited(limits, arguments):
    def apply():
        for kind, value in limits.items():
            resource.setrlimit(kind, (value, value))

    command = [OPTIMSM, *arguments.split()]
    return subprocess.run(command, preexec_fn=apply, capture_output=True, text=True, timeout=120)


def in_a_second_and_a_gibibyte(arguments):
    """A second of CPU time, which a busy machine does not stretch."""
    return limited({resource.RLIMIT_AS: GIB, resource.RLIMIT_CPU: 1}, arguments)


def huge_ptau(path, power, missing=0):
    """A sparse file: all but its first points are infinity."""
    length = (2 ** (power + 1) - 1) * 96
    start = files.ptau(BLS, power, [])[:-8] + struct.pack("<Q", length)
    path.write_bytes(start + files.points_file(BLS, files.powers(BLS, 12), "montgomery"))
    os.truncate(path, len(start) + length - missing)


def test_the_start_of_a_huge_ptau_opens_at_once(folder):
    huge_ptau(folder / "ptau", 28)
    done = in_a_second_and_a_gibibyte("msm ptau scalars --backend cpu --threads 2")
    want = BLS.msm(some_scalars(BLS), files.powers(BLS, 12))
    assert files.encode(BLS, want, "zcash", True).hex() in done.stdout, done.stderr
    huge_ptau(folder / "ptau", 28, missing=1)
    done = in_a_second_and_a_gibibyte("msm ptau scalars")
    assert done.returncode == 2 and "ptau: is cut short" in done.stderr
    (folder / "ptau").unlink()


@pytest.mark.parametrize(
    ("data", "arguments"),
    [
        (struct.pack("<Q", 2**60) + bytes(96), "bad scalars --points-format arkworks"),
        (struct.pack("<Q", 2**60) + bytes(32), "points bad --scalars-format arkworks"),
        (files.ptau(BLS, 59, [None]), "bad scalars"),
        (files.zkey(BLS, 1, 2**32 - 1, 0, 1, {5: [None]}), "bad scalars --section a"),
        (f"{2**60}\n65\nc0{'00' * 47}\n".encode(), "bad scalars"),
        (struct.pack("<I", 32) + files.encode(BLS, BLS.generator, "montgomery"), "bad scalars"),
        (struct.pack("<QQ", 0xDEADBEEF, 2**64 - 1) + bytes(96), "bad scalars"),
        (b"\xff" * 2000, "bad scalars --points-format bellman --section a"),
        (b"\xff" * 2000, "bad scalars --points-format aztec"),
        (b"\xff" * 2000, "points bad --scalars-format gnark-witness"),
    ],
    ids=[
        *("arkworks points", "arkworks scalars", "ptau", "zkey", "kzg-setup"),
        *("halo2", "gnark-srs", "bellman", "aztec", "gnark-witness"),
    ],
)
def test_a_header_that_claims_too_much_costs_nothing(folder, data, arguments):
    (folder / "bad").write_bytes(data)
    (folder / "points").write_bytes(files.points_file(BLS, some_points(BLS), "gnark"))
    done = in_a_second_and_a_gibibyte(f"msm {arguments}")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert done.stderr.startswith("error: bad: ")


def test_a_huge_setup_with_no_signature_opens_at_once(folder):
    tau = files.powers(BLS, 12)
    path = folder / "setup"
    path.write_bytes(struct.pack("<I", 28) + files.points_file(BLS, tau, "montgomery"))
    length = 4 + (2**29 + 4) * 96
    os.truncate(path, length)
    done = in_a_second_and_a_gibibyte("msm setup scalars --backend cpu --threads 2")
    assert files.encode(BLS, BLS.msm(some_scalars(BLS), tau), "zcash", True).hex() in done.stdout
    os.truncate(path, length - 1)
    done = in_a_second_and_a_gibibyte("msm setup scalars")
    assert done.returncode == 2 and "halo2 points do, but is cut short" in done.stderr
    path.unlink()


def test_points_that_are_cut_short_are_refused_before_many_scalars_are_read(folder):
    (folder / "bad").write_bytes(struct.pack("<Q", 2**26) + bytes(96))
    (folder / "scalars").write_bytes(b"")
    os.truncate(folder / "scalars", 32 * 2**26)
    done = in_a_second_and_a_gibibyte("msm bad scalars --scalars-format be")
    assert done.returncode == 2 and done.stderr.startswith("error: bad: "), done.stderr


@pytest.mark.parametrize(
    ("start", "arguments"),
    [
        (b"[" + b'"1",' * 2000, "msm points big"),
        (b'{"g1_lagrange": [' + b" " * 8000, "msm big scalars"),
        (b"ab" * 4000, "msm points big --scalars-format be"),
        (b"[" + b'"1",' * 2000, "verify big big big"),
    ],
    ids=["array", "setup", "hex", "verify"],
)
def test_json_and_hex_beyond_their_limit_cost_nothing(folder, start, arguments):
    (folder / "points").write_bytes(files.points_file(BLS, some_points(BLS), "gnark"))
    (folder / "big").write_bytes(start)
    os.truncate(folder / "big", 2 * GIB + 1)
    done = in_a_second_and_a_gibibyte(arguments)
    assert done.returncode == 2, done.stderr
    assert done.stderr.startswith("error: big: ") and "limit of 2 GiB" in done.stderr


@pytest.mark.parametrize(
    ("memory", "cause"),
    [
        (GIB, "limit on this process's memory"),
        pytest.param(6 * GIB, "limit of 4 GiB on a pipe", marks=pytest.mark.full),
    ],
)
def test_an_endless_pipe_is_refused(memory, cause):
    limits = f"ulimit -v {memory // 1024} -t 30"
    done = in_a_shell(f"{{ cat /dev/zero || true; }} | ({limits}; optimsm msm - scalars)")
    assert done.returncode == 2 and cause in done.stderr, done.stderr


@pytest.fixture
def earlier_table(cli, folder):
    """Its bytes, and the folder's names. `points` has a table of over 200 kB."""
    cli("gen", "--size", 2, "--points", "points")
    cli("precompute", "points", "-o", "table")
    cli("gen", "--size", "2^12", "--points", "points")
    return (folder / "table").read_bytes(), set(folder.iterdir())


def test_a_full_disk_leaves_the_earlier_table_whole(folder, earlier_table):
    arguments = "precompute points -o table --no-validate --memory 800kB"
    done = limited({resource.RLIMIT_FSIZE: 200_000}, arguments)
    assert done.returncode == 2 and "table: cannot write" in done.stderr
    assert ((folder / "table").read_bytes(), set(folder.iterdir())) == earlier_table


def test_a_kill_in_mid_write_leaves_the_earlier_table_whole(folder, earlier_table):
    # Once Python no longer ignores SIGXFSZ, the write that passes the limit kills the process.
    script = """if True:
        import resource, signal
        from optimsm.cli import main
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))
        main("precompute points -o table --no-validate --memory 800kB".split())
    """
    assert subprocess.run([sys.executable, "-B", "-c", script]).returncode == -signal.SIGXFSZ
    assert (folder / "table").read_bytes() == earlier_table[0]


def test_a_terminal_shows_progress_and_ctrl_c_ends_the_work(cli, folder):
    cli("gen", "--size", "2^14", "--curve", "mnt4-753", "--points", "points")
    ours, theirs = pty.openpty()
    command = [OPTIMSM, "precompute", "points", "--curve", "mnt4-753", "-o", "table"]
    with subprocess.Popen(
        command,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm"},
    ) as process:
        os.close(theirs)
        shown = b""
        while b"Precomputing" not in shown:
            shown += os.read(ours, 4096)
        time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        with suppress(OSError):  # how a terminal says that its other side has closed
            while more := os.read(ours, 4096):
                shown += more
    os.close(ours)
    assert process.returncode == 130 and b"interrupted" in shown and b"Traceback" not in shown
    assert not (folder / "table").exists()


def in_a_shell(command):
    variables = os.environ | {"PATH": f"{OPTIMSM.parent}{os.pathsep}{os.environ['PATH']}"}
    script = ["bash", "-o", "pipefail", "-c", command]
    return subprocess.run(script, env=variables, capture_output=True, text=True, timeout=120)


def test_standard_input_and_output(folder):
    (folder / "points").write_bytes(files.points_file(BLS, some_points(BLS), "gnark"))
    done = in_a_shell("cat scalars | optimsm msm points -")
    assert files.encode(BLS, files.expected(BLS), "zcash", True).hex() in done.stdout

    done = in_a_shell("echo earlier >log; optimsm msm points scalars -o /dev/stdout >>log")
    assert (done.returncode, (folder / "log").read_text()) == (2, "earlier\n")
    done = in_a_shell("optimsm msm points scalars -o /dev/stdout | cat")
    assert done.stderr == "error: /dev/stdout: is not a regular file\n"

    done = in_a_shell("optimsm msm points scalars >/dev/full")
    full = "error: standard output: cannot write: No space left on device\n"
    assert (done.returncode, done.stderr) == (2, full)
    # The scalars arrive only once the reader has closed its end.
    done = in_a_shell("mkfifo fifo; optimsm msm points fifo | { exec <&-; cat scalars >fifo; }")
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colours_can_be_turned_off(no_color, coloured):
    screen, terminal = pty.openpty()
    variables = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([OPTIMSM, "inspect", "absent"], stderr=terminal, env=variables)
    assert (b"\x1b[" in os.read(screen, 1000)) == coloured
    os.close(screen)
    os.close(terminal)
