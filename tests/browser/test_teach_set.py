"""A teacher sets a homework in the browser, and a pupil opens its link."""

import pytest
from playwright.sync_api import expect

from rps_widgets.grading.assignment import Assignment
from rps_widgets.workshop import link
from tests.browser.playing import button, looks_right
from tests.browser.test_workshop import editor, enter, press, run
from tests.runner.files import PAPER, bot, notebook

TASK = {"against": "boss.py", "margin": 1, "points": 1}


@pytest.fixture
def teacher(visitor, site):
    page = visitor(permissions=["clipboard-read", "clipboard-write"])
    page.goto(f"{site.url}#teach")
    return page


def task(page, number):
    return page.get_by_role("group", name=f"Task {number}")


def copied_link(page):
    press(page, "Copy link")
    page.get_by_text("The link is copied.").wait_for()
    return page.evaluate("navigator.clipboard.readText()")


def write_file(page, name, code):
    page.get_by_role("textbox", name=name).focus()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(code)
    press(page, "Back to the form")


def test_a_pupil_keeps_their_work_when_the_teacher_edits_the_assignment(teacher, page):
    teacher.get_by_label("Title").fill("Week <3>")
    task(teacher, 2).get_by_label("Opponent", exact=True).select_option("biased")
    expect(task(teacher, 2)).to_contain_text("has a favourite hand")
    expect(task(teacher, 2).get_by_label("Margin")).to_have_value("250")
    for number in (5, 4, 3, 2):
        press(teacher, f"Remove task {number}")
        expect(task(teacher, number)).to_have_count(0)
    teacher.get_by_label("Name of a new opponent").fill("Boss")
    teacher.keyboard.press("Enter")
    write_file(teacher, "boss.py", bot("return 'scissors'"))
    press(teacher, "Write a starter")
    write_file(teacher, "starter.py", "# Begin here\n")
    press(teacher, "Try your own solution")
    expect(editor(teacher)).to_contain_text("# Begin here")
    run(teacher, f"# my solution\n{PAPER}", "2 of 4 points")
    press(teacher, "Back to the form")
    first = copied_link(teacher)
    teacher.get_by_alt_text("The link as a QR code").wait_for()
    looks_right(teacher)

    page.goto(first)
    enter(page)
    expect(page.get_by_role("heading", name="Week <3>")).to_be_visible()
    expect(editor(page)).to_have_text("# Begin here")
    run(page, bot("return 'rock'  # mine"), "2 of 4 points")

    teacher.reload()
    task(teacher, 2).get_by_label("Points", exact=True).clear()
    teacher.keyboard.type("5,5")
    second = copied_link(teacher)
    page.goto(second)
    enter(page)
    expect(editor(page)).to_contain_text("# mine")
    expect(page.locator(".rps-total")).to_have_text("7.5 points to win")
    for name in ("Rules", "Workshop"):
        press(page, "Menu")
        page.locator(".rps-menu").get_by_role("link", name=name).dispatch_event("click")
        expect(page.locator(".rps-where")).to_have_text(name)
    assert page.url == second

    with teacher.expect_download() as started:
        button(teacher, "Download as files").press("Enter")
    press(teacher, "New")
    expect(teacher.get_by_label("Title")).to_have_value("Bot homework")
    page.goto(copied_link(teacher))
    enter(page)
    expect(editor(page)).to_contain_text("Their last hands")
    content = started.value.path().read_bytes()
    file = {"name": started.value.suggested_filename, "mimeType": "", "buffer": content}
    teacher.get_by_label("Open files").set_input_files(file)
    expect(teacher.get_by_label("Title")).to_have_value("Week <3>")
    assert copied_link(teacher) == second


def test_a_bad_link_is_named_and_a_good_one_may_have_a_notebook_as_starter(page, site):
    def url(files, **keys):
        return f"{site.url}#workshop/{link.encode(Assignment.of({'task': [TASK], **keys}, files))}"

    files = {"boss.py": PAPER.encode(), "start.ipynb": notebook("%matplotlib inline\nx = 1", PAPER)}
    good = url(files, starter="start.ipynb")
    for cause, bad in {"cut short": good[:-20], "damaged": good[:-30] + good[-20:]}.items():
        page.goto(bad)
        expect(page.locator(".rps-entrance .rps-refusal")).to_contain_text(cause)
    page.goto(good)
    enter(page)
    expect(editor(page)).to_contain_text("x = 1")
    page.goto(url({"boss.py": b"x = " + b"-" * 90_000 + b"1"}))
    expect(page.get_by_text("This link has stopped the page.")).to_be_visible()


def test_deleting_an_assignment_erases_the_teachers_solution_of_it_and_no_other(teacher):
    for title in ("Stays", "Goes"):
        if title == "Goes":  # the page opens with a new one
            press(teacher, "New")
        expect(teacher.get_by_label("Title")).to_have_value("Bot homework")
        teacher.get_by_label("Title").fill(title)
        press(teacher, "Try your own solution")
        expect(editor(teacher)).to_contain_text("Their last hands")
        editor(teacher).focus()
        teacher.keyboard.insert_text(f"# {title}\n")
        press(teacher, "Back to the form")
    stored = "JSON.stringify(localStorage)"
    assert "# Goes" in teacher.evaluate(stored)
    teacher.reload()  # no trial is open now
    expect(teacher.get_by_label("Title")).to_have_value("Goes")
    press(teacher, "Delete")
    press(teacher, "Delete it")
    teacher.wait_for_function(f"() => !{stored}.includes('# Goes')")
    assert "# Stays" in teacher.evaluate(stored)
