"""`Campaign`, the widget that notebook authors use."""

from typing import Any

from rps_widgets.games.campaign.game import GAME
from rps_widgets.widgets.solo import SoloScreen


class Campaign(SoloScreen):
    """Janken Bossu: beat five colleagues at rock, paper, scissors, lizard, Spock.

    `rules` is "full" or "original", and `difficulty` is "easy", "normal" or "hard". With
    `autosave`, the browser keeps the game and offers to continue it after a reload.

    >>> game = Campaign(difficulty="easy", seed=1)
    >>> game.play("spock")
    >>> len(game.view.run.throws)
    1
    >>> game.close()
    """

    def __init__(
        self,
        *,
        rules: str = "full",
        difficulty: str = "normal",
        seed: int | None = None,
        autosave: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(GAME, {"rules": rules, "difficulty": difficulty}, seed, autosave, **kwargs)
