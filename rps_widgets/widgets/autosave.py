"""A solo game in the browser's storage, which all its tabs share."""

import msgspec

from rps_widgets.engine import saves
from rps_widgets.engine.match import Match
from rps_widgets.engine.registry import game_named
from rps_widgets.engine.saves import SaveError
from rps_widgets.widgets.bridge import Bridge


class TabSettings(msgspec.Struct):
    """What one tab keeps over a reload, beside the save."""

    options: dict[str, object] = {}
    toggles: dict[str, bool] = {}  # the board's, such as Sprint
    seed: int | None = None  # of the game that was under way when these were set
    save: str = ""  # this tab's game, if another tab has saved a different one


class Autosave:
    """Reads and writes a game's save in the browser's storage. It does nothing until `on`."""

    def __init__(self, game: str, bridge: Bridge, on: bool) -> None:
        self._game, self._bridge, self._on = game, bridge, on
        if on:
            bridge.memory, bridge.tab_memory = f"save of {game}", f"settings of {game}"
        self.stored: Match | None = None
        """The game that the browser holds, as far as this tab knows."""
        self._written: tuple[Match, int] | None = None  # the match and turn last written
        self._seen: set[int] = set()  # the seeds of other tabs' games

    def read(self, text: str) -> Match | None:
        """Return the game in a text that the browser holds, or raise `SaveError`."""
        self.stored = None
        if text:
            data = text.encode(errors="replace")
            self.stored = open_solo_save(self._game, data, "this browser's saved game")
        return self.stored

    def write(self, match: Match) -> None:
        self.note_written(match)
        if match.over and self.stored and self.stored.seed in self._seen - {match.seed}:
            return  # the stored game is another tab's, so it is kept
        self.stored = None if match.over else match
        self._bridge.remember("" if match.over else match.to_json())

    def write_if_changed(self, match: Match) -> None:
        if self._on and self._written != (match, match.turn):
            self.write(match)

    def note_written(self, match: Match) -> None:
        """Mark this turn as saved, so that `write_if_changed` does not overwrite a later save."""
        self._written = match, match.turn

    def open_own(self, settings: TabSettings) -> Match | None:
        """Return the game that this tab kept for itself, unless the shared one has overtaken it."""
        if not settings.save:
            return None
        own = open_solo_save(self._game, settings.save.encode(), "this tab's saved game")
        if continues(self.stored, own):
            return None
        self._seen.add(self.stored.seed if self.stored else own.seed)
        return own

    def write_settings(self, settings: TabSettings, under_way: Match | None) -> None:
        if self._seen and under_way:
            settings.save = under_way.to_json()
        self._bridge.remember_in_tab(msgspec.json.encode(settings).decode())

    def is_first_sight_of(self, other_game: Match) -> bool:
        is_new = other_game.seed not in self._seen
        self._seen.add(other_game.seed)
        return is_new


def continues(later: Match | None, earlier: Match) -> bool:
    """Return whether `later` is the same game, at the same turn or beyond."""
    return later is not None and later.seed == earlier.seed and later.turn >= earlier.turn


def open_solo_save(game: str, data: bytes, name: str) -> Match:
    """Return a saved match of `game` for one person, or raise a `SaveError` that uses `name`."""
    record = saves.decode(data, name)
    if record.game != game:
        theirs, ours = game_named(record.game).title, game_named(game).title
        raise SaveError(f"{name} is of another game: {theirs}, not {ours}")
    if "person" in record.seats[1:]:
        raise SaveError(f"{name} is of a game between several people")
    return Match(record)
