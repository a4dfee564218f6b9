"""The trait types of a game's settings. Each refuses a bad value before it is set."""

from collections.abc import Mapping
from contextlib import closing
from typing import Any

from traitlets import Any as AnyTrait
from traitlets import TraitError

from rps_widgets.games.classic.opponent import check_choice
from rps_widgets.games.classic.opponent_file import OpponentFile
from rps_widgets.games.classic.phrases import PHRASES
from rps_widgets.games.classic.words import BLANK

CONTROLS = ("title", "reset", "exit", "levels", "panel")
MAX_PHRASE_LENGTH = 500


class SettingError(TraitError, ValueError):
    """A bad value, whether it was given to the constructor or to a trait."""


class OpponentSetting(AnyTrait):
    """Keeps the value as it was given, since a link needs the same value at both its ends."""

    allow_none = False

    def validate(self, game: Any, opponent: Any) -> Any:
        with closing(OpponentFile(game._hands, seed=None)) as file:
            try:
                check_choice(file.open_if_named(opponent), game._hands)
            except (TypeError, ValueError) as error:
                raise SettingError(str(error)) from None
        return opponent


class Limit(AnyTrait):
    def validate(self, game: Any, limit: Any) -> int | None:
        if limit is not None and (type(limit) is not int or limit < 1):
            rule = "None or a whole number from 1 up"
            raise SettingError(f"{self.name} must be {rule}, not {limit!r:.60}")
        return limit


class ControlNames(AnyTrait):
    allow_none = False

    def validate(self, game: Any, names: Any) -> list[str]:
        is_list = isinstance(names, list | tuple | set)
        if not is_list or any(name not in CONTROLS for name in names):
            raise SettingError(f"controls must be a list drawn from {CONTROLS}, not {names!r:.80}")
        return list(names)


class Phrases(AnyTrait):
    allow_none = False

    def validate(self, game: Any, words: Any) -> dict[str, str]:
        if not isinstance(words, Mapping):
            raise SettingError(f"words must be a dict of keys and phrases, not {words!r:.60}")
        for key, phrase in words.items():
            _check_phrase(key, phrase)
        return dict(words)


def _check_phrase(key: str, phrase: object) -> None:
    if key not in PHRASES:
        raise SettingError(f"words has no key {key!r:.60}: choose from {', '.join(PHRASES)}")
    if not isinstance(phrase, str) or len(phrase) > MAX_PHRASE_LENGTH:
        rule = f"a text of at most {MAX_PHRASE_LENGTH} characters"
        raise SettingError(f"words[{key!r}] must be {rule}, not {phrase!r:.60}")
    for blank in BLANK.findall(phrase):
        is_a_name = key.startswith("friend_") and blank in ("player_1", "player_2")
        if not is_a_name and blank not in BLANK.findall(PHRASES[key]):
            original = f"the original phrase is {PHRASES[key]!r}"
            raise SettingError(f"words[{key!r}] cannot use {{{blank}}}: {original}")
