"""The classic game's screen."""

import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from os import PathLike
from typing import cast

from rps_widgets.common import assets
from rps_widgets.common.text import capitalized
from rps_widgets.games.classic import words
from rps_widgets.games.classic.history import (
    RESULTS,
    Record,
    TimedRecord,
    timed_record,
    to_csv,
    to_records,
)
from rps_widgets.games.classic.insights.panel import InsightsPanel
from rps_widgets.games.classic.opponent import LEVELS, OpponentChoice, is_file, name_of
from rps_widgets.games.classic.referee import Referee
from rps_widgets.hands import Hand, Hands, hand_set
from rps_widgets.player import Player
from rps_widgets.widgets.bridge import Attributes
from rps_widgets.widgets.hand_picker import HandPicker
from rps_widgets.widgets.parts import button, html, image, label, row
from rps_widgets.widgets.scoreboard import Scoreboard
from rps_widgets.widgets.screen import Screen
from rps_widgets.widgets.switch import Switch

ATTRIBUTES: Attributes = {
    ".rps-reset": {"aria-label": "Reset", "aria-keyshortcuts": "R"},
    ".rps-exit": {"aria-label": "Exit", "aria-keyshortcuts": "X"},
}


def levels(first: OpponentChoice) -> list[tuple[str, OpponentChoice]]:
    """Return the opponent switch's options: the three levels, and `first` if it is another."""
    own = [] if first in LEVELS.values() else [(name_of(first), first)]
    return [*((level.capitalize(), bot) for level, bot in LEVELS.items()), *own]


def _choice_of(
    opponent: OpponentChoice | PathLike[str], hands: Hands, seed: int | None, resources: ExitStack
) -> OpponentChoice:
    if is_file(opponent):
        if sys.platform == "emscripten":
            raise ValueError("a file needs a process, which a browser lacks: pass its function")
        from rps_widgets.runner.bot_process import open_bot  # most games need no process

        return resources.enter_context(closing(open_bot(opponent, hands, seed)))
    return name_of(opponent) if isinstance(opponent, str) else cast(OpponentChoice, opponent)


