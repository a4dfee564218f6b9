"""What the class did, as in Wang, Xu and Zhou (2014), Scientific Reports 4, 5830."""

import math
from collections.abc import Collection, Sequence

from rps_widgets.classroom.state import Entry
from rps_widgets.classroom.views import Share, Statistics
from rps_widgets.runner.series import student_t

Z = 1.96


def statistics_of(entries: Collection[Entry]) -> Statistics:
    return Statistics(
        hands=shares([entry.hands for entry in entries]),
        responses=tuple(shares([entry.responses[n] for entry in entries]) for n in range(3)),
        results=shares([entry.own_results for entry in entries]),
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
