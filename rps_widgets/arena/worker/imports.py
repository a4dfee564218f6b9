"""Gives each bot its own view of every module that it imports.

Two bots share a process, so without this `random.seed(1)` or `random.choice = …` in one
would change the other's moves.
"""

import builtins
import random
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from rps_widgets.arena.worker import seeding

RANDOM_MODULES = ("random", "numpy.random")


class Ignored:
    """Stands in for a notebook's `get_ipython` and `display`, and does nothing."""

    def __getattr__(self, _name: str) -> "Ignored":
        return self

    def __call__(self, *_args: object, **_kwargs: object) -> "Ignored":
        return self


class OwnImports:
    """The modules of one bot in one match."""

    def __init__(self, seed: int, folder: str) -> None:
        self._seed = seed
        self._folder = folder
        self._views: dict[str, ModuleType] = {}
        self._helpers: dict[str, ModuleType] = {}
        own = {"__import__": self._import, "get_ipython": Ignored(), "display": Ignored()}
        self.builtins = vars(builtins) | own

    def module(self, name: str) -> ModuleType:
        return self._view(import_module(name))

    def new_module(self, name: str, file: str) -> ModuleType:
        """Return an empty module whose code will import through this object."""
        module = ModuleType(name)
        vars(module).update(__builtins__=self.builtins, __file__=str(Path(self._folder, file)))
        return module

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        if name in self._helpers:
            return self._helpers[name]
        try:
            real = __import__(name, globals, locals, fromlist, level)
        except ModuleNotFoundError:
            # Only now look beside the submission, so that a `random.py` there hides nothing.
            if self._folder and Path(self._folder, f"{name}.py").is_file():
                return self._load_helper(name)
            raise
        return self._view(real)

    def _load_helper(self, name: str) -> ModuleType:
        helper = self._helpers[name] = self.new_module(name, f"{name}.py")
        source = Path(self._folder, f"{name}.py").read_bytes()
        exec(compile(source, f"{name}.py", "exec"), vars(helper))
        return helper

    def _view(self, real: ModuleType) -> ModuleType:
        """Return a module that reads from `real` and keeps what is written to it to itself."""
        seeding.seed_numpy()
        name = real.__name__
        if name not in self._views:
            view = self._views[name] = ModuleType(name)
            generator = self._generator(name)
            vars(view)["__getattr__"] = partial(self._read, view, real, generator)
        return self._views[name]

    def _generator(self, module: str) -> object:
        if module == "random":
            return random.Random(self._seed)
        if module == "numpy.random":
            return sys.modules[module].RandomState(self._seed % 2**32)
        return None

    def _read(self, view: ModuleType, real: ModuleType, generator: object, name: str) -> object:
        if name == "__all__":  # asked by `from math import *`
            return getattr(real, name, [public for public in vars(real) if public[0] != "_"])
        value = getattr(real, name)
        if isinstance(value, ModuleType):
            value = self._view(value)
        elif generator and not name.startswith("_"):
            value = getattr(generator, name, value)
        setattr(view, name, value)
        return value
