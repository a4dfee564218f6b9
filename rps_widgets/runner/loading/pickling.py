"""Copies a function or an object into a worker, even one that was defined in a notebook cell."""

import io
import marshal
import pickle
import sys
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from rps_widgets.runner.faults import is_library
from rps_widgets.runner.loading.adapters import CLOUDPICKLE_FUNCTION_MAKER, function_maker
from rps_widgets.runner.loading.imports import NUMPY_GENERATOR, RANDOM_MODULES, OwnImports

# A generator's class, and the kind of `OwnImports.generator` that takes its place.
GENERATORS = {
    "random.Random": "random",
    "numpy.random.mtrand.RandomState": "numpy.random",
    "numpy.random._generator.Generator": NUMPY_GENERATOR,
}


class BotPickler(cloudpickle.Pickler):  # type: ignore[misc]  # cloudpickle has no types
    """Leaves modules and generators out, so that the copy for each match can be given its own."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._generators: dict[object, int] = {}
        self._random_functions = {
            id(getattr(module, name)): (module.__name__, name)
            for module in filter(None, map(sys.modules.get, RANDOM_MODULES))
            for name in module.__all__
        }

    def persistent_id(self, value: object) -> tuple[str, str | int] | None:
        if kind := GENERATORS.get(f"{type(value).__module__}.{type(value).__name__}"):
            return kind, self._generators.setdefault(value, len(self._generators) + 1)
        if isinstance(value, ModuleType):
            return value.__name__, ""
        return self._random_functions.get(id(value))

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, CodeType):  # cloudpickle drops its file name, which a traceback needs
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)


def pickled(bot: object) -> bytes:
    file = io.BytesIO()
    pickle.dump(sys.path, file)  # for the bot's imports
    # A user's module is copied and not imported, or its state would last from match to match.
    home = sys.modules.get(getattr(bot, "__module__", ""))
    by_value = not is_library(getattr(home, "__file__", None) or "<frozen>")
    if by_value:
        cloudpickle.register_pickle_by_value(home)
    try:
        BotPickler(file).dump(bot)
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(home)
    return file.getvalue()


class BotUnpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, imports: OwnImports) -> None:
        super().__init__(file)
        self._imports = imports

    def persistent_load(self, key: tuple[str, str | int]) -> object:
        if isinstance(key[1], int):
            return self._imports.generator(key[0], key[1])
        module, name = self._imports.module(key[0]), key[1]
        return getattr(module, name) if name else module

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == CLOUDPICKLE_FUNCTION_MAKER:
            # This gives the bot its own `random` also when the `import` stands inside a function.
            return function_maker(self._imports.builtins)
        return super().find_class(module, name)


def unpickled(pickle_data: bytes, imports: OwnImports) -> object:
    file = io.BytesIO(pickle_data)
    # At the end, where a student's `random.py` cannot hide the real one.
    sys.path += [folder for folder in pickle.load(file) if folder not in sys.path]
    return BotUnpickler(file, imports).load()
