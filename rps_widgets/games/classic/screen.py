"""The classic game's screen."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any

from traitlets import Bool

from rps_widgets.common import assets
from rps_widgets.games.classic.controls import Controls
from rps_widgets.games.classic.history import TimedRecord, timed_record
from rps_widgets.games.classic.opponent import OpponentChoice
from rps_widgets.games.classic.opponent_file import OpponentFile
from rps_widgets.games.classic.referee import Referee
from rps_widgets.games.classic.results import Computed, History, Records, announce_results
from rps_widgets.games.classic.settings import (
    CONTROLS,
    ControlNames,
    Limit,
    OpponentSetting,
    Phrases,
)
from rps_widgets.games.classic.words import Words
from rps_widgets.hands import Hand, Hands, hand_set
from rps_widgets.player import Player
from rps_widgets.widgets.hand_picker import HandPicker
from rps_widgets.widgets.parts import image, label, row
from rps_widgets.widgets.scoreboard import Scoreboard
from rps_widgets.widgets.screen import Screen


class RpsGame(Screen):
    """Rock, paper, scissors: a widget to display, to put in a layout, and to link to others.

    `hands` is 3, 5 or your own `Hands`. With a `seed`, an opponent given by name or file answers
    the same moves in the same way. The other arguments are traits, which you may set at any time.

    >>> game = RpsGame(opponent=lambda mine, theirs: "rock")
    >>> game.play("paper")
    >>> game.human.score, str(game.computer), game.result
    (1, 'rock', 'win')
    >>> game.close()
    """

    opponent = OpponentSetting(help="A level, or a bot, its name, its file or its function.")
    rounds = Limit(help="The game ends after so many rounds. None is no limit.")
    first_to = Limit(help="The game ends when a score reaches this. None is no limit.")
    controls = ControlNames(help=f"The parts that are shown around the board: any of {CONTROLS}.")
    words = Phrases(help="Your own phrases, by the keys of those that they replace.")
    panel_open = Bool(help="Whether the panel below the game is open.")

    history = History(help="The rounds since the last reset, as records for `pandas.DataFrame`.")
    result = Computed(lambda game: game._referee.result, None, help="How the last round went.")
    over = Computed(lambda game: game._referee.is_over, False, help="Whether a limit is reached.")

    _stylesheets: tuple[str, ...] = ("classic", "insights", "lead_chart")

    def __init__(
        self,
        opponent: OpponentChoice | PathLike[str] = "random",
        *,
        hands: int | Hands = 3,
        seed: int | None = None,
        rounds: int | None = None,
        first_to: int | None = None,
        controls: Sequence[str] = CONTROLS,
        words: Mapping[str, str] = {},
        **kwargs: Any,
    ) -> None:
        # The settings come first: if one is refused, no widget is left behind.
        self._hands = hand_set(hands)
        self.opponent, self.rounds, self.first_to = opponent, rounds, first_to
        self.controls, self.words = controls, words
        self._file = OpponentFile(self._hands, seed)
        self._referee = Referee(self._file.open_if_named(opponent), self._hands, seed)
        self._referee.max_rounds, self._referee.first_to = rounds, first_to
        self._records = Records()
        self._round_callbacks: list[Callable[[TimedRecord], object]] = []
        self._controls = Controls(self)
        super().__init__("", {}, **kwargs)
        self.add_class("rps-classic")
        self._build()
        self._draw()
        self.observe(self._follow, ["opponent", "rounds", "first_to", "controls", "words"])
        self.observe(self._follow, "panel_open")
        for player in (self.human, self.computer):
            player.observe(self._follow_score, "score")

    @property
    def human(self) -> Player:
        """The person. Observe `game.human.score` or `game.human.move` to follow the game."""
        return self._referee.human

    @property
    def computer(self) -> Player:
        """The computer."""
        return self._referee.computer

    def on_round(self, callback: Callable[[TimedRecord], object], remove: bool = False) -> None:
        """Call `callback` after every round, with its record, its `time` and its `reaction_ms`."""
        if not callable(callback):
            raise TypeError(f"on_round takes a function, not {callback!r:.60}")
        others = [other for other in self._round_callbacks if other != callback]
        self._round_callbacks = others if remove else [*others, callback]

    def play(self, move: str | Hand) -> None:
        """Play one round. This is the click handler of every hand."""
        with self._changing():
            reaction_ms, self._bridge.reaction_ms = self._bridge.reaction_ms, None
            number = len(self._referee.rounds) + 1
            played = self._referee.play(move, reaction_ms)
            self._draw(self._say.news(), reveal=True)
            announce_results(self)
            for callback in self._round_callbacks:
                callback(timed_record(number, played))

    def reset(self) -> None:
        """Start again: borders, picture, result, scores, history and what the opponent learnt."""
        with self._changing():
            self._referee.reset()
            self._draw(self._say.news())
            announce_results(self)

    def _click(self, hand: Hand) -> None:
        if not self.over:  # a tap may already be on its way when the last round ends
            self.play(hand)

    def _follow(self, change: Any) -> None:
        """Make the referee and the screen follow a trait that has changed."""
        with self._lock:
            if self.ended:
                return
            self._referee.max_rounds, self._referee.first_to = self.rounds, self.first_to
            if change.name == "opponent":
                choice = self._file.open_if_named(self.opponent)
                if choice != self._referee.opponent.choice:
                    self._referee.change_opponent(choice)
            if change.name in ("controls", "words") or not self._controls.offers_opponent:
                self._build()
            self._draw()
            if not self._referee.is_busy:
                announce_results(self)

    def _follow_score(self, change: Any) -> None:
        if not self._referee.is_busy:  # code has set a score, which may end the game
            self._follow(change)

    def _exit(self) -> None:
        self._say_goodbye(self._say.goodbye())

    def _end(self) -> None:
        super()._end()
        self._file.close()

    def _build(self) -> None:
        say = self._say = Words(self._referee, self.words)
        self._prompt = label("", "rps-prompt")
        self._picker = HandPicker(self._hands, _bridge=self._bridge)
        self._picker.on_click(self._guarded(self._click))
        self._picker._describe(say.border)
        self._reply = image("question", "rps-reply", "rps-reveal")
        self._result = label("", "rps-result", "rps-reveal")
        self._scores = Scoreboard(
            {say("your_score"): self.human, say("computer_score"): self.computer},
            _bridge=self._bridge,
        )
        computer = row([label(say("computer_chooses")), self._reply], "rps-computer")
        self._board = [self._picker, computer, self._result, self._scores]
        self._lay_out(self._controls.around([self._prompt, *self._board]))

    def _draw(self, news: str | None = None, reveal: bool = False) -> None:
        """Make the screen show the referee's state. The score labels follow by their links."""
        if self.ended:  # an observer of the score may have closed the game
            return
        last = self._referee.last_round
        self._reply.value = (
            self._hands.picture(last.computer.value) if last else assets.picture("question")
        )
        self._result.value = self._say.result()
        self._prompt.value = self._say.prompt()
        with self._bridge.hold_sync():
            self._picker.value, self._picker.disabled = last and last.human, self.over
            self._bridge.describe(self._controls.draw())
            result = {"data-result": self.result or "", "data-caption": self._say.caption()}
            marks = {".rps-reply": {"alt": self._say.reply()}, ".rps-result": result}
            self._bridge.show(marks, news, reveal)
