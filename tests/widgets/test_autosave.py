"""Several tabs of one browser, with its storage played by the test as `js/storage.js` plays it."""

import json
from random import Random

import pytest

from rps_widgets import Campaign, Cards, Match, Regatta
from tests.screens import clicks, markup, push, tell, toast, words

ROW = {"steer": "straight", "hand": "rock"}


class Browser:
    def __init__(self):
        self.stored, self.note, self.history = "", "", [""]
        self.tabs = {}  # for each, the text that it has last seen

    def open(self, kind, reloading=None):
        tab = kind(autosave=True)
        tab._bridge.send = lambda message: self._write(tab, message["text"], message["note"])
        if reloading:
            self.close(reloading)
        self.tabs[tab] = self.stored
        tell(tab, recall_tab=reloading._bridge._tab_text if reloading else "")
        tell(tab, recall=self.stored, note=self.note)
        return tab

    def close(self, tab):
        del self.tabs[tab]
        tab.close()

    def _write(self, tab, text, note):
        if self.tabs[tab] == self.stored:  # a tab that has missed a change may not write
            self.stored = self.tabs[tab] = text
            self.note = note
            self.history.append(text)

    def wake(self, tab):
        if self.tabs[tab] != self.stored:
            self.tabs[tab] = self.stored
            tell(tab, other_tab=self.stored, note=self.note)

    def tell_other_tabs(self):
        while behind := [tab for tab, known in self.tabs.items() if known != self.stored]:
            self.wake(behind[0])


@pytest.fixture
def browser():
    return Browser()


def start(tab, *settings):
    for name in (*settings, "introduce", "start"):
        push(tab, name)
    if "Start a new game?" in words(tab):
        push(tab, "answer:other")
    return tab


def move(tab):
    tab.play(tab._table.match.hint(0))


def play_to_the_end(tab):
    while not tab._table.over:
        tab._table.act(tab._table.match.hint(0))
    tab._draw()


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
    play_to_the_end(ahead)
    browser.tell_other_tabs()
    assert browser.stored == ""


@pytest.mark.parametrize("answer", ["safe", "other"])
def test_a_different_game_in_another_tab_is_put_to_the_player(browser, answer):
    first = start(browser.open(Regatta))
    own, second = first.view, start(browser.open(Regatta), "set:boat:turtle")
    browser.tell_other_tabs()
    assert "saved a different game" in words(first)
    push(first, f"answer:{answer}")
    assert first.view == (second.view if answer == "safe" else own)
    assert browser.stored == first._table.match.to_json()


def test_the_end_of_one_game_costs_another_tab_nothing(browser):
    first, second = start(browser.open(Regatta)), start(browser.open(Regatta))
    browser.tell_other_tabs()
    push(first, "answer:other")
    browser.tell_other_tabs()
    play_to_the_end(first)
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


def test_a_reload_does_not_answer_which_game_to_keep(browser):
    first = start(browser.open(Regatta))
    start(browser.open(Regatta), "set:boat:turtle")
    browser.tell_other_tabs()
    own, newer = first.view, browser.stored
    first = browser.open(Regatta, reloading=first)
    push(first, "continue")
    assert (first.view, browser.stored) == (own, newer)
    assert "saved a different game" in words(first)


@pytest.mark.parametrize("kind", [Campaign, Regatta, Cards])
def test_a_game_that_ended_in_another_tab_does_not_return_after_a_reload(browser, kind):
    forgotten, other = start(browser.open(kind)), browser.open(kind)
    push(other, "continue")
    play_to_the_end(other)
    browser.tell_other_tabs()
    other = start(browser.open(kind, reloading=other))
    move(other)
    browser.tell_other_tabs()
    newer, reloaded = browser.stored, browser.open(kind, reloading=forgotten)
    push(reloaded, "continue")
    assert (reloaded.view, browser.stored) == (other.view, newer)


