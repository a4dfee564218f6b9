"""The standings for a terminal, a page and a spreadsheet."""

import csv
import io
import math
from collections.abc import Mapping, Sequence

from rps_widgets.arena.standings import Standing
from rps_widgets.markup import join, tag
from rps_widgets.text import spreadsheet_text

HEADINGS = ("Rank", "Bot", "Score", "95% interval")
MEANING = "Score: wins minus losses a match"


def rows(standings: Sequence[Standing]) -> list[tuple[str, str, str, str]]:
    return [
        (str(row.rank), row.name, f"{row.score:+z.1f}", f"± {row.high - row.score:.1f}")
        if row.score is not None and row.high is not None
        else ("", row.name, "", "no opponent left")
        for row in standings
        if not row.forfeit
    ]


def as_text(standings: Sequence[Standing], errors: Mapping[str, str], summary: str) -> str:
    table = [HEADINGS, *rows(standings)]
    width = max(len(name) for _, name, _, _ in table)
    lines = [f"{rank:>4}  {name:<{width}}  {score:>8}  {span}" for rank, name, score, span in table]
    lines.append(f"{MEANING}; {summary}.")
    if errors:
        lines += ["", "Forfeits", *(f"  {name}: {message}" for name, message in errors.items())]
    return "\n".join(lines)


def as_html(standings: Sequence[Standing], errors: Mapping[str, str], summary: str) -> str:
    head = tag("tr", (tag("th", heading, scope="col") for heading in HEADINGS))
    body = (tag("tr", (tag("td", cell) for cell in row)) for row in rows(standings))
    forfeits = (tag("li", tag("b", name), f": {why}") for name, why in errors.items())
    return str(
        tag(
            "div",
            tag("table", tag("thead", head), tag("tbody", body)),
            tag("p", f"{MEANING}; {summary}."),
            bool(errors) and join(tag("p", tag("b", "Forfeits")), tag("ul", forfeits)),
            # The last two classes keep MathJax from typesetting a name with dollar signs in it.
            class_="rps-standings tex2jax_ignore mathjax_ignore",
        )
    )


def as_csv(records: Sequence[Mapping[str, object]]) -> str:
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(records[0])
    writer.writerows(map(cell, record.values()) for record in records)
    return file.getvalue()


def cell(value: object) -> object:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:z.2f}"
    return spreadsheet_text(value) if isinstance(value, str) else value
