"""One bot's marks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from textwrap import indent

from rps_widgets.common.text import number, sentence
from rps_widgets.grading import feedback, words
from rps_widgets.grading.results import TaskResult
from rps_widgets.grading.rubric import Rubric
from rps_widgets.hands import Hands
from rps_widgets.runner.report_html import in_cell


@dataclass(frozen=True, repr=False)
class Scorecard:
    """A notebook shows it with plots and pictures, and a terminal as text."""

    rubric: Rubric
    results: Sequence[TaskResult]
    notes: Sequence[str]  # what was played, and what was done to the files
    why_unmarked: str = ""

    @property
    def points(self) -> float | None:
        """None if the bot needs what the portable sandbox lacks."""
        if self.why_unmarked:
            return None
        return round(sum(result.points for result in self.results), 6)

    @property
    def hands(self) -> Hands:
        return self.rubric.settings.hands

    @property
    def passed(self) -> bool:
        """Whether every task is passed."""
        return not self.why_unmarked and all(result.passed for result in self.results)

    @property
    def headline(self) -> str:
        if self.points is None:
            return "Not marked"
        return f"{number(self.points)} of {number(self.rubric.points)} points"

    def __repr__(self) -> str:
        lines = [f"{self.rubric.title}: {self.headline}", *self.notes]
        first_fault = next((result for result in self.results if result.fault), None)
        for result in self.results:
            goal = sentence(words.goal(result.task))
            lines.append(f"{words.verdict(result):<10}  {goal} {words.outcome(result)}".rstrip())
            if result is first_fault:
                lines += (indent(part, " " * 12) for part in _evidence(result))
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        body = feedback.body(self.headline, self.results, self.notes, self.hands, is_folded=True)
        return in_cell(body, self.hands)

    def for_gradescope(self) -> dict[str, object]:
        output: dict[str, object] = {"output": "\n".join(self.notes), "output_format": "text"}
        if self.why_unmarked:
            return output
        tests = [
            {
                "name": words.goal(result.task),
                "score": result.points,
                "max_score": result.task.points,
                "status": "passed" if result.passed else "failed",
                "output": "\n".join([words.outcome(result) or "Not played.", *_evidence(result)]),
                "output_format": "text",
            }
            for result in self.results
        ]
        return {"score": self.points, **output, "tests": tests}


def _evidence(result: TaskResult) -> Iterator[str]:
    if result.passed or not (example := result.example):
        return
    parts = {
        "Where it failed": example.traceback,
        "Your last prints": words.prints(example),
        words.moves_heading(result): words.moves(example),
    }
    yield from (f"{heading}:\n{indent(text, '  ')}" for heading, text in parts.items() if text)
