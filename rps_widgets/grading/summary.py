"""The teacher's page: the spread of marks, and what needs a human look."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from rps_widgets.common.markup import grid, join, tag, with_code
from rps_widgets.common.text import number, printable
from rps_widgets.course.downloads.hand_in import Download, System
from rps_widgets.course.gradebook.book import Gradebook
from rps_widgets.grading.register import Concern, Line
from rps_widgets.grading.rubric import Rubric
from rps_widgets.grading.words import meaning
from rps_widgets.runner.backends import PROTECTION
from rps_widgets.runner.entrants import tidy

MAX_BARS = 11
LATE = "Late, with no points taken off"
PASSED_OVER = "Files passed over"
ALIKE = "Similar code, apart from names and comments"
ALIKE_MEANS = (
    "Simple bots can be alike by chance, or through code from a lesson. "
    "This list does not prove copying, and has not changed any mark."
)
OVERWRITE = "To replace them, give --overwrite, or overwrite=True in Python."
UPLOAD_MEANS = "Import upload.csv. It has only the new marks, so it changes nothing else."


@dataclass
class Summary:
    rubric: Rubric
    download: Download
    book: Gradebook | None
    lines: Sequence[Line]
    alike: Sequence[Sequence[int]]  # groups of indexes into the download's hand-ins
    replayed: int  # how many bots were played although an earlier run's matches were given
    has_secret_seed: bool

    @property
    def students(self) -> list[Line]:
        return [line for line in self.lines if Concern.NO_STUDENT not in line.concerns]

    @property
    def points(self) -> list[float]:
        return [line.points for line in self.students if line.points is not None]

    @property
    def read_as(self) -> str:
        system = self.download.system
        layout = system if system in (System.PLAIN, System.REPOSITORIES) else f"{system}'s download"
        if not self.book:
            return f"Read as {layout}."
        if self.book.system == System.PLAIN:
            return f"Read as {layout} and a plain list of students."
        return f"Read as {layout} and {self.book.system}'s gradebook."

    @property
    def headline(self) -> str:
        marked = f"{len(self.points)} of {len(self.students)} marked"
        if not self.points:
            return marked
        median = number(statistics.median(self.points))
        return f"{marked}, with a median of {median} of {number(self.rubric.points)} points"

    def remarks(self) -> Iterator[str]:
        book, points = self.book, self.rubric.points
        if book and book.max_points and book.is_scaled(points):
            yield (
                f"The marks are scaled from the rubric's {number(points)} points to the "
                f"{number(book.max_points)} of the gradebook's column {book.heading!r}."
            )

    def warnings(self) -> Iterator[str]:
        book, points = self.book, self.rubric.points
        if self.rubric.due and self.download.system != System.NBGRADER:
            yield "The rubric's due date was not used: only nbgrader's download has times."
        if book and book.max_points not in (None, points) and not book.is_scaled(points):
            yield (
                f"The gradebook's column {book.heading!r} or the rubric is worth no points, "
                "so the marks are not scaled."
            )
        if book and all(Concern.NO_STUDENT in line.concerns for line in self.lines if line.hand_in):
            yield f"No mark was entered in the gradebook. {self._why_nobody_fits(book)}"
        elif unmatched := len(self.lines) - len(self.students):
            yield f"Hand-ins that match no student, and are not counted above: {unmatched}."
        if kept := sum(Concern.KEPT in line.concerns for line in self.lines):
            yield f"Marks already in the gradebook that differ and were kept: {kept}. {OVERWRITE}"
        if outdated := sum(Concern.OUTDATED in line.concerns for line in self.lines):
            yield f"Your changes that were made for an earlier hand-in or rubric: {outdated}."
        if self.replayed:
            yield f"Bots played because their code, tasks or seed are new: {self.replayed}."

    def _why_nobody_fits(self, book: Gradebook) -> str:
        if self.download.system == System.PLAIN:
            return "The download's layout is not recognised, and no file has a student's name."
        if book.system == System.PLAIN:
            return "Its format is not recognised, and no hand-in matches its ids or names."
        return f"No hand-in matches an id or a name in it. {self.read_as}"

    def lists(self) -> dict[str, list[tuple[str, str]]]:
        """Return the entries under each heading that has any. An entry is a name and a note."""
        lists: dict[str, list[tuple[str, str]]] = {concern: [] for concern in Concern}
        for line in self.lines:
            for concern, note in line.concerns.items():
                lists[concern].append((_who(line), note))
        lists[LATE] = [(_who(line), "") for line in self.lines if line.late]
        by_hand_in = {line.hand_in: _who(line) for line in self.lines}
        names = [by_hand_in[hand_in] for hand_in in self.download.hand_ins]
        lists[ALIKE] = [("; ".join(names[n] for n in group), "") for group in self.alike]
        lists[PASSED_OVER] = [(tidy(name), why) for name, why in self.download.passed_over.items()]
        return {heading: entries for heading, entries in lists.items() if entries}

    def body(self) -> Markup:
        sections = [_list(heading, entries) for heading, entries in self.lists().items()]
        seed = "The seed is secret. " if self.has_secret_seed else f"Seed: {self.rubric.seed}. "
        return join(
            self.opening(),
            tag("div.report-columns", _spread(self.points, self.rubric.points), self._tasks()),
            tag("h2", "What needs a look"),
            sections or tag("p", "Nothing."),
            tag("details", tag("summary", "All marks"), self.table()),
            tag("p.report-note", seed, meaning(self.rubric.settings.hands)),
            tag("p.report-note", "Do not hand this file out: it has every student's marks."),
        )

    def opening(self) -> Markup:
        return join(
            tag("p.report-note", self.read_as),
            tag("p.report-score", self.headline),
            (tag("p", remark) for remark in self.remarks()),
            bool(self.book and self.book.upload_headings) and tag("p", UPLOAD_MEANS),
            (tag("p.report-warning", warning) for warning in self.warnings()),
            tag("p.report-note", PROTECTION[self.rubric.settings.sandbox]),
        )

    def table(self) -> Markup:
        rows = (
            (line.id, line.name, line.points_text, "late" * line.late, with_code(line.note))
            for line in self.lines
        )
        table = grid(("Id", "Name", "Points", "Late", "Note"), rows, "Marks")
        return tag("div.report-scroll", table, tabindex=0)

    def _tasks(self) -> Markup:
        cards = [
            line.scorecard for line in self.students if line.scorecard and line.points is not None
        ]
        rows = []
        for place, task in enumerate(self.rubric.tasks):
            passed = f"{sum(card.results[place].passed for card in cards)} of {len(cards)}"
            name = f"{task.title} ({task.against.name})" if task.title else task.against.name
            rows.append((name, number(task.margin), number(task.points), passed))
        return grid(("Against", "Margin", "Points", "Passed"), rows, "Tasks")


def _who(line: Line) -> str:
    has_both = line.name and line.id not in ("", line.name)
    return f"{line.name} ({line.id})" if has_both else line.name or line.id


def _list(heading: str, entries: list[tuple[str, str]]) -> Markup:
    items = (
        tag("li", tag("b", name), text and with_code(f": {printable(text)}"))
        for name, text in entries
    )
    return tag(
        "section",
        tag("h3", f"{heading} ({len(entries)})"),
        heading == ALIKE and tag("p.report-note", ALIKE_MEANS),
        tag("ul", items),
    )


def _spread(points: Sequence[float], maximum: float) -> Markup:
    """Return a bar for each mark, or for each tenth of the points if the marks are many."""
    counts = Counter(dict.fromkeys((0, maximum), 0))
    counts.update(points)
    prefix = ""
    if len(counts) > MAX_BARS:
        counts = Counter({tenth * maximum / 10: 0 for tenth in range(11)})
        counts.update(int(round(10 * mark / maximum, 6)) * maximum / 10 for mark in points)
        prefix = "from "
    longest = max(counts.values()) or 1
    rows = []
    for mark, count in sorted(counts.items(), reverse=True):
        bar = tag("span.report-bar", style=f"width:{80 * count / longest:.0f}%")
        rows.append((prefix + number(mark), join(bar, count)))
    return tag("div.report-spread", grid(("Points", "Students"), rows, "The spread of marks"))
