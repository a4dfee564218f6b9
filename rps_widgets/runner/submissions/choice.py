"""Finds the bot that a name or a format points to. Where none does, grading plays them all."""

import ast
from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple

from rps_widgets.runner.submissions.candidates import Candidate, Evidence
from rps_widgets.runner.submissions.scopes import reachable
from rps_widgets.runner.submissions.slicing import modules_used

RUNNERS_FILES = {"submission.py", "RPS.py"}  # where Kaggle's runner looks, and freeCodeCamp's
USUAL_STEMS = {"bot", "agent", "player", "rps"}


class Choice(NamedTuple):
    best: list[Candidate]  # a tournament needs there to be just one
    to_mark: list[Candidate]  # those that grading plays, with `best` first
    possible: list[Candidate]  # all that could be meant


def choose(candidates: list[Candidate]) -> Choice:
    by_file = [list(group) for _, group in groupby(candidates, lambda one: one.program)]
    firsts = [one for group in by_file for one in _best_in_file(group)]
    bots = [one for one in firsts if one.evidence >= Evidence.TWO_PARAMETERS and len(by_file) > 1]
    helpers = {module for one in bots for module in modules_used(one.program, one.name)}
    firsts = _top(firsts, lambda one: (_in_runners_file(one), one.program.path.stem not in helpers))
    writers = {one.program.written_by for one in bots}  # Kaggle runs only the files that they write
    best = _top(firsts, lambda one: not (one.format == "kaggle" and one.program.path in writers))
    best = _top(best, lambda one: (one.evidence, one.program.path.stem.lower() in USUAL_STEMS))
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
        return Choice(best, [one for one in possible if one in firsts and _is_named(one)], possible)
    return Choice(best, _top(possible, _in_runners_file), possible)


def _best_in_file(candidates: list[Candidate]) -> list[Candidate]:
    match candidates[0].program.statements:
        case [*_, ast.Assign([ast.Name("bot")])]:
            candidates = _top(candidates, lambda one: one.name == "bot")
    uses = candidates[0].program.effects.uses
    used = {one.name: reachable([one.name], uses) for one in candidates}

    def is_helper(one: Candidate) -> bool:
        users = (user for user in candidates if one.name in used[user.name])
        return any(user.name not in used[one.name] and _outranks(user, one) for user in users)

    left = _top(candidates, lambda one: not is_helper(one))
    best = _top(left, lambda one: (one.evidence, one.may_return_a_move, one.has_usual_name))
    best = _top(best, lambda one: one.name == "bot" and bool(one.made_from))
    if all(one.format == "kaggle" for one in best):  # Kaggle's runner takes the last, by any name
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


def _top(candidates: list[Candidate], key: Callable[[Candidate], Any]) -> list[Candidate]:
    """Return all that share the highest key."""
    highest = max(map(key, candidates))
    return [one for one in candidates if key(one) == highest]


def _is_named(one: Candidate) -> bool:
    """Return whether its author has said that this is the bot."""
    if one.format == "kaggle" and (one.program.written_by or _in_runners_file(one)):
        return _in_runners_file(one)
    is_class = not one.shape and one.name[:1].isupper()  # a `Player` is often only a base class
    return not one.name or (one.has_usual_name and one.evidence >= Evidence.SHAPE and not is_class)


def _in_runners_file(one: Candidate) -> bool:
    return one.program.path.name in RUNNERS_FILES