@pytest.mark.parametrize("kind", [Campaign, Regatta, Cards])
@pytest.mark.parametrize("sleeps_into_the_next_game", [False, True])
def test_a_tab_cannot_play_on_in_a_game_that_has_ended(browser, kind, sleeps_into_the_next_game):
    second, first = start(browser.open(kind)), browser.open(kind)
    old_buttons = clicks(second)
    push(first, "continue")
    play_to_the_end(first)
    if sleeps_into_the_next_game:
        tell(first, click="again")
    saved = browser.stored
    browser.wake(second)
    assert toast(second) == "This game has ended in another tab."
    assert ("continue" in clicks(second)) == bool(saved) == sleeps_into_the_next_game
    for click in old_buttons:
        if "@" in click:
            tell(second, click=click)
    assert (browser.stored, second._playing) == (saved, False)


def test_a_file_of_a_game_that_has_ended_can_be_played_again_in_two_tabs(browser, tmp_path):
    first = start(browser.open(Regatta))
    first.save(tmp_path / "race.json")
    play_to_the_end(first)
    first.load(tmp_path / "race.json")
    second = browser.open(Regatta)
    push(second, "continue")
    move(first)
    browser.tell_other_tabs()
    assert (second._playing, second.view) == (True, first.view)


@pytest.mark.parametrize("kind", [Campaign, Regatta, Cards])
def test_new_game_has_a_way_back_and_start_asks_before_it_erases(browser, kind):
    tab = start(browser.open(kind))
    saved = browser.stored
    for name in ("restart", "introduce", "back", "introduce", "start", "answer:safe", "continue"):
        push(tab, name)
        assert markup(tab).count("<h1") == 1
    assert tab._table.match.to_json() == browser.stored == saved
    for name in ("restart", "introduce", "start", "answer:other"):
        push(tab, name)
    assert tab._table.match.to_json() == browser.stored != saved


def test_a_save_from_a_newer_version_is_erased_only_by_choice(browser):
    browser.stored = newer = '{"format": "rps_widgets save", "version": 99}'
    tab = start(browser.open(Regatta))
    push(tab, "answer:safe")
    push(tab, "continue")
    assert browser.stored == newer
    push(tab, "answer:other")
    assert browser.stored == tab._table.match.to_json()


def test_the_game_that_a_tab_kept_in_an_earlier_release_opens(browser):
    own, tab = Match.start("regatta", 1), Regatta(autosave=True)
    tell(tab, recall_tab=json.dumps({"options": {}, "seed": 1, "save": own.to_json()}))
    tell(tab, recall=Match.start("regatta", 2).to_json())
    push(tab, "continue")
    assert tab.view == own.view(0)


def act_at_random(browser, rng):
    """Do one thing in one tab. Return whether that was a choice to replace a game."""
    tab = rng.choice(list(browser.tabs))
    if rng.random() < 0.15:
        browser.open(Campaign, reloading=tab)
    elif rng.random() < 0.6 and browser.tabs[tab] != browser.stored:
        browser.wake(tab)
    elif tab._question:
        push(tab, answer := rng.choice(["answer:safe", "answer:other"]))
        return answer == "answer:other"
    elif tab._is_running and rng.random() < 0.7:
        rng.choice([move, move, move, play_to_the_end])(tab)
    else:
        menu = {"introduce", "start", "continue", "restart", "again"}
        push(tab, rng.choice(sorted(menu & set(clicks(tab)))))
    return False


@pytest.mark.parametrize("seed", range(5))
def test_in_any_order_of_tabs_and_reloads_only_a_choice_replaces_a_game(browser, seed, monkeypatch):
    rng = Random(seed)
    monkeypatch.setattr("secrets.randbelow", rng.randrange)
    for _ in range(3):
        browser.open(Campaign)
    for _ in range(150):
        before = browser.stored
        was_chosen = act_at_random(browser, rng)
        if before and browser.stored != before and not was_chosen:
            old = json.loads(before)
            if browser.stored:
                new = json.loads(browser.stored)
                assert (new["seed"], new["turn"] > old["turn"]) == (old["seed"], True)
            else:
                assert any(
                    t._table.over and t._table.match.seed == old["seed"] for t in browser.tabs
                )
    assert len({json.loads(text)["seed"] for text in browser.history if text}) > 2
