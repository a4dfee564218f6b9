"""A game in progress."""

import secrets
from collections.abc import Collection
from os import PathLike
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, Self

import msgspec
from msgspec.structs import replace

from rps_widgets.engine import saves
from rps_widgets.engine.registry import game_named
from rps_widgets.engine.rules import IllegalAction
from rps_widgets.engine.saves import SEED_LIMIT, MatchRecord, SeatKind
from rps_widgets.engine.validation import in_plain_words
from rps_widgets.hands import Hand


class PlayedAction(NamedTuple):
    turn: int
    seat: int
    action: Any


class Match:
    """One game, played without a screen. Make one with `Match.start` or `Match.load`.

    >>> match = Match.start("campaign", seed=1, difficulty="easy")
    >>> while not match.over:
    ...     match.submit(0, match.hint(0))
    >>> match.winners
    (0,)
    """

    def __init__(self, record: MatchRecord) -> None:
        self._rules = game_named(record.game).rules
        self._record = record
        self.play_for()

    def __repr__(self) -> str:
        return f"<Match of {self.game}, turn {self.turn}>"

    @classmethod
    def start(cls, game: str, seed: int | None = None, **options: object) -> Self:
        """Start a game in which seat 0 is yours and the others are the computer's."""
        return cls(initial_record(game, seed, options))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Resume a saved game, or raise `SaveError`."""
        file = Path(path).expanduser()
        return cls(saves.decode(saves.read(file), saves.quoted(file.name)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the game to a file atomically."""
        saves.write(Path(path).expanduser(), self.to_json())

    def to_json(self) -> str:
        """Return the text that `save` writes."""
        return saves.encode(self._record)

    @property
    def game(self) -> str:
        return self._record.game

    @property
    def seed(self) -> int:
        return self._record.seed

    @property
    def seats(self) -> tuple[SeatKind, ...]:
        """For each seat, "person" or "computer"."""
        return self._record.seats

    @property
    def turn(self) -> int:
        """The turn number. It goes up when all awaited seats have acted, or one must act again."""
        return self._record.turn

    @property
    def to_act(self) -> set[int]:
        """The seats that the game waits for."""
        return self._rules.to_act(self._record.state)

    @property
    def over(self) -> bool:
        return not self.to_act

    @property
    def winners(self) -> tuple[int, ...]:
        """The winning seats: none until the game is over, and none after a draw."""
        return self._rules.winners(self._record.state) if self.over else ()

    def view(self, seat: int | None) -> Any:
        """Return what `seat` may know. Seat `None` is a spectator."""
        if seat is not None:
            self._check_seat(seat)
        return self._rules.view(self._record.state, seat)

    def hint(self, seat: int) -> Any:
        """Return what the built-in policy would do, knowing only `view(seat)`."""
        self._check_to_act(seat)
        return self._policy(seat, f"hint {seat}")

    def submit(self, seat: int, action: object, turn: int | None = None) -> None:
        """Act for `seat` and let the computer's seats answer, or raise `IllegalAction`.

        With `turn`, an action for a past turn is refused, so one that is sent twice counts once.
        """
        self._check_to_act(seat)
        # Several turns can be valid, because the turn goes up when another seat acts again.
        valid_turns = range(self._record.earliest_turns[seat], self.turn + 1)
        if turn is not None and turn not in valid_turns:
            raise IllegalAction(f"that action was for turn {turn}, but it is now turn {self.turn}")
        try:
            action = msgspec.convert(as_json_value(action), self._rules.action_type)
        except (ValueError, TypeError) as error:
            raise IllegalAction(
                f"{action!r:.60} is not a valid action: {in_plain_words(error)}"
            ) from None
        before = self._record
        try:
            self._apply(seat, action)
            self.play_for()
        except BaseException:  # a fault in the rules must not leave half a turn played
            self._record = before
            raise

    def play_for(self, seats: Collection[int] = ()) -> list[PlayedAction]:
        """Let the policy act for the computer's seats and for `seats`, until a person must.

        Return what it did for `seats`. A server uses this to stand in for an absent player.
        """
        automatic = {*seats, *(n for n, kind in enumerate(self.seats) if kind == "computer")}
        played = []
        while waiting := automatic & self.to_act:
            move = self.play_once_for(min(waiting))
            if move.seat in seats:
                played.append(move)
        return played

    def play_once_for(self, seat: int) -> PlayedAction:
        """Let the policy take one action for a seat that is to act."""
        move = PlayedAction(self.turn, seat, self._policy(seat, f"seat {seat}"))
        self._apply(seat, move.action)
        return move

    def _check_seat(self, seat: int) -> None:
        if type(seat) is not int or not 0 <= seat < len(self.seats):
            raise IllegalAction(f"there is no seat {seat!r:.20}: use 0 to {len(self.seats) - 1}")

    def _check_to_act(self, seat: int) -> None:
        self._check_seat(seat)
        if seat not in self.to_act:
            raise IllegalAction("the game is over" if self.over else "it is not your turn")

    def _policy(self, seat: int, stream: str) -> Any:
        return self._rules.policy(self.view(seat), rng_for(self._record, stream))

    def _apply(self, seat: int, action: object) -> None:
        record, is_last_to_act = self._record, self.to_act == {seat}
        self._rules.check(record.state, seat, action)
        # Each seat in a turn gets its own random stream, so that their random numbers differ. The
        # last to act gets the turn's main stream.
        rng = rng_for(record, "rules" if is_last_to_act else f"rules {seat}")
        record = replace(record, state=self._rules.apply(record.state, seat, action, rng))
        if is_last_to_act:
            self._record = _at_start_of_turn(record, record.turn + 1)
            return
        # Simultaneous actions share a turn, but no seat acts twice in one.
        earliest = list(record.earliest_turns)
        earliest[seat] = record.turn + 1
        awaited = self._rules.to_act(record.state)
        acts_again = any(earliest[other] > record.turn for other in awaited)
        self._record = replace(record, turn=record.turn + acts_again, earliest_turns=(*earliest,))


