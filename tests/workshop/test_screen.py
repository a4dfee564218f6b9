"""What a published assignment holds, and what the screen makes of its worker's answers."""

import msgspec
import pytest

from rps_widgets import Arcade, check
from rps_widgets.grading.assignment import default_assignment, gather
from rps_widgets.grading.rubric import read_rubric
from rps_widgets.workshop.assignment import MAX_CODE_LENGTH, Homework
from rps_widgets.workshop.messages import Finished, Replay, TaskMark
from rps_widgets.workshop.screen import Workshop
from tests.runner.files import PAPER, notebook, write
from tests.screens import click, markup, send, tell, toast, words

TASK = '[[task]]\nagainst = "{}"\nmargin = 1\npoints = 2\n'


def packed(folder, head="", against="constant", **files):
    write(folder, {"rubric.toml": head + TASK.format(against), **files})
    return Homework.of(gather(folder / "rubric.toml"))


@pytest.fixture
def screen():
    screen = Workshop(default_assignment())
    screen._sent = []
    screen._editor.send = screen._sent.append
    tell(screen, form="pupil", fields={"pupil": "Ada"})
    screen._editor.listeners["opened"](False, False, [])
    yield screen
    screen.close()


def report(screen, event, *values, job=None):
    job = job or next(sent["job"] for sent in reversed(screen._sent) if "job" in sent)
    send(screen._editor, method="custom", content={"event": event, "values": [*values], "job": job})


def answer(screen, message, job=None):
    report(screen, "answer", msgspec.json.encode(message).decode(), job=job)


def test_an_assignment_holds_only_what_the_rubric_names_and_no_path(tmp_path):
    files = {"boss.py": "import tools\n" + PAPER, "tools.py": "", "solution.py": PAPER}
    write(tmp_path / "private", files)
    boss = (tmp_path / "private/boss.py").as_posix()
    files = packed(tmp_path / "course", "# a private note\n", against=boss).assignment.files
    assert sorted(files) == ["outside-1/boss.py", "outside-1/tools.py", "rubric.toml"]
    assert b"private" not in files["rubric.toml"]


def test_the_default_starter_plays_the_rubrics_own_hands(tmp_path):
    hands = 'hands = {"l\'eau" = "feu", feu = "herbe", herbe = "l\'eau"}\n'
    names = {}
    exec(packed(tmp_path, hands).starter_code, names)
    assert names["play"]([], []) == "l'eau"


def test_a_starter_is_one_script_or_notebook(tmp_path):
    files = {"one/start.ipynb": notebook("x = 1", PAPER), "two/a.py": PAPER, "two/b.py": ""}
    assert packed(tmp_path, 'starter = "one"\n', **files).starter_code == f"x = 1\n\n{PAPER}"
    with pytest.raises(ValueError, match="the workshop edits one file"):
        packed(tmp_path, 'starter = "two"\n')


def test_only_an_id_or_the_files_name_tells_assignments_apart(tmp_path):
    first = packed(tmp_path, 'title = "Wek 3"\n').rubric.id
    assert packed(tmp_path / "moved", 'title = "Week 3"\nhands = 5\n', "cycle").rubric.id == first
    assert read_rubric((tmp_path / "rubric.toml").rename(tmp_path / "week5.toml")).id == "week5"
    assert packed(tmp_path, 'id = "week 4"\n').rubric.id == "week 4"


