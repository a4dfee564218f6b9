"""Solves a zero-sum game in which both players have the same choices, by the simplex method."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache


@lru_cache(maxsize=64)
def equilibrium(gains: tuple[tuple[int, ...], ...]) -> tuple[float, ...]:
    """Return a mix against which no choice gains on average.

    A game may have many. This is the mean of those that favour each choice in turn, so it
    includes every choice that any of them does.
    """
    choices = range(len(gains))
    if not any(map(sum, gains)):
        return tuple(1 / len(gains) for _ in choices)
    mixes = [_safe_mix(gains, favourite) for favourite in choices]
    totals = [sum(shares) for shares in zip(*mixes, strict=True)]
    return tuple(float(total / sum(totals)) for total in totals)


def _safe_mix(gains: Sequence[Sequence[int]], favourite: int) -> list[Fraction]:
    """Maximise one share, while no choice gains against the shares and they sum to at most 1."""
    size = len(gains)
    constraints = [*((row, 0) for row in gains), ([1] * size, 1)]
    rows = [
        [*factors, *(int(slack == n) for slack in range(size + 1)), bound]
        for n, (factors, bound) in enumerate(constraints)
    ]
    rows.append([-int(column == favourite) for column in range(len(rows[0]))])  # the objective
    basis, divisor = list(range(size, 2 * size + 1)), 1
    # Taking the first of equal columns and rows is Bland's rule, which cannot cycle.
    while entering := [column for column, value in enumerate(rows[-1]) if value < 0]:
        column = entering[0]
        limiting = (n for n in range(size + 1) if rows[n][column] > 0)
        leaving = min(limiting, key=lambda n: (Fraction(rows[n][-1], rows[n][column]), basis[n]))
        rows, divisor = _pivoted(rows, leaving, column, divisor), rows[leaving][column]
        basis[leaving] = column
    values = {column: Fraction(rows[n][-1], divisor) for n, column in enumerate(basis)}
    return [values.get(column, Fraction(0)) for column in range(size)]


def _pivoted(rows: list[list[int]], leaving: int, column: int, divisor: int) -> list[list[int]]:
    """Clear a column in all other rows. Dividing by the previous pivot leaves no remainder."""
    pivot = rows[leaving]

    def cleared(row: list[int]) -> list[int]:
        pairs = zip(row, pivot, strict=True)
        return [(own * pivot[column] - other * row[column]) // divisor for own, other in pairs]

    return [row if row is pivot else cleared(row) for row in rows]
