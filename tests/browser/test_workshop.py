"""A teacher publishes an assignment, and a student does it with nothing but a browser."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect
from selenium.webdriver import Keys

from rps_widgets import check, grade
from rps_widgets.course.signature import COMMENT
from rps_widgets.grading import words
from tests.browser import webkit as safari
from tests.browser.playing import button, kept_for_offline, looks_right
from tests.mistakes import DEBUGGER, MISTAKES, ending, inside
from tests.relay import Relay
from tests.runner.files import bot, write
from tests.support import command, free_port, running, wait_until

STARTER = "# Week 3\ndef play(mine, theirs):\n    return 'rock'\n"
COURSE = {
    "starter.py": STARTER,
    "solution.py": bot("return 'paper'"),
    "boss.py": bot(
        "assert theirs != ['scissors'] * 500\n"
        "return open('habit.txt').read() if len(mine) % 3 else 'rock'"
    ),
    "habit.txt": "scissors",
    "rubric.toml": """
        title = "Week <3>"
        starter = "starter.py"
        time_limit = 2
        task = [
          {against = "constant", margin = 750, points = 2, hint = "Is it <always> the same?"},
          {against = "boss.py", margin = 900, points = 3, partial_from = -1000},
          {against = "cycle", margin = 900, points = 1, partial_from = -1000},
          {against = "biased", margin = 250, points = 4},
        ]""",
}
# Its marks depend on both generators, on the order of a set, and on a file that must not last.
CHANCY = """\
import random
from pathlib import Path
import numpy as np
from rps_widgets import check

BEATS = {"rock": "paper", "paper": "scissors", "scissors": "rock"}
is_new = not Path("seen").exists()
Path("seen").touch()

def play(mine, theirs):
    print("round", len(mine) + 1, "<b>")
    if not theirs or not is_new or random.random() < 0.05:
        return int(np.random.randint(3))
    recent = theirs[-30:]
    return BEATS[max(set(recent), key=recent.count)]

check(play)
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("course"), COURSE)
    arguments = [command("rps-widgets"), "site", "site", "--rubric", "rubric.toml"]
    said = subprocess.check_output(arguments, cwd=folder, text=True)
    assert "makes public" in said
    assert "these files: boss.py, habit.txt, starter.py." in said
    return folder


@pytest.fixture(scope="module")
def host(course):
    port = free_port()
    arguments = [sys.executable, "-m", "http.server", str(port), "--bind=127.0.0.1"]
    with running(arguments, port, course / "site") as server:
        yield server


def editor(page):
    return page.get_by_role("textbox", name="Your bot")


def enter(page, name="Ada Quill"):
    box = page.get_by_role("textbox", name="Your name")
    box.wait_for()
    expect(box).to_be_focused()
    box.fill(name)
    page.keyboard.press("Enter")


def arrive(page, url, name="Ada Quill"):
    page.goto(f"{url}#workshop")
    enter(page, name)
    editor(page).wait_for()
    return page


def stored(page):
    return page.evaluate("JSON.stringify({...localStorage})")


def press(page, name):
    """Click without a pointer, since two quick clicks on one spot would count as a double tap."""
    button(page, name).dispatch_event("click")


def type_in(page, code):
    editor(page).focus()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(code)


def run(page, code, total):
    type_in(page, code)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".rps-ladder")).not_to_contain_text("You have changed the code")
    expect(page.locator(".rps-total")).to_have_text(total, timeout=90_000)


def downloaded(page):
    with page.expect_download() as started:
        button(page, "Download bot.py").press("Enter")
    assert started.value.suggested_filename == "Ada-Quill-bot.py"
    code, _, name = Path(started.value.path()).read_text().partition(f"\n{COMMENT}")
    assert name == '"Ada Quill"\n'
    return code


