"""All that a worker knows of other libraries' private parts. `tests/test_adapters.py` checks it."""

from collections.abc import Callable
from types import CodeType, FunctionType, ModuleType
from typing import Any

# A pickle by cloudpickle rebuilds each function by calling what has this module and name.
CLOUDPICKLE_FUNCTION_MAKER = ("cloudpickle.cloudpickle", "_make_function")


def function_maker(builtins: dict[str, Any]) -> Callable[..., FunctionType]:
    """Return a stand-in for that function, which gives each function these `builtins`."""

    def make_function(code: CodeType, names: dict[str, Any], *rest: Any) -> FunctionType:
        names["__builtins__"] = builtins
        return FunctionType(code, names, *rest)

    return make_function


def set_numpy_entropy(numpy_random: ModuleType, random_bits: Callable[[int], int]) -> None:
    """Make `numpy.random.default_rng()` take its seed from `random_bits`, not from the system."""
    numpy_random.bit_generator.randbits = random_bits
