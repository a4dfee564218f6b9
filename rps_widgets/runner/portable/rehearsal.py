"""Imports what bots usually need, as the image is made. It runs under Pyodide."""

import gc
import pickle
import sys
from importlib import import_module
from pathlib import Path

# A snapshot cannot hold a module in C that is loaded from a file, as NumPy's and msgspec's are.
IN_SNAPSHOT = (
    *("rps_widgets.runner.confined.worker.in_pyodide", "rps_widgets.runner.faults"),
    *("collections", "dataclasses", "itertools", "math", "pathlib", "statistics", "string"),
)
AS_BYTECODE = ("numpy.random", "numpy.ma", "rps_widgets.arena.spar", "rps_widgets.grading.api")


def warm_up() -> None:
    for name in IN_SNAPSHOT:
        import_module(name)
    gc.collect()
    gc.freeze()  # a worker collects after each group of matches


def bytecode() -> bytes:
    """Return a pickle of the bytecode, by path, of all that has been imported by the end."""
    for name in AS_BYTECODE:
        import_module(name)
    files = (Path(getattr(module, "__cached__", "") or "") for module in list(sys.modules.values()))
    return pickle.dumps({str(file): file.read_bytes() for file in files if file.is_file()})
