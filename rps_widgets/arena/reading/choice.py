"""Chooses the bot among a program's candidates, or finds that the choice is open."""

import ast
from dataclasses import replace
from typing import NamedTuple

from rps_widgets.arena.reading.candidates import Candidate, Evidence, candidates_in
from rps_widgets.arena.reading.scopes import (
    Definition,
    names_set,
    reachable,
    top_level,
    uses_by_name,
)
from rps_widgets.arena.reading.shapes import Shape
from rps_widgets.arena.records import FORMAT_BY_NAME

SCRIPT = Candidate("", Evidence.SHAPE_AND_NAME, format="contest")


class Choice(NamedTuple):
    best: list[Candidate]  # none if there is no bot, and several if the choice is open
    others: list[Candidate]  # those that could play too, and for which less speaks

    @property
    def evidence(self) -> Evidence:
        return self.best[0].evidence if self.best else Evidence.NONE


def choose_bot(statements: list[ast.stmt]) -> Choice:
    candidates = [one for one in candidates_in(statements) if one.evidence]
    if _is_contest_script(statements, candidates):
        return Choice([SCRIPT], [])
    uses = uses_by_name(statements)
    if named := _named_by_last_line(statements, candidates):
        used = reachable(["bot"], uses)
        return Choice(
            [named],
            [
                one
                for one in candidates
                if one.name not in used and one.evidence >= Evidence.NAMES_MOVES
            ],
        )
    left = [one for one in candidates if not _is_helper(one, candidates, uses)]
    # A function with a bot's shape and no move to return is a bot with a mistake, to be told so.
    left = [one for one in left if one.may_return_a_move or one.evidence >= Evidence.SHAPE]
    if not left:
        return Choice([], [])
    best = _strongest(left)
    return Choice(best, [one for one in left if one not in best and one.may_return_a_move])


def misshapen_bot(statements: list[ast.stmt], choice: Choice) -> str:
    """Return a `play` that is indented or takes too much, if it may be the one that is meant."""
    if choice.evidence == Evidence.SHAPE_AND_NAME or any(
        one.format == "kaggle" or one.has_usual_name or not one.shape for one in choice.best
    ):
        return ""
    used = reachable((one.name for one in choice.best), uses_by_name(statements))
    for outer in top_level(statements):
        if isinstance(outer, Definition) and outer.name not in used:
            for node in ast.walk(outer):
                if isinstance(node, ast.FunctionDef) and node.name in FORMAT_BY_NAME:
                    shape = Shape(node, is_method=isinstance(outer, ast.ClassDef))
                    is_driver = "as a function" in shape.uses or len(shape.parameters) < 2
                    if shape.may_return_a_move and not is_driver:
                        return f"{node.name}({ast.unparse(node.args)})"
    return ""


def _named_by_last_line(
    statements: list[ast.stmt], candidates: list[Candidate]
) -> Candidate | None:
    match statements:
        case [*_, ast.Assign([ast.Name("bot")])]:
            named = (one for one in candidates if one.name == "bot")
            return next((replace(one, evidence=Evidence.SHAPE_AND_NAME) for one in named), None)
    return None


def _strongest(candidates: list[Candidate]) -> list[Candidate]:
    def strength(one: Candidate) -> tuple[Evidence, bool, bool, bool]:
        is_named_by_author = one.name == "bot" and bool(one.made_from)
        return one.evidence, one.may_return_a_move, one.has_usual_name, is_named_by_author

    top = max(map(strength, candidates))
    best = [one for one in candidates if strength(one) == top]
    if all(one.format == "kaggle" for one in best):  # Kaggle's runner takes the last, by any name
        agents = [one for one in candidates if one.format == "kaggle" and one.may_return_a_move]
        return (agents or best)[-1:]
    if all(one.shape and one.shape.could_only_be_kaggles for one in best):
        return best[-1:]
    return best


def _is_helper(one: Candidate, candidates: list[Candidate], uses: dict[str, set[str]]) -> bool:
    """Return whether it serves another function, which is then more likely the bot."""
    users = {name for name in uses if name != one.name and one.name in reachable([name], uses)}
    users -= reachable([one.name], uses)  # two that use each other say nothing about either
    if one.evidence <= Evidence.TWO_PARAMETERS and not one.has_usual_name:
        return any(other.name in users for other in candidates)
    return any(_outranks(other, one) for other in candidates if other.name in users)


def _outranks(user: Candidate, used: Candidate) -> bool:
    """Return whether a function that uses another is a bot itself, and not just a test of it."""
    if not user.may_return_a_move:
        return user.evidence > used.evidence
    if used.evidence == Evidence.SHAPE_AND_NAME and user.format != "kaggle":
        return user.evidence == used.evidence
    passes_on = user.shape is not None and user.shape.passes_its_arguments_to(used.name)
    return passes_on or user.evidence >= Evidence.NAMES_MOVES


def _is_contest_script(statements: list[ast.stmt], candidates: list[Candidate]) -> bool:
    """Return whether the top level sets `output`, as an rpscontest script does each round."""
    nodes = list(top_level(statements))
    own_names = names_set(nodes)
    if "output" not in own_names:
        return False
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    inputs = [node for node in nodes if isinstance(node, ast.Name) and node.id == "input"]
    reads_input = "input" not in own_names and any(node not in called for node in inputs)
    return reads_input or all(one.evidence < Evidence.TWO_PARAMETERS for one in candidates)
