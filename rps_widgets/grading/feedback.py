"""A student's feedback as HTML. It is given nothing of any other student."""

from collections.abc import Sequence

from markupsafe import Markup

from rps_widgets.common.lead_chart import Leads, lead_chart
from rps_widgets.common.markup import join, tag, with_code
from rps_widgets.common.text import number
from rps_widgets.grading import words
from rps_widgets.grading.results import Example, TaskResult
from rps_widgets.hands import Hands
from rps_widgets.runner.report_html import throws_strip

NOT_PLAYED = "The bot made no move, so this task was not played."


def body(
    headline: str,
    results: Sequence[TaskResult],
    notes: Sequence[str],
    hands: Hands,
    is_folded: bool,
    from_teacher: Sequence[str] = (),
) -> Markup:
    """Return a card for each task. In a notebook only the first that is not passed is open."""
    first_missed = next((result for result in results if not result.passed), None)
    return join(
        tag("p.report-score", headline),
        bool(from_teacher) and tag("div.report-teacher", (tag("p", text) for text in from_teacher)),
        (tag("p.report-note", with_code(note)) for note in notes),
        (_task(result, is_open=result is first_missed or not is_folded) for result in results),
        tag("p.report-note", words.meaning(hands)),
    )


def _task(result: TaskResult, is_open: bool) -> Markup:
    heading = tag(
        "summary",
        tag("b.report-verdict", words.verdict(result)),
        tag("span.report-goal", words.goal(result.task)),
        tag("span", f"{number(result.points)} / {number(result.task.points)}"),
    )
    state = "passed" if result.passed else "partly" if result.points else "missed"
    return tag(
        f"details.report-task.report-{state}",
        heading,
        tag("p", with_code(words.outcome(result) or NOT_PLAYED)),
        result.example and _example(result, result.example),
        open="" if is_open else None,
    )


def _example(result: TaskResult, example: Example) -> Markup:
    throws, opponent = example.throws, result.task.against.name
    match = "that match" if result.fault else "your worst match"
    gains = (example.hands.gains[own][other] for own, other in throws)
    plot = len(throws) > 1 and _part(
        f"Your lead in {match}",
        lead_chart(Leads(gains), result.task.margin if not result.fault else None),
    )
    if result.passed:
        return join(plot)
    return join(
        example.traceback and _part("Where it failed", tag("pre", example.traceback, tabindex=0)),
        bool(example.prints)
        and _part("Your last prints", tag("pre", words.prints(example), tabindex=0)),
        bool(throws)
        and _part(
            words.moves_heading(result),
            throws_strip(throws, words.MOVES_SHOWN, opponent, example.hands),
        ),
        plot,
    )


def _part(heading: str, content: Markup) -> Markup:
    return tag("figure", tag("figcaption", heading), content)