def test_pupils_read_the_teachers_own_words(tmp_path):
    task = 'title = "Schlag den Stein!"\nhint = """\n  So:\n\n  if a < b:\n  \tc\n"""\n'
    description = r'description = "Für <alle>:\n\n    x = 1\n\ndef f():\n\n    y"'
    rubric = f"{description}\n{TASK.format('constant')}{task}"
    file = write(tmp_path, {"rubric.toml": rubric}) / "rubric.toml"
    screen = Workshop(gather(file))
    tell(screen, form="pupil", fields={"pupil": "Ada"})
    screen._editor.listeners["opened"](False, False, [])
    for name in ("row:0", "hint:0"):
        click(screen, name)
    assert "Für &lt;alle&gt;:</p><pre>x = 1</pre><pre>def f():\n\n    y</pre>" in markup(screen)
    assert "<pre>if a &lt; b:\n  c</pre>" in markup(screen)
    marks = check(lambda mine, theirs: "rock", rubric=file)
    for text in (words(screen), repr(marks), marks._repr_html_()):
        assert "Schlag den Stein!" in text
        assert "The goal is" in text
        assert "Reach" not in text
    screen.close()


@pytest.mark.parametrize("name", ["", " - ", "A" * 61, "Ada\x1b", "Ada\u202e"])
def test_what_is_no_name_opens_no_editor(screen, name):
    click(screen, "leave")
    tell(screen, form="pupil", fields={"pupil": name})
    assert "name" in toast(screen)
    assert not screen._editor.pupil


def test_the_next_pupil_sees_nothing_of_a_run(screen):
    click(screen, "run")
    answer(screen, TaskMark(0, "Failed", 0, "my secret", Replay(fault="my secret")))
    click(screen, "leave")
    answer(screen, Finished(["my secret"]))
    assert "secret" not in markup(screen)
    assert "Ada" not in markup(screen)


def test_every_default_task_has_a_hint_without_code():
    for task in read_rubric(None).tasks:
        assert task.hint
        assert not {"[", "(", "="} & {*task.hint}


def test_an_arcade_with_a_kernel_has_no_workshop():
    with pytest.raises(ValueError, match="there is no page"):
        Arcade("workshop")


def test_only_a_finished_run_has_a_total_and_a_stopped_runs_answers_are_dropped(screen):
    click(screen, "run")
    click(screen, "run")
    (first,) = (sent["job"] for sent in screen._sent if sent["type"] == "ask")
    answer(screen, TaskMark(0, "Passed", 2, ""))
    click(screen, "stop")
    assert " of 10 points" not in words(screen)
    click(screen, "run")
    answer(screen, TaskMark(1, "Passed", 2, ""), job=first)
    answer(screen, TaskMark(2, "Partly", 1.5, ""))
    answer(screen, Finished([]))
    assert "1.5 of 10 points" in words(screen)


def test_an_answer_stays_text_and_marks_no_line_of_changed_code(screen):
    click(screen, "run")
    screen._editor.code += "\n"
    answer(screen, TaskMark(0, "<i>", 0, "<i>", Replay(b"\x01", [(2, "<i>")], "<i>", line=3)))
    answer(screen, Finished(["<i>"]))
    assert markup(screen).count("&lt;i&gt;") == 4
    assert "<i>" not in markup(screen)
    assert "You have changed the code since this run" in words(screen)
    assert not any(sent.get("line") for sent in screen._sent)


def test_a_hang_gives_no_task_a_mark_since_nobody_knows_whose_it_was(screen):
    click(screen, "run")
    report(screen, "started")
    report(screen, "ended", "timeout")
    assert "ran out of time" in words(screen)
    assert "Failed" not in words(screen)


def test_the_way_back_from_an_opened_file_is_shown_until_the_next_change(screen):
    tell(screen, [b"x"], upload="bot.py")
    screen._editor.code = "x"
    assert "Undo brings your earlier code back" in toast(screen)
    screen._editor.code = "xy"
    assert not toast(screen)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("bot.ipynb", notebook(PAPER), "is not a Python script"),
        ("bot.py", "é".encode("latin-1"), "is not UTF-8 text"),
        ("bot.py", b"#" * (MAX_CODE_LENGTH + 1), "at most 200,000 characters"),
    ],
    ids=["notebook", "latin-1", "long"],
)
def test_a_file_that_is_refused_leaves_the_code_alone(screen, name, content, cause):
    tell(screen, [content], upload=name)
    assert cause in toast(screen)
    assert screen._sent == []
