"""A solo game in the browser's storage, which all its tabs share."""

import msgspec

from rps_widgets.engine import saves
from rps_widgets.engine.match import Match
from rps_widgets.engine.registry import game_named
from rps_widgets.engine.saves import SaveError
from rps_widgets.widgets.app_bridge import AppBridge

MAX_ENDED = 50  # finished games to remember, for tabs that were asleep when they ended


class TabSettings(msgspec.Struct):
    """What one tab keeps over a reload, beside the save."""

    options: dict[str, object] = {}
    toggles: dict[str, bool] = {}  # the board's, such as Sprint
    seed: int | None = None  # of the game that was under way when these were set
    save: str = ""  # this tab's game, while the browser's save is of another


class Autosave:
    """Reads and writes a game's one save in the browser. It does nothing unless it is `on`.

    Only the match that is `stored` may write over the save. Any other needs `replace_with`.
    """

    def __init__(self, game: str, bridge: AppBridge, on: bool) -> None:
        self._game, self._bridge = game, bridge
        if on:
            bridge.memory, bridge.tab_memory = f"save of {game}", f"settings of {game}"
        self.stored: Match | None = None
        """The game that the browser holds, as far as this tab knows."""
        self._text: str | None = None  # None until the browser has said what it holds

    def read(self, text: str) -> Match | None:
        """Return the game in a text that the browser holds, or raise `SaveError`."""
        if text != self._text or not self.stored:
            self._text, self.stored = text, None
            if data := text.encode(errors="replace"):
                self.stored = open_solo_save(self._game, data, "this browser's saved game")
        return self.stored

    def holds_other_than(self, match: Match) -> bool:
        """Return whether saving `match` would erase another game, even one that does not open."""
        return bool(self._text) and self.stored is not match

    def has_ended(self, match: Match) -> bool:
        """Return whether a tab has played this game to its end."""
        return str(match.seed) in self._bridge.note.split()

    def replace_with(self, match: Match) -> None:
        """Save `match` in the place of the stored game, as the player has chosen."""
        self.stored = match
        self.write(match)

    def write(self, match: Match) -> None:
        """Save a turn, or remove the save of a game that is over. Another game's save is kept."""
        may_write = self._text is not None and not self.holds_other_than(match)
        text = "" if match.over else match.to_json()
        if may_write and text != self._text:
            self._text, self.stored = text, None if match.over else match
            ended = [seed for seed in self._bridge.note.split() if seed != str(match.seed)]
            if match.over:
                ended.append(str(match.seed))
            self._bridge.note = " ".join(ended[-MAX_ENDED:])
            self._bridge.remember(text)

    def write_settings(self, settings: TabSettings, under_way: Match | None) -> None:
        if under_way and under_way is not self.stored:
            settings.save = under_way.to_json()
        self._bridge.remember_in_tab(msgspec.json.encode(settings).decode())


def continues(later: Match | None, earlier: Match) -> bool:
    """Return whether `later` is the same game, at the same turn or beyond."""
    return later is not None and later.seed == earlier.seed and later.turn >= earlier.turn


def open_solo_save(game: str, data: bytes, name: str) -> Match:
    """Return a saved match of `game` for one person, or raise a `SaveError` that uses `name`."""
    record = saves.decode(data, name)
    if record.game != game:
        theirs, ours = game_named(record.game).title, game_named(game).title
        raise SaveError(f"{name} is from another game: {theirs}, not {ours}")
    if "person" in record.seats[1:]:
        raise SaveError(f"{name} is from a game between several people")
    return Match(record)