def test_the_marks_are_those_of_grade_also_offline(visitor, host, course, tmp_path):
    expected = check(write(tmp_path, {"bot.py": CHANCY}) / "bot.py", rubric=course / "rubric.toml")
    page = visitor(viewport={"width": 1366, "height": 680})
    with Relay(host.port) as line:
        arrive(page, line.url)
        expect(page.get_by_role("heading", name="Week <3>")).to_be_visible()
        assert downloaded(page) == STARTER
        kept_for_offline(page)
        numpy = [file.name for file in (course / "site").glob("numpy*")]
        is_kept = "url => caches.match(url).then(Boolean)"
        wait_until(lambda: all(page.evaluate(is_kept, url) for url in numpy))
        line.cut()
        page.reload()
        enter(page)
        run(page, CHANCY, expected.headline)
    for row, result in zip(page.locator(".rps-ladder-row").all(), expected.results, strict=False):
        if not row.locator(".rps-row-body").count():
            row.locator(".rps-row-head").dispatch_event("click")
        expect(row).to_contain_text(words.outcome(result))
    press(page, "Next")
    expect(page.locator(".rps-prints pre")).to_have_text("round 2 <b>")
    press(page, "Last round")
    expect(page.locator(".rps-prints pre")).to_have_text("round 1000 <b>")
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    looks_right(page)

    handed_in = write(tmp_path / "class", {"ada.py": downloaded(page), "bob.py": STARTER})
    grade(handed_in, rubric=course / "rubric.toml", seed=1).save(tmp_path / "out")
    with (tmp_path / "out/marks.csv").open(encoding="utf-8-sig") as marks:
        assert float(next(csv.DictReader(marks))["points"]) == expected.points


def test_a_broken_bot_fails_at_its_line_and_the_page_survives(page, host):
    arrive(page, host.url)
    failures = {
        "return theirs[-1]": "line 3: IndexError .* theirs is empty in round 1",
        "while True: print(1)": "line 3: out of time",
        "while True:\n  try:\n    while True: time.sleep(9)\n  except: pass": "line 5: out of time",
        "x = []\nwhile True: x.append(b'x' * 10**8)": "line 4: MemoryError",
    }
    for body, message in failures.items():
        run(page, bot(body, "import time"), "0 of 10 points")
        expect(page.locator(".rps-error-message")).to_have_text(re.compile(message))
        line = int(message[5]) - 1
        expect(page.locator(".cm-line").nth(line)).to_contain_class("rps-error-line")
    looks_right(page)

    run(page, bot("return sum(range(10**15))"), "Stopped")
    expect(page.locator(".rps-ladder-head")).to_contain_text("Your bot ran out of time")
    run(page, bot("while True: pass"), "Playing…")
    press(page, "Stop")
    expect(page.locator(".rps-ladder-head")).to_contain_text("You stopped it.")

    run(page, bot("return 'scissors'"), "Stopped")
    expect(page.locator(".rps-ladder-head")).to_contain_text("the rubric's opponent failed: boss")

    for storage in ("js.caches.keys()", "js.indexedDB.open('a')", "js.localStorage"):
        run(page, bot(f"{storage}\nreturn 'paper'", "import js"), "0 of 10 points")
        expect(page.locator(".rps-error-message")).to_have_text(re.compile("Security|Attribute"))


def test_each_run_and_each_match_by_hand_has_a_python_of_its_own(page, host):
    arrive(page, host.url)
    head = "import js, os, sys; from pprint import pprint"
    spoil = "sys.setrecursionlimit(9999); js.eval('self.seen = 1'); open('/seen', 'w'); exit()"
    traces = (
        "sys.getrecursionlimit(), js.eval('self.seen'), os.path.exists('/seen'), sys.stdin.closed"
    )
    spy = bot(f"pprint([{traces}])\n{spoil}", head)
    clean = "[1000, None, False, False]"
    press(page, "Play against your bot")
    type_in(page, spy)
    for _ in range(2):
        press(page, "Rock")
        expect(page.locator(".rps-prints pre")).to_have_text(clean)
        press(page, "New match")
        expect(page.locator(".rps-prints")).to_have_count(0)

    run(page, spy, "0 of 10 points")
    chatty = bot(f"print([{traces}], *range(9), sep='\\n')\nreturn 'paper'", head)
    run(page, chatty, re.compile("^[1-9].* of 10 points"))
    limit = "Only the last 5,000 printed lines are kept. They begin in round 501."
    expect(page.locator(".rps-prints figcaption")).to_have_text(limit)
    press(page, "Last round")
    expect(page.locator(".rps-prints pre")).to_have_text(f"{clean} 0 1 2 3 4 5 6 7 8")


