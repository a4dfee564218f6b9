"""`Cards`, the widget that notebook authors use."""

from typing import Any

from rps_widgets.games.cards.game import GAME
from rps_widgets.widgets.solo import SoloScreen


class Cards(SoloScreen):
    """Janken Phases: phase rummy against the computer, with the three hands as suits.

    There are 2 to 4 `seats`, and a `quick` game has three phases instead of five. `rules` is
    "full" or "original". Unless it is given, the front page preselects the full rules, and a game
    started from code has the original ones. With `autosave`, the browser keeps the game and offers
    to continue it after a reload.

    >>> game = Cards(seats=3, seed=1)
    >>> game.play({"type": "draw", "source": "stock"})
    >>> len(game.view.hand)
    9
    >>> game.close()
    """

    def __init__(
        self,
        *,
        seats: int = 2,
        quick: bool = False,
        rules: str | None = None,
        seed: int | None = None,
        autosave: bool = False,
        **kwargs: Any,
    ) -> None:
        chosen = {} if rules is None else {"rules": rules}
        super().__init__(GAME, {"seats": seats, "quick": quick, **chosen}, seed, autosave, **kwargs)
