"""What a function's parameters and returns say about whether it is a bot, and of which format."""

import ast
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from rps_widgets.runner.records import KAGGLE_FIELDS, Format, format_by_first_parameter
from rps_widgets.runner.submissions.limited import move_names
from rps_widgets.runner.submissions.scopes import Function, body_nodes

LIST_FUNCTIONS = {"len", "reversed", "set", "list", "zip", "enumerate", "sorted", "Counter"}
# What these expressions give is never a move.
NO_MOVES = (
    *(ast.Compare, ast.JoinedStr, ast.Lambda, ast.Tuple, ast.List, ast.Dict, ast.Set),
    *(ast.ListComp, ast.DictComp, ast.SetComp, ast.GeneratorExp),
)

Use = Literal["as a list", "as one value", "by Kaggle's fields", "as a function"]


@dataclass
class Shape:
    function: Function
    is_method: bool = False

    @cached_property
    def parameters(self) -> list[str]:
        positional = (*self.function.args.posonlyargs, *self.function.args.args)
        return [argument.arg for argument in positional[self.is_method :]]

    @property
    def required(self) -> list[str]:
        return self.parameters[: len(self.parameters) - len(self.function.args.defaults)]

    @cached_property
    def uses(self) -> set[Use]:
        """The ways in which the function treats the arguments that it must be given."""
        given = set(self.required or self.parameters[:1])
        return {
            use for node in body_nodes(self.function) for name, use in _uses(node) if name in given
        }

    @property
    def format(self) -> Format | None:
        """The format that its parameters point to, if any."""
        if len(self.required) > 2 or "as a function" in self.uses:
            return None
        if "by Kaggle's fields" in self.uses:
            return "kaggle"
        named = format_by_first_parameter(self.parameters, len(self.required))
        if len(self.required) < 2 or named == "kaggle":
            return named
        if "as a list" in self.uses:
            return "beginner"
        return None if "as one value" in self.uses else named

    @property
    def takes_other_arguments(self) -> bool:
        """Whether no format would give it what it expects, as with `beats(a, b)`."""
        return not self.format and (len(self.required) > 2 or bool(self.uses))

    @property
    def takes_two_histories(self) -> bool:
        is_named_so = self.required == ["my_history", "their_history"]
        return is_named_so or (len(self.required) == 2 and self.format == "beginner")

    @cached_property
    def may_return_a_move(self) -> bool:
        if isinstance(self.function, ast.Lambda):
            return _may_be_a_move(self.function.body)
        returns = (node for node in body_nodes(self.function) if isinstance(node, ast.Return))
        return any(node.value and _may_be_a_move(node.value) for node in returns)

    @cached_property
    def returns_a_verdict(self) -> bool:
        """Whether it returns only a loop's tally or a comparison's result, as a bot's test does."""
        verdicts, returned = set(), set()
        for node in body_nodes(self.function):
            match node:
                case ast.Assign([ast.Name(name)], ast.Compare()):
                    verdicts.add(name)
                case ast.For() | ast.While():
                    sums = (part for part in ast.walk(node) if isinstance(part, ast.AugAssign))
                    verdicts |= {ast.unparse(addition.target) for addition in sums}
                case ast.Return(value) if value:
                    returned.add(ast.unparse(value))
        return bool(returned) and returned <= verdicts


def _uses(node: ast.AST) -> list[tuple[str, Use]]:
    """Return what one node shows about the names directly in it."""
    match node:
        case (
            ast.Attribute(ast.Name(name), field)
            | ast.Subscript(ast.Name(name), ast.Constant(str(field)))
            | ast.Call(ast.Attribute(ast.Name(name), "get"), [ast.Constant(str(field)), *_])
        ) if field in KAGGLE_FIELDS:
            return [(name, "by Kaggle's fields")]
        case ast.Subscript(whole, index):
            return [*_as([whole], "as a list"), *_as([index], "as one value")]
        case ast.Attribute(seq, "count" | "index") | ast.For(_, seq) | ast.comprehension(_, seq):
            return _as([seq], "as a list")
        case ast.Call(ast.Name(function), arguments):
            lists = _as(arguments, "as a list") if function in LIST_FUNCTIONS else []
            counts = _as(arguments, "as one value") if function == "range" else []
            return [(function, "as a function"), *lists, *counts]
        case ast.Compare(left, [ast.In() | ast.NotIn()], [right]):
            return [*_as([left], "as one value"), *_as([right], "as a list")]
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], [ast.List()]):
            return _as([left], "as a list")
        case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.Lt() | ast.Gt()], [right]):
            return _as([left, right], "as one value")
        case ast.BinOp(left, ast.Sub() | ast.Mod(), right):
            return _as([left, right], "as one value")
        case ast.BinOp(left, _, ast.Constant()):
            return _as([left], "as one value")
    return []


def _as(nodes: list[ast.expr], use: Use) -> list[tuple[str, Use]]:
    groups = (node.elts if isinstance(node, ast.Tuple) else [node] for node in nodes)
    return [(item.id, use) for items in groups for item in items if isinstance(item, ast.Name)]


def _may_be_a_move(value: ast.expr) -> bool:
    match value:
        case ast.Constant(str(text)):
            return text.strip().lower() in {*move_names.get(), "r", "p", "s"}
        case ast.Constant(constant):
            return type(constant) is int and constant < len(move_names.get())
        case ast.IfExp(_, if_true, if_false):
            return _may_be_a_move(if_true) or _may_be_a_move(if_false)
        case ast.BoolOp(_, values):
            return any(map(_may_be_a_move, values))
        case ast.UnaryOp() | ast.BinOp(op=ast.Div()):
            return False
    return not isinstance(value, NO_MOVES)
