"""The command line.

Exit status: 0 done, 1 a proof is invalid, 2 bad input or usage, 3 a device is missing or failed.
"""

import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import Any, NoReturn

import click

from ..errors import DeviceError, InputError
from . import flags, streams, terminal

COMMANDS = (
    *("msm", "prove", "verify", "serve", "precompute", "inspect"),
    *("plan", "devices", "selftest", "gen", "bench"),
)
"""Each is `command` in the module of its name, which is imported only when it is needed."""

_BY_SIGNAL = 128
"""The exit status after a signal is this plus the signal's number, as in a shell."""


class _Signalled(BaseException):
    """A signal asked the program to end. Unlike KeyboardInterrupt, click lets this pass."""


@contextmanager
def _orderly_signals() -> Iterator[None]:
    """Makes a request to end unwind the program, so that cards finish the jobs that they have."""

    def stop(number: int, _frame: object) -> None:
        raise _Signalled(number)

    with ExitStack() as restore:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            is_free = signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler)
            if is_free and threading.current_thread() is threading.main_thread():
                restore.callback(signal.signal, number, signal.signal(number, stop))
        yield


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f".{cmd_name}", __name__).command if cmd_name in COMMANDS else None

    def main(self, *arguments: Any, **settings: Any) -> NoReturn:
        with streams.guarded():
            sys.exit(self._status(*arguments, **settings | {"standalone_mode": False}))

    def _status(self, *arguments: Any, **settings: Any) -> int:
        """Runs a command. Every message that ends one, click's too, is shown from here."""
        try:
            with _orderly_signals(), warnings.catch_warnings(), terminal.progress_bars():
                warnings.simplefilter("always", RuntimeWarning)
                warnings.showwarning = lambda message, *_, **__: terminal.warn(str(message))
                return super().main(*arguments, **settings) or 0
        except click.exceptions.NoArgsIsHelpError as error:
            error.show()
            return 2
        except streams.ReaderGone:
            return _BY_SIGNAL + signal.SIGPIPE
        except click.UsageError as error:
            if error.ctx:
                terminal.usage(error.ctx)
            status, message = 2, error.format_message()
        except InputError as error:
            status, message = 2, str(error)
        except DeviceError as error:
            status, message = 3, str(error)
        except MemoryError:
            status, message = 3, "this machine is out of memory: --memory bounds the table"
        except _Signalled as error:
            status, message = _BY_SIGNAL + error.args[0], "interrupted"
        except click.Abort:
            status, message = _BY_SIGNAL + signal.SIGINT, "interrupted"
        terminal.fail(message)
        return status


_EXAMPLES = flags.examples(
    "gen --size 2^10 --points points.bin --scalars scalars.bin",
    "msm points.bin scalars.bin --verify",
    "msm --help",
)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]}, epilog=_EXAMPLES
)
@click.version_option(package_name="optimsm", prog_name="optimsm")
def main() -> None:
    """Multi-scalar multiplication on Alveo U55C cards, GPUs and CPUs."""