class RpsGame(Screen):
    """Rock, paper, scissors against the computer: a widget to display or to put in a layout.

    `opponent` is a level ("easy", "normal", "hard"), a name from `bots.names()`, a bot, a bot's
    file, or a function `play(mine, theirs)` that returns a move's name. `hands` is 3, 5 or your own
    `Hands`. With a `seed`, an opponent given by name or file answers the same moves in the same
    way. The game ends after so many `rounds`, or when a score reaches `first_to`.

    >>> game = RpsGame(opponent=lambda mine, theirs: "rock")
    >>> game.play("paper")
    >>> game.human.score, str(game.computer)
    (1, 'rock')
    >>> game.close()
    """

    _stylesheets: tuple[str, ...] = ("classic", "insights", "lead_chart")

    def __init__(
        self,
        opponent: OpponentChoice | PathLike[str] = "random",
        *,
        hands: int | Hands = 3,
        seed: int | None = None,
        rounds: int | None = None,
        first_to: int | None = None,
    ) -> None:
        hands = hand_set(hands)
        with ExitStack() as resources:
            choice = _choice_of(opponent, hands, seed, resources)
            # The referee comes first: if it refuses an argument, no widget is left behind.
            self._referee = Referee(choice, hands, seed, rounds, first_to)
            self._resources = resources.pop_all()
        self._round_callbacks: list[Callable[[TimedRecord], object]] = []
        self._reaction_ms: int | None = None  # of the click that is being played
        super().__init__(words.NAME, ATTRIBUTES)
        self.add_class("rps-classic")

        self._picker = HandPicker(hands, _bridge=self._bridge)
        self._picker.on_click(self._guarded(self._click))
        self._prompt = label(words.prompt(self._referee), "rps-prompt")
        self._reply = image("question", "rps-reply", "rps-reveal")
        self._result = label("", "rps-result", "rps-reveal")
        self._scores = Scoreboard(
            {"Your Score:": self.human, "Computer Score:": self.computer}, _bridge=self._bridge
        )
        self._levels = Switch("Opponent", levels(choice), self._guarded(self._change_opponent))
        self._insights = InsightsPanel(
            self._referee, self._guarded(self._toggle_insights), self._guarded(self._download)
        )
        reset = button("Reset", self._guarded(self.reset), "rps-reset")
        leave = button("Exit", self._guarded(self._exit), "rps-exit")
        computer = row([label("Computer chooses:"), self._reply], "rps-computer")
        self._board = [self._picker, computer, self._result, self._scores]
        self._lay_out(
            [
                label(words.title(hands), "rps-title"),
                self._prompt,
                *self._board,
                *([] if hands.is_built_in else [html(words.rules(hands), "rps-beats")]),
                row([reset, leave], "rps-actions"),
                self._levels,
                self._insights,
            ]
        )
        self._draw()

    @property
    def human(self) -> Player:
        """The person. Observe `game.human.score` or `game.human.move` to follow the game."""
        return self._referee.human

    @property
    def computer(self) -> Player:
        """The computer."""
        return self._referee.computer

    @property
    def history(self) -> list[Record]:
        """The rounds since the last reset, as records that `pandas.DataFrame` accepts."""
        with self._lock:
            return to_records(self._referee.rounds)

    @property
    def over(self) -> bool:
        """Whether all `rounds` are played, or a score has reached `first_to`."""
        return self._referee.is_over

    def on_round(self, callback: Callable[[TimedRecord], object]) -> None:
        """Call `callback` after every round, with its record, its `time` and its `reaction_ms`."""
        if not callable(callback):
            raise TypeError(f"on_round takes a function, not {callback!r:.60}")
        self._round_callbacks.append(callback)

    def play(self, move: str | Hand) -> None:
        """Play one round. This is the click handler of every hand."""
        with self._changing():
            reaction_ms, self._reaction_ms = self._reaction_ms, None
            # These are noted first, because an observer of the score may reset the game.
            rounds, number = self._referee.rounds, len(self._referee.rounds) + 1
            self._referee.play(move, reaction_ms)
            self._draw(words.news(self._referee), reveal=True)
            for callback in self._round_callbacks:
                callback(timed_record(number, rounds[number - 1]))

    def reset(self) -> None:
        """Start again: borders, picture, result, scores, history and what the opponent learnt."""
        with self._changing():
            self._referee.reset()
            self._draw(words.news(self._referee))

    def _click(self, hand: Hand) -> None:
        if not self.over:  # a tap may already be on its way when the last round ends
            self._reaction_ms = self._bridge.reaction_ms
            self.play(hand)

    def _change_opponent(self, choice: OpponentChoice) -> None:
        if choice != self._referee.opponent.choice:
            self._referee.change_opponent(choice)
            self._draw()

    def _toggle_insights(self) -> None:
        self._insights.toggle()
        self._draw()

    def _download(self) -> None:
        self._bridge.download("rps-history.csv", to_csv(self._referee.rounds))

    def _exit(self) -> None:
        self._say_goodbye(words.goodbye(self._referee))

    def _end(self) -> None:
        super()._end()
        self._resources.close()

    def _draw(self, news: str | None = None, reveal: bool = False) -> None:
        """Make the screen show the referee's state. The score labels follow by their links."""
        if self.ended:  # an observer of the score may have closed the game
            return
        last = self._referee.last_round
        hands = self._referee.hands
        self._reply.value = (
            hands.picture(last.computer.value) if last else assets.picture("question")
        )
        self._result.value = words.VERDICTS[last.outcome] if last else ""
        self._prompt.value = words.prompt(self._referee)
        self._insights.draw()
        switches = self._levels.attributes(self._referee.opponent.choice)
        with self._bridge.hold_sync():
            self._picker.value, self._picker.disabled = last.human if last else None, self.over
            self._bridge.steady_attributes = (
                self._bridge.steady_attributes | switches | self._insights.attributes()
            )
            self._bridge.show(self._live_attributes(), news, reveal)

    def _live_attributes(self) -> Attributes:
        last = self._referee.last_round
        return {
            ".rps-reply": {"alt": capitalized(str(last.computer)) if last else "Question mark"},
            ".rps-result": {
                "data-result": RESULTS[last.outcome] if last else "",
                "data-caption": words.caption(self._referee),
            },
        }
