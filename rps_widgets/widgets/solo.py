"""A game on the engine against the computer: its front page, its board and its saves."""

from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
from markupsafe import Markup
from msgspec.structs import asdict

from rps_widgets.engine import saves
from rps_widgets.engine.board import with_setting
from rps_widgets.engine.game import Game
from rps_widgets.engine.local_table import LocalTable
from rps_widgets.engine.match import Match, checked_options
from rps_widgets.engine.rules import IllegalAction
from rps_widgets.engine.saves import SaveError
from rps_widgets.markup import join, press, primary, tag
from rps_widgets.widgets.autosave import Autosave, TabSettings, continues, open_solo_save
from rps_widgets.widgets.footer import footer, rules_and_keys
from rps_widgets.widgets.overlays import Answer
from rps_widgets.widgets.parts import html
from rps_widgets.widgets.screen import Screen
from rps_widgets.widgets.stage import Stage


class SoloScreen(Screen):
    """Shows the `solo` pages of a game's declaration, and then its board.

    Their buttons can send "introduce", "start", "continue" and "set:option:value". In a game,
    "restart" goes to the front page, and after its end "again" starts another at once.
    """

    _refusals = (IllegalAction, SaveError)

    def __init__(
        self, game: Game, options: dict[str, object], seed: int | None, autosave: bool
    ) -> None:
        if game.solo is None:
            raise ValueError(f"{game.title} is played only at online tables")
        self._game, self._pages = game, game.solo
        # The match comes first: if it refuses an argument, no widget is left behind.
        match = Match.start(game.name, seed, **options)
        self._options = asdict(checked_options(game.name, {**game.preselected, **options}))
        self._seed = seed
        self._playing = self._introducing = self._shows_rules = False
        self._unfinished: Match | None = None  # what "Continue" would resume
        self._recalled = TabSettings()
        self._toggles: dict[str, bool] = {}
        self._options_seed: int | None = None  # of the game under way when they were set
        self._sit_down(match)
        super().__init__(game.title, {}, self._click)
        self.add_class(f"rps-{game.name}")
        self.add_class("rps-wide")
        self._bridge.add_styles(("stage", *game.stylesheets), game.pictures)
        self._listen("upload", self._upload)
        self._autosave = Autosave(game.name, self._bridge, on=autosave)
        if autosave:
            self._listen("recall_tab", self._recall_settings)
            self._listen("recall", self._recall)
            self._listen("other_tab", self._follow_other_tab)
        self._stage, self._footer = Stage(), html("")
        self._lay_out([self._stage, self._footer])
        self._draw()

    @property
    def view(self) -> Any:
        """What you may know of the game, as `Match.view(0)` gives it."""
        return self._table.view

    def play(self, action: object) -> None:
        """Act as a click would, with an action that `Match.submit` takes."""
        with self._changing():
            self._table.act(action)
            self._options = self._pages.options_in(self.view)
            self._playing, self._unfinished, self._shows_rules = True, None, False
            self._draw()

    def save(self, path: str | PathLike[str]) -> None:
        """Write the game to a file atomically."""
        with self._changing():
            self._current.save(path)

    def load(self, path: str | PathLike[str]) -> None:
        """Resume a saved game. On a `SaveError` the running game is untouched."""
        file = Path(path).expanduser()
        with self._changing():
            self._resume(open_solo_save(self._game.name, saves.read(file), saves.quoted(file.name)))

    # Clicks

    def _click(self, click: str) -> None:
        verb, _, argument = click.partition(":")
        if verb == "download":
            self._bridge.download(f"{self._game.name}.json", self._current.to_json())
        elif verb == "rules" or self._shows_rules:
            self._shows_rules = verb == "rules"
        elif not self._playing:
            self._prepare(verb, argument)
        elif verb == "again" and self._table.over:
            self._restart()
            self._prepare("start", "")
        elif verb == "restart":
            self._restart()
        else:
            self._board.receive(click)
        self._draw()

    def _prepare(self, verb: str, argument: str) -> None:
        if verb == "set":
            self._choose(with_setting(self._options, argument))
        elif verb == "continue" and self._unfinished:
            self._resume(self._unfinished)
        elif verb == "start":
            if self._options != self._pages.options_in(self.view):  # some were only preselected
                self._choose(self._options)
            self._playing, self._unfinished = True, None
            self._toggles.clear()
        self._introducing = verb == "introduce" or (self._introducing and verb == "set")

    def _choose(self, options: dict[str, object]) -> None:
        """Create a new match with these options, which "Start" will begin."""
        self._sit_down(Match.start(self._game.name, self._seed, **options))
        self._options = asdict(checked_options(self._game.name, options))

    def _restart(self) -> None:
        """Go back to the front page. It offers "Continue", so a stray click loses nothing."""
        self._unfinished = self._under_way
        self._playing = self._introducing = False
        self._seed = None if self._seed is None else (self._seed + 1) % saves.SEED_LIMIT
        self._choose(self._options)

    def _resume(self, match: Match) -> None:
        self._sit_down(match)
        self._options = self._pages.options_in(match.view(0))
        self._playing, self._unfinished, self._shows_rules = True, None, False
        self._draw()

    def _sit_down(self, match: Match) -> None:
        self._table = LocalTable(match)
        self._board = self._game.board(self._table)
        self._board.toggles = self._toggles

    @property
    def _under_way(self) -> Match | None:
        """The game that is being played, or else the one that "Continue" would resume."""
        return self._table.match if self._playing and not self._table.over else self._unfinished

    @property
    def _current(self) -> Match:
        return self._table.match if self._playing else self._unfinished or self._table.match

    def _unfinished_work(self) -> str:
        return f"your game of {self._game.title}" if self._under_way else ""

    # Saves

    def _upload(self, filename: str, data: bytes) -> None:
        name = saves.quoted(filename)
        match, old = open_solo_save(self._game.name, data, name), self._under_way
        if old is None or old.to_json() == match.to_json():
            self._resume(match)
            return
        question = f"Load {name}? It takes the place of the game that you have not finished."
        self._ask(question, Answer("Keep my game"), Answer("Load", partial(self._resume, match)))

    def _recall_settings(self, text: str) -> None:
        if text and not self._playing:
            with suppress(ValueError):  # settings that cannot be read are only forgotten
                settings = self._recalled = msgspec.json.decode(text, type=TabSettings)
                self._choose(settings.options)
                self._toggles.update(settings.toggles)
                self._options_seed = settings.seed

    def _recall(self, text: str) -> None:
        try:
            if not self._playing:
                shared = self._autosave.read(text)
                self._offer(self._autosave.open_own(self._recalled) or shared)
        finally:
            self._draw()

    def _offer(self, saved: Match | None) -> None:
        """Offer a saved game as "Continue", and show its options unless others were set since."""
        self._unfinished = saved
        if saved and saved.seed != self._options_seed and not self._playing:
            self._choose(self._pages.options_in(saved.view(0)))

    def _follow_other_tab(self, text: str) -> None:
        """Keep up with what another tab has saved, so that this one never saves an older turn."""
        before, theirs = self._autosave.stored, self._autosave.read(text)
        own = self._table.match
        if not self._playing or own.over:
            self._offer(theirs)
        elif continues(theirs, own):
            self._take_over("This game has moved on in another tab.")
        elif theirs is None:  # the other tab's game is over
            if continues(before, own):
                self._toast.show("Another tab has played its game to the end.", is_error=False)
            else:
                self._autosave.write(own)
        elif self._autosave.is_first_sight_of(theirs):
            self._ask(
                "Another tab has saved a different game. Only one is kept once both tabs close.",
                Answer("Keep this one", partial(self._autosave.write, own)),
                Answer("Go to the other", partial(self._take_over, "This is the other game.")),
            )
        self._draw()

    def _take_over(self, news: str) -> None:
        theirs = self._autosave.stored
        if theirs and theirs.to_json() != self._table.match.to_json():
            self._autosave.note_written(theirs)
            self._resume(theirs)
            self._toast.show(news, is_error=False)

    # Drawing

    def _start_buttons(self) -> Markup:
        """Return the button for a new game, after "Continue" if there is one to go on with."""
        if not self._unfinished:
            return tag("div.buttons", primary("introduce", "Play"))
        summary = self._board.summary(self._pages.options_in(self._unfinished.view(0)))
        return join(
            tag("div.buttons", primary("continue", "Continue"), press("introduce", "New game")),
            tag("small.soft", f"Game to continue: {summary}"),
        )

    def _regions(self) -> list[Markup]:
        if self._shows_rules:
            return [rules_and_keys(self._game, self._pages.keys)]
        if self._playing:
            return self._pages.scene(self._board)
        settings = self._board.settings(self._options)
        if self._introducing:
            return [self._pages.introduction(settings, self._options)]
        return [self._pages.front(settings, self._start_buttons())]

    def _draw(self) -> None:
        # The news goes first, or it would wait for the browser to paint the scene.
        self._bridge.show({}, self._board.news() if self._playing else "")
        self._stage.show(self._regions())
        self._footer.value = str(footer(self._board.summary(self._options), self._pages.keys))
        if self._playing:
            self._autosave.write_if_changed(self._table.match)
        self._options_seed = self._under_way.seed if self._under_way else None
        settings = TabSettings(self._options, self._toggles, self._options_seed)
        self._autosave.write_settings(settings, self._under_way)