def _at_start_of_turn(record: MatchRecord, turn: int) -> MatchRecord:
    """Return the record at the start of a turn. Actions for earlier turns are then refused."""
    return replace(record, turn=turn, earliest_turns=(turn,) * len(record.seats))


def initial_record(game: str, seed: int | None, options: dict[str, Any]) -> MatchRecord:
    """Return a game before anybody has acted, with a person in seat 0 alone."""
    rules = game_named(game).rules
    if seed is None:
        seed = secrets.randbelow(SEED_LIMIT)
    if type(seed) is not int or abs(seed) > SEED_LIMIT:
        raise ValueError("seed must be None or a whole number that fits in 64 bits")
    record = MatchRecord(game, seed, turn=0, seats=(), earliest_turns=(), state=None)
    state = rules.start(checked_options(game, options), rng_for(record, "start"))
    seats = ("person", *["computer"] * (rules.seats(state) - 1))
    return _at_start_of_turn(replace(record, seats=seats, state=state), 0)


def checked_options(game: str, options: dict[str, Any]) -> Any:
    """Return a game's options, or raise a `ValueError` that says what it takes."""
    kind = game_named(game).rules.options_type
    cleaned = {k: v.strip().lower() if isinstance(v, str) else v for k, v in options.items()}
    try:
        return msgspec.convert(cleaned, kind)
    except msgspec.ValidationError as error:
        fields = msgspec.inspect.type_info(kind).fields  # type: ignore[attr-defined]
        takes = "; ".join(f"{field.name}: {_allowed_values(field.type)}" for field in fields)
        cause = in_plain_words(error)
        raise ValueError(f"{game} cannot start: {cause}. Its options are {takes}") from None


def _allowed_values(kind: msgspec.inspect.Type) -> str:
    match kind:
        case msgspec.inspect.LiteralType(values=values):
            return " or ".join(map(repr, values))
        case msgspec.inspect.IntType(ge=minimum, le=maximum):
            return f"{minimum} to {maximum}"
    return "True or False"


def as_json_value(action: object) -> Any:
    """Convert an action to JSON's types. A hand becomes its name."""
    return str(action) if isinstance(action, Hand) else msgspec.to_builtins(action)


def rng_for(record: MatchRecord, stream: str) -> Random:
    """Return a random generator for one use in one turn, so that saves need no random state."""
    return Random(f"{record.seed} {stream} {record.turn}")
