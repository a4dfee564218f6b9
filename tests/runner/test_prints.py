"""A bot's output is kept as Python would print it, under every back end."""

import random
from contextlib import closing
from threading import Event

import pytest

from rps_widgets.runner.entrants import Gatherer
from rps_widgets.runner.loading.prints import MAX_LINE_LENGTH, Prints
from rps_widgets.runner.records import Fixture
from rps_widgets.runner.seeds import Seeds
from tests.runner.files import bot, write
from tests.runner.test_contract import BACK_ENDS

TALKER = """\
import logging, random, sys
from pprint import pprint
import tools

sys.stdout.reconfigure(encoding="utf-8")
logging.getLogger("talker").addHandler(logging.StreamHandler())
secret = random.random()

def play(mine, theirs):
    if len(mine) == 39:
        print("a", "b", sep="-", end="")
        sys.stdout.write("c\\nZoë\\t!\\n")
        print("oh", file=sys.stderr)
        pprint({"round": 40})
        logging.getLogger("talker").warning("logged")
        tools.speak()
        print(secret, end="")
    return "rock"
"""
FILES = {
    "ada/bot.py": TALKER,
    "ada/tools.py": "print('loading')\ndef speak(): print('helper')",
    "bob.py": bot("print('bob')\nreturn 'paper'"),
}


@pytest.mark.parametrize("back_end", BACK_ENDS)
def test_each_match_keeps_all_that_its_own_bot_wrote(tmp_path, back_end):
    (found,) = Gatherer().gather([write(tmp_path, FILES)])
    fixtures = [Fixture("ada", "bob", repeat) for repeat in range(3)]
    with closing(BACK_ENDS[back_end](Seeds(5, is_grading=False), Event())) as runner:
        reports = runner.play(
            {entrant.name: entrant for entrant in found}, fixtures, lambda _: None
        )
    lines = ["a-bc", "Zoë     !", "oh", "{'round': 40}", "logged", "helper"]
    for report in reports:
        assert report.prints["ada"][:-1] == [(0, "loading"), *((40, line) for line in lines)]
        assert report.prints["bob"] == [(number, "bob") for number in range(31, 41)]
    assert len({report.prints["ada"][-1] for report in reports}) == 3


@pytest.mark.parametrize("seed", range(20))
def test_the_lines_do_not_depend_on_the_pieces_that_were_written(seed):
    rng = random.Random(seed)
    pieces = ["".join(rng.choices("ab\n", [99, 99, 1], k=rng.randrange(300))) for _ in range(20)]
    in_pieces, at_once = Prints(lambda: 1, 5), Prints(lambda: 1, 5)
    for piece in pieces:
        in_pieces.write(piece)
    at_once.write("".join(pieces))
    assert in_pieces.kept == at_once.kept
    assert len(at_once.kept) == 5


def test_a_long_line_keeps_its_ends_and_says_how_much_is_missing():
    prints, half = Prints(lambda: 1, 5), MAX_LINE_LENGTH // 2
    prints.write(f"{'a' * half}{'b' * 5000}{'c' * half}\n")
    assert prints.kept == [(1, f"{'a' * half} … (5,000 more characters) … {'c' * half}")]