def test_each_beginners_mistake_is_marked_at_its_line_with_its_advice(page, host):
    arrive(page, host.url)
    message = page.locator(".rps-error-message")
    for mistake in MISTAKES.values():
        run(page, mistake.code, "0 of 10 points")
        expect(message).to_contain_text(f"bot.py, line {mistake.line}: ")
        assert message.inner_text().endswith(ending(mistake).replace("`", ""))
        expect(page.locator(".cm-line").nth(mistake.line - 1)).to_contain_class("rps-error-line")
        assert "`" not in page.locator(".rps-ladder").inner_text()

    run(page, inside("return pd.NA", "import pandas as pd\n"), "0 of 10 points")
    expect(message).to_contain_text("only Python's standard library")
    run(page, inside("raise KeyError('<img src=x> `a`')"), "0 of 10 points")
    expect(message).to_contain_text("KeyError ('<img src=x> `a`')")
    expect(message.locator("*")).to_have_text(["in"])
    run(page, DEBUGGER, re.compile("^[1-9].* of 10 points"))


def test_the_code_is_kept_and_moved_and_the_bot_is_played_by_hand(visitor, host):
    page = arrive(visitor(viewport={"width": 360, "height": 640}), host.url)
    type_in(page, "")
    page.keyboard.press("Backspace")
    page.keyboard.type("def play(mine, theirs):\nreturn theirs[-1] if theirs else 'paper'")
    typed = "def play(mine, theirs):\n    return theirs[-1] if theirs else 'paper'"
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(button(page, "Run")).to_be_focused()
    other_tab = arrive(page.context.new_page(), host.url)
    assert downloaded(other_tab) == f"{typed}\n"

    press(page, "Back to the starter")
    press(page, "Replace it")
    expect(editor(other_tab)).to_contain_text("# Week 3")
    page.reload()
    enter(page, " ada  QUILL")
    expect(editor(page)).to_contain_text("# Week 3")
    press(page, "Undo")
    expect(editor(page)).to_contain_text("if theirs else")
    press(page, "Redo")
    expect(editor(page)).to_contain_text("# Week 3")
    press(page, "Undo")
    expect(editor(page)).to_contain_text("if theirs else")

    press(page, "Play against your bot")
    for number, hand in enumerate(("Scissors", "Rock", "Rock"), start=1):
        press(page, hand)
        expect(page.locator(".rps-throw")).to_have_count(number)
    expect(page.locator(".rps-row-body")).to_contain_text("your bot 0, you 2. Tied: 1.")
    expect(page.locator(".rps-throw").first).to_contain_text("you won")
    page.locator(".rps-row-head").first.dispatch_event("click")
    expect(page.locator(".rps-ladder")).not_to_contain_text("the same?")
    press(page, "Hint")
    expect(page.locator(".rps-ladder")).to_contain_text("Is it <always> the same?")
    looks_right(page)

    press(page, "Change pupil")
    enter(page)
    with page.expect_file_chooser() as chooser:
        button(page, "Open a file").click()
    saved_on_windows = {"name": "Bot.PY", "mimeType": "", "buffer": "\ufeff# é\r\nx\r\n".encode()}
    chooser.value.set_files(saved_on_windows)
    expect(editor(page)).to_contain_text("# é")
    assert downloaded(page) == "# é\nx\n"


def test_pupils_share_a_computer_but_not_their_code(visitor, host):
    page = visitor(service_workers="block")
    page.goto(f"{host.url}licences.txt")
    saved_by_0_3_0 = json.dumps({"doc": "# older\n", "selection": {}, "history": {}})
    page.evaluate("text => localStorage['rps_widgets / workshop Wek 3'] = text", saved_by_0_3_0)
    page.goto(f"{host.url}#workshop")
    enter(page, "Ben")
    expect(page.locator(".rps-offer")).to_contain_text("Wek 3 (1 line)")
    assert "# older" not in page.content()
    looks_right(page)
    press(page, "No, go on without it")
    expect(button(page, "Older code")).to_be_visible()
    type_in(page, "def play(mine, theirs):\n\tmove = 'paper'\n\t'''\n\tBen'''")
    assert "\n    move = 'paper'\n    '''\n\tBen" in editor(page).inner_text()
    page.keyboard.press("Control+s")
    expect(page.locator(".rps-workshop > .rps-toast")).to_contain_text(
        "saved in this browser, under the name Ben"
    )

    press(page, "Change pupil")
    expect(page.get_by_role("textbox", name="Your name")).to_be_empty()
    assert "move" not in page.locator(".rps-workshop").text_content()
    looks_right(page)
    enter(page)
    press(page, "It is mine")
    expect(editor(page)).to_have_text("# older")
    assert "Wek 3" not in stored(page)
    editor(page).focus()
    for _ in range(3):
        page.keyboard.press("Control+z")
    expect(editor(page)).to_contain_text("# Week 3")

    other_tab = arrive(page.context.new_page(), host.url)
    press(page, "Erase my work from this computer")
    press(page, "Erase it")
    for tab in (page, other_tab):
        expect(tab.get_by_role("textbox", name="Your name")).to_be_visible()
    assert "older" not in stored(page)
    enter(page, "ben")
    expect(editor(page)).to_contain_text("move = 'paper'")


