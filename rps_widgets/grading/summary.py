"""The teacher's page: the spread of marks, and what needs a human look."""

import statistics
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from rps_widgets.common.markup import grid, join, tag
from rps_widgets.common.text import printable
from rps_widgets.grading import words
from rps_widgets.grading.downloads.hand_in import System
from rps_widgets.grading.gradebook.book import Gradebook
from rps_widgets.grading.register import Concern, Line
from rps_widgets.grading.rubric import Rubric
from rps_widgets.runner.backends import protection

MAX_BARS = 11
ALIKE = "Alike beyond names and comments"
ALIKE_MEANS = (
    "Simple bots can be alike by chance, or through code from a lesson. "
    "This list is no proof of copying, and it has changed no mark."
)


@dataclass
class Summary:
    rubric: Rubric
    read_as: str
    lines: Sequence[Line]
    warnings: Sequence[str]
    alike: Sequence[Sequence[Line]]
    passed_over: Mapping[str, str]

    @property
    def points(self) -> list[float]:
        return [line.points for line in self.lines if line.points is not None]

    @property
    def protection(self) -> str:
        return protection(self.rubric.settings.sandbox)

    @property
    def headline(self) -> str:
        marked = f"{len(self.points)} of {len(self.lines)} marked"
        if not self.points:
            return marked
        median = words.number(statistics.median(self.points))
        return f"{marked}, with a median of {median} of {words.number(self.rubric.points)} points"

    def lists(self) -> Iterator[tuple[str, list[tuple[str, str]]]]:
        """Yield each heading that has entries, with who or what each is about and what it says."""
        lists = {
            str(concern): [
                (who(one), one.concerns[concern]) for one in self.lines if concern in one.concerns
            ]
            for concern in Concern
        }
        lists["Late, with no points taken off"] = [(who(one), "") for one in self.lines if one.late]
        lists[ALIKE] = [("; ".join(map(who, group)), "") for group in self.alike]
        lists["Files passed over"] = list(self.passed_over.items())
        yield from ((heading, entries) for heading, entries in lists.items() if entries)

    def body(self) -> Markup:
        looks = [_list(heading, entries) for heading, entries in self.lists()]
        return join(
            self.opening(),
            tag("div.report-columns", _spread(self.points, self.rubric.points), self._tasks()),
            tag("h2", "What needs a look"),
            looks or tag("p", "Nothing."),
            tag("details", tag("summary", "All marks"), self.table()),
            tag("p.report-note", f"Seed: {self.rubric.seed}. ", words.MEANING),
        )

    def opening(self) -> Markup:
        return join(
            tag("p.report-note", self.read_as),
            tag("p.report-score", self.headline),
            (tag("p.report-warning", one) for one in self.warnings),
            tag("p.report-note", self.protection),
        )

    def table(self) -> Markup:
        rows = (
            (
                one.id,
                one.name,
                words.number(one.points) if one.points is not None else "",
                "late" * one.late,
                one.note,
            )
            for one in self.lines
        )
        return tag(
            "div.report-scroll",
            grid(("Id", "Name", "Points", "Late", "Note"), rows, "Marks"),
            tabindex=0,
        )

    def _tasks(self) -> Markup:
        cards = [one.scorecard for one in self.lines if one.scorecard and one.points is not None]
        rows = (
            (
                task.against.name,
                words.number(task.margin),
                words.number(task.points),
                f"{sum(card.results[place].passed for card in cards)} of {len(cards)}",
            )
            for place, task in enumerate(self.rubric.tasks)
        )
        return grid(("Against", "Margin", "Points", "Passed"), rows, "Tasks")


def read_as(download: System, book: Gradebook | None) -> str:
    has_own_name = download in (System.PLAIN, System.REPOSITORIES)
    layout = download if has_own_name else f"{download}'s download"
    if not book:
        return f"Read as {layout}."
    kind = (
        "a plain list of students" if book.system == System.PLAIN else f"{book.system}'s gradebook"
    )
    return f"Read as {layout} and {kind}."


def why_nobody_fits(download: System, book: Gradebook) -> str:
    if download == System.PLAIN:
        return "The download fits no learning system's layout, and no file has a student's name."
    if book.system == System.PLAIN:
        return "It fits no learning system's gradebook, and no hand-in fits its ids or names."
    return f"No hand-in fits an id or a name in it. {read_as(download, book)}"


def who(line: Line) -> str:
    return (
        f"{line.name} ({line.id})"
        if line.name and line.id not in ("", line.name)
        else line.name or line.id
    )


def _list(heading: str, entries: list[tuple[str, str]]) -> Markup:
    items = (tag("li", tag("b", name), text and f": {printable(text)}") for name, text in entries)
    return tag(
        "section",
        tag("h3", f"{heading} ({len(entries)})"),
        heading == ALIKE and tag("p.report-note", ALIKE_MEANS),
        tag("ul", items),
    )


def _spread(points: Sequence[float], most: float) -> Markup:
    """Return a bar for each mark, or for each tenth of the points if the marks are many."""
    counts = Counter(dict.fromkeys((0, most), 0))
    counts.update(points)
    prefix = ""
    if len(counts) > MAX_BARS:
        counts = Counter({tenth * most / 10: 0 for tenth in range(11)})
        counts.update(int(round(10 * one / most, 6)) * most / 10 for one in points)
        prefix = "from "
    longest = max(counts.values()) or 1
    rows = (
        (
            prefix + words.number(mark),
            join(
                tag("span.report-bar", style=f"width:{80 * counts[mark] / longest:.0f}%"),
                counts[mark],
            ),
        )
        for mark in sorted(counts, reverse=True)
    )
    return tag("div.report-spread", grid(("Points", "Students"), rows, "The spread of marks"))
