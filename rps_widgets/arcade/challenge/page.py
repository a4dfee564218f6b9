"""The challenge's page: the classic game with a countdown above it, and a card at its end."""

import re

import msgspec

from rps_widgets.arcade.challenge import drawing
from rps_widgets.arcade.challenge.findings import THROWS
from rps_widgets.arcade.challenge.results import PastGames
from rps_widgets.arcade.classic_page import KeptGame
from rps_widgets.common.markup import NOTHING
from rps_widgets.hands import THREE
from rps_widgets.widgets.stage import Stage

SCORE = re.compile(r"([+-]?[0-9]{1,2})[.,;:!?)/]*")  # a link in a chat may end in punctuation
MAX_SHARED_LENGTH = 1000


def _score_in(text: str) -> int | None:
    found = SCORE.fullmatch(text)
    return int(found[1]) if found and abs(int(found[1])) <= THROWS else None


class ChallengePage(KeptGame):
    _stylesheets = ("classic", "stage", "challenge")
    _opponents = ("champion",)

    def __init__(self) -> None:
        self._to_beat: int | None = None
        self._results, self._to_copy = PastGames(), ""
        self._stage: Stage | None = None
        super().__init__("challenge", "hard", rounds=THROWS, controls=[])
        self._stage = Stage()
        _prompt, *board = self._board.parts(self._say)
        self._lay_out([self._stage, *board])
        self.add_class("rps-challenge")
        self._bridge.add_styles((), [*THREE.names, "trophy", "eye"])
        self._bridge.memory = "results of the challenge"
        self._listen("recall", self._read_results, clears=False)
        self._listen("other_tab", self._read_results, clears=False)
        self._listen("form", self._shared)
        self._bridge.click_handlers["again"] = self._guarded(self._play_again)
        self.on_round(lambda _record: self._keep_result())
        self._draw()

    def visit(self, place: str) -> None:
        """Take the score to beat from a link, which anybody may have written."""
        if (score := _score_in(place)) is None:
            self._toast.show("That link holds no score to beat, but you can play.", is_error=False)
        else:
            self._aim_at(score)

    def _aim_at(self, score: int) -> None:
        if score != self._to_beat:  # a game that ended before the link was opened does not count
            self._play_again()
        self._to_beat = score
        self._draw()

    def _text_to_keep(self) -> str:
        goal = "" if self._to_beat is None else f"{self._to_beat}:"
        return goal + super()._text_to_keep()

    def _recall(self, text: str) -> None:
        """Restore the game and its score to beat, and then follow the link that opened the page."""
        goal, _, game = text.rpartition(":")
        from_link = self._to_beat
        super()._recall(game)
        self._to_beat = _score_in(goal)
        if from_link is not None:
            self._aim_at(from_link)
        self._draw()

    def _read_results(self, text: str) -> None:
        try:
            self._results = msgspec.json.decode(text or "{}", type=PastGames)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            self._toast.show("The results saved in this browser are damaged.", is_error=True)
        self._draw()

    def _keep_result(self) -> None:
        if self.over:
            self._results.add(drawing.result_of(self._referee.rounds))
            self._bridge.remember(msgspec.json.encode(self._results).decode())
            self._draw()
            self._bridge.news = drawing.spoken_card(self._referee.rounds, self._to_beat)

    def _play_again(self) -> None:
        if self.over:
            self._to_copy = ""
            self.reset()

    def _shared(self, _form: str, fields: dict[str, str]) -> None:
        self._to_copy = fields.get("not_copied", "")[:MAX_SHARED_LENGTH]
        if not self._to_copy:
            self._toast.show("Copied. Paste it to a friend.", is_error=False)
        self._draw()

    def _draw(self, is_news: bool = False, reveal: bool = False) -> None:
        super()._draw(is_news, reveal)
        if self.ended or not self._stage:
            return
        rounds = self._referee.rounds
        if not self.over:
            self._stage.show([drawing.countdown(rounds, self._to_beat, self._results)])
            return
        self._stage.show(
            [
                drawing.card(rounds, self._to_beat),
                drawing.buttons(rounds),
                drawing.to_copy(self._to_copy) if self._to_copy else NOTHING,
                drawing.history(self._results),
            ]
        )
