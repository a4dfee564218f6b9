"""What the form does to an assignment. An edit may leave it unusable: `finished` says why."""

import re
import secrets
import sys
from collections.abc import Iterable
from itertools import chain, count
from typing import Any

from rps_widgets import bots
from rps_widgets.common.signals import temporary_folder
from rps_widgets.grading.assignment import Assignment, default_assignment, gather
from rps_widgets.grading.edits import typed_number
from rps_widgets.grading.rubric import MAX_TASKS
from rps_widgets.workshop.assignment import Homework
from rps_widgets.workshop.state import RefusalError

NUMBERS = ("margin", "points", "partial_from")
OPTIONAL = ("description", "hint", "partial_from")
STARTER_FILE, MAX_NAME_LENGTH = "starter.py", 30
OPPONENT = """\
def play(mine, theirs):
    # `mine` holds this opponent's hands so far, and `theirs` those of the pupil's bot.
    hands = {hands!r}
    return hands[len(mine) // 2 % len(hands)]
"""
# The rubric's reader speaks of keys and types, and the form of its captions.
PLAIN_WORDS = {
    r"^the rubric ('.*?' )?cannot be used: |, got `\w+`|\.0(?= - at)": "",
    r"Expected `float[^`]*`(?= - at)": r"\g<0>, written like 1000 or 7.5",
    r"Expected `float.*?`(.*) - at `\$(.*)\.(\w+)`": r"`\3` must be a number\1 - at `$\2`",
    r"number >= ": "number of at least ",
    r"number <= ": "number of at most ",
    r"`partial_from`": "“Partial points from”",
    r"`(margin|points)`": r"the \1",
}


def new_id() -> str:
    """Return an id that no other teacher's assignment has, since pupils' work is kept under it."""
    return secrets.token_hex(8)


def with_keys(assignment: Assignment, **keys: object) -> Assignment:
    return Assignment.of(assignment.table | keys, assignment.files)


def copy_of(model: Assignment, kept: Iterable[Assignment]) -> Assignment:
    """Return a new assignment like the model, with a title that tells it from those kept."""
    taken = {other.title for other in kept}
    numbered = (f"{model.title} ({number})" for number in count(2))
    title = next(title for title in chain([model.title], numbered) if title not in taken)
    return with_keys(model, id=new_id(), title=title)


def with_field(assignment: Assignment, field: str, text: str) -> Assignment:
    """Take what is typed into a field, whose name is a key such as "title" or "2:margin"."""
    table = assignment.table
    place, _, key = field.rpartition(":")
    holder = table["task"][int(place)] if place else table
    if key == "against":
        _follow_opponent(holder, text)
    holder[key] = _number(text) if key in NUMBERS else text
    if not text and (key in OPTIONAL or (place and key == "title")):
        del holder[key]
    return Assignment.of(table, assignment.files)


def _number(text: str) -> float | str:
    if (value := typed_number(text)) is None:
        return text
    return int(value) if value.is_integer() and abs(value) < sys.maxsize else value


def _usual_task(against: str) -> dict[str, Any]:
    usual = (task for task in default_assignment().table["task"] if task["against"] == against)
    return dict(next(usual, {"against": against, "margin": 300, "points": 2, "hint": ""}))


def is_usual(task: dict[str, Any]) -> bool:
    """Return whether the teacher has written nothing of their own into a task."""
    return {"hint": ""} | task == _usual_task(task["against"])


def _follow_opponent(task: dict[str, Any], against: str) -> None:
    """Replace a hint or a margin that came with the last opponent, but none of the teacher's."""
    old, new = _usual_task(task["against"]), _usual_task(against)
    task |= {key: new[key] for key in ("hint", "margin") if task.get(key, "") == old[key]}


def with_task(assignment: Assignment, against: str = "") -> Assignment:
    """Add a task, by default against the first built-in bot that has none."""
    tasks = assignment.table["task"]
    if len(tasks) >= MAX_TASKS:
        raise RefusalError(f"an assignment has at most {MAX_TASKS} tasks")
    unused = (name for name in bots.names() if all(task["against"] != name for task in tasks))
    task = _usual_task(against or next(unused, bots.names()[0]))
    return with_keys(assignment, task=[*tasks, task])


def without_task(assignment: Assignment, place: int) -> Assignment:
    tasks = assignment.table["task"]
    if len(tasks) == 1:
        raise RefusalError("an assignment needs at least one task")
    return with_keys(assignment, task=tasks[:place] + tasks[place + 1 :])


def with_code(assignment: Assignment, name: str, code: str) -> Assignment:
    return Assignment(assignment.files | {name: code.encode()})


def with_starter(assignment: Assignment) -> Assignment:
    """Give it a starter of its own, which begins as the code that pupils see now."""
    name = STARTER_FILE
    while name in assignment.files:
        name = f"new_{name}"
    code = _plain_homework(assignment).starter_code
    return with_keys(with_code(assignment, name, code), starter=name)


def with_opponent(assignment: Assignment, typed: str) -> tuple[Assignment, str]:
    """Add an opponent's file and a task against it. Return the file's name too."""
    stem = "_".join(re.findall(r"[^\W_]+", typed.lower()))
    if not 0 < len(stem) <= MAX_NAME_LENGTH:
        raise RefusalError(f"give your opponent a name of up to {MAX_NAME_LENGTH} letters")
    name = f"{stem}.py"
    if name in assignment.files or stem in {*bots.names(), *sys.stdlib_module_names, "bot"}:
        raise RefusalError(f"the name {stem!r} is taken: choose another")
    code = OPPONENT.format(hands=list(_plain_homework(assignment).rubric.settings.hands.names))
    return with_task(with_code(assignment, name, code), name), name


def _plain_homework(assignment: Assignment) -> Homework:
    """Return the default homework with this one's hands, which no half-made edit can spoil."""
    table = default_assignment().table | {"hands": assignment.table.get("hands", 3)}
    return Homework.of(Assignment.of(table, assignment.files))


def opponent_files(assignment: Assignment) -> list[str]:
    starter = assignment.table.get("starter")
    return [name for name in assignment.files if name.endswith(".py") and name != starter]


def without_file(assignment: Assignment, name: str) -> Assignment:
    table = assignment.table
    if any(task["against"] == name for task in table["task"]):
        raise RefusalError("a task has this opponent: remove that task first, or change it")
    if table.get("starter") == name:
        del table["starter"]
    files = {other: content for other, content in assignment.files.items() if other != name}
    return Assignment.of(table, files)


def checked(assignment: Assignment) -> Assignment:
    """Return it without the files that no task uses, or raise `ValueError`."""
    with temporary_folder() as folder:
        return Homework.of(gather(assignment.write(folder))).assignment


def finished(assignment: Assignment) -> Assignment:
    """Return what pupils get, or say in the form's words what is wrong."""
    if not assignment.title.strip():
        raise RefusalError("give the assignment a title")
    try:
        ready = checked(assignment)
        # The rubric's reader leaves these to the first match. A starter may have gaps to fill.
        for name in opponent_files(ready):
            compile(ready.files[name], name, "exec")
    except SyntaxError as error:
        raise RefusalError(f"in {error.filename}, line {error.lineno}: {error.msg}") from None
    except ValueError as error:
        raise RefusalError(_in_plain_words(str(error))) from None
    return ready


def _in_plain_words(message: str) -> str:
    for pattern, words in PLAIN_WORDS.items():
        message = re.sub(pattern, words, message)
    if place := re.fullmatch(r"(.*) - at `\$\.task\[(\d+)\]`", message):
        return f"in task {int(place[2]) + 1}, {place[1]}"
    return message
