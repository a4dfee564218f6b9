"""Gives a bot, in each of its matches, its own view of every module that it imports.

A worker plays many of one entrant's matches in step. Without this they would share one `random`
and one copy of each helper, so a match would depend on which others were played beside it.
"""

import builtins
import os
import random
import sys
from collections.abc import Sequence
from functools import cache, partial
from importlib import import_module
from importlib.machinery import PathFinder
from types import CodeType, ModuleType
from typing import Any

from rps_widgets.runner.loading.kaggle import provide_if_missing
from rps_widgets.runner.loading.seeding import numpy_seed, shared_chance
from rps_widgets.runner.records import WORKER_FLAG

RANDOM_MODULES = ("random", "numpy.random")
NUMPY_GENERATOR = "numpy.random.Generator"


class Ignored:
    """Stands in for a notebook's `get_ipython` and `display`, and does nothing."""

    def __getattr__(self, _name: str) -> "Ignored":
        return self

    def __call__(self, *_args: object, **_kwargs: object) -> "Ignored":
        return self


class OwnImports:
    """The modules of one bot in one match. Its helpers are looked for in `folders`."""

    def __init__(self, seed: int, folders: tuple[str, ...], helpers_first: bool) -> None:
        self._seed, self._folders, self._helpers_first = seed, folders, helpers_first
        self._views: dict[str, ModuleType] = {}
        self._generators: dict[tuple[str, int], Any] = {}
        self._helpers: dict[str, ModuleType] = {}
        own = {"__import__": self._import, "get_ipython": Ignored(), "display": Ignored()}
        if WORKER_FLAG in os.environ:  # there, nobody could answer a debugger
            own["breakpoint"] = Ignored()
        self.builtins = vars(builtins) | own

    def module(self, name: str) -> ModuleType:
        with shared_chance.importing():
            return self._view(import_module(name))

    def new_module(self, name: str, file: str) -> ModuleType:
        """Return an empty module whose code will import through this object."""
        # A dataclass or a pickle looks its module up by name.
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(__builtins__=self.builtins, __file__=file, __package__="")
        return module

    def used_chance(self) -> bool:
        """Return whether the bot drew from its generators. This draws too, so ask only once."""
        return any(
            generator.random() != self._new_generator(*key).random()
            for key, generator in self._generators.items()
        )

    def generator(self, kind: str, number: int = 0) -> Any:
        """Return the generator behind a module's functions. A `number` picks a further one."""
        if (kind, number) not in self._generators:
            self._generators[kind, number] = self._new_generator(kind, number)
        return self._generators[kind, number]

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        if level:
            package = globals["__package__"].split(".")
            name = ".".join(filter(None, [*package[: len(package) - level + 1], name]))
        top = name.partition(".")[0]
        if not level and not is_helper(top, self._folders, self._helpers_first):
            return self._view(_import_library(name, fromlist or ()))
        module = self._helper(name)
        for part in fromlist or ():
            if not hasattr(module, part) and _find(f"{name}.{part}", self._folders):
                self._helper(f"{name}.{part}".lstrip("."))
        return module if fromlist else self._helper(top)

    def _helper(self, name: str) -> ModuleType:
        if not name:  # `from . import tools` at the top of the folder
            return self._helpers.setdefault("", ModuleType("folder"))
        if name not in self._helpers:
            parent_name, _, last = name.rpartition(".")
            parent, file = self._helper(parent_name), _find(name, self._folders)
            if not file:
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            helper = self._helpers[name] = self.new_module(name, file)
            helper.__package__ = name if file.endswith("__init__.py") else parent_name
            try:
                exec(_compiled(file), vars(helper))
            except BaseException:
                del self._helpers[name]  # as in Python, the next import tries it again
                raise
            setattr(parent, last, helper)
        return self._helpers[name]

    def _view(self, real: ModuleType) -> ModuleType:
        """Return a module that reads from `real` and keeps what is written to it to itself."""
        name = real.__name__
        if name not in self._views:
            view = self._views[name] = ModuleType(name)
            vars(view)["__getattr__"] = partial(self._read, view, real)
        return self._views[name]

    def _new_generator(self, kind: str, number: int) -> Any:
        seed = self._seed + number
        if kind == "random":
            return random.Random(seed)
        with shared_chance.importing():  # it first asks for entropy, and then takes the seed
            numpy_random = import_module("numpy.random")
            if kind == NUMPY_GENERATOR:
                return numpy_random.default_rng(seed)
            return numpy_random.RandomState(numpy_seed(seed))

    def _read(self, view: ModuleType, real: ModuleType, name: str) -> object:
        if name == "__all__":  # `from math import *` asks for this
            return getattr(real, name, [public for public in vars(real) if public[0] != "_"])
        with shared_chance.importing():  # NumPy imports its parts when they are first read
            value = getattr(real, name)
        if isinstance(value, ModuleType):
            value = self._view(value)
        elif real.__name__ in RANDOM_MODULES and not name.startswith("_"):
            value = getattr(self.generator(real.__name__), name, value)
        setattr(view, name, value)
        return value


def _import_library(name: str, fromlist: Sequence[str]) -> ModuleType:
    if name.startswith("kaggle_environments"):
        provide_if_missing()
    with shared_chance.importing():
        return __import__(name, fromlist=fromlist)


@cache
def is_helper(name: str, folders: tuple[str, ...], helpers_first: bool) -> bool:
    """Return whether a name means a student's own module. A `random.py` there hides nothing."""
    if name in sys.stdlib_module_names or not _find(name, folders):
        return False
    is_library = getattr(sys.modules.get(name), "__spec__", None)  # our helpers have no spec
    return not is_library and (helpers_first or not PathFinder.find_spec(name))


def _find(name: str, folders: tuple[str, ...]) -> str:
    """Return the file of a helper module or package, or "". A package's may not exist."""
    for folder in folders:
        stem = os.path.join(folder, *filter(None, name.split(".")))
        if os.path.isfile(f"{stem}.py"):
            return f"{stem}.py"
        if os.path.isdir(stem) and any(file.endswith(".py") for file in os.listdir(stem)):
            return os.path.join(stem, "__init__.py")
    return ""


def _compiled(file: str) -> CodeType:
    try:
        with open(file, "rb") as source:
            return _compile_once(source.read(), os.path.basename(file))
    except FileNotFoundError:  # a package needs no `__init__.py`
        return _compile_once(b"", "__init__.py")


@cache
def _compile_once(source: bytes, name: str) -> CodeType:
    return compile(source, name, "exec")