def test_a_full_storage_loses_nothing_and_is_not_called_saved(visitor, host):
    page = visitor(service_workers="block")
    page.goto(f"{host.url}#workshop")
    page.evaluate("""() => {
      localStorage["rps_widgets / workshop Week <3>"] = JSON.stringify({doc: "# older"});
      for (let size = 2 ** 23; size >= 1; size /= 2) {
        try { localStorage.filler = (localStorage.filler ?? "") + "x".repeat(size) } catch {}
      }
    }""")
    enter(page)
    press(page, "It is mine")
    expect(page.locator(".rps-unsaved")).to_be_visible()
    assert page.evaluate("'rps_widgets / workshop Week <3>' in localStorage")
    editor(page).press("Control+s")
    expect(page.locator(".rps-workshop > .rps-toast")).to_contain_text("could not be saved")
    press(page, "Change pupil")
    press(page, "Stay")
    page.evaluate("delete localStorage.filler")
    editor(page).press("Control+s")
    expect(page.locator(".rps-workshop > .rps-toast")).to_contain_text("Your work is saved")
    expect(page.locator(".rps-unsaved")).to_have_count(0)
    assert "# older" in stored(page)
    assert "workshop Week" not in stored(page)


def test_a_damaged_history_and_an_early_stop_leave_no_trace(visitor, host):
    page, held = visitor(service_workers="block"), []
    damaged = json.dumps({"doc": bot("while True: pass"), "history": 5})
    key = 'rps_widgets work "adaquill" / rubric'
    page.add_init_script(f"localStorage[{key!r}] = {damaged!r}")
    page.route("**/bot-worker-*", lambda route: held.append(route))
    expect(editor(arrive(page, host.url))).to_contain_text("while True")
    for name, headline in (("Run", "Starting Python…"), ("Stop", "Stopped")):
        press(page, name)
        expect(page.locator(".rps-total")).to_have_text(headline)
    with page.expect_worker():
        held[0].continue_()
    run(page, bot("return 'paper'"), re.compile("^[1-9].* of 10 points"))


def test_a_bot_runs_in_webkit(webkit, host, course, tmp_path):
    webkit.get(f"{host.url}#workshop")
    safari.click(webkit, "input[name=pupil]")
    webkit.switch_to.active_element.send_keys("Ada", Keys.ENTER)
    assert safari.shows(webkit, ".cm-content", "# Week 3")
    safari.click(webkit, '[data-rps-click="run"]')
    # The starter itself gets no mark from `check`, so a bot that plays alike stands in for it.
    alike = write(tmp_path, {"bot.py": bot("return 'rock'.lower()")}) / "bot.py"
    expected = check(alike, rubric=course / "rubric.toml")
    assert safari.shows(webkit, ".rps-total", expected.headline)
    # This bot fails in a Python in which it has played before.
    once = "import os; os.mkdir('/seen'); print('fresh'); play = lambda mine, theirs: 'paper'"
    safari.click(webkit, ".cm-content")
    script = (
        "document.execCommand('selectAll'); document.execCommand('insertText', 0, arguments[0])"
    )
    webkit.execute_script(script, once)
    assert safari.shows(webkit, ".rps-ladder", "You have changed the code")
    safari.click(webkit, '[data-rps-click="row:-1"]')
    for _ in range(2):
        safari.click(webkit, '[data-rps-click="throw:0"]')
        assert safari.shows(webkit, ".rps-prints", "fresh")
        assert safari.shows(webkit, ".rps-throw", "bot won")
        safari.click(webkit, '[data-rps-click="rematch"]')
        safari.until(webkit, lambda: not webkit.find_elements("css selector", ".rps-throw"))
    code = json.dumps(MISTAKES["through_a_cache"].code)
    safari.click(webkit, ".cm-content")
    webkit.execute_script(
        f"document.execCommand('selectAll'); document.execCommand('insertText', false, {code})"
    )
    assert safari.shows(webkit, ".rps-ladder", "You have changed the code")
    safari.click(webkit, '[data-rps-click="run"]')
    assert safari.shows(webkit, ".rps-error-message", "line 3: RecursionError")
    webkit.get("about:blank")
