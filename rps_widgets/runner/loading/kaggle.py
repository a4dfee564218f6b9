"""Stands in for Kaggle's package, as far as its own starter agents import it."""

import sys
from importlib.util import find_spec
from types import ModuleType
from typing import NoReturn

from rps_widgets.hands import FIVE

UTILS = "kaggle_environments.envs.rps.utils"

hands = FIVE  # the loader sets it to the game that is being played


def get_score(left_move: int, right_move: int) -> float:
    """Return what the first hand gains."""
    return float(hands.gains[left_move][right_move])


def _unavailable(*_args: object, **_kwargs: object) -> NoReturn:
    raise ModuleNotFoundError("Kaggle's own runner needs the package kaggle_environments")


def provide_if_missing() -> None:
    top, *parts = UTILS.split(".")
    if top in sys.modules or find_spec(top):
        return
    module = sys.modules[top] = ModuleType(top)
    vars(module).update(make=_unavailable, evaluate=_unavailable)
    for part in parts:
        name, module.__path__ = f"{module.__name__}.{part}", []
        vars(module)[part] = sys.modules[name] = ModuleType(name)
        module = sys.modules[name]
    vars(module)["get_score"] = get_score
