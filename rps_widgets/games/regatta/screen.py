"""`Regatta`, the widget that notebook authors use."""

from typing import Any

from rps_widgets.games.regatta.game import GAME
from rps_widgets.widgets.solo import SoloScreen


class Regatta(SoloScreen):
    """A dragon-boat race against three rivals, in which every obstacle is a hand.

    `difficulty` is "easy", "normal" or "hard", and `boat` is "swallow", "koi" or "turtle". With
    `autosave`, the browser keeps the race and offers to continue it after a reload.

    >>> race = Regatta(difficulty="hard", seed=1)
    >>> race.play({"steer": "left", "hand": "paper", "sprint": True})
    >>> race.view.boat.channel
    3
    >>> race.close()
    """

    def __init__(
        self,
        *,
        difficulty: str = "normal",
        boat: str = "koi",
        seed: int | None = None,
        autosave: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(GAME, {"difficulty": difficulty, "boat": boat}, seed, autosave, **kwargs)
