"""Lists what could be the bot in a program, with how strong the evidence is for each."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

from rps_widgets.runner.records import FORMAT_BY_NAME, Format
from rps_widgets.runner.submissions import scopes
from rps_widgets.runner.submissions.scopes import Definition, globals_read, top_level
from rps_widgets.runner.submissions.shapes import Shape
from rps_widgets.runner.submissions.sources import Program, seems_to_define

USUAL_NAMES = {*FORMAT_BY_NAME, "bot"}
METHODS = (("choose", "observe"), ("move", "learn"))
UDACITY_STUB = re.compile(r"return ('rock'|[\w.]+\[0\])|pass|raise .*")  # the starter's `move`


class Evidence(IntEnum):
    NONE = 0  # its parameters fit no format
    CALLABLE = 1  # it can be called, but there is no other evidence
    TWO_PARAMETERS = 2
    SHAPE = 3  # it has a format's parameters or methods, or a format's name
    SHAPE_AND_NAME = 4


@dataclass(eq=False)
class Candidate:
    program: Program
    name: str  # it is "" for a program that runs whole
    evidence: Evidence
    shape: Shape | None = None  # None for a class, or for an object made by a library
    format: Format | None = None
    made_from: str = ""  # the `Name` in `bot = Name` or `bot = Name()`

    @property
    def has_usual_name(self) -> bool:
        return self.name.lower() in USUAL_NAMES or self.format == "letters"

    @property
    def may_return_a_move(self) -> bool:
        return self.shape is None or self.shape.may_return_a_move

    @cached_property
    def used(self) -> set[str]:
        """The globals that it reads, directly or not."""
        return scopes.reachable([self.name], self.program.uses)

    @property
    def modules(self) -> set[str]:
        """The modules that it uses. A contest script has no name, and uses all."""
        wanted = {*self.used, "*"}
        return scopes.modules_imported(
            statement
            for statement in self.program.statements
            if not self.name or wanted & scopes.names_set(top_level([statement]))
        )

    def calls(self, other: "Candidate") -> bool:
        """Return whether it uses another function. A base class is a bot in its own right."""
        is_beside = other is not self and other.program is self.program
        return is_beside and other.shape is not None and other.name in self.used

    @property
    def is_udacity_starter(self) -> bool:
        name = self.made_from or self.name
        move = _methods(name, self.program.definitions).get("move")
        lines = move.body[bool(ast.get_docstring(move)) :] if move and name == "Player" else []
        return bool(lines and UDACITY_STUB.fullmatch(ast.unparse(lines[0])))


def candidates_in(program: Program) -> list[Candidate]:
    """Return the candidates in the order in which their names first appear, as Kaggle does."""
    # A function with a bot's parameters stays even if it returns no move, to get a clear error.
    found = [bot for bot in _defined_in(program) if bot and bot.evidence]
    found = [bot for bot in found if bot.may_return_a_move or bot.evidence >= Evidence.SHAPE]
    if _is_contest_script(program.statements, found):
        return [Candidate(program, "", Evidence.SHAPE_AND_NAME, format="contest")]
    if program.broken_cells and all(bot.evidence < Evidence.SHAPE_AND_NAME for bot in found):
        broken = "\n".join(cell.source for cell in program.broken_cells)
        if seems_to_define(broken, {*USUAL_NAMES, "output"} - {bot.name for bot in found}):
            found.append(Candidate(program, "", Evidence.SHAPE_AND_NAME))
        elif "def " in broken or not found:  # the bot may be in a broken cell
            evidence = Evidence.SHAPE if "def " in broken else Evidence.NONE
            found.append(Candidate(program, "", evidence))
    return found


def _is_contest_script(statements: list[ast.stmt], candidates: list[Candidate]) -> bool:
    """Return whether the top level sets `output`, as an rpscontest script does each round."""
    nodes = list(top_level(statements))
    own_names = scopes.names_set(nodes)
    called = {call.func for call in scopes.calls(nodes)}
    inputs = {node for node in nodes if isinstance(node, ast.Name) and node.id == "input"}
    reads_input = "input" not in own_names and bool(inputs - called)
    has_no_bot = all(bot.evidence < Evidence.TWO_PARAMETERS for bot in candidates)
    return "output" in own_names and (reads_input or has_no_bot)


def _defined_in(program: Program) -> list[Candidate | None]:
    found: dict[str, Candidate | None] = {}
    for node in top_level(program.statements):
        match node:
            case ast.FunctionDef(name):
                found[name] = _function(program, name, Shape(node))
            case ast.ClassDef(name):
                plays = _has_bot_methods(node, program.definitions)
                found[name] = Candidate(program, name, Evidence.SHAPE) if plays else None
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) if node.value:
                if not scopes.asks_for_input(node.value):
                    found[name] = _assigned(program, name, node.value, found)
            case ast.ImportFrom(names=aliases):
                for name in sorted({alias.asname or alias.name for alias in aliases} & USUAL_NAMES):
                    found[name] = Candidate(program, name, Evidence.CALLABLE)
    return list(found.values())


def _function(program: Program, name: str, shape: Shape) -> Candidate:
    is_usual = name.lower() in USUAL_NAMES and len(shape.required) <= 2
    if name == "move" and shape.takes_two_histories:
        return Candidate(program, name, Evidence.SHAPE_AND_NAME, shape, "letters")
    if shape.format:  # in a file that a notebook writes for Kaggle, any name will do
        is_named = is_usual and not (shape.format == "kaggle" and program.written_by)
        evidence = Evidence.SHAPE_AND_NAME if is_named else Evidence.SHAPE
    elif name == "play" and len(shape.parameters) == 1 and shape.takes_other_arguments:
        evidence = Evidence.CALLABLE  # such as `play(rounds)`, which runs a match
    elif is_usual and (name != "bot" or not shape.takes_other_arguments):
        evidence = Evidence.SHAPE
    elif shape.takes_other_arguments:
        evidence = Evidence.NONE
    else:
        evidence = Evidence.TWO_PARAMETERS if len(shape.required) == 2 else Evidence.CALLABLE
    return Candidate(program, name, evidence, shape, shape.format)


def _assigned(
    program: Program, name: str, value: ast.expr, found: dict[str, Candidate | None]
) -> Candidate | None:
    """Return the candidate that `name = value` makes, if any."""
    is_usual, classes = name.lower() in USUAL_NAMES, program.definitions
    match value:
        case ast.Lambda():
            return _function(program, name, Shape(value))
        case ast.Name(other) | ast.Call(ast.Name(other)) if original := found.get(other):
            if original.shape is None or isinstance(value, ast.Name):  # an alias or an instance
                evidence = Evidence.SHAPE_AND_NAME if is_usual else original.evidence
                return replace(original, name=name, evidence=evidence, made_from=other)
            if inner := _returned_function(original.shape):
                return replace(_function(program, name, inner), made_from=other)
        case ast.Call(ast.Name(other)) if call := _methods(other, classes).get("__call__"):
            return replace(_function(program, name, Shape(call, is_method=True)), made_from=other)
        case ast.Call(ast.Name(other)) if _calls_input("move", other, classes):
            return None
    could_be_callable = isinstance(value, ast.Call | ast.Attribute | ast.Name | ast.Subscript)
    if is_usual and could_be_callable and "input" not in globals_read(value):
        return found.get(name) or Candidate(program, name, Evidence.SHAPE)
    return None


def _returned_function(factory: Shape) -> Shape | None:
    inner = (node for node in ast.walk(factory.function) if node is not factory.function)
    shapes = (Shape(node) for node in inner if isinstance(node, ast.FunctionDef | ast.Lambda))
    return next((shape for shape in shapes if shape.format), None)


def _methods(name: str, classes: Mapping[str, Definition]) -> dict[str, ast.FunctionDef]:
    """Return a class's methods, with those that it inherits from classes of the same program."""
    if not isinstance(own := classes.get(name), ast.ClassDef):
        return {}
    others = {key: node for key, node in classes.items() if key != name}
    methods: dict[str, ast.FunctionDef] = {}
    for base in reversed(own.bases):
        methods |= _methods(ast.unparse(base), others)
    return methods | {node.name: node for node in own.body if isinstance(node, ast.FunctionDef)}


def _has_bot_methods(own: ast.ClassDef, definitions: Mapping[str, Definition]) -> bool:
    methods = _methods(own.name, definitions)
    has_imported_base = any(ast.unparse(base) not in definitions for base in own.bases)
    return any(
        throw in methods
        and (watch in methods or has_imported_base)
        and not _calls_input(throw, own.name, definitions)
        for throw, watch in METHODS
    )


def _calls_input(method: str, name: str, definitions: Mapping[str, Definition]) -> bool:
    """Return whether a class's method calls `input`, itself or through functions and methods."""
    uses = {}
    for key, function in {**definitions, **_methods(name, definitions)}.items():
        if isinstance(function, ast.FunctionDef):
            methods = {node.attr for node in ast.walk(function) if isinstance(node, ast.Attribute)}
            uses[key] = globals_read(function) | methods
    return "input" in scopes.reachable([method], uses)
