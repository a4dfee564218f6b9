"""Narrows the candidates down by what the student has said. Playing decides among the rest."""

import ast
from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple

from rps_widgets.runner.submissions.candidates import Candidate, Evidence

ENTRY_FILES = {"submission.py", "RPS.py"}  # the files that Kaggle and freeCodeCamp run


class Choice(NamedTuple):
    to_play: list[Candidate]
    passed_over: list[Candidate]  # other bots, which the note names


def choose(candidates: list[Candidate]) -> Choice:
    bots = _without_helpers(candidates)
    enough = min(max(one.evidence for one in bots), Evidence.TWO_PARAMETERS)
    bots = [one for one in bots if one.evidence >= enough]
    files = groupby(_max_by(bots, _in_entry_file), lambda one: one.program)
    by_file = [list(group) for _, group in files]
    named = [one for own in by_file for one in _named_in(own)]
    chosen = named or _max_by(
        [one for own in by_file for one in _in_order(own)], _may_return_a_move
    )
    return Choice(chosen, [one for one in bots if one not in chosen and one.may_return_a_move])


def _in_order(candidates: list[Candidate]) -> list[Candidate]:
    """The first wins a tie, and Kaggle would play the last."""
    return candidates[::-1] if all(one.format == "kaggle" for one in candidates) else candidates


def _without_helpers(candidates: list[Candidate]) -> list[Candidate]:
    """Leave out the functions that another candidate calls, and the modules that one imports."""
    bots = [one for one in candidates if one.evidence >= Evidence.TWO_PARAMETERS]
    modules = {name for one in bots for name in one.modules - {one.program.path.stem}}

    def is_helper(one: Candidate) -> bool:
        users = (user for user in candidates if user.calls(one) and not one.calls(user))
        return one.program.path.stem in modules or any(_is_a_bot(user, one) for user in users)

    return _max_by(candidates, lambda one: _is_last_line(one) or not is_helper(one))


def _is_a_bot(user: Candidate, used: Candidate) -> bool:
    """Return whether a function that calls another is a bot itself, and not just a test of it."""
    if used.evidence == Evidence.SHAPE_AND_NAME and user.format != "kaggle":
        return user.evidence == used.evidence and user.may_return_a_move
    if user.shape and user.shape.returns_a_verdict:
        return False
    if not user.may_return_a_move:
        return user.evidence > used.evidence
    return user.evidence >= min(used.evidence, Evidence.TWO_PARAMETERS)


def _named_in(candidates: list[Candidate]) -> list[Candidate]:
    """Return the bots of one file that their names, or the file's name, declare to be the bot."""
    if last_line := [one for one in candidates if _is_last_line(one)]:
        return last_line
    best = _max_by(candidates, lambda one: (one.evidence, one.may_return_a_move))
    if all(one.format == "kaggle" for one in best):  # Kaggle runs the last, whatever its name
        agents = [one for one in candidates if one.format == "kaggle"]
        best = _max_by(agents, _may_return_a_move)[-1:]
    named = [one for one in best if _is_named(one)]
    return named and _max_by(named, lambda one: one.name == "bot" and bool(one.made_from))


def _is_named(one: Candidate) -> bool:
    program = one.program
    writes_scripts = any(name.endswith(".py") for name, _ in program.written)
    if one.format == "kaggle" and (writes_scripts or _in_entry_file(one)):
        return _in_entry_file(one)
    is_class = not one.shape and one.name[:1].isupper()  # a `Player` is often only a base class
    return not one.name or (one.has_usual_name and one.evidence >= Evidence.SHAPE and not is_class)


def _is_last_line(one: Candidate) -> bool:
    match one.program.statements:
        case [*_, ast.Assign([ast.Name("bot")])]:
            return one.name == "bot"
    return False


def _in_entry_file(one: Candidate) -> bool:
    return one.program.path.name in ENTRY_FILES


def _may_return_a_move(one: Candidate) -> bool:
    return one.may_return_a_move


def _max_by(candidates: list[Candidate], key: Callable[[Candidate], Any]) -> list[Candidate]:
    """Return all candidates that share the maximum key."""
    keys = list(map(key, candidates))
    highest = max(keys)
    return [one for one, own in zip(candidates, keys, strict=True) if own == highest]
