"""The card game's screen, against the computer. Online, the lobby shows the same board."""

from markupsafe import Markup
from msgspec.structs import asdict

from rps_widgets.games.cards import faces, manual, words
from rps_widgets.games.cards.state import View
from rps_widgets.markup import press, primary, tag
from rps_widgets.widgets.solo import SoloScreen

FAN = ("rock 3", "paper 4", "wild", "scissors 5", "challenge")


class Cards(SoloScreen):
    """Janken Phases: phase rummy against the computer, with the three hands as suits.

    There are 2 to 4 `seats`, and a `quick` game has three phases instead of five. With
    `autosave`, the browser keeps the game and offers to continue it after a reload.

    >>> game = Cards(seats=3, seed=1)
    >>> game.play({"type": "draw", "source": "stock"})
    >>> len(game.view.hand)
    9
    >>> game.close()
    """

    _game = "cards"

    def __init__(
        self,
        *,
        seats: int = 2,
        quick: bool = False,
        seed: int | None = None,
        autosave: bool = False,
    ) -> None:
        super().__init__({"seats": seats, "quick": quick}, seed, autosave)

    def _options_in(self, view: View) -> dict[str, object]:
        return asdict(view.play.options)

    def _front(self) -> Markup:
        return tag(
            "div.panel",
            tag("div.felt.fan", map(faces.face, FAN), aria_hidden="true"),
            tag("h1", "Janken Phases"),
            tag("p", "Collect the groups, lay them down, and be first through the phases."),
            tag("div.buttons", self._board.settings(self._options)),
            self._start_buttons(),
        )

    def _introduction(self) -> Markup:
        steps = tag("ol", (tag("li", line) for line in words.TUTORIAL))
        start = primary("start", "Start")
        return tag("div.panel", tag("h2", "How to play"), steps, manual.SPECIAL_CARDS, start)

    def _scene(self) -> list[Markup]:
        if self._table.over:
            return [*self._board.draw(), tag("div.buttons", primary("restart", "Play again"))]
        title = tag("b", f"Round {len(self.view.play.sheet) + 1}")
        restart = press("restart", "Restart", classes=".button.small")
        return [tag("div.top-bar", title, restart), *self._board.draw()]
