"""The Mark step, with a browser's storage and worker played by the test."""

import pytest

from rps_widgets.teach import jobs, marking_job
from rps_widgets.teach.desk import Desk
from rps_widgets.teach.file_drop import FileDrop
from rps_widgets.teach.mark.screen import MarkStep
from rps_widgets.teach.setting.edits import with_field, with_keys
from tests.screens import click, markup, tell, toast, walk, words
from tests.teach.test_marking_job import ASSIGNMENT, bot, zipped


class Page:
    def __init__(self, stored):
        self.stored, self.request, self.desk = stored, None, Desk()
        self.desk.storage.send = self._store
        self.screen = MarkStep(self.desk)
        self.screen._marker.send = self._start
        self.desk.assignment = ASSIGNMENT

    def _store(self, request, values):
        for key in [key for key in self.stored if key.startswith((*request.get("erase", ()),))]:
            del self.stored[key]
        self.stored |= dict(zip(request.get("keys", ()), values, strict=True))
        answer = {"number": request["number"], "done": True, "keys": [*self.stored]}
        self.desk.storage._receive(None, answer, [*self.stored.values()])

    def _start(self, _message, buffers=(None,)):
        [self.request] = buffers

    def drop(self, *files):
        box = next(part for part in walk(self.screen) if isinstance(part, FileDrop))
        names, contents = zip(*files, strict=True)
        box._receive(None, {"event": "files", "values": names}, contents)

    def work(self):
        while self.request:
            request, self.request = self.request, None
            listeners = self.screen._marker.listeners
            listeners["answer"](jobs.run(request, listeners["progress"]))

    def mark(self):
        click(self.screen, "mark")
        self.work()

    def change(self, place, points, comment=""):
        tell(self.screen, form=f"change:{place}", fields={"points": points, "comment": comment})

    @property
    def marks(self):
        return {pupil.name: pupil.mark for pupil in self.desk.marked.pupils}


@pytest.fixture
def page():
    page = Page({})
    page.drop(("Ada.py", bot("paper")), ("Bo.py", bot("rock")))
    page.mark()
    return page


def test_files_of_one_name_all_survive_and_a_second_drop_adds_none():
    page = Page({})
    files = [("bot.py", bot("rock"))] * 2 + [("bot (2).py", bot("paper")), ("bot (7).py", b"")]
    page.drop(*files)
    page.drop(*files)
    kept = page.screen._class.school_class.hand_ins
    assert [*kept] == ["bot.py", "bot (2).py", "bot (3).py", "bot (7).py"]
    assert toast(page.screen) == "Files that you had already added: 4."


def test_a_reload_keeps_changes_that_were_still_on_their_way(page):
    page.change(0, "3")
    page.change(1, "0,5", "Try <b>paper</b>")
    reloaded = Page(page.stored)
    reloaded.work()
    assert reloaded.marks == {"Ada": 3, "Bo": 0.5}
    click(reloaded.screen, "pupil:1")
    assert "<b>paper" not in markup(reloaded.screen)
    reloaded.change(0, "")
    reloaded.work()
    assert reloaded.marks == {"Ada": 4, "Bo": 0.5}


@pytest.mark.parametrize("typed", ["5", "-1", "nan", "three"])
def test_a_mark_outside_the_tasks_points_is_refused(page, typed):
    page.change(0, typed)
    assert toast(page.screen) == "The mark for Ada is not saved: it must be from 0 to 4."
    assert page.marks["Ada"] == 4


def test_a_slip_in_the_mark_costs_neither_the_comment_nor_the_earlier_mark(page):
    page.change(0, "3")
    page.change(0, "35", "Well done")
    page.work()
    ada = page.screen._class.pupils[0]
    assert (ada.points, ada.comment) == (3, "Well done")


