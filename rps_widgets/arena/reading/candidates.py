"""Lists what could be the bot in a program, with how strong the evidence is for each."""

import ast
from dataclasses import dataclass, replace
from enum import IntEnum

from rps_widgets.arena.reading.scopes import globals_read, top_level
from rps_widgets.arena.reading.shapes import Shape
from rps_widgets.arena.records import FORMAT_BY_NAME, Format

USUAL_NAMES = {*FORMAT_BY_NAME, "bot"}
METHODS = (("choose", "observe"), ("move", "learn"))


class Evidence(IntEnum):
    NONE = 0  # it takes other arguments than any format gives
    CALLABLE = 1  # it could be called, and nothing more speaks for it
    TWO_PARAMETERS = 2
    NAMES_MOVES = 3  # it has two parameters, and a move's name stands in it
    SHAPE = 4  # it has a format's parameters or methods, or a format's name
    SHAPE_AND_NAME = 5


@dataclass(frozen=True)
class Candidate:
    name: str
    evidence: Evidence
    shape: Shape | None = None  # a class has none, and neither has what a library made
    format: Format | None = None
    made_from: str = ""  # the class, function or factory that an assignment took it from

    @property
    def has_usual_name(self) -> bool:
        return self.name.lower() in USUAL_NAMES

    @property
    def may_return_a_move(self) -> bool:
        return self.shape is None or self.shape.may_return_a_move


def candidates_in(statements: list[ast.stmt]) -> list[Candidate]:
    """Return them in the order in which their names first appear, as Kaggle's runner sees them."""
    found: dict[str, Candidate | None] = {}
    classes: dict[str, ast.ClassDef] = {}
    for node in top_level(statements):
        match node:
            case ast.FunctionDef(name):
                found[name] = _function(name, Shape(node))
            case ast.ClassDef(name):
                classes[name] = node
                found[name] = Candidate(name, Evidence.SHAPE) if _plays(name, classes) else None
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value) if (
                value
            ):
                found[name] = _assigned(name, value, found, classes)
            case ast.ImportFrom(names=aliases):
                imported = {alias.asname or alias.name for alias in aliases} & USUAL_NAMES
                found |= {name: Candidate(name, Evidence.CALLABLE) for name in sorted(imported)}
    return [candidate for candidate in found.values() if candidate]


def _function(name: str, shape: Shape) -> Candidate:
    by_name = FORMAT_BY_NAME.get(name.lower())
    if by_name == "beginner" and len(shape.parameters) == 1 and shape.takes_other_arguments:
        evidence = Evidence.CALLABLE  # such as `play(rounds)`, which runs a match
    elif (
        name.lower() in USUAL_NAMES
        and len(shape.required) <= 2
        and (by_name or not shape.takes_other_arguments)
    ):
        evidence = Evidence.SHAPE_AND_NAME if shape.format else Evidence.SHAPE
    elif shape.format:
        evidence = Evidence.SHAPE
    elif shape.takes_other_arguments:
        evidence = Evidence.NONE
    elif len(shape.required) == 2:
        evidence = Evidence.NAMES_MOVES if shape.names_a_move else Evidence.TWO_PARAMETERS
    else:
        evidence = Evidence.CALLABLE
    return Candidate(name, evidence, shape, shape.format)


def _assigned(
    name: str, value: ast.expr, found: dict[str, Candidate | None], classes: dict[str, ast.ClassDef]
) -> Candidate | None:
    """Return the candidate that `name = value` makes, if any."""
    is_usual = name.lower() in USUAL_NAMES
    match value:
        case ast.Lambda():
            return _function(name, Shape(value))
        case ast.Name(other) | ast.Call(ast.Name(other)) if original := found.get(other):
            if original.shape is None or isinstance(value, ast.Name):  # an alias or an instance
                evidence = Evidence.SHAPE_AND_NAME if is_usual else original.evidence
                return replace(original, name=name, evidence=evidence, made_from=other)
            if inner := _returned_function(original.shape):
                return replace(_function(name, inner), made_from=other)
        case ast.Call(ast.Name(other)) if call := _methods(other, classes).get("__call__"):
            return replace(_function(name, Shape(call, is_method=True)), made_from=other)
    could_be_callable = isinstance(value, ast.Call | ast.Attribute | ast.Name | ast.Subscript)
    if is_usual and could_be_callable and "input" not in globals_read(value):
        return found.get(name) or Candidate(name, Evidence.SHAPE)
    return None


def _returned_function(factory: Shape) -> Shape | None:
    inner = [n for n in ast.walk(factory.function) if isinstance(n, ast.FunctionDef | ast.Lambda)]
    shapes = [Shape(function) for function in inner if function is not factory.function]
    return next((shape for shape in shapes if shape.format), None)


def _methods(name: str, classes: dict[str, ast.ClassDef]) -> dict[str, ast.FunctionDef]:
    """Return a class's methods, with those that it inherits from classes of the same program."""
    if name not in classes:
        return {}
    others = {key: one for key, one in classes.items() if key != name}
    methods: dict[str, ast.FunctionDef] = {}
    for base in reversed(classes[name].bases):
        methods |= _methods(ast.unparse(base), others)
    return methods | {
        one.name: one for one in classes[name].body if isinstance(one, ast.FunctionDef)
    }


def _plays(name: str, classes: dict[str, ast.ClassDef]) -> bool:
    """Return whether a class has a bot's methods, and does not ask a person for its moves."""
    methods = _methods(name, classes)
    has_imported_base = any(ast.unparse(base) not in classes for base in classes[name].bases)
    return any(
        throw in methods
        and (watch in methods or has_imported_base)
        and "input" not in globals_read(methods[throw])
        for throw, watch in METHODS
    )
