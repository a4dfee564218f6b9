"""A teacher with only a browser sets a homework, marks the class and shows the final."""

import csv
import io
import zipfile

from playwright.sync_api import expect

from tests.browser.playing import button, looks_right
from tests.browser.test_workshop import editor, enter, type_in
from tests.runner.files import bot

BEATS_THE_LAST = "{'rock': 'paper', 'paper': 'scissors', 'scissors': 'rock'}[theirs[-1]]"
CLASS = {
    "Ada Quill": bot(f"return {BEATS_THE_LAST} if theirs else 'rock'"),
    "Bo <b>Reed": bot("return 'paper'"),
    "Zoë Marsh": bot("return 'rock'"),
}
GRADEBOOK = "Name,Week 3\nAda Quill,\nBo <b>Reed,\nZoë Marsh,\nDi Away,\n"
COMMENT = "Ask me about loops."
SLOW = {"timeout": 120_000}


def go_to(page, step):
    page.get_by_role("navigation", name="Steps").get_by_role("link", name=step).click()


def set_homework(page, url):
    """Return the link to the default homework, cut down to its first task."""
    page.goto(url)
    page.locator("#live").get_by_role("link", name="Teach").click()
    page.get_by_label("Title").fill("Week 3")
    for number in (5, 4, 3, 2):
        button(page, f"Remove task {number}").press("Enter")
        expect(button(page, f"Remove task {number}")).to_have_count(0)
    button(page, "Copy link").click()
    return page.get_by_label("Link for pupils").input_value()


def do_homework(page, link, name, folder):
    page.goto(link)
    enter(page, name)
    editor(page).wait_for()
    type_in(page, CLASS[name])
    with page.expect_download() as started:
        button(page, "Download bot.py").press("Enter")
    started.value.save_as(file := folder / started.value.suggested_filename)
    page.goto("about:blank")
    return file


def downloaded_marks(page):
    with page.expect_download(**SLOW) as started:
        button(page, "Download marks").click()
    with zipfile.ZipFile(started.value.path()) as archive:
        book = archive.read("gradebook.csv").decode("utf-8-sig")
    return {row["Name"]: row["Week 3"] for row in csv.DictReader(io.StringIO(book))}


def test_the_whole_way_from_the_link_to_the_final(visitor, site, tmp_path):
    page = visitor()
    link = set_homework(page, site.url)
    files = [do_homework(visitor(), link, name, tmp_path) for name in CLASS]
    (book := tmp_path / "gradebook.csv").write_text(GRADEBOOK, encoding="utf-8")

    go_to(page, "Mark")
    expect(button(page, "Copy link")).to_be_hidden()
    page.go_back()
    expect(button(page, "Copy link")).to_be_visible()
    page.go_forward()
    page.get_by_label("Hand-ins").set_input_files(files)
    page.get_by_label("Gradebook").set_input_files(book)
    expect(button(page, "Remove gradebook.csv")).to_be_visible()
    button(page, "Mark").click()
    page.get_by_role("button", name="Zoë Marsh").click(**SLOW)
    page.get_by_label("Mark, of 2").fill("1.25")
    page.get_by_label("Comment for the pupil").fill(COMMENT)
    button(page, "Save").click()
    marks = {"Ada Quill": "2", "Bo <b>Reed": "2", "Zoë Marsh": "1.25", "Di Away": ""}
    assert downloaded_marks(page) == marks

    go_to(page, "Final")
    expect(page.get_by_label("Finalists").get_by_role("listitem")).to_have_text(list(CLASS))
    looks_right(page)
    button(page, "Play the final").click()
    button(page, "Show the final").click(**SLOW)
    finale = page.locator(".rps-finale")
    expect(finale).to_contain_text("Who has won?")
    expect(finale).to_be_focused()
    page.keyboard.press("Space")
    expect(finale.locator(".rps-rank-2")).to_contain_text("Bo <b>Reed")
    page.reload()
    expect(finale).to_contain_text("In second place", **SLOW)
    button(page, "Reveal").click(**SLOW)
    expect(finale.locator(".rps-rank-1")).to_contain_text("Ada Quill")
    button(page, "Watch the match").press("Enter")  # a click so soon is half of a double one
    button(page, "Play").press("Space")
    expect(finale).to_contain_text("Throw 2 of 1,000")  # which a timer shows
    for is_full in ("true", "false"):
        page.keyboard.press("f")
        page.wait_for_function(f"Boolean(document.fullscreenElement) === {is_full}")
    shown = page.locator("body").inner_text()
    assert COMMENT not in shown
    assert "1.25" not in shown

    other_tab = page.context.new_page()
    other_tab.goto(f"{site.url}#teach/mark")
    button(other_tab, "Erase this class").click()
    button(other_tab, "Erase it").press("Enter")
    expect(finale).to_be_hidden()
    button(page, "Reload").click()
    expect(page.get_by_text("once the marks are finished")).to_be_visible(**SLOW)
    expect(page.locator("body")).not_to_contain_text("Ada")


def test_a_full_disk_is_told(page, site):
    page.goto(f"{site.url}#teach")
    tools, origin = page.context.new_cdp_session(page), {"origin": site.url.rstrip("/")}
    tools.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": 1})
    page.get_by_label("Title").fill("Week 3")
    expect(page.get_by_text("Not saved: this browser's storage")).to_be_visible()
