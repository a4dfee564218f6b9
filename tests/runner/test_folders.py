"""A submission may be a folder, and nothing in a class's folder vanishes without a word."""

import pytest

from rps_widgets import tournament
from rps_widgets.runner.submissions import folders
from tests.runner.files import PAPER, bot, notebook, write

COUNTS_ITS_RUNS = """
    from pathlib import Path
    def play(mine, theirs):
        with open("memory.txt", "a") as file:
            file.write("x")
        return "paper" if len(Path("memory.txt").read_text()) == len(mine) + 1 else "rock"
"""
CLASS = {
    "ada/bot.py": bot("return tools.MOVE", "from lib import tools"),
    "ada/lib/tools.py": "MOVE = open('data/move.txt').read()",
    "ada/data/move.txt": "paper",
    "ada/test_bot.py": "def fake(mine, theirs): return 'rock'\n1 / 0",
    "ada/spar.py": "import bot\ndef rival(mine, theirs): return 'rock'\nprint(bot.play([], []))",
    "kim.py": "def strategy(mine, theirs): return 'paper'",
    "lee.py": f"{PAPER}if __name__ == '__main__':\n    import kim",
    "bob/RPS.py": "def player(prev_play, opponent_history=[]): return 'P'",
    "bob/RPS_game.py": "def quincy(prev_play, counter=[0]): return 'R'",
    "bob/main.py": "from RPS import player\nfrom RPS_game import quincy\nplayer('')",
    "cy/deep/er/work.ipynb": notebook("import tools", bot("return tools.MOVE")),
    "cy/deep/er/tools.py": "MOVE = 'paper'",
    "dee.py": bot("return MOVE", "MOVE = open('dee.txt').read()"),
    "dee.txt": "paper",
    "eve.py": COUNTS_ITS_RUNS,
    "fay.py": COUNTS_ITS_RUNS,
    "gus/one.py": bot("return 'rock'"),
    "gus/two.py": PAPER,
    "hal.py.txt": PAPER,
    "ivy.zip": b"PK",
    "jo/essay.pdf": b"%PDF",
}


@pytest.fixture(scope="module")
def handed_in(tmp_path_factory):
    return write(tmp_path_factory.mktemp("class"), CLASS)


@pytest.fixture(scope="module")
def results(handed_in):
    return tournament(handed_in, against="constant", throws=10, repeats=2)


def test_each_student_is_one_entrant_with_their_own_helpers_and_data(results):
    scores = {row.name: row.score for row in results.standings}
    assert scores == dict.fromkeys(
        ["ada", "bob", "cy", "dee", "eve", "fay", "gus", "kim", "lee"], 10
    )


def test_the_results_say_what_was_played(results):
    assert results.played["bob"] == "player in RPS.py"
    assert results.played["cy"] == "play in deep/er/work.ipynb"
    assert "player in RPS.py" in repr(results)
    assert "player in RPS.py" in results._repr_html_()
    assert results.played["gus"] == "play in two.py, the best of 2 candidates, and not one.py"


def test_what_was_passed_over_is_listed(results):
    assert results.passed_over == {
        "dee.txt": "dee.py uses it",
        "hal.py.txt": "rename it to hal.py to have it played",
        "ivy.zip": "unpack it to have it played",
        "jo": "the folder holds no .py or .ipynb file",
    }
    assert "ivy.zip: unpack it" in repr(results)


def test_the_folder_is_left_as_it_was(results, handed_in):
    files = {path.relative_to(handed_in).as_posix() for path in handed_in.rglob("*.*")}
    assert files == set(CLASS)


def test_a_dict_key_names_a_folder(handed_in):
    results = tournament({"Ada L.": handed_in / "ada"}, against="constant", throws=10)
    assert results.margin("Ada L.", "constant") == 10


def test_one_students_folder_has_one_entrant(handed_in):
    results = tournament(handed_in / "bob", against="constant", throws=10)
    assert [row.name for row in results.standings] == ["RPS"]


def test_a_folder_over_the_limit_is_refused_with_the_limit(handed_in, monkeypatch):
    monkeypatch.setattr(folders, "MAX_FILES", 3)
    assert "over 3 files or 200 MB" in folders.read_own_folder(handed_in / "ada").problem
