"""Reads recorded games of people, and replays them to a bot."""

from pathlib import Path
from typing import NamedTuple

from rps_widgets.bots import Bot
from rps_widgets.hands import outcome

LETTERS = "RPS"


class Game(NamedTuple):
    """One person's game, as hand numbers."""

    person: list[int]
    computer: list[int]


def read_games(path: Path) -> list[Game]:
    """Read one game a line: the person's moves, the computer's, and then any label.

    Moves are the letters R, P and S, in either case. Blank lines are skipped.
    """
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    games = [
        _parse(line, f"{path}, line {number}")
        for number, line in enumerate(lines, start=1)
        if line.strip()
    ]
    if not games:
        raise ValueError(f"{path} holds no games")
    return games


def _parse(line: str, place: str) -> Game:
    sides = line.upper().split()[:2]
    if len(sides) < 2:
        raise ValueError(f"{place}: expected the person's moves, a space and the computer's moves")
    for letter in "".join(sides):
        if letter not in LETTERS:
            raise ValueError(f"{place}: {letter!r} is not a move: use R, P or S")
    person, computer = ([LETTERS.index(letter) for letter in side] for side in sides)
    if len(person) != len(computer):
        raise ValueError(
            f"{place}: the person has {len(person)} moves but the computer has {len(computer)}"
        )
    return Game(person, computer)


def replay(bot: Bot, game: Game) -> list[int]:
    """Score the bot's own choice at each throw, and then show it what was really thrown."""
    results = []
    for person, computer in zip(game.person, game.computer, strict=True):
        results.append(outcome(bot.choose(), person))
        bot.observe(computer, person)
    return results
