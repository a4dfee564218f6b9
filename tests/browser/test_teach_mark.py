"""A teacher marks a class on the site."""

import csv
import io
from zipfile import ZipFile

from playwright.sync_api import expect

from tests.browser.playing import button

SLOW = 120_000
BOOK = "Name,Week 1,Week 2\nAda Quill,,\nBo Reed,,\nCy Dunn,,\nDee Hart,,\n"
MARKUP = "<img src=x onerror=alert(1)>"


def upload(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def bot(hand, comment=""):
    return f"# {comment}\ndef play(mine, theirs):\n    return {hand!r}\n"


def pupil(page, name):
    return page.locator(".rps-pupil", has=page.get_by_text(name, exact=True))


def test_a_class_is_marked_changed_downloaded_and_erased(page, site):
    page.goto(f"{site.url}#teach/mark")
    hand_ins = page.get_by_label("Hand-ins", exact=True)
    expect(hand_ins).to_be_visible(timeout=SLOW)
    files = [("bot.py", bot("paper")), ("bot.py", bot(MARKUP, MARKUP)), ("Ada Quill.py", bot("r"))]
    hand_ins.set_input_files([upload(*file) for file in files])
    page.get_by_label("Gradebook", exact=True).set_input_files(upload("class.csv", BOOK))
    expect(page.get_by_text("class.csv")).to_be_visible()
    button(page, "Mark").click()
    button(page, "Week 2").click(timeout=SLOW)
    button(page, "Stop").click()
    button(page, "Mark").click()

    pupil(page, "bot (2)").click(timeout=SLOW)
    expect(page.locator("pre code")).to_contain_text(MARKUP)
    expect(page.locator(".rps-pupils img")).to_have_count(0)
    page.get_by_label("Whose file is").select_option("Bo Reed")
    button(page, "Give it to this pupil").click()
    expect(pupil(page, "bot (2)")).to_have_count(0)
    pupil(page, "Bo Reed").click(timeout=SLOW)
    page.get_by_label("Mark, of").fill("1,5")
    page.get_by_label("Comment for the pupil").fill(MARKUP)
    expect(pupil(page, "Bo Reed")).to_contain_text("Your comment")

    page.reload()
    expect(pupil(page, "Bo Reed")).to_contain_text("1.5 /", timeout=SLOW)
    expect(page.get_by_text("Saving your change")).to_have_count(0, timeout=SLOW)
    hand_ins.set_input_files(upload("Cy Dunn.py", bot("paper", "late")))
    expect(page.get_by_text("have changed since")).to_be_visible()
    button(page, "Mark").click()
    expect(page.get_by_text("tasks or seed are new: 1.")).to_be_visible(timeout=SLOW)
    with page.expect_download() as download:
        button(page, "Download marks").click()
    with ZipFile(download.value.path()) as archive:
        rows = list(csv.reader(io.StringIO(archive.read("gradebook.csv").decode())))
    assert [row[2] for row in rows[2:]] == ["1.5", "2", ""]
    assert " --" not in page.locator(".rps-mark-step").inner_text()

    button(page, "Erase this class").click()
    button(page, "Erase it").click()
    expect(page.get_by_text("The class is erased.")).to_be_visible()
    page.reload()
    expect(hand_ins).to_be_visible(timeout=SLOW)
    expect(page.locator(".rps-pupil, .rps-kept-files")).to_have_count(0)
