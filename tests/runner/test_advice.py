"""A beginner's mistake is marked at its line, with advice that fits it or with none."""

import pytest

from rps_widgets import check, tournament
from tests.mistakes import DEBUGGER, MISTAKES, ending, inside
from tests.runner.files import write


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    codes = {name: mistake.code for name, mistake in MISTAKES.items()} | {"debugger": DEBUGGER}
    files = {f"{name}.py": code for name, code in codes.items()}
    folder = write(tmp_path_factory.mktemp("class"), files)
    return tournament(folder, against="constant", throws=5, repeats=1, time_limit=0.5)


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_has_its_line_and_its_advice(results, name):
    assert results.errors[name].startswith(f"{name}.py, line {MISTAKES[name].line}: ")
    assert results.errors[name].endswith(ending(MISTAKES[name]))


def test_a_breakpoint_is_ignored(results):
    assert results.margin("debugger", "constant") == 5


def test_a_report_shows_code_as_code(results):
    assert ">global n</code>" in results._repr_html_()
    assert "`" not in results._repr_html_()


def test_a_function_without_a_file_gets_the_same_advice():
    def play(mine, theirs):
        print("paper")

    card = check(play)
    assert f"line {play.__code__.co_firstlineno + 1}: it returned None" in repr(card)
    assert ">print</code> only shows" in card._repr_html_()


def test_a_pupils_own_text_stays_text_and_a_lone_bot_is_not_named(folder):
    code = inside("raise KeyError('a `b` <i>')")
    page = check(folder({"bot.py": code}) / "bot.py")._repr_html_()
    assert "KeyError (&#39;a `b` &lt;i&gt;&#39;)" in page
    assert ">in</code> first" in page
    assert "play in bot.py" not in page
