"""The workshop's buttons and its ladder of tasks, as markup."""

import re
from collections.abc import Iterator
from textwrap import dedent

from markupsafe import Markup

from rps_widgets.common.markup import SMALL, flag, join, pic, press, tag, with_code
from rps_widgets.common.text import capitalized, number, sentence
from rps_widgets.grading import words
from rps_widgets.grading.rubric import Rubric, Task
from rps_widgets.hands import LOSS, TIE, WIN, Hands
from rps_widgets.runner.interface import pairs
from rps_widgets.workshop import replay_drawing
from rps_widgets.workshop.assignment import MAX_CODE_LENGTH
from rps_widgets.workshop.messages import TaskMark
from rps_widgets.workshop.state import BY_HAND, BotRun, WorkshopState

MAX_UPLOAD_BYTES = 4 * MAX_CODE_LENGTH  # UTF-8 takes up to four bytes for a character
COLOURS = {"Passed": "passed", "Partly": "partly", "Not yet": "missed", "Failed": "missed"}


def toolbar(is_busy: bool) -> Markup:
    return tag(
        "div.toolbar",
        press("run", "Run", classes=".button.run"),
        press("stop", "Stop", aria_disabled=None if is_busy else "true"),
        press("undo", "Undo", classes=SMALL, data_rps_repeat="undo"),
        press("redo", "Redo", classes=SMALL, data_rps_repeat="redo"),
        tag(
            "div.file-buttons",
            press("download", "Download bot.py", classes=SMALL),
            press("open", "Open a file", classes=SMALL, data_rps_upload=MAX_UPLOAD_BYTES),
            press("starter", "Back to the starter", classes=SMALL),
        ),
        tag(
            "small.editor-keys", "Ctrl+Enter runs. Tab indents. Esc and then Tab leaves the editor."
        ),
    )


def pupil_bar(state: WorkshopState) -> Markup:
    # A pupil who has mistyped their name must not think that their work is lost.
    whose = "No code saved yet for " if state.is_new else "The code of "
    return tag(
        "div.toolbar.pupil-bar",
        tag("span.whose", whose, tag("b", tag("bdi", state.pupil))),
        press("leave", "Change pupil", classes=SMALL),
        bool(state.older_code) and press("older", "Older code", classes=SMALL),
        press("erase", "Erase my work from this computer", classes=SMALL),
    )


def headline(run: BotRun | None, rubric: Rubric) -> str:
    """Only a run that has reached its end has a total."""
    if not run:
        return f"{number(rubric.points)} points to win"
    if run.status == "finished":
        return f"{number(run.points)} of {number(rubric.points)} points"
    return {"starting": "Starting Python…", "running": "Playing…", "stopped": "Stopped"}[run.status]


def ladder(state: WorkshopState, rubric: Rubric, code: str) -> list[Markup]:
    """Return a region each for the score, the description, every row and the notes."""
    run, hands = state.run, rubric.settings.hands
    tasks = [_task(state, place, task, hands) for place, task in enumerate(rubric.tasks)]
    lines = [*(run.notes if run else ()), words.meaning(hands), _what_beats_what(hands)]
    notes = (tag("p.small-print", with_code(line)) for line in lines)
    top = _score(run, rubric, code), _teachers_text(rubric.description)
    return [*top, *tasks, _by_hand(state, hands, code), tag("div", notes)]


def _teachers_text(text: str) -> Markup:
    """Show as code what stands between lines of three backticks, and any indented paragraph."""
    blocks = []
    for place, part in enumerate(re.split(r"^ *```\w* *$", text, flags=re.MULTILINE)):
        is_fenced = place % 2 == 1
        for block in [part] if is_fenced else _paragraphs(part):
            if lines := block.strip("\n"):
                is_code = is_fenced or re.search(r"^ ", lines, re.MULTILINE)
                paragraph = tag("p", with_code(lines), dir="auto")
                blocks.append(tag("pre", dedent(lines)) if is_code else paragraph)
    return tag("div.teachers-text", blocks) if blocks else join()


def _paragraphs(text: str) -> Iterator[str]:
    """Split at blank lines, but not within code."""
    for block in re.split(r"\n\n+(?! )", text.strip("\n")):
        lead, _, rest = block.partition("\n\n")
        is_code = re.search(r"^( |(def|class|if|for|while)\b.*:$)", lead, re.MULTILINE)
        yield from [block] if is_code else [lead, rest]


