"""Read-only traits that are worked out when they are read, so that they always agree."""

from collections.abc import Callable
from typing import Any

from traitlets import All, HasTraits
from traitlets import Any as AnyTrait

from rps_widgets.games.classic.history import Round, RoundRecord, to_record


class Computed(AnyTrait):
    def __init__(self, read: Callable[[Any], object], start: object, help: str) -> None:
        super().__init__(start, read_only=True, help=help)
        self._read = read

    def get(self, obj: HasTraits, cls: object = None) -> Any:
        return self._read(obj)

    def announce(self, game: HasTraits) -> None:
        """Tell the observers, if the value has changed."""
        if (value := self._read(game)) != super().get(game):
            self.set(game, value)


class History(Computed):
    """A list that is copied only for a reader or an observer, because a game can be long."""

    def __init__(self, help: str) -> None:
        super().__init__(self._copy, None, help)

    def announce(self, game: Any) -> None:
        records, rounds = game._records, game._referee.rounds
        (before, count), records.announced = records.announced, (rounds, len(rounds))
        observers = game._trait_notifiers
        if not (observers.get(self.name, {}).get("change") or observers.get(All, {}).get("change")):
            game._trait_values.pop(self.name, None)
        elif before is not rounds or count != len(rounds):
            if self.name not in game._trait_values:  # the observer is new
                game._trait_values[self.name] = Records().of(before[:count])
            self.set(game, records.of(rounds).copy())

    def _copy(self, game: Any) -> list[RoundRecord]:
        with game._lock:
            return list(game._records.of(game._referee.rounds))


class Records:
    """The record of each round, made once. A list of them only grows: a reset starts another."""

    def __init__(self) -> None:
        self._records: list[RoundRecord] = []
        self._last: Round | None = None
        self.announced: tuple[list[Round], int] = [], 0
        """The rounds that observers were last told of, and their number at the time."""

    def of(self, rounds: list[Round]) -> list[RoundRecord]:
        known = len(self._records)
        if known and (known > len(rounds) or rounds[known - 1] is not self._last):
            self._records = []
        for played in rounds[len(self._records) :]:
            self._records.append(to_record(len(self._records) + 1, played))
            self._last = played
        return self._records


def announce_results(game: HasTraits) -> None:
    for name in ("history", "result", "over"):
        getattr(type(game), name).announce(game)
