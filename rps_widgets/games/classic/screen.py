"""The classic game's screen."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any

from traitlets import Bool

from rps_widgets.games.classic import settings
from rps_widgets.games.classic.board import Board
from rps_widgets.games.classic.controls import Controls
from rps_widgets.games.classic.history import TimedRecord, timed_record
from rps_widgets.games.classic.opponent import OpponentChoice
from rps_widgets.games.classic.opponent_file import OpponentFile
from rps_widgets.games.classic.referee import Referee
from rps_widgets.games.classic.results import Computed, History, Records, announce_results
from rps_widgets.games.classic.words import Words
from rps_widgets.hands import Hand, Hands, hand_set
from rps_widgets.player import Player
from rps_widgets.widgets.overlays import Answer
from rps_widgets.widgets.screen import Screen

SETTINGS = ["opponent", "rounds", "first_to", "controls", "words", "panel_open"]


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

    opponent = settings.OpponentSetting(help="A level, 'friend', a bot, a file or a function.")
    rounds = settings.Limit(help="The game ends after this many rounds. None is no limit.")
    first_to = settings.Limit(help="The game ends when a score reaches this. None is no limit.")
    controls = settings.ControlNames(help="Which of title, reset, exit, levels and panel to show.")
    words = settings.Phrases(help="Your own phrases. Each key names the phrase to replace.")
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
        controls: Sequence[str] = settings.CONTROLS,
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
        super().__init__("", **kwargs)
        self.add_class("rps-classic")
        self._board = Board(self._referee, self._bridge)
        self._board.picker.on_click(self._guarded(self._click))
        self._build()
        self._draw()
        self.observe(self._follow, SETTINGS)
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
        """Play one round, or one throw between friends. This is every hand's click handler."""
        with self._changing():
            reaction_ms, self._bridge.reaction_ms = self._bridge.reaction_ms, None
            number = len(self._referee.rounds) + 1
            played = self._referee.play(move, reaction_ms)
            self._draw(is_news=True, reveal=True)
            if played:
                announce_results(self)
                for callback in self._round_callbacks:
                    callback(timed_record(number, played))

    def reset(self) -> None:
        """Start again: borders, picture, result, scores, history and what the opponent learnt."""
        with self._changing():
            self._referee.reset()
            self._draw(is_news=True)
            announce_results(self)

    def _click(self, hand: Hand) -> None:
        if not self.over:  # a tap may already be on its way when the last round ends
            self.play(hand)

    def _follow(self, change: Any) -> None:
        """Make the referee and the screen follow a trait that has changed."""
        with self._lock:
            if self.comm is None:  # the game is closed
                return
            self._referee.max_rounds, self._referee.first_to = self.rounds, self.first_to
            if change.name == "opponent":
                choice = self._file.open_if_named(self.opponent)
                if choice != self._referee.opponent.choice:
                    self._referee.change_opponent(choice)
            if change.name in ("controls", "words") or not self._controls.fit_opponent:
                self._build()
            self._draw()
            if not self._referee.is_busy:
                announce_results(self)

    def _follow_score(self, change: Any) -> None:
        if not self._referee.is_busy:  # code has set a score, which may end the game
            self._follow(change)

    def _exit(self) -> None:
        say = self._say
        self._say_goodbye(say("goodbye", score=say.score()), Answer(say("play_again"), self.reset))

    def _end(self) -> None:
        super()._end()
        self._file.close()

    def _build(self) -> None:
        self._say = Words(self._referee, self.words)
        self._lay_out(self._controls.around(self._board.parts(self._say)))

    def _draw(self, is_news: bool = False, reveal: bool = False) -> None:
        if self.comm:  # an observer of the score may have closed the game
            self._controls.draw()
            self._board.draw(is_news, reveal)
