"""The program `optimsm`, which is also `python -m optimsm`."""

import gc


def run() -> None:
    """Runs the command line."""
    gc.disable()  # looking for garbage among the imports would take 12 ms (measured)
    from .cli import main

    gc.freeze()
    gc.enable()
    main(prog_name="optimsm")


if __name__ == "__main__":
    run()
