"""Narrows the candidates down by what the student has said. Playing decides among the rest."""

import ast
from collections.abc import Callable
from itertools import groupby
from typing import Any

from rps_widgets.runner.submissions.candidates import Candidate, Evidence

ENTRY_FILES = {"submission.py", "RPS.py"}  # the files that Kaggle and freeCodeCamp run


def choose(candidates: list[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
    """Return the bots to play, and the other bots, which the note names."""
    bots = _without_helpers(candidates)
    enough = min(max(bot.evidence for bot in bots), Evidence.TWO_PARAMETERS)
    bots = [bot for bot in bots if bot.evidence >= enough]
    files = groupby(_max_by(bots, _in_entry_file), lambda bot: bot.program)
    by_file = [list(group) for _, group in files]
    named = [bot for in_file in by_file for bot in _named_in(in_file)]
    ordered = [bot for in_file in by_file for bot in _in_order(in_file)]
    chosen = named or _max_by(ordered, lambda bot: bot.may_return_a_move)
    return chosen, [bot for bot in bots if bot not in chosen and bot.may_return_a_move]


def _in_order(candidates: list[Candidate]) -> list[Candidate]:
    """Put the last of Kaggle's agents first, where it wins a tie, since Kaggle plays that one."""
    return candidates[::-1] if all(bot.format == "kaggle" for bot in candidates) else candidates


def _without_helpers(candidates: list[Candidate]) -> list[Candidate]:
    """Leave out the functions that another candidate calls, and the modules that one imports."""
    bots = [bot for bot in candidates if bot.evidence >= Evidence.TWO_PARAMETERS]
    modules = {name for bot in bots for name in bot.modules - {bot.program.path.stem}}

    def is_helper(bot: Candidate) -> bool:
        users = (user for user in candidates if user.calls(bot) and not bot.calls(user))
        return bot.program.path.stem in modules or any(_is_a_bot(user, bot) for user in users)

    return _max_by(candidates, lambda bot: _is_last_line(bot) or not is_helper(bot))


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
    if last_line := [bot for bot in candidates if _is_last_line(bot)]:
        return last_line
    best = _max_by(candidates, lambda bot: (bot.evidence, bot.may_return_a_move))
    if all(bot.format == "kaggle" for bot in best):  # Kaggle runs the last, whatever its name
        agents = [bot for bot in candidates if bot.format == "kaggle"]
        best = _max_by(agents, lambda bot: bot.may_return_a_move)[-1:]
    named = [bot for bot in best if _is_named(bot)]
    return named and _max_by(named, lambda bot: bot.name == "bot" and bool(bot.made_from))


def _is_named(bot: Candidate) -> bool:
    program = bot.program
    writes_scripts = any(name.endswith(".py") for name, _ in program.written)
    if bot.format == "kaggle" and (writes_scripts or _in_entry_file(bot)):
        return _in_entry_file(bot)
    is_class = not bot.shape and bot.name[:1].isupper()  # a `Player` is often only a base class
    return not bot.name or (bot.has_usual_name and bot.evidence >= Evidence.SHAPE and not is_class)


def _is_last_line(bot: Candidate) -> bool:
    match bot.program.statements:
        case [*_, ast.Assign([ast.Name("bot")])]:
            return bot.name == "bot"
    return False


def _in_entry_file(bot: Candidate) -> bool:
    return bot.program.path.name in ENTRY_FILES


def _max_by(candidates: list[Candidate], key: Callable[[Candidate], Any]) -> list[Candidate]:
    """Return all candidates that share the maximum key."""
    keys = list(map(key, candidates))
    highest = max(keys)
    return [bot for bot, value in zip(candidates, keys, strict=True) if value == highest]
