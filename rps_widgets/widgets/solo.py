"""A game on the engine against the computer: its front page, its board and its saves."""

from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
import traitlets
from markupsafe import Markup
from msgspec.structs import asdict

from rps_widgets.common.markup import join, press, primary, tag
from rps_widgets.engine import saves
from rps_widgets.engine.board import with_setting
from rps_widgets.engine.game import Game
from rps_widgets.engine.local_table import LocalTable
from rps_widgets.engine.match import Match, checked_options
from rps_widgets.engine.rules import IllegalAction
from rps_widgets.engine.saves import SaveError
from rps_widgets.widgets.app_screen import AppScreen
from rps_widgets.widgets.autosave import Autosave, TabSettings, continues, open_solo_save
from rps_widgets.widgets.footer import footer, rules_and_keys
from rps_widgets.widgets.overlays import Answer
from rps_widgets.widgets.parts import html
from rps_widgets.widgets.stage import Stage


class SoloScreen(AppScreen):
    """Shows the `solo` pages of a game's declaration, and then its board.

    Their buttons can send "introduce", "back", "start", "continue" and "set:option:value". In a
    game, "restart" goes to the front page, and after its end "again" starts another at once.
    """

    view = traitlets.Any(read_only=True, help="What you may know, as `Match.view(0)` gives it.")
    over = traitlets.Bool(read_only=True, help="Whether the game has been played to its end.")

    _refusals = (IllegalAction, SaveError)

    def __init__(
        self,
        game: Game,
        options: dict[str, object],
        seed: int | None,
        autosave: bool,
        **kwargs: Any,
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
        self._toggles: dict[str, bool] = {}
        self._options_seed: int | None = None  # of the game under way when they were set
        self._sit_down(match)
        super().__init__(game.title, self._click, **kwargs)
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

    def play(self, action: object) -> None:
        """Act as a click would, with an action that `Match.submit` takes."""
        with self._changing():
            self._table.act(action)
            self._options = self._pages.options_in(self._table.view)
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
            match = open_solo_save(self._game.name, saves.read(file), saves.quoted(file.name))
            self._replace_with(match)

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
            self._confirm("Start a new game?", Answer("Start anew", self._start))
        self._introducing = verb == "introduce" or (self._introducing and verb == "set")

    def _start(self) -> None:
        if self._options != self._pages.options_in(self._table.view):  # some were only preselected
            self._choose(self._options)
        self._toggles.clear()
        self._replace_with(self._table.match)

    def _confirm(self, question: str, replace: Answer) -> None:
        """Do what `replace` says, but ask first if that would cost an unfinished game."""
        if self._under_way:
            cost = "It will replace your unfinished game."
            self._ask(f"{question} {cost}", Answer("Keep my game"), replace)
        else:
            replace.then()

    def _replace_with(self, match: Match) -> None:
        """Give up the game under way. If the browser holds yet another, `_save` asks about that."""
        if self._under_way and self._under_way is self._autosave.stored:
            self._autosave.replace_with(match)
        self._resume(match)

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
    def _is_running(self) -> bool:
        return self._playing and not self._table.over

    @property
    def _under_way(self) -> Match | None:
        """The game that is being played, or else the one that "Continue" would resume."""
        return self._table.match if self._is_running else self._unfinished

    @property
    def _current(self) -> Match:
        return self._table.match if self._playing else self._unfinished or self._table.match

    def unfinished_work(self) -> str:
        return f"your game of {self._game.title}" if self._under_way else ""

    # Saves

    def _upload(self, filename: str, data: bytes) -> None:
        name = saves.quoted(filename)
        match, old = open_solo_save(self._game.name, data, name), self._under_way
        if old and old.to_json() == match.to_json():
            self._resume(old)
        else:
            self._confirm(f"Load {name}?", Answer("Load", partial(self._replace_with, match)))

    def _recall_settings(self, text: str) -> None:
        if text and not self._playing:
            with suppress(ValueError):  # settings that cannot be read are only forgotten
                settings = msgspec.json.decode(text, type=TabSettings)
                self._choose(settings.options)
                self._toggles.update(settings.toggles)
                self._options_seed = settings.seed
                if save := settings.save.encode():
                    self._unfinished = open_solo_save(self._game.name, save, "this tab's game")

    def _follow_other_tab(self, text: str) -> None:
        own = self._under_way
        is_erased = not text and own is self._autosave.stored
        if own and (is_erased or self._autosave.has_ended(own)):
            if self._is_running:
                self._restart()
            self._unfinished = None
            self._toast.show("This game has ended in another tab.", is_error=False)
        self._recall(text)

    def _recall(self, text: str) -> None:
        """Keep up with the browser's save, so that this tab never plays on from an older turn."""
        self._close_question()  # it was about a save that has changed since
        if self._unfinished and self._autosave.has_ended(self._unfinished):
            self._unfinished = None
        own = self._under_way
        is_only_here = own and own is not self._autosave.stored
        try:
            theirs = self._autosave.read(text)
            is_same_game = own and continues(theirs, own)
            if not self._is_running and (is_same_game or not is_only_here):
                self._offer(theirs)
            elif is_same_game and theirs is not own:
                self._take_over("This game has moved on in another tab.")
        finally:
            self._draw()

    def _offer(self, saved: Match | None) -> None:
        """Offer a saved game as "Continue", and show its options unless others were set since."""
        self._unfinished = saved
        if saved and saved.seed != self._options_seed and not self._playing:
            self._choose(self._pages.options_in(saved.view(0)))

    def _take_over(self, news: str) -> None:
        if theirs := self._autosave.stored:
            self._resume(theirs)
            self._toast.show(news, is_error=False)
        else:  # it does not open here, so it can only be left alone
            self._restart()
            self._draw()

    def _save(self) -> None:
        match = self._current
        if self._is_running and self._autosave.holds_other_than(match):
            self._ask(
                "This browser has saved a different game, and has room for only one.",
                Answer("Keep the other", partial(self._take_over, "This is the other game.")),
                Answer("Keep this one", partial(self._autosave.replace_with, match)),
            )
        elif self._playing or self._unfinished:
            self._autosave.write(match)
        self._options_seed = self._under_way.seed if self._under_way else None
        settings = TabSettings(self._options, self._toggles, self._options_seed)
        self._autosave.write_settings(settings, self._under_way)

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
        # Only the front page has room for the title, but a screen reader needs it on every page.
        title = tag("h1.visually-hidden", self._game.title)
        if self._shows_rules:
            return [title, rules_and_keys(self._game, self._pages.keys)]
        if self._playing:
            return [title, *self._pages.scene(self._board)]
        settings = self._board.settings(self._options)
        if self._introducing:
            return [title, self._pages.introduction(settings, self._options)]
        return [self._pages.front(settings, self._start_buttons())]

    def _draw(self) -> None:
        # The news goes first, or it would wait for the browser to paint the scene.
        self._bridge.show({}, self._board.news() if self._playing else "")
        self._stage.show(self._regions())
        self._footer.value = str(footer(self._board.summary(self._options), self._pages.keys))
        self._save()
        with self.hold_trait_notifications():  # an observer of either then sees both
            self.set_trait("view", self._table.view)
            self.set_trait("over", self._table.over)
