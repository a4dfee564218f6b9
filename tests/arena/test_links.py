"""A link in a folder could lead to a classmate's bot, or to a file of the teacher's."""

import sys

import pytest

from rps_widgets import spar, tournament

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="links need privileges there")

PAPER = 'def play(mine, theirs):\n    return "paper"\n'
NOSY = """import os
def play(mine, theirs):
    return "scissors" if os.path.exists("answers.txt") else "paper"
"""


@pytest.fixture
def folder(tmp_path):
    for name, text in {"ada.py": PAPER, "ben/bot.py": NOSY, "cy/notes.txt": ""}.items():
        (file := tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    (tmp_path / "answers.txt").write_text("secret")
    (tmp_path / "class/ben/answers.txt").symlink_to(tmp_path / "answers.txt")
    (tmp_path / "class/cy/bot.py").symlink_to("../ada.py")
    (tmp_path / "class/di.py").symlink_to("ada.py")
    (tmp_path / "class/eve").symlink_to("ben")
    return tmp_path / "class"


def test_a_tournament_leaves_out_links_and_names_them(folder):
    results = tournament(folder, throws=10, progress=False)
    assert sorted(row.name for row in results.standings) == ["ada", "ben"]
    links = {name for name, why in results.passed_over.items() if why == "it is a link"}
    assert links == {"ben/answers.txt", "cy/bot.py", "di.py", "eve"}


def test_a_named_path_may_be_a_link_but_the_links_within_it_are_left_out(folder):
    results = tournament(
        {"di": folder / "di.py", "eve": folder / "eve"}, against="constant", throws=10
    )
    assert [results.margin(name, "constant") for name in ("di", "eve")] == [10, 10]
    assert spar(folder / "di.py", "constant", throws=10).margin == 10
    with pytest.raises(ValueError, match="holds no script"):
        spar(folder / "cy", "constant")
