#!/usr/bin/env python3
"""Stands in for the AMD tool that it is linked as. It records its call, insists that its inputs
exist, runs any Tcl under tclsh, and leaves an empty output. It runs on Python 3.6."""

import json
import os
import subprocess
import sys
from pathlib import Path

name, arguments = Path(sys.argv[0]).name, sys.argv[1:]
with (Path(os.environ["STAND_IN_FOLDER"]) / "tools.log").open("a") as log:
    print(json.dumps([name, *arguments]), file=log)

for index, word in enumerate(arguments):
    flag = sys.argv[index]
    if flag == "--output":
        Path(word).touch()
    elif ".TCL." in word or flag == "-source":
        script = Path(word.rpartition("=")[2]).resolve(strict=True)
        # Vivado runs a hook in a folder of its own.
        folder = None if flag == "-source" else os.environ["STAND_IN_FOLDER"]
        vivado = Path(__file__).resolve().with_name("vivado.tcl")
        if subprocess.run(["tclsh", vivado, script], cwd=folder).returncode != 0:
            sys.exit(1)
    elif word.endswith((".cpp", ".cfg", ".xo", ".xclbin")):
        Path(word).resolve(strict=True)
