"""The built-in bots, by name."""

from collections.abc import Callable

from rps_widgets.bots import counters, habits
from rps_widgets.bots.base import BuiltInBot
from rps_widgets.hands import Hands


def _champion(hands: int | Hands, seed: int | None) -> BuiltInBot:
    # Imported here because the champion alone needs NumPy, which is slow to load.
    from rps_widgets.bots.champion import Champion

    return Champion(hands, seed)


_FACTORIES: dict[str, Callable[[int | Hands, int | None], BuiltInBot]] = {
    "constant": habits.Constant,
    "cycle": habits.Cycle,
    "biased": habits.Biased,
    "copycat": habits.Copycat,
    "win-stay-lose-shift": habits.WinStayLoseShift,
    "frequency": counters.Frequency,
    "markov": counters.Markov,
    "random": habits.Uniform,
    "champion": _champion,
}


def names() -> list[str]:
    """Return the names that `create` takes.

    >>> names()[:3]
    ['constant', 'cycle', 'biased']
    """
    return list(_FACTORIES)


def create(name: str, hands: int | Hands = 3, seed: int | None = None) -> BuiltInBot:
    """Return a new bot for 3 hands, 5, or your own `Hands`. The same seed gives the same play.

    Case and outer spaces in `name` are ignored.

    >>> create(" Constant ").choose()
    0
    """
    factory = _FACTORIES.get(name.strip().lower()) if isinstance(name, str) else None
    if factory is None:
        raise ValueError(f"{name!r:.60} is not a bot: choose one of {', '.join(_FACTORIES)}")
    return factory(hands, seed)
