"""A submission's statements run as Python runs them, but for those that cannot."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rps_widgets import check, spar, tournament
from rps_widgets.hands import THREE
from rps_widgets.runner import records
from rps_widgets.runner.bot_process import open_bot
from tests.runner.files import PAPER, bot, notebook, write

HANDS = ["rock", "paper", "scissors"]
HEAD = """\
import collections, functools, heapq, operator, pickle
import numpy as np
table, box, array = [[0, 0, 0], [0, 0, 0]], {"n": 0}, np.zeros(3, int)
total = 0
def counter():
    count = 0
    def step(by):
        nonlocal count
        count += by
        return count
    return step
step = counter()
def train(row_number, by):
    row = table[row_number]
    row[1] += by
def bump(by):
    global total
    total += by
def register(function):
    box["n"] += function()
    return function
class Memory:
    seen = 0
    def __init__(self, rows): self.rows = rows
    def fit(self, by): self.rows[0][2] += by; Memory.seen += 1
"""
PLAY = """\
def play(mine, theirs):
    state = sum(map(sum, table)) + box["n"] + int(array.sum()) + total + step(1) + Memory.seen
    return ["rock", "paper", "scissors"][state * (1 + len(mine) // 3) % 3]
"""
CHANGES = [
    "train({n} % 2, {n})",
    "row = table[{n} % 2]\nrow[0] += {n}",
    "step({n})",
    "bump({n})",
    "np.add(array, [{n}, 0, 0], out=array)",
    "@register\ndef some(): return {n}",
    "Memory(table).fit({n})",
    "operator.setitem(box, 'n', {n})",
    "list(map(bump, range({n})))",
    "functools.partial(train, 0)({n})",
    "[bump(1) for _ in range({n})]",
    "for row in table:\n    row[2] += {n}",
    "assert step({n}) >= 0",
    "print(step({n}))",
    "(lambda rows: rows[1].append({n}))(table)",
    "try:\n    1 / 0\nexcept ZeroDivisionError:\n    total += {n}",
    "globals()['bu' + 'mp']({n})",
    "class Eager:\n    bump({n})",
]
changes = st.lists(st.builds(str.format, st.sampled_from(CHANGES), n=st.integers(0, 7)), max_size=6)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(before=changes, after=changes, is_notebook=st.booleans())
def test_a_bot_with_state_throws_what_plain_python_gives(
    tmp_path_factory, before, after, is_notebook
):
    cells, names, mine = [HEAD, *before, PLAY, *after], {}, []
    exec("\n".join(cells), names)
    for _ in range(12):
        mine.append(names["play"](mine, ["rock"] * len(mine)))
    files = {"a.ipynb": notebook(*cells)} if is_notebook else {"a.py": "\n".join(cells)}
    file = write(tmp_path_factory.mktemp("bot"), files) / next(iter(files))
    assert [own for own, _ in spar(file, "constant", throws=12).moves] == mine


ASKS_FOR_EVER = "while True:\n  try: n = int(input())\n  except: print('Again')\n"
LEFT_OUT = {
    "fails.py": (f"x = 1 / 0\n{PAPER}", "line 1: ZeroDivisionError (division by zero)."),
    "exits.py": (f"import sys\nsys.exit()\n{PAPER}", "line 2: it called exit."),
    "asks.py": (f"{PAPER}name = input('Who?')", "line 3: it asks for input."),
    "insists.py": (f"{ASKS_FOR_EVER}{PAPER}", "lines 1 to 3: it asks for input."),
    "again.py": (f"{PAPER}play = input('Again?')", "line 3: it asks for input."),
    "nags.py": (
        f"def ask(): return input()\n{ASKS_FOR_EVER.replace('input', 'ask')}{PAPER}",
        "lines 2 to 4: it asks for input.",
    ),
    "loops.py": (f"{PAPER}while True:\n  pass", "lines 3 to 4: out of time."),
    "sleeps.py": (f"import time\ntime.sleep(99)\n{PAPER}", "line 2: out of time."),
    "crashes.py": (f"import os\nos.abort()\n{PAPER}", "line 2: it crashed or quit Python."),
    "cell.ipynb": (notebook("if x", PAPER), "cell 1, line 1: SyntaxError"),
}
FAILING = {
    "margin.py": (f"{PAPER}return 'rock'", "line 3: SyntaxError ('return' outside function)"),
    "awaits.py": (f"{PAPER}await x", "line 3: SyntaxError ('await' outside function)"),
    "needs.py": (bot("return B", "A = open('a.txt'); B = A.read()"), "line 1: FileNotFoundError"),
    "waits.py": (bot("return A", "import time; A = time.sleep(99)"), "line 1: out of time while"),
    "star.py": (
        bot("return A", "from gone import *; from math import *"),
        "line 1: ModuleNotFound",
    ),
    "stale.py": (f"{PAPER}@missing\n{PAPER}", "line 3: NameError"),
    "naps.py": ("import time\n" + "time.sleep(99)\n" * 4 + PAPER, "line 5: out of time while"),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    files = {name: source for name, (source, _) in (LEFT_OUT | FAILING).items()}
    folder = write(tmp_path_factory.mktemp("class"), files)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(records, "MIN_LOAD_SECONDS", 1)
        return tournament(folder, against="constant", throws=10, repeats=2, time_limit=1)


@pytest.mark.parametrize("file", LEFT_OUT)
def test_a_statement_that_cannot_run_is_left_out_and_named(results, file):
    name = file.partition(".")[0]
    assert results.margin(name, "constant") == 10
    assert f"Left out {file}, {LEFT_OUT[file][1]}" in results.played[name]


@pytest.mark.parametrize("file", FAILING)
def test_a_bot_that_needs_such_a_statement_gets_its_error(results, file):
    assert results.errors[file.partition(".")[0]].startswith(f"{file}, {FAILING[file][1]}")


COUNTS = "seen = []\ndef play(mine, theirs):\n  seen.append(1)\n  return len(seen) - len(mine)\n"
SMART = "def smart(mine, theirs): return 'paper'\n"
WINNERS = {
    "listed.py": f"{COUNTS}bots = [play]\nfor rival in bots: print(rival([], []))",
    "table.py": f"{COUNTS}bots = {{'me': play}}\ndef run(): bots['me']([], [])\nrun()",
    "result.py": f"{COUNTS}result = play([], [])\nprint(result)",
    "learns.py": bot("return best[-1]", "best = [0]") + "\nx = play([], []) + 1\nbest.append(x)",
    "scored.py": f"{SMART}def score(moves, loud):\n  n = 0\n"
    "  for hand in moves: n += smart([], [hand]) == 'paper'\n  return n",
    "tested.py": f"{SMART}def test(mine, theirs):\n  ok = smart(mine, theirs) == 1\n  return ok",
    "typed.py": bot("return +all(type(hand) == str for hand in theirs)"),
    "same.py": bot("return +all(hand is ROCK for hand in theirs)", "ROCK = 'rock'"),
    "zero.py": "ROCK = 0\ndef agent(obs): return +(obs.get('lastOpponentAction', 0) is ROCK)",
}


@pytest.fixture(scope="module")
def winners(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("class"), WINNERS)
    return tournament(folder, against="constant", throws=10, repeats=1)


@pytest.mark.parametrize("file", WINNERS)
def test_neither_a_tryout_nor_the_watch_on_spelling_spoils_a_correct_bot(winners, file):
    assert winners.margin(file[:-3], "constant") == 10
    assert "NameError" not in winners.played[file[:-3]]


def test_a_greetings_pauses_are_skipped_and_a_question_replaces_nothing(folder, monkeypatch):
    monkeypatch.setattr(records, "MIN_LOAD_SECONDS", 1)
    source = f"from time import sleep\nsleep(9)\n{PAPER}play = input('Again?')"
    report = repr(check(folder({"a.py": source}) / "a.py"))
    assert "line 5: it asks for input" in report
    assert "out of time" not in report
    assert "replaces" not in report


def test_a_function_that_only_a_pickle_names_is_there(against_rock):
    source = "import pickle\ndef hand(): return 1\nf = pickle.load(open('f.pkl', 'rb'))\n"
    files = {"a/bot.py": bot("return f()", source), "a/f.pkl": b"c__main__\nhand\n."}
    assert against_rock(files).margin("a", "constant") == 100


def test_a_classmates_error_is_not_quoted(against_rock):
    files = {"ada.py": f"import bob\n{PAPER}", "bob.py": f"{PAPER}raise KeyError('my secret')"}
    assert against_rock(files).played["ada"].endswith("line 1: KeyError in bob.py, line 3.")


def test_every_way_of_playing_settles_on_the_same_bot(folder):
    source = "def first(a, b): return 'rock'\ndef better(a, b): return 'paper'\n"
    file = folder({"two.py": f"{source}import time\nname = input()"}) / "two.py"
    assert tournament([file, "constant"], throws=10).margin("two", "constant") == 10
    assert "The bot that played is `better` in two.py" in repr(spar(file, "constant"))
    opponent = open_bot(file, THREE, 1)
    try:
        assert opponent.choose() == 1
    finally:
        opponent.close()


MOVE = "def move(my_history, their_history):\n    return {}".format
SPELLINGS = {
    "capital.py": (bot("return int(theirs[-1:] == ['Rock'])"), "line 3", "'Rock'", "'rock'"),
    "late.py": (bot("return len(mine) > 40 and theirs.count('r') or 0"), "line 3", "'r'", "'rock'"),
    "number.py": (bot("return 1 if 0 in theirs else 2"), "line 3", "0", "'rock'"),
    "helper.py": (
        bot("return is_rock(theirs[-1]) if mine else 0", "def is_rock(x): return +(x == 'ROCK')"),
        *("line 1", "'ROCK'", "'rock'"),
    ),
    "letters.py": (MOVE("'p' if their_history[-1:] == 'R' else 's'"), "line 2", "'R'", "'r'"),
    "camp.py": ("def player(prev_play): return 'RP'[prev_play == 'r']", "line 1", "'r'", "'R'"),
    "kaggle.py": (
        "def agent(obs): return +(obs.get('lastOpponentAction') == 'rock')",
        *("line 1", "'rock'", "0"),
    ),
}
RIGHT = {
    "lowers.py": bot("return +(theirs[-1].upper() == 'ROCK') if theirs else 1"),
    "either.py": bot("return +(theirs[-1] in ('Rock', 'r', 'rock')) if theirs else 1"),
    "copies.py": bot("return len(pickle.loads(pickle.dumps(theirs))) * 0 + 1", "import pickle"),
    "pltw.py": MOVE("'p' if their_history == 'r' * len(my_history) else 's'"),
    "names.py": MOVE("{'rock': 'paper'}[their_history[-1]] if my_history else 'paper'"),
    "mixed.py": MOVE("'p' if their_history[-1:] in ([], ['rock']) else 's'"),
}


@pytest.fixture(scope="module")
def spelt(tmp_path_factory):
    files = {name: case[0] for name, case in SPELLINGS.items()} | RIGHT
    return tournament(write(tmp_path_factory.mktemp("class"), files), against="constant", throws=70)


@pytest.mark.parametrize("file", SPELLINGS)
def test_a_spelling_that_never_occurs_is_named_with_its_line(spelt, file):
    _, line, wrong, right = SPELLINGS[file]
    note = f"{line} compares a hand with {wrong}, which never occurs: the history holds {right}."
    assert spelt.played[file[:-3]].endswith(f"{file}, {note}")


@pytest.mark.parametrize("file", RIGHT)
def test_a_right_spelling_wins_and_gets_no_note(spelt, file):
    assert spelt.margin(file[:-3], "constant") == 70
    assert "never occurs" not in spelt.played[file[:-3]]


def test_a_function_is_read_and_watched_as_a_file_is():
    def move(my_history, their_history):
        return "p" if their_history == "r" * len(my_history) else "s"

    def play(mine, theirs):
        return "paper" if "Rock" in theirs else "rock"

    assert spar(move, "constant").margin == 30
    assert "compares a hand with 'Rock'" in repr(check(play))


@pytest.mark.parametrize("make", [random.Random, np.random.default_rng, np.random.RandomState])
def test_a_functions_own_generator_gives_each_match_other_throws(make):
    generator = make(5)
    results = tournament(
        {"dice": lambda mine, theirs: int(3 * generator.random())},
        against="constant",
        repeats=10,
        seed=1,
    )
    assert results.standings[0].low < 0 < results.standings[0].high
    assert results.moves("dice", "constant", 0) != results.moves("dice", "constant", 1)


@pytest.mark.parametrize("sandbox", [True, False])
def test_a_bot_sees_no_secret_among_the_environment_variables(folder, monkeypatch, sandbox):
    monkeypatch.setenv("CANVAS_TOKEN", "1234~secret")
    source = bot(
        "raise ValueError([n for n in os.environ if n in ('PATH', 'CANVAS_TOKEN')])", "import os"
    )
    assert "ValueError (['PATH'])" in repr(
        check(folder({"a.py": source}) / "a.py", sandbox=sandbox)
    )