def _what_beats_what(hands: Hands) -> str:
    def rule(hand: int) -> str:
        beaten = ", ".join(map(hands.spoken, hands.beaten_by(hand))) or "nothing"
        pay = f", for {hands.pays[hand]} points" * (hands.pays[hand] > 1)
        return sentence(f"{hands.spoken(hand)} beats {beaten}{pay}")

    return " ".join(map(rule, range(len(hands))))


def _score(run: BotRun | None, rubric: Rubric, code: str) -> Markup:
    marks = run.marks if run else {}
    segments = (
        tag(f"span.{_colour(marks.get(place))}", style=f"flex-grow:{task.points}")
        for place, task in enumerate(rubric.tasks)
    )
    is_full = run and run.status == "finished" and {*map(_colour, marks.values())} == {"passed"}
    return tag(
        "div.ladder-head",
        tag("h1", rubric.title),
        tag("p.total", bool(is_full) and pic("trophy"), headline(run, rubric)),
        tag("div.segments", segments, aria_hidden="true"),
        not run
        and tag("p.soft", "Write your bot, and press Run to play it against each opponent."),
        run and bool(run.problem) and tag("p.refusal", with_code(run.problem)),
        run and run.code != code and tag("p.soft", "You have changed the code since this run."),
    )


def _colour(mark: TaskMark | None) -> str:
    return COLOURS.get(mark.verdict, "waiting") if mark else "waiting"


def _task(state: WorkshopState, place: int, task: Task, hands: Hands) -> Markup:
    mark = state.run.marks.get(place) if state.run else None
    earned = number(mark.points) if mark else "–"  # noqa: RUF001
    caption = join(
        tag("b.verdict", mark.verdict if mark else f"Task {place + 1}"),
        tag("span.goal", words.goal(task)),
        tag("span", f"{earned} / {number(task.points)}"),
    )
    if state.open_row != place:
        return _row(place, _colour(mark), caption, None)
    replay, goal = state.replay, task.margin
    outcome = with_code(mark.outcome if mark else "")
    if replay and not replay.fault:
        outcome += " The worst of them is shown."
    unmarked = f"It has no mark yet. The goal is a margin of {number(goal)}."
    body = join(
        tag("p.refusal" if replay and replay.fault else "p", outcome or unmarked),
        bool(task.hint) and _hint(place, task, place in state.hints),
        replay
        and replay_drawing.draw(
            replay, state.round, hands, task.against.name, None if replay.fault else goal
        ),
    )
    return _row(place, _colour(mark), caption, body)


def _hint(place: int, task: Task, is_shown: bool) -> Markup:
    button = press(f"hint:{place}", "Hint", classes=SMALL, aria_expanded=flag(is_shown))
    return tag("div.hint", button, is_shown and _teachers_text(task.hint))


def _by_hand(state: WorkshopState, hands: Hands, code: str) -> Markup:
    caption = tag("span.goal", tag("b", "Play against your bot"))
    if state.open_row != BY_HAND:
        return _row(BY_HAND, "waiting", caption, None)
    picker = (
        press(
            f"throw:{hand}",
            pic(replay_drawing.picture_name(hand)),
            tag("span", capitalized(name)),
            classes=".hand",
            data_rps_repeat="throw",
        )
        for hand, name in enumerate(hands.names)
    )
    body = tag("div.hand-row", picker)
    if match := state.by_hand:
        outcomes = [hands.outcome(*throw) for throw in pairs(match.replay.throws)]
        bot, tied, you = map(outcomes.count, (WIN, TIE, LOSS))
        score = tag("b", f"Rounds won: your bot {bot}, you {you}. Tied: {tied}.")
        body += join(
            tag("div.hint", press("rematch", "New match", classes=SMALL), score),
            match.code != code
            and tag("p.soft", "Start a new match to play against your changed code."),
            bool(match.replay.fault) and tag("p.refusal", with_code(match.replay.fault)),
            replay_drawing.draw(match.replay, state.round, hands, replay_drawing.YOU, None),
        )
    return _row(BY_HAND, "waiting", caption, body)


def _row(place: int, colour: str, caption: Markup, body: Markup | None) -> Markup:
    head = press(f"row:{place}", caption, classes=".row-head", aria_expanded=flag(body is not None))
    return tag(f"section.ladder-row.{colour}", head, body and tag("div.row-body", body))
