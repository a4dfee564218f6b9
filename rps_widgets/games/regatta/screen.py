"""The regatta's screen: the settings, the tutorial, and then the race."""

from markupsafe import Markup

from rps_widgets.games.regatta import manual, words
from rps_widgets.games.regatta.state import View
from rps_widgets.markup import join, primary, tag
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

    _game = "regatta"

    def __init__(
        self,
        *,
        difficulty: str = "normal",
        boat: str = "koi",
        seed: int | None = None,
        autosave: bool = False,
    ) -> None:
        super().__init__({"difficulty": difficulty, "boat": boat}, seed, autosave)

    def _options_in(self, view: View) -> dict[str, object]:
        return {"difficulty": view.difficulty, "boat": view.boat.kind}

    def _front(self) -> Markup:
        return join(
            tag("div.banner.pic-regatta-banner"),
            tag(
                "div.panel",
                tag("h1", "Regatta"),
                self._board.settings(self._options),
                self._start_buttons(),
            ),
        )

    def _introduction(self) -> Markup:
        return tag(
            "div.panel.tutorial",
            tag("h2", "How to race"),
            tag("ol", (tag("li", line) for line in words.TUTORIAL)),
            manual.OBSTACLES,
            manual.POWER_UPS,
            primary("start", "Start"),
        )
