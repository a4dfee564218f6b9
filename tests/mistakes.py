"""Forty mistakes that we expect of a first-term pupil, each with its marked line and its advice."""

from typing import NamedTuple

DEF = "def play(mine, theirs):\n"
OPENING = "if not theirs:\n    return 'rock'\n"


class Mistake(NamedTuple):
    code: str
    line: int
    advice: str  # how the message ends; with "" it gives none


def inside(body, head=""):
    return head + DEF + "".join(f"    {line}\n" for line in body.split("\n"))


_FORTY = {
    "no_colon": (inside("if theirs\n    return 'rock'"), 2, "End this line with a colon: `:`."),
    "one_equals": (inside("if theirs[-1] = 'rock':\n    pass"), 2, "One `=` sets a variable."),
    "else_if": (inside(OPENING + "else if mine:\n    pass"), 4, "Write `elif` for that."),
    "else_condition": (inside(OPENING + "else mine == []:\n    pass"), 4, "or only `else:`."),
    "open_quote": (inside("return 'rock"), 2, "no closing quote. Add one."),
    "open_bracket": (inside("n = len(mine\nreturn 'rock'"), 2, "never closes. Close it."),
    "curly_quotes": (inside("return \u201crock\u201d"), 2, "not curly ones."),
    "not_indented": (DEF + "return 'rock'", 2, "by four more spaces."),
    "too_indented": (inside("n = 1\n  return 'rock'"), 3, "Line it up with the one above."),
    "half_indented": (inside("n = 1") + "  return 'rock'", 3, "the other lines of its block."),
    "return_at_margin": (
        inside("n = 'paper'") + "return n",
        3,
        "Indent this line to put it there.",
    ),
    "pasted_fence": (f"```python\n{inside('return 1')}```", 1, "line of three backticks."),
    "capital_keyword": (inside("If theirs:\n    return 'rock'"), 2, "in lower case."),
    "ampersands": (inside("if mine && theirs:\n    return 'rock'"), 2, "`or` for `||`."),
    "bare_move": (inside("return rock"), 2, 'put it in quotes: `"rock"`.'),
    "misspelt_name": (inside("return thiers[-1]"), 2, "Did you mean `theirs`?"),
    "small_true": (inside("lost = true\nreturn 'rock'"), 2, "Did you mean `True`?"),
    "no_import": (inside("return random.choice([0, 1])"), 2, "Add `import random` at the top."),
    "misspelt_function": (
        inside("return random.choise([0, 1])", "import random\n"),
        *(3, "Did you mean `choice`?"),
    ),
    "no_global": (inside("n += 1\nreturn 'rock'", "n = 0\n"), 3, "function with `global n`."),
    "set_in_an_if": (inside("if mine:\n    n = 'rock'\nreturn n"), 4, "on an earlier line."),
    "first_round": (
        inside("return theirs[-1]"),
        2,
        "`if not theirs: return 'rock'`.",
    ),
    "second_round": (inside(OPENING + "return theirs[-2]"), 4, "`len(theirs)` with an `if` first."),
    "share_of_nothing": (
        inside("share = theirs.count('rock') / len(theirs)\nreturn 'rock'"),
        *(2, "`theirs` is empty in round 1. Begin `play` with `if not theirs: return 'rock'`."),
    ),
    "own_list": (inside("own = [0, 1]\nreturn own[len(theirs) + 2]"), 3, "Positions count from 0."),
    "by_zero": (inside("return 1 / 0"), 2, "divides by 0. Check the number with an `if` first."),
    "missing_key": (inside("return {'Rock': 'paper'}['rock']"), 2, "with `in` first."),
    "round_brackets": (inside("return theirs(-1)"), 2, "Get an item with `[ ]`, not `( )`."),
    "text_plus_number": (inside("print('round ' + len(mine))\nreturn 0"), 2, "around the number."),
    "loose_choices": (
        inside("return random.choice('rock', 'paper')", "import random\n"),
        *(3, "in one list: `choice([…, …])`."),
    ),
    "print_for_return": (inside("move = 'paper'\nprint(move)"), 3, "`return` and the move."),
    "no_return": (inside("move = 'paper'"), 2, "Add a `return` with one."),
    "no_else": (inside(OPENING + "elif mine == []:\n    return 'paper'"), 4, "`return` with one."),
    "capital_hand": (
        inside(OPENING + "if theirs[-1] == 'Rock':\n    return 'paper'\nmove = 'rock'"),
        *(4, "with 'Rock', which never occurs: the history holds 'rock'."),
    ),
    "misspelt_move": (inside(OPENING + "return 'scisors'"), 4, "Did you mean 'scissors'?"),
    "no_parameters": ("def play():\n    return 'rock'", 1, "with `def play(mine, theirs):`."),
    "asks": (inside("return input('Move?')"), 2, "answer `input()` in a match. Remove it."),
    "exits": (inside("exit()"), 2, "That ends the whole bot. Remove it."),
    "endless_loop": (inside("while True: pass"), 2, "or too much work in each round."),
    "calls_itself": (inside("return play(mine, theirs)"), 2, "Make it stop, or use a loop."),
}
_NEAR_MISSES = {
    "own_error": (inside("raise ValueError('the list is empty')"), 2, ""),
    "own_call": (inside("return best(1)", "def best(): return 0\n"), 3, ""),
    "own_empty_list": (inside("return max([], key=theirs.count)"), 2, ""),
    "favourite": (inside("return max(set(theirs), key=theirs.count)"), 2, "return 'rock'`."),
    "in_a_helper": (
        inside("return last(mine)", "def last(h): return h[-1]\n"),
        1,
        "`if h:` first.",
    ),
    "hides_a_module": (inside("random = random.random()", "import random\n"), 3, "the variable."),
    "loop_over_a_number": (inside("for n in len(mine): pass"), 2, ""),
    "either_return": (inside("if mine:\n    return {}.get(1)"), 1, "must `return` a move."),
    "through_a_cache": (
        inside(
            "return deep(0)",
            "from functools import cache\n@cache\ndef deep(n): return deep(n + 1)\n",
        ),
        *(3, "Make it stop, or use a loop."),
    ),
}
MISTAKES = {name: Mistake(*case) for name, case in (_FORTY | _NEAR_MISSES).items()}

DEBUGGER = inside("breakpoint()\nreturn 'paper'")  # this one costs no mark


def ending(mistake):
    return mistake.advice or "against constant."
