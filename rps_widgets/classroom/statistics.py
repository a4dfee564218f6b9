"""What the class did, as in Wang, Xu and Zhou (2014), Scientific Reports 4, 5830."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence

from rps_widgets.classroom.state import Entry, State
from rps_widgets.classroom.views import Share, Statistics
from rps_widgets.runner.series import student_t

Z = 1.96


def statistics_of(state: State) -> Statistics:
    game, rounds = state.options.game, state.finished_rounds
    entries = [entry for one in state.players if (entry := state.entries[one]).has_played]
    groups = defaultdict(list)
    for entry in entries:
        groups[entry.group].append(entry)

    def shares_of(counts: Callable[[Entry], list[int]], kinds: int) -> tuple[Share, ...]:
        if len(groups) < 2:
            return shares([*map(counts, entries)], kinds)
        # Those who meet only each other are not independent, so a group counts as one.
        by_group = (zip(*map(counts, group), strict=True) for group in groups.values())
        return shares([[*map(sum, own)] for own in by_group], kinds)

    def responses(result: int) -> tuple[Share, ...]:
        return shares_of(lambda entry: entry.responses[result], len(game.steps))

    chosen = "".join(entry.chosen.ljust(rounds) for entry in entries)
    by_round = (chosen[number::rounds] for number in range(rounds))
    return Statistics(
        hands=shares_of(lambda entry: entry.hands, len(game)),
        responses=tuple(map(responses, range(3))),
        results=shares_of(lambda entry: entry.own_results, 3),
        by_round=tuple(tuple(one.count(f"{n:x}") for n in range(len(game))) for one in by_round),
    )


def shares(counts: Sequence[Sequence[int]], kinds: int = 3) -> tuple[Share, ...]:
    """Return the share of each kind, given each player's or each group's counts of them."""
    totals = [sum(own) for own in counts]
    return tuple(_share([own[kind] for own in counts], totals) for kind in range(kinds))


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
            (own - share * all_own) ** 2 for own, all_own in zip(counts, totals, strict=True)
        )
        # The spread among few is itself uncertain, which Student's t allows for.
        spread *= people / (people - 1) * (student_t(people - 1) / Z) ** 2
        throws /= max(1, spread / (total * share * (1 - share)))
    middle = (share + Z**2 / (2 * throws)) / (1 + Z**2 / throws)
    half = (
        Z * math.sqrt(share * (1 - share) / throws + Z**2 / (4 * throws**2)) / (1 + Z**2 / throws)
    )
    return Share(count, total, max(0, round(middle - half, 4)), min(1, round(middle + half, 4)))
