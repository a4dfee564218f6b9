"""Works out which game a file's throws belong to, and checks them against it."""

import re
import warnings
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations

from rps_widgets.classroom.analysis.reading import RESULTS, Transcript, WrittenThrow, blaming
from rps_widgets.hands import FIVE, MAX_HANDS, MIN_HANDS, THREE, WIN, Hands, hand_set

LETTERS = {"r": "rock", "p": "paper", "s": "scissors"}
RESULT_NAMES = {result: name for name, result in RESULTS.items()}
STAKE = re.compile(r", (?P<hand>[^,]+) pays (?P<points>\d+)")

HandPair = tuple[int, int | None]  # an opponent who missed the round may have no hand


def game_of(transcript: Transcript, given: int | Hands | None) -> tuple[Hands, bool]:
    """Return the game, and whether enough of it is known to draw its equilibrium."""
    throws, stated = transcript.first_lines, _stated_stakes(transcript)
    if given is not None:
        game = hand_set(given)
        if stated and stated != _stakes_of(game, stated):
            raise ValueError(f"the CSV's game is {transcript.game!r:.200}, not {game!r:.200}")
        return game, True
    game = _who_beats_whom(throws, list(stated))
    pays = stated or {
        game.names[_number(game, throw.hand)]: throw.points for throw in throws if throw.points
    }
    winners = {name for name, beaten in game.beats.items() if beaten}
    return Hands(game.beats, pays=pays), game.has_wins and (bool(stated) or winners <= pays.keys())


def _stated_stakes(transcript: Transcript) -> dict[str, int]:
    """Return what each hand pays by a cell such as "rock/paper/scissors, rock pays 2".

    It is empty if the cell does not list the hands that were thrown, as when a name has a slash.
    """
    pays = dict.fromkeys(STAKE.sub("", transcript.game).split("/"), 1)
    stakes = {hand: int(points) for hand, points in STAKE.findall(transcript.game)}
    used = {throw.hand for throw in transcript.first_lines} | stakes.keys()
    return pays | stakes if len(pays) >= MIN_HANDS and used <= pays.keys() else {}


def _stakes_of(game: Hands, spellings: Collection[str]) -> dict[str, int]:
    """Return what each hand pays, under the name that the file has for it."""
    names = {game.find(name): name for name in spellings}
    return {names.get(hand, game.names[hand]): pay for hand, pay in enumerate(game.pays)}


def pairs_by_line(first_lines: Mapping[WrittenThrow, int], game: Hands) -> dict[int, HandPair]:
    """Return the numbers of each throw's hands, and refuse a throw that contradicts the game."""
    pairs = {}
    for throw, line in first_lines.items():
        with blaming(line):
            pairs[line] = _checked_pair(throw, game)
    return pairs


def _checked_pair(throw: WrittenThrow, game: Hands) -> HandPair:
    own = _number(game, throw.hand)
    if throw.opponent_missed and _find(game, throw.opponent_hand) is None:
        return own, None
    other = _number(game, throw.opponent_hand)
    if game.has_wins and throw.result not in (None, game.outcome(own, other)):
        said = RESULT_NAMES[throw.result]
        raise ValueError(f"it says {said}, but in this game {game.verdict(own, other)}")
    if game.has_wins and throw.points not in (None, points := max(0, game.gains[own][other])):
        pair = f"{game.spoken(own)} against {game.spoken(other)}"
        raise ValueError(f"its points are {throw.points}, but in this game {pair} gets {points}")
    return own, other


def _find(game: Hands, name: str) -> int | None:
    has_letters = {hand.lower() for hand in game.names} == set(LETTERS.values())
    return game.find(LETTERS.get(name.lower(), name) if has_letters else name)


def _number(game: Hands, name: str) -> int:
    found = _find(game, name)
    return game.members.get_rps(name).value if found is None else found  # this lists the hands


def _who_beats_whom(throws: Collection[WrittenThrow], stated: Sequence[str]) -> Hands:
    """Return the game without its stakes. If the file leaves a pair open, no hand beats another."""
    pairs = ((throw.hand, "" if throw.opponent_missed else throw.opponent_hand) for throw in throws)
    shown = (name for pair in pairs for name in pair)
    names = {name.lower(): name for name in stated or shown if name}
    results = {
        (throw.hand.lower(), throw.opponent_hand.lower()): throw.result
        for throw in throws
        if throw.result is not None and throw.opponent_hand.lower() in names
    }
    results |= {(other, own): -result for (own, other), result in results.items()}
    for game in (THREE, FIVE):
        numbers = {name: hand for name in names if (hand := _find(game, name)) is not None}
        has_these_hands = len(numbers) == len(names) and len(stated) in (0, len(game))
        if has_these_hands and all(
            game.outcome(numbers[own], numbers[other]) == result
            for (own, other), result in results.items()
            if own and own != other
        ):
            return game
    listed = f"{', '.join(names.values())!r:.200}"
    if not MIN_HANDS <= len(names) <= MAX_HANDS:
        raise ValueError(f"the CSV does not show which game has the hands {listed}: pass hands=")
    wins = [pair for pair, result in results.items() if result == WIN]
    if not wins or not results.keys() >= set(combinations(names, 2)):
        doubt = f"the CSV does not say who beats whom among {listed}"
        warnings.warn(f"{doubt}: pass hands= for the responses and the cycling", stacklevel=4)
        wins = []
    return Hands({name: [b for a, b in wins if a == key] for key, name in names.items()})
