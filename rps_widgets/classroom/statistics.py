"""What the class did, as in Wang, Xu and Zhou (2014), Scientific Reports 4, 5830."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from rps_widgets.classroom.state import State, response_digit
from rps_widgets.classroom.views import Share, Statistics
from rps_widgets.hands import Hands
from rps_widgets.runner.series import student_t

Z = 1.96
BLOCKS = 5  # of rounds, which are compared where there is only one group
HEX_DIGITS = "0123456789abcdef"


class PlayerCounts(NamedTuple):
    """How often one player did each kind of thing, and when."""

    group: Hashable
    counts: Sequence[int]
    course: str  # for each round the digit of the kind, or any other character


def statistics_of(state: State) -> Statistics:
    game, rounds = state.options.game, state.finished_rounds
    entries = [entry for entry in state.entries.values() if entry.has_played and not entry.removed]
    digits = HEX_DIGITS[: len(game)]

    def responses(result: int) -> tuple[Share, ...]:
        players = [
            PlayerCounts(entry.group, entry.responses[result], entry.steps) for entry in entries
        ]
        return class_shares(players, response_digits(game, result))

    hands = [PlayerCounts(entry.group, entry.hands, entry.chosen) for entry in entries]
    return Statistics(
        hands=class_shares(hands, digits),
        responses=tuple(map(responses, range(3))),
        # Only a room against the champion shows these, and there no two players meet.
        results=shares([entry.own_results for entry in entries]),
        by_round=tuple(counts_by_round((entry.chosen for entry in entries), digits, rounds)),
    )


def response_digits(game: Hands, result: int) -> str:
    return "".join(response_digit(result, step) for step in range(len(game.steps)))


def counts_by_round(courses: Iterable[str], digits: str, rounds: int) -> list[tuple[int, ...]]:
    """Count each digit in each round.

    >>> counts_by_round(["01", "0", " 1"], "01", 2)
    [(2, 0), (0, 2)]
    """
    table = "".join(course.ljust(rounds) for course in courses)
    return [tuple(map(table[number::rounds].count, digits)) for number in range(rounds)]


def class_shares(players: Sequence[PlayerCounts], digits: str) -> tuple[Share, ...]:
    """Return the share of each kind, with an interval that allows for people who copy each other.

    Those who meet are not independent, so it compares whole groups. With one group it compares
    the players and also blocks of rounds, and takes the wider.
    """
    groups = defaultdict(list)
    for player in players:
        groups[player.group].append(player.counts)
    if len(groups) > 1:
        return shares([_sums(members) for members in groups.values()], len(digits))
    by_player = shares([player.counts for player in players], len(digits))
    by_block = shares(_blocks([player.course for player in players], digits), len(digits))
    return tuple(map(_wider, by_player, by_block))


def _blocks(courses: Sequence[str], digits: str) -> list[list[int]]:
    by_round = counts_by_round(courses, digits, max(map(len, courses), default=0))
    played = [counts for counts in by_round if any(counts)]
    edges = [math.ceil(block * len(played) / BLOCKS) for block in range(BLOCKS + 1)]
    return [_sums(played[start:end]) for start, end in pairwise(edges) if start < end]


def _sums(rows: Iterable[Sequence[int]]) -> list[int]:
    return [sum(column) for column in zip(*rows, strict=True)]


def _wider(by_player: Share, by_block: Share) -> Share:
    is_wider = by_block.high - by_block.low > by_player.high - by_player.low
    # Blocks say nothing about throws whose rounds are not known.
    return by_block if is_wider and by_block.total == by_player.total else by_player


def shares(counts: Sequence[Sequence[int]], kinds: int = 3) -> tuple[Share, ...]:
    """Return the share of each kind, given each player's or each group's counts of them."""
    totals = [sum(row) for row in counts]
    return tuple(_share([row[kind] for row in counts], totals) for kind in range(kinds))


def _share(counts: Sequence[int], totals: Sequence[int]) -> Share:
    """Return Wilson's interval, widened by as much as people differ from each other."""
    count, total = sum(counts), sum(totals)
    if not total:
        return Share(0, 0, 0, 1)
    share, people = count / total, sum(map(bool, totals))
    throws = float(total)
    if count in (0, total):
        throws = people  # nothing shows how far one person's throws are independent
    elif people > 1:
        spread = sum(
            (part - share * whole) ** 2 for part, whole in zip(counts, totals, strict=True)
        )
        # The spread among few is itself uncertain, which Student's t allows for.
        spread *= people / (people - 1) * (student_t(people - 1) / Z) ** 2
        throws /= max(1, spread / (total * share * (1 - share)))
    shrinkage = 1 + Z**2 / throws
    middle = (share + Z**2 / (2 * throws)) / shrinkage
    half = Z * math.sqrt(share * (1 - share) / throws + Z**2 / (4 * throws**2)) / shrinkage
    return Share(count, total, max(0, round(middle - half, 4)), min(1, round(middle + half, 4)))
