"""What feedback says, in a terminal and on a page alike."""

import math

from rps_widgets.common.text import number
from rps_widgets.grading.results import Example, TaskResult
from rps_widgets.grading.rubric import THROWS, Task
from rps_widgets.hands import Hands

MOVES_SHOWN = 12


def meaning(hands: Hands) -> str:
    margin = hands.margin_in_words
    return f"A margin is {margin} in {THROWS:,} throws, as the mean of several matches."


def goal(task: Task) -> str:
    return task.title or f"Reach {number(task.margin)} against {task.against.name}"


def verdict(result: TaskResult) -> str:
    if result.margin is None:
        return "Failed" if result.fault else "Not played"
    return "Passed" if result.passed else "Partly" if result.points else "Not yet"


def outcome(result: TaskResult) -> str:
    if result.margin is None:
        return result.fault
    # It is rounded down, so that a margin just under the line never reads as the line itself.
    margin = number(math.floor(round(result.margin * 10, 6)) / 10)
    task, found = result.task, f"Margin {margin} in {result.matches} matches"
    if not result.is_sure:
        doubt = "too close to the goal" if task.partial_from is None else "too uneven"
        found += f", give or take {math.ceil(result.uncertainty)}: {doubt} to be sure"
    if result.passed or task.partial_from is None:
        is_untold = task.title and not result.passed  # a teacher's title need not name the margin
        return f"{found}. The goal is {number(task.margin)}." if is_untold else f"{found}."
    return (
        f"{found}. Points rise evenly from a margin of {number(task.partial_from)} to "
        f"{number(task.margin)}, so this earns {number(result.points)} of {number(task.points)}."
    )


def prints(example: Example) -> str:
    return "\n".join(
        f"{f'round {number}' if number else 'loading'}: {text}" for number, text in example.prints
    )


def moves_heading(result: TaskResult) -> str:
    return "The moves that led to it" if result.fault else "The last moves of your worst match"


def moves(example: Example) -> str:
    rounds = list(enumerate(example.throws, start=1))[-MOVES_SHOWN:]
    names = example.hands.names
    return "\n".join(
        f"round {n}: {names[own]} against {names[other]}" for n, (own, other) in rounds
    )
