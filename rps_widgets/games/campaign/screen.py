"""The campaign's screen: the start, the introduction, and then the board."""

from markupsafe import Markup

from rps_widgets.games.campaign import scenes
from rps_widgets.games.campaign.state import View
from rps_widgets.markup import join, pic, primary, tag
from rps_widgets.widgets.solo import SoloScreen

HOW_TO_PLAY = {
    "full": (
        "Pick one of five hands, then press Go. Each hand beats two others.",
        "A win hurts them and a loss hurts you. Your health refills for each opponent.",
        "Everyone has a habit and a weakness. Watch their throws, and use the items you earn.",
    ),
    "original": (
        "Pick one of five hands, then press Go. Each hand beats two others.",
        "One win beats an opponent, a draw costs nothing, and a loss costs health.",
        "Your health refills for each opponent, but each hits harder than the last.",
    ),
}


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

    _game = "campaign"

    def __init__(
        self,
        *,
        rules: str = "full",
        difficulty: str = "normal",
        seed: int | None = None,
        autosave: bool = False,
    ) -> None:
        super().__init__({"rules": rules, "difficulty": difficulty}, seed, autosave)

    def _options_in(self, view: View) -> dict[str, object]:
        return {"rules": view.run.rules, "difficulty": view.run.difficulty}

    def _introduction(self) -> Markup:
        lines = (tag("li", line) for line in HOW_TO_PLAY[str(self._options["rules"])])
        settings = self._board.settings(self._options)
        return join(
            scenes.office(),
            scenes.panel("How to play", tag("ol", lines), settings, primary("start", "Start")),
        )

    def _front(self) -> Markup:
        return join(
            scenes.office(pic("campaign/bossu", "The Bossu", ".portrait")),
            tag(
                "div.panel.start",
                tag("h1", "Janken Bossu"),
                tag("p", "Five hands. Five colleagues. One corner office."),
                self._start_buttons(),
            ),
        )
