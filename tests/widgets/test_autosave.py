"""Several tabs of one browser, with its storage played by the test as `js/storage.js` plays it."""

import pytest

from rps_widgets import Campaign, Cards, Match, Regatta
from tests.screens import clicks, markup, push, tell, toast, words

ROW = {"steer": "straight", "hand": "rock"}


class Browser:
    def __init__(self):
        self.stored, self.tabs, self._news = "", [], []

    def open(self, kind, reloading=None):
        tab = kind(autosave=True)
        tab._bridge.send = lambda message: self._write(tab, message["text"])
        if reloading:
            self.tabs.remove(reloading)
        tell(tab, recall_tab=reloading._bridge._tab_text if reloading else "")
        tell(tab, recall=self.stored)
        self.tabs.append(tab)
        return tab

    def _write(self, tab, text):
        if text != self.stored:
            self.stored = text
            self._news = [other for other in self.tabs if other is not tab]

    def tell_other_tabs(self):
        while self._news:
            tell(self._news.pop(0), other_tab=self.stored)


@pytest.fixture
def browser():
    return Browser()


def start(tab, *settings):
    for name in (*settings, "introduce", "start"):
        push(tab, name)
    return tab


def row_to_the_end(tab):
    while not tab._table.over:
        tab.play(tab._table.match.hint(0))


def test_continue_in_an_older_tab_resumes_the_latest_turn(browser):
    first = start(browser.open(Regatta))
    older = browser.open(Regatta)
    for _ in range(3):
        first.play(ROW)
    latest = browser.stored
    browser.tell_other_tabs()
    push(older, "continue")
    assert (older.view, browser.stored) == (first.view, latest)


def test_a_tab_that_is_left_behind_follows_its_game_and_never_brings_it_back(browser):
    behind = start(browser.open(Regatta))
    ahead = browser.open(Regatta)
    push(ahead, "continue")
    ahead.play(ROW)
    browser.tell_other_tabs()
    assert (behind.view, toast(behind)) == (ahead.view, "This game has moved on in another tab.")
    row_to_the_end(ahead)
    browser.tell_other_tabs()
    assert browser.stored == ""


@pytest.mark.parametrize("answer", ["safe", "other"])
def test_a_different_game_in_another_tab_is_put_to_the_player(browser, answer):
    first = start(browser.open(Regatta))
    own, second = first.view, start(browser.open(Regatta), "set:boat:turtle")
    browser.tell_other_tabs()
    assert "Another tab has saved a different game" in words(first)
    push(first, f"answer:{answer}")
    assert first.view == (own if answer == "safe" else second.view)
    assert browser.stored == first._table.match.to_json()


def test_the_end_of_one_game_costs_another_tab_nothing(browser):
    first, second = start(browser.open(Regatta)), start(browser.open(Regatta))
    browser.tell_other_tabs()
    push(first, "answer:safe")
    browser.tell_other_tabs()
    push(second, "answer:safe")
    first.play(ROW)
    browser.tell_other_tabs()
    row_to_the_end(first)
    browser.tell_other_tabs()
    assert browser.stored == second._table.match.to_json()
    assert "sprint" in clicks(second)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        (Campaign, ["introduce", "set:difficulty:hard"]),
        (Campaign, ["introduce", "set:rules:original"]),
        (Regatta, ["set:boat:turtle", "set:difficulty:hard", "introduce"]),
        (Cards, ["set:seats:4", "set:quick:True", "introduce"]),
    ],
)
def test_settings_outlast_a_reload_and_a_new_tab_shows_those_of_continue(browser, kind, settings):
    tab = browser.open(kind)
    defaults = tab._options
    for name in settings:
        push(tab, name)
    chosen, tab = tab._options, browser.open(kind, reloading=tab)
    assert tab._options == chosen != defaults
    start(tab)
    assert browser.open(kind)._options == chosen


def test_continue_names_its_game_when_the_settings_are_for_another(browser):
    tab = browser.open(Regatta, reloading=start(browser.open(Regatta), "set:boat:turtle"))
    push(tab, "set:boat:swallow")
    tab = browser.open(Regatta, reloading=tab)
    assert 'data-rps-click="set:boat:swallow" aria-pressed="true"' in markup(tab)
    assert "Game to continue: normal, in the turtle" in words(tab)


def test_sprint_outlasts_a_reload(browser):
    tab = start(browser.open(Regatta))
    push(tab, "sprint")
    tab = browser.open(Regatta, reloading=tab)
    push(tab, "continue")
    assert 'aria-keyshortcuts="F" aria-pressed="true"' in markup(tab)


@pytest.mark.parametrize("text", ["{", "[]", '{"options": {"boat": "ark"}}', '{"toggles": 1}'])
def test_settings_that_cannot_be_read_leave_the_defaults(text):
    tab = Regatta(autosave=True)
    tell(tab, recall_tab=text)
    assert (tab.view.boat.kind, toast(tab)) == ("koi", "")


@pytest.mark.parametrize("answer", ["safe", "other"])
def test_loading_a_save_asks_before_it_replaces_a_running_game(answer):
    tab, saved = start(Regatta(seed=1)), Match.start("regatta", 2, boat="turtle")
    tell(tab, [memoryview(saved.to_json().encode())], upload="<b>race</b>.json")
    assert "Load “&lt;b&gt;race&lt;/b&gt;.json”?" in markup(tab)
    assert tab.view.boat.kind == "koi"
    push(tab, f"answer:{answer}")
    assert tab.view.boat.kind == ("koi" if answer == "safe" else "turtle")


def test_two_tabs_that_each_keep_their_own_game_each_get_it_back_after_a_reload(browser):
    tabs = [start(browser.open(Regatta)), start(browser.open(Regatta), "set:boat:turtle")]
    for tab in tabs:
        browser.tell_other_tabs()
        push(tab, "answer:safe")
    for tab in tabs:
        tab.play(ROW)
        browser.tell_other_tabs()
    for tab in tabs:
        reloaded = browser.open(Regatta, reloading=tab)
        push(reloaded, "continue")
        assert reloaded.view == tab.view
