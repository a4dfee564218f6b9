"""A game on the engine against the computer: its front page, its board and its saves."""

from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

from markupsafe import Markup
from msgspec.structs import asdict

from rps_widgets.engine import saves
from rps_widgets.engine.match import Match, checked_options
from rps_widgets.engine.rules import IllegalAction, rules_of
from rps_widgets.engine.saves import SaveError
from rps_widgets.engine.table import LocalTable
from rps_widgets.widgets.board import board_of, with_setting
from rps_widgets.widgets.markup import press, primary, tag
from rps_widgets.widgets.parts import html
from rps_widgets.widgets.screen import Screen
from rps_widgets.widgets.stage import Stage

SAVE_BAR = tag(
    "div.save-bar",
    press("download", "Download save", classes=".button.quiet"),
    press("upload", "Load a save", classes=".button.quiet", data_rps_upload=saves.MAX_BYTES),
)


class SoloScreen(Screen):
    """A game names itself in `_game`, and draws its own `_front` and `_introduction`.

    Its buttons can send "introduce", "start", "continue", "restart" and "set:option:value".
    """

    _game: ClassVar[str]
    _refusals = (IllegalAction, SaveError)

    def __init__(self, options: dict[str, object], seed: int | None, autosave: bool) -> None:
        # The match comes first: if it refuses an argument, no widget is left behind.
        match = Match.start(self._game, seed, **options)
        self._options = asdict(checked_options(self._game, options))
        self._seed = seed
        self._board_type = board_of(self._game)
        self._playing = self._introducing = False
        self._unfinished: Match | None = None  # what "Continue" would resume
        self._sit_down(match)
        super().__init__(rules_of(self._game).title, {}, self._click)
        self.add_class(f"rps-{self._game}")
        self._bridge.add_styles(("stage", *self._board.stylesheets), self._board.pictures)
        self._listen("upload", self._resume_from)
        if autosave:
            self._listen("recall", self._recall)
            self._bridge.memory = f"save of {self._game}"
        self._remembered: tuple[Match, int] | None = None
        self._stage = Stage()
        self._lay_out([self._stage, html(str(SAVE_BAR))])
        self._draw()

    @property
    def view(self) -> Any:
        """What you may know of the game, as `Match.view(0)` gives it."""
        return self._table.view

    def play(self, action: object) -> None:
        """Act as a click would, with an action that `Match.submit` takes."""
        with self._changing():
            self._table.act(action)
            self._playing = True
            self._draw()

    def save(self, path: str | PathLike[str]) -> None:
        """Write the game to a file, whole or not at all."""
        with self._changing():
            self._current.save(path)

    def load(self, path: str | PathLike[str]) -> None:
        """Resume a saved game. On a `SaveError` the running game is untouched."""
        with self._changing():
            self._resume_from(saves.read(Path(path).expanduser()))

    def _front(self) -> Markup:
        """Return the page that is shown before the game."""
        raise NotImplementedError

    def _introduction(self) -> Markup:
        """Return the page after the front page: how to play, and a button that sends "start"."""
        raise NotImplementedError

    def _scene(self) -> list[Markup]:
        """Return the regions of the running game."""
        return self._board.draw()

    def _way_in(self) -> Markup:
        """Return the button for a new game, after "Continue" if there is one to go on with."""
        if self._unfinished:
            new_game = press("introduce", "New game")
            return tag("div.buttons", primary("continue", "Continue"), new_game)
        return tag("div.buttons", primary("introduce", "Play"))

    @property
    def _current(self) -> Match:
        return self._table.match if self._playing else self._unfinished or self._table.match

    def _click(self, click: str) -> None:
        verb, _, argument = click.partition(":")
        if verb == "download":
            self._bridge.download(f"{self._game}.json", self._current.to_json())
        elif not self._playing:
            self._prepare(verb, argument)
        elif verb == "restart":
            self._restart()
        else:
            self._board.receive(click)
        self._draw()

    def _prepare(self, verb: str, argument: str) -> None:
        if verb == "set":
            options = with_setting(self._options, argument)
            self._sit_down(Match.start(self._game, self._seed, **options))
            self._options = options
        elif verb == "continue" and self._unfinished:
            self._sit_down(self._unfinished)
        self._playing = verb == "start" or (verb == "continue" and bool(self._unfinished))
        self._introducing = verb == "introduce" or (self._introducing and verb == "set")

    def _restart(self) -> None:
        """Go back to the front page. A slip of the finger loses nothing: it offers "Continue"."""
        self._unfinished = None if self._table.over else self._table.match
        self._playing = self._introducing = False
        self._seed = None if self._seed is None else (self._seed + 1) % saves.SEED_LIMIT
        self._sit_down(Match.start(self._game, self._seed, **self._options))

    def _sit_down(self, match: Match) -> None:
        self._table = LocalTable(match)
        self._board = self._board_type(self._table)

    def _opened(self, data: bytes) -> Match:
        record = saves.decode(data)
        if record.game != self._game:
            theirs, ours = rules_of(record.game).title, rules_of(self._game).title
            raise SaveError(f"the save is of another game: {theirs}, not {ours}")
        if "person" in record.seats[1:]:
            raise SaveError("the save is of a game between several people")
        return Match(record)

    def _resume_from(self, data: bytes) -> None:
        self._sit_down(self._opened(data))
        self._playing = True
        self._draw()

    def _recall(self, text: str) -> None:
        if not text or self._playing:
            return
        try:
            self._unfinished = self._opened(text.encode(errors="replace"))
        except SaveError as error:
            raise SaveError(f"this browser's saved game cannot be continued: {error}") from None
        self._draw()

    def _draw(self) -> None:
        page = self._introduction if self._introducing else self._front
        regions = self._scene() if self._playing else [page()]
        # The news goes first, or it would wait for the browser to paint the scene.
        self._bridge.show({}, self._board.news() if self._playing else "")
        self._stage.show(regions)
        match = self._table.match
        if self._playing and self._bridge.memory and self._remembered != (match, match.turn):
            self._remembered = match, match.turn
            self._bridge.remember("" if match.over else match.to_json())