@pytest.mark.parametrize(
    ("answer", "marks"),
    [("other", {"Ada": 4, "Bo": 4}), ("safe", {"Ada": 4, "Bo": 0, "Bo (2)": 4})],
)
def test_the_teacher_says_whether_a_second_file_replaces_the_first(page, answer, marks):
    page.drop(("Bo.py", bot("paper")))
    assert "Bo.py was here already" in words(page.screen)
    click(page.screen, f"answer:{answer}")
    reloaded = Page(page.stored)
    reloaded.mark()
    assert reloaded.marks == marks


def test_a_nameless_file_is_never_taken_for_a_newer_version():
    page = Page({})
    page.drop(("bot.py", bot("rock")))
    page.drop(("bot.py", bot("paper")))
    assert "here already" not in words(page.screen)


def test_a_half_made_task_is_named_in_the_forms_words(page):
    page.desk.assignment = with_field(ASSIGNMENT, "0:margin", "")
    page.mark()
    assert "In task 1, the margin must be a number" in words(page.screen)


def test_erasing_spares_the_class_of_an_assignment_whose_id_begins_alike(page):
    before = dict(page.stored)
    page.desk.assignment = with_keys(ASSIGNMENT, id="one/b")
    page.drop(("Cy.py", bot("rock")))
    others = page.stored.keys() - before.keys()
    page.desk.assignment = ASSIGNMENT
    click(page.screen, "erase")
    click(page.screen, "answer:other")
    assert page.stored.keys() == others != set()


def test_changes_that_no_longer_fit_are_dropped_one_by_one(page):
    page.change(0, "1")
    page.change(1, "2")
    page.work()
    page.drop(("Cy.py", bot("scissors")))
    for name in (b"Ada.py", b"Bo.py"):
        click(page.screen, f"remove:{name.hex()}")
    page.mark()
    for name in ("Ada", "Bo"):
        assert f"Your change for {name} no longer fits" in words(page.screen)
        click(page.screen, "drop_change")
        page.work()
    assert page.marks == {"Cy": 0}


def test_a_marking_that_is_cut_short_goes_on_after_a_reload(page, monkeypatch):
    monkeypatch.setattr(marking_job, "SECONDS_BETWEEN_SAVES", 0)
    page.drop(("Cy.py", bot("scissors")))
    click(page.screen, "mark")
    jobs.run(page.request, page.screen._marker.listeners["progress"])  # its answer never arrives
    reloaded = Page(page.stored)
    reloaded.mark()
    assert reloaded.marks == {"Ada": 4, "Bo": 0, "Cy": 0}
    assert "Bots played" not in words(reloaded.screen)
    assert not any("played" in key for key in page.stored)


def test_erasing_leaves_nothing_in_the_storage(page):
    click(page.screen, "erase")
    click(page.screen, "answer:other")
    assert (page.stored, page.desk.marked) == ({}, None)


@pytest.mark.parametrize(
    ("verb", "marks"), [("one_pupil", {"Cy": 4}), ("a_class", {"Di": 4, "Ed": 0})]
)
def test_the_teacher_says_whose_work_a_zip_with_several_bots_is(page, verb, marks):
    archive, name = zipped({"Di.py": bot("paper"), "Ed.py": bot("rock")}), b"Cy.zip".hex()
    page.drop(("Cy.zip", archive))
    page.mark()
    assert "Whose work is Cy.zip?" in words(page.screen)
    assert page.desk.marked is None
    click(page.screen, f"{verb}:{name}")
    page.work()
    assert page.marks == Page(page.stored).marks == {"Ada": 4, "Bo": 0} | marks
    click(page.screen, f"remove:{name}")
    page.drop(("Cy.zip", archive))
    page.mark()
    assert "Whose work is Cy.zip?" in words(page.screen)


def test_one_answer_can_settle_all_pupils_zips():
    page, archive = Page({}), zipped({"first.py": bot("rock"), "second.py": bot("paper")})
    page.drop(("Ada.zip", archive), ("Bo.zip", archive))
    page.mark()
    click(page.screen, "all_pupils")
    page.work()
    assert page.marks == {"Ada": 4, "Bo": 4}
