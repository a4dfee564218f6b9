"""`analyse()`: the figures of a game theory lesson."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from rps_widgets.classroom.analysis.cycling import turns_per_round
from rps_widgets.classroom.analysis.game import HandPair, game_of, pairs_by_line
from rps_widgets.classroom.analysis.reading import read_transcript
from rps_widgets.classroom.analysis.rows import Source
from rps_widgets.classroom.state import response_digit
from rps_widgets.classroom.statistics import (
    HEX_DIGITS,
    PlayerCounts,
    class_shares,
    counts_by_round,
    response_digits,
)
from rps_widgets.classroom.views import RESULTS
from rps_widgets.hands import LOSS, WIN, Hands
from rps_widgets.runner.series import student_t

if TYPE_CHECKING:
    from rps_widgets.common.figures import Plot


class PlayerHistory(NamedTuple):
    """A player's hands and responses as a room keeps them, with a character for each round."""

    group: str
    chosen: str
    steps: str


class Estimate(NamedTuple):
    """A share with its 95% interval."""

    share: float
    low: float
    high: float


class Lesson:
    """What a class did. A notebook shows it as plots."""

    def __init__(self, students: Sequence[PlayerHistory], hands: Hands, is_known: bool) -> None:
        self._students, self._hands = students, hands
        self.equilibrium = hands.equilibrium if is_known else {}
        """The game's equilibrium. It is empty if the file does not show all of the rules."""
        chosen = [(student.group, student.chosen) for student in students]
        self.mix = _estimates(chosen, hands.names, HEX_DIGITS[: len(hands)])
        """Each hand's share of all throws."""
        self.time_course = {
            number: {name: count / sum(row) for name, count in zip(hands.names, row, strict=True)}
            for number, row in self._hands_by_round(students).items()
        }
        """The mix in each round."""
        steps = [(student.group, student.steps) for student in students]
        self.responses: dict[str, dict[str, Estimate]] = {
            name: _estimates(steps, hands.steps, response_digits(hands, result))
            for result, name in enumerate(RESULTS)
        }
        """After a win, a tie and a loss: how often people stayed, went up and went down."""
        turns = self._turns_by_group() if len(hands) == 3 and hands.has_wins else []
        self.cycling = statistics.fmean(turns) if turns else None
        """Turns a round, as the mean over the groups. It needs three hands and two rounds."""
        self.cycling_interval = _interval(turns) if len(turns) > 1 else None

    def __repr__(self) -> str:
        mix = (
            f"{name} {share:.0%} ({low:.0%} to {high:.0%})"
            for name, (share, low, high) in self.mix.items()
        )
        throws = sum(len(student.chosen.replace(" ", "")) for student in self._students)
        return f"{throws:,} throws by {len(self._students):,} players: {', '.join(mix)}"

    def _repr_png_(self) -> bytes | None:
        # JupyterLite starts without matplotlib, and then a notebook shows the text.
        return self.plot()._repr_png_() if find_spec("matplotlib") else None

    def plot(self) -> "Plot":
        """Draw the mix, its time course, the responses and, for three hands, the triangle."""
        from rps_widgets.classroom.analysis import plots  # matplotlib waits until now
        from rps_widgets.common.figures import Plot

        figure = Plot(figsize=(9, 6.5), layout="constrained")
        plots.mix(figure.add_subplot(221), self.mix, self.equilibrium)
        plots.time_course(figure.add_subplot(222), self.time_course, self.equilibrium)
        plots.responses(figure.add_subplot(223), self.responses, self._hands.steps)
        if self.cycling is not None:
            mixes, title = list(self.time_course.values()), self._cycling_in_words()
            plots.triangle(figure.add_subplot(224), mixes, self.equilibrium, title)
        return figure

    def _cycling_in_words(self) -> str:
        interval = self.cycling_interval
        doubt = "95% interval: {:+.3f} to {:+.3f}".format(*interval) if interval else "one group"
        return f"Cycling: {self.cycling:+.3f} turns a round\n({doubt})"

    def _hands_by_round(self, students: Sequence[PlayerHistory]) -> dict[int, tuple[int, ...]]:
        courses = [student.chosen for student in students]
        rows = counts_by_round(courses, HEX_DIGITS[: len(self._hands)], max(map(len, courses)))
        return {number: row for number, row in enumerate(rows) if any(row)}

    def _turns_by_group(self) -> list[float]:
        groups = defaultdict(list)
        for student in self._students:
            groups[student.group].append(student)
        # Towards the hand that wins is positive, in whichever order the hands were written.
        sign = -1 if self._hands.outcomes[1][0] == LOSS else 1
        turns = (turns_per_round(self._hands_by_round(group)) for group in groups.values())
        return [sign * speed for speed in turns if speed is not None]


def analyse(csv: Source, *, hands: int | Hands | None = None, room: str | None = None) -> Lesson:
    """Return what a room's CSV says: the mix, its course, the responses and the cycling.

    `csv` is a file, its text or a DataFrame. `room` chooses one of several rooms in it. `hands` is
    needed only if the file does not show the game.

    >>> analyse("round,player,hand,opponent_hand\\n1,ada,paper,rock").time_course
    {1: {'rock': 0.0, 'paper': 1.0, 'scissors': 0.0}}
    """
    transcript = read_transcript(csv, room)
    game, is_known = game_of(transcript, hands)
    pairs = pairs_by_line(transcript.first_lines, game)
    students = [
        _history(group, [pairs.get(line) for line in lines], game)
        for (group, *_), lines in transcript.players.items()
    ]
    return Lesson(students, game, is_known)


def _history(group: str, pairs: Sequence[HandPair | None], game: Hands) -> PlayerHistory:
    def response(before: HandPair | None, after: HandPair | None) -> str:
        if not (before and after and game.has_wins) or before[1] is None:
            return " "
        result = WIN - game.outcome(before[0], before[1])
        return response_digit(result, game.step(before[0], after[0]))

    chosen = "".join(HEX_DIGITS[pair[0]] if pair else " " for pair in pairs)
    return PlayerHistory(group, chosen, "".join(response(*rounds) for rounds in pairwise(pairs)))


def _estimates(
    courses: Iterable[tuple[str, str]], names: Sequence[str], digits: str
) -> dict[str, Estimate]:
    players = [PlayerCounts(group, [*map(text.count, digits)], text) for group, text in courses]
    return {
        name: Estimate(share.count / share.total, share.low, share.high)
        for name, share in zip(names, class_shares(players, digits), strict=True)
        if share.total
    }


def _interval(values: Sequence[float]) -> tuple[float, float]:
    mean = statistics.fmean(values)
    half = student_t(len(values) - 1) * statistics.stdev(values) / math.sqrt(len(values))
    return mean - half, mean + half
