"""The standings for a terminal, a page and a spreadsheet."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import starmap
from typing import NamedTuple

from markupsafe import Markup

from rps_widgets.arena.standings import Standing
from rps_widgets.common.markup import join, tag, with_code

HEADINGS = ("Rank", "Bot", "Score", "95% interval")
TOO_FEW = "too few matches"
ADVICE = f"Where there are {TOO_FEW} for an interval, raise the repeats."


class ResultsSheet(NamedTuple):
    """All that the results show."""

    standings: Sequence[Standing]
    played: Mapping[str, str]
    summary: str
    lists: Mapping[str, Mapping[str, str]]  # by heading: a message for each name
    protection: str

    @property
    def rows(self) -> list[tuple[str, str, str, str]]:
        return [_row(standing) for standing in self.standings if not standing.forfeit]

    @property
    def footnote(self) -> str:
        lacks_intervals = any(row[-1] == TOO_FEW for row in self.rows)
        return f"{self.summary}.{f' {ADVICE}' * lacks_intervals}"

    def messages(self, heading: str) -> Iterator[tuple[str, str]]:
        for name, message in self.lists[heading].items():
            was_played = heading == "Forfeits" and name in self.played
            yield name, f"{message} (Played: {self.played[name]})" if was_played else message


def _row(standing: Standing) -> tuple[str, str, str, str]:
    if standing.score is None:
        return "", standing.name, "", "no opponent left"
    interval = TOO_FEW if standing.high is None else f"± {standing.high - standing.score:.1f}"
    return str(standing.rank), standing.name, f"{standing.score:+z.1f}", interval


def as_text(sheet: ResultsSheet) -> str:
    table = [(*HEADINGS, "Played" * bool(sheet.played))]
    table += [(*row, sheet.played.get(row[1], "")) for row in sheet.rows]
    names, spans = (max(len(row[column]) for row in table) for column in (1, 3))
    lines = [
        f"{rank:>4}  {name:<{names}}  {score:>8}  {span:<{spans}}  {played}".rstrip()
        for rank, name, score, span, played in table
    ]
    lines += filter(None, (sheet.footnote, sheet.protection))
    for heading in filter(sheet.lists.get, sheet.lists):
        lines += ["", heading, *(f"  {name}: {why}" for name, why in sheet.messages(heading))]
    return "\n".join(lines)


def as_html(sheet: ResultsSheet) -> str:
    def row(rank: str, name: str, *figures: str) -> Markup:
        played = name in sheet.played and tag(
            "div.played", tag("small", with_code(sheet.played[name]))
        )
        return tag(
            "tr", tag("td", rank), tag("td", name, played), (tag("td", text) for text in figures)
        )

    def listed(heading: str) -> Markup:
        items = (
            tag("li", tag("b", name), ": ", with_code(why)) for name, why in sheet.messages(heading)
        )
        return join(tag("p", tag("b", heading)), tag("ul", items))

    head = tag("tr", (tag("th", heading, scope="col") for heading in HEADINGS))
    return str(
        tag(
            "div",
            tag("table", tag("thead", head), tag("tbody", starmap(row, sheet.rows))),
            (tag("p", note) for note in (sheet.footnote, sheet.protection) if note),
            map(listed, filter(sheet.lists.get, sheet.lists)),
            # The last two classes keep MathJax from typesetting a name with dollar signs in it.
            class_="rps-standings tex2jax_ignore mathjax_ignore",
        )
    )
