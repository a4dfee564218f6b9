"""What a tournament leaves behind."""

import math
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rps_widgets.arena import formatting
from rps_widgets.arena.finale.program import FinaleProgram, make_program
from rps_widgets.arena.standings import rank
from rps_widgets.common.csv_text import as_csv
from rps_widgets.common.text import printable
from rps_widgets.runner.backends import PROTECTION
from rps_widgets.runner.interface import Report, pairs
from rps_widgets.runner.records import Entrant, MatchSettings
from rps_widgets.runner.series import Series, series

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from rps_widgets.arena.finale.screen import Finale


class Results:
    """Standings, margins, moves and forfeits. A notebook shows it as a table."""

    def __init__(
        self,
        entrants: Sequence[Entrant],
        against: Sequence[Entrant],
        reports: Sequence[Report],
        forfeits: Mapping[str, str],
        unranked: Mapping[str, str],
        settings: MatchSettings,
        repeats: int,
        seed: int,
    ) -> None:
        names = [entrant.name for entrant in entrants]
        opponents = [opponent.name for opponent in against] or names
        by_pair: dict[tuple[str, str], list[Report]] = defaultdict(list)
        for report in sorted(reports, key=lambda report: report.fixture):
            by_pair[report.fixture.first, report.fixture.second].append(report)
        self._hands = settings.hands
        self._matches = {pair: [report.throws for report in own] for pair, own in by_pair.items()}
        self._series: dict[str, dict[str, Series]] = {name: {} for name in (*names, *opponents)}
        for (first, second), own in by_pair.items():
            used_chance = any(report.used_chance for report in own)
            found = series(self._matches[first, second], used_chance, settings.hands)
            self._series[first][second], self._series[second][first] = found, found.reversed()

        remarks = {
            name: text for report in reports for name, text in report.remarks.items() if text
        }
        self.played = {
            bot.name: f"{bot.played}. {printable(remarks[bot.name])}"
            if bot.name in remarks
            else bot.played
            for bot in (*entrants, *against)
            if bot.played
        }
        """For each bot that came as a file: which function of which file, and which others not."""
        self.passed_over: dict[str, str] = {}
        """For each file or folder that was seen and is no entrant: why."""
        self.seed = seed
        """Pass it to `tournament` to get the same results again."""
        self.errors = dict(sorted(forfeits.items()))
        """A message for each bot that forfeited."""
        self.unranked = dict(sorted(unranked.items()))
        """A message for each bot that needs what the portable sandbox lacks. It is no forfeit."""
        self.standings = rank({name: self._series[name] for name in names}, forfeits)
        """A row for each entrant: rank, name, score, low, high, forfeit."""

        order = [row.name for row in self.standings] if opponents == names else opponents
        self._opponents = [name for name in order if self._series[name]]
        times = "1 match" if repeats == 1 else f"{repeats} matches"
        length = f"{times} of {settings.throws:,} throws per pair"
        self._summary = f"Score: {settings.hands.margin_in_words} per match; {length}, seed {seed}"
        has_files = any(bot.cells for bot in (*entrants, *against))
        self._protection = PROTECTION[settings.sandbox] if has_files else ""

    def __repr__(self) -> str:
        return formatting.as_text(self._sheet)

    def _repr_html_(self) -> str:
        return formatting.as_html(self._sheet)

    @property
    def head_to_head(self) -> dict[str, dict[str, float]]:
        """For each ranked bot, best first, its margin against each opponent. NaN against itself."""
        ranked = [row.name for row in self.standings if row.rank]
        return {
            name: {other: self.margin(name, other) for other in self._opponents} for name in ranked
        }

    def margin(self, name: str, opponent: str) -> float:
        """Return the mean margin per match. NaN if one forfeited or they did not meet."""
        self._check(name, opponent)
        found = self._series[name].get(opponent)
        return found.margin if found else math.nan

    def moves(self, name: str, opponent: str, repeat: int = 0) -> list[tuple[str, str]]:
        """Return both bots' moves in each round of one match. `repeat` counts from 0."""
        names = self._hands.names
        return [(names[own], names[other]) for own, other in self._throws(name, opponent, repeat)]

    def show(self, **kwargs: Any) -> "Finale":
        """Return a finale for the projector: the top places one by one, then the best two's match.

        It shows no errors, ids or last places. Make it the last line of a notebook's cell.
        """
        from rps_widgets.arena.finale.screen import Finale  # a script needs no widgets

        return Finale(self.program(), **kwargs)

    def program(self) -> FinaleProgram:
        """Return all that the finale shows, as data."""
        return make_program(self.standings, self.head_to_head, self._throws, self._hands)

    def to_csv(self, path: str | os.PathLike[str] | None = None) -> str | None:
        """Write the standings and the margin against each opponent, or return them as text."""
        text = as_csv(self._records())
        if path is None:
            return text
        # Without the byte-order mark, Excel garbles the accents in names.
        Path(path).write_text(text, encoding="utf-8-sig", newline="")
        return None

    def to_dataframe(self) -> "DataFrame":
        """Return the same columns as `to_csv`. This needs pandas."""
        from pandas import DataFrame

        return DataFrame(self._records()).astype({"rank": "Int64"})

    def plot_ranking(self) -> "Figure":
        """Draw each ranked bot's score with its 95% interval."""
        from rps_widgets.arena import plots  # matplotlib is large, so it waits until now

        return plots.ranking(self.standings)

    def plot_heat_map(self) -> "Figure":
        """Draw the head-to-head margins."""
        from rps_widgets.arena import plots

        return plots.heat_map(self.head_to_head)

    def plot_lead(self, name: str, opponent: str, repeat: int = 0) -> "Figure":
        """Draw how the lead went in one match."""
        from rps_widgets.arena import plots

        return plots.lead(name, opponent, self.moves(name, opponent, repeat), self._hands)

    @property
    def _sheet(self) -> formatting.ResultsSheet:
        lists = {
            "Forfeits": self.errors,
            "Not ranked": self.unranked,
            "Passed over": self.passed_over,
        }
        rows = [row for row in self.standings if row.name not in self.unranked]
        return formatting.ResultsSheet(rows, self.played, self._summary, lists, self._protection)

    def _throws(self, name: str, opponent: str, repeat: int = 0) -> list[tuple[int, int]]:
        self._check(name, opponent)
        own, other = (0, 1) if (name, opponent) in self._matches else (1, 0)
        matches = self._matches.get(((name, opponent)[own], (name, opponent)[other]))
        if not matches:
            reasons = self.errors | self.unranked
            why = reasons.get(name) or reasons.get(opponent) or "they did not meet"
            raise ValueError(f"there is no match of {name!r} against {opponent!r}: {why}")
        if repeat not in range(len(matches)):
            raise ValueError(f"repeat must be from 0 to {len(matches) - 1}, not {repeat!r}")
        return [(throw[own], throw[other]) for throw in pairs(matches[repeat])]

    def _records(self) -> list[dict[str, object]]:
        return [
            row._asdict()
            | ({"unranked": self.unranked.get(row.name, "")} if self.unranked else {})
            | {f"vs {other}": self.margin(row.name, other) for other in self._opponents}
            for row in self.standings
        ]

    def _check(self, *names: str) -> None:
        for name in names:
            if name not in self._series:
                close = get_close_matches(str(name), self._series, n=5, cutoff=0)
                raise ValueError(f"no bot is called {name!r}; the nearest names are {close}")
