"""The Set step, with a dictionary in the place of the browser's storage."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from rps_widgets import bots
from rps_widgets.grading.rubric import read_rubric
from rps_widgets.teach import uploads
from rps_widgets.teach.desk import Desk
from rps_widgets.teach.setting.drawing import HOW_IT_PLAYS
from rps_widgets.teach.setting.step import SetStep
from rps_widgets.workshop import link
from tests.runner.files import PAPER
from tests.screens import click, push, tell, toast, words

A_NUMBER = "must be a number, written like 1000 or 7.5."
RUBRIC = b"""\xef\xbb\xbf# mine\r
hands = 5
seed = 7
due = 2027-02-01T12:00:00Z
task = [{against = "boss.py", margin = 500, points = 3, partial_from = 0}]
"""


@pytest.fixture
def entries():
    return {}


@pytest.fixture
def open_step(entries):
    steps = []

    def save(new, then=None, erase=()):
        for key in [key for key in entries if key.startswith(tuple(erase))]:
            del entries[key]
        entries.update(new)

    def open_step():
        desk = Desk()
        desk.storage.save = save
        desk.storage.load = lambda prefix, then: then(
            {key: value for key, value in entries.items() if key.startswith(prefix)}
        )
        steps.append(SetStep(desk))
        return steps[-1]

    yield open_step
    for step in steps:
        step.close()


@pytest.fixture
def step(open_step):
    return open_step()


def type_in(step, field, text):
    step._live.listeners["typed"](field, text, step._drawings if ":" in field else step._opened_at)


def linked(step):
    click(step, "copy")
    return link.decode(step._link.url.partition("#workshop/")[2])


def test_every_built_in_bot_has_its_sentence():
    assert list(HOW_IT_PLAYS) == bots.names()


def test_it_begins_as_the_default_homework_and_keeps_its_id_once_handed_out(open_step, entries):
    step, other_teachers = open_step(), open_step()
    assert entries == {}
    first = linked(step)
    assert first.id != other_teachers._assignment.id
    assert [task["against"] for task in first.table["task"]] == list(read_rubric(None).opponents)
    step = open_step()
    type_in(step, "title", "Week 3")
    assert (linked(step).id, linked(step).title) == (first.id, "Week 3")
    click(step, "duplicate")
    assert linked(step).id != first.id


def test_an_untouched_assignment_is_kept_before_a_class_is_marked(open_step):
    step = open_step()
    step._desk.step = "mark"
    assert open_step()._assignment == step._assignment


@pytest.mark.parametrize(
    ("field", "text", "message"),
    [
        ("1:margin", "", f"In task 2, the margin {A_NUMBER}"),
        ("1:margin", "1,000", f"In task 2, the margin {A_NUMBER}"),
        ("1:margin", "2000", "The margin of task 2 must be from -1000 to 1000."),
        ("0:points", "-1", "In task 1, the points must be a number of at least 0."),
        ("0:partial_from", "?", f"In task 1, “Partial points from” {A_NUMBER}"),
        ("0:partial_from", "900", "In task 1, “Partial points from” must be less than the margin."),
        ("title", " ", "Give the assignment a title."),
    ],
)
def test_a_mistake_is_kept_and_named_in_the_forms_words(open_step, field, text, message):
    type_in(open_step(), field, text)
    step = open_step()
    click(step, "copy")
    assert (toast(step), step._link) == (message, None)
    type_in(step, field, "5")
    assert message not in words(step)


def test_another_opponent_brings_its_hint_unless_the_teacher_wrote_one(step):
    type_in(step, "1:hint", "Mine")
    for place in (0, 1):
        type_in(step, f"{place}:against", "biased")
    first, second, _, biased, _ = linked(step).table["task"]
    assert (first, second) == (biased, biased | {"hint": "Mine"})


def test_a_second_click_on_remove_and_a_late_keystroke_touch_no_other_task(step):
    drawn = step._drawings
    for _ in range(2):
        click(step, f"remove:0@{drawn}")
    step._live.listeners["typed"]("0:points", "9", drawn)
    assert [task["points"] for task in linked(step).table["task"]] == [2] * 4


def test_a_link_holds_only_the_code_that_the_tasks_use(step):
    for name in ("Big boss", "Spare"):
        tell(step, form="opponent", fields={"name": name})
    click(step, "starter")
    push(step, "remove:6")
    assert sorted(linked(step).files) == ["big_boss.py", "rubric.toml", "starter.py"]
    click(step, "edit:big_boss.py")
    step._code_pane.children[0].code = "def play(:"
    click(step, "copy")
    assert "big_boss.py" in toast(step).lower()


def test_opened_files_lose_nothing_and_download_as_the_commands_take_them(step, tmp_path):
    step._live.listeners["files"]({"week.toml": RUBRIC, "boss.py": PAPER.encode(), "key.py": b""})
    type_in(step, "0:points", "4.5")
    zipped = uploads.zipped(linked(step).files)
    ZipFile(BytesIO(zipped)).extractall(tmp_path)
    rubric = read_rubric(tmp_path / "rubric.toml")
    assert (rubric.seed, rubric.due.day, len(rubric.settings.hands), rubric.points) == (
        7,
        1,
        5,
        4.5,
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["boss.py", "rubric.toml"]
    type_in(step, "title", "Newer")
    step._live.listeners["files"]({"week.zip": zipped})
    assert step._assignment.title == "Newer"
    click(step, "answer:other")
    assert (step._assignment.id, step._assignment.title) == (rubric.id, rubric.title)


@pytest.mark.parametrize(
    ("chosen", "cause"),
    [
        ({"rubric.toml": RUBRIC}, "names 'boss.py', which is not among its files"),
        ({"bot.py": b""}, "Choose one assignment"),
        ({"a.zip": b"PK"}, "cannot be unpacked"),
        ({"a.toml": b"title ="}, "line 1|end of document"),
        ({"a.toml": "title = 'é'".encode("utf-16")}, "not UTF-8"),
        ({"a.zip": bytes(5_000_001)}, "at most 5 MB"),
    ],
)
def test_files_that_are_no_assignment_change_nothing(step, entries, chosen, cause):
    step._live.listeners["files"](chosen)
    assert any(part in toast(step) for part in cause.split("|")), toast(step)
    assert entries == {}


def test_deleting_an_assignment_erases_its_class_and_no_other(open_step, entries):
    step = open_step()
    type_in(step, "title", "Stays")
    before = dict(entries)
    click(step, "new")
    entries[f"{Desk.class_prefix(step._assignment)}ada"] = b""
    click(step, "delete")
    click(step, "answer:other")
    assert entries == before
    assert open_step()._assignment.title == "Stays"


def test_points_may_have_a_decimal_comma(step):
    type_in(step, "0:points", "7,5")
    assert linked(step).table["task"][0]["points"] == 7.5


def test_new_assignments_can_be_told_apart(step):
    for verb in ("duplicate", "new", "new"):
        click(step, verb)
    titles = [kept.title for kept in step._shelf.kept.values()]
    assert sorted(titles) == ["Bot homework", "Bot homework (2)", "Bot homework (3)"]
