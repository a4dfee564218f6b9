"""Chooses among the candidates by name and format. If that is ambiguous, grading plays all."""

import ast
from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple

from rps_widgets.runner.submissions.candidates import Candidate, Evidence
from rps_widgets.runner.submissions.scopes import reachable
from rps_widgets.runner.submissions.slicing import modules_used

ENTRY_FILES = {"submission.py", "RPS.py"}  # the files that Kaggle and freeCodeCamp run
USUAL_STEMS = {"bot", "agent", "player", "rps"}


class Choice(NamedTuple):
    best: list[Candidate]  # a tournament needs exactly one
    to_mark: list[Candidate]  # those that grading plays, with `best` first
    possible: list[Candidate]  # all that the note names


def choose(candidates: list[Candidate]) -> Choice:
    by_file = [list(group) for _, group in groupby(candidates, lambda one: one.program)]
    winners = [one for group in by_file for one in _best_in_file(group)]
    bots = [n for n in winners if n.evidence >= Evidence.TWO_PARAMETERS and len(by_file) > 1]
    helpers = {module for one in bots for module in modules_used(one.program, one.name)}
    winners = _max_by(winners, _in_entry_file)
    winners = _max_by(winners, lambda one: one.program.path.stem not in helpers)
    writers = {one.program.written_by for one in bots}  # notebooks that write a file for Kaggle
    best = _max_by(winners, lambda one: one.format != "kaggle" or one.program.path not in writers)
    best = _max_by(best, lambda one: (one.evidence, one.program.path.stem.lower() in USUAL_STEMS))
    parts = reachable([best[0].name], best[0].program.effects.uses)
    possible = best + [
        one
        for one in candidates
        if one not in best
        and one.may_return_a_move
        and (one.evidence >= Evidence.SHAPE or one.name not in parts)
        and one.evidence >= min(best[0].evidence, Evidence.TWO_PARAMETERS)
    ]
    if all(map(_is_named, best)):
        return Choice(best, [n for n in possible if n in winners and _is_named(n)], possible)
    return Choice(best, _max_by(possible, _in_entry_file), possible)


def _best_in_file(candidates: list[Candidate]) -> list[Candidate]:
    match candidates[0].program.statements:
        case [*_, ast.Assign([ast.Name("bot")])]:
            candidates = _max_by(candidates, lambda one: one.name == "bot")
    uses = candidates[0].program.effects.uses
    used = {one.name: reachable([one.name], uses) for one in candidates}

    def is_helper(one: Candidate) -> bool:
        users = (user for user in candidates if one.name in used[user.name])
        return any(user.name not in used[one.name] and _outranks(user, one) for user in users)

    left = _max_by(candidates, lambda one: not is_helper(one))
    best = _max_by(left, lambda one: (one.evidence, one.may_return_a_move, one.has_usual_name))
    best = _max_by(best, lambda one: one.name == "bot" and bool(one.made_from))
    if all(one.format == "kaggle" for one in best):  # Kaggle runs the last, whatever its name
        best = [one for one in left if one.format == "kaggle" and one.may_return_a_move] or best
    elif not all(one.shape and one.shape.could_only_be_kaggles for one in best):
        return best
    return best[-1:]


def _outranks(user: Candidate, used: Candidate) -> bool:
    """Return whether a function that uses another is a bot itself, and not just a test of it."""
    if used.evidence == Evidence.SHAPE_AND_NAME and user.format != "kaggle":
        return user.evidence == used.evidence and user.may_return_a_move
    if not user.may_return_a_move:
        return user.evidence > used.evidence
    return user.evidence >= min(used.evidence, Evidence.TWO_PARAMETERS)


def _max_by(candidates: list[Candidate], key: Callable[[Candidate], Any]) -> list[Candidate]:
    """Return all candidates that share the maximum key."""
    highest = max(map(key, candidates))
    return [one for one in candidates if key(one) == highest]


def _is_named(one: Candidate) -> bool:
    """Return whether its name, or its file's name, declares it to be the bot."""
    if one.format == "kaggle" and (one.program.written_by or _in_entry_file(one)):
        return _in_entry_file(one)
    is_class = not one.shape and one.name[:1].isupper()  # a `Player` is often only a base class
    return not one.name or (one.has_usual_name and one.evidence >= Evidence.SHAPE and not is_class)


def _in_entry_file(one: Candidate) -> bool:
    return one.program.path.name in ENTRY_FILES
