from playwright.sync_api import expect

from tests.browser.playing import button, expect_scores, ready, scrolls_sideways, serious_violations

CELL = """
from rps_widgets import Arena
Arena({"<i>ada</i>": lambda mine, theirs: "paper", "bob": lambda mine, theirs: theirs[-1]}, seed=1)
"""
FINALE = """
from rps_widgets import Arena
Arena({"$ada$": "markov", "bob": lambda mine, theirs: "paper", "cy": "constant"}, seed=1)
"""


def test_a_teacher_runs_a_class_reads_the_results_and_plays_an_entrant(open_notebook):
    page = open_notebook("voila/render", CELL)
    expect(button(page, "constant")).to_have_attribute("aria-pressed", "false", timeout=90_000)
    button(page, "constant").click()
    button(page, "Run").click()
    expect(page.locator("tbody tr").first).to_contain_text("<i>ada</i>+300.0")
    expect(page.locator(".rps-standings li")).to_contain_text("empty in round 1")
    with page.expect_download() as download:
        button(page, "Download as CSV").click()
    assert "1,<i>ada</i>,300.00" in download.value.path().read_text("utf-8-sig")

    button(page, "Replay").click()
    button(page, "Next").click()
    expect(page.locator(".rps-replay-story")).to_contain_text("Round 2")
    button(page, "Play").click()
    game = ready(page)
    button(game, "Scissors").click()
    page.keyboard.press("1")
    expect_scores(game, 1, 1)

    assert serious_violations(page, ".rps-arena") == []
    page.set_viewport_size({"width": 320, "height": 640})
    page.wait_for_function("document.querySelector('.rps-arena').clientWidth < 320")
    assert not scrolls_sideways(page)


def test_a_progress_bar_leaves_no_error_above_a_finale_or_a_replay(open_notebook):
    finale = "from rps_widgets import spar, tournament\ntournament(['cycle', 'markov']).show()"
    page = open_notebook("voila/render", finale, "spar('cycle', 'markov').show()")
    button(page, "Next throw").click(timeout=90_000)
    expect(page.locator("body")).to_contain_text("Throw 1 of 30")
    expect(page.locator("body")).not_to_contain_text("model not found")
    expect(page.locator("body")).not_to_contain_text("not live")


def test_a_finale_hides_the_table_and_goes_on_by_one_step_for_each_press(open_notebook):
    page = open_notebook("voila/render", FINALE)
    button(page, "Run").click(timeout=90_000)
    button(page, "Show the finale").click()
    scene = page.locator(".rps-show")
    expect(page.locator(".rps-finale")).to_be_focused()
    expect(page.locator(".rps-standings")).to_be_hidden()

    for _ in range(5):  # a key that is held
        page.keyboard.down("Space")
        expect(scene).to_contain_text("In second place")
    page.keyboard.up("Space")
    button(page, "Reveal").dblclick()
    expect(scene).to_contain_text("We have a winner!$ada$")
    assert serious_violations(page, ".rps-finale") == []
    page.keyboard.press("PageDown")
    expect(scene).to_contain_text("Throw 0 of 300")
    page.keyboard.press("ArrowRight")
    expect(scene).to_contain_text("Throw 1 of 300")
    page.keyboard.press("f")
    page.wait_for_function("document.fullscreenElement?.matches('.rps-finale')")
    page.keyboard.press("Space")
    expect(scene).to_contain_text("Throw 3 of 300")
    page.keyboard.press("End")
    expect(scene).to_contain_text("Throw 300 of 300")
    page.keyboard.press("f")
    button(page, "Back to the results").click()
    expect(page.locator(".rps-standings")).to_be_visible()


def test_the_results_outlast_a_reload_and_the_finales_keys_outlast_back(page, dashboard):
    page.goto(f"{dashboard.url}#arena")
    for caption in ("None", "random", "markov", "constant", "Run"):
        button(page, caption).click()
    table = page.locator(".rps-standings")
    expect(table).to_be_visible(timeout=90_000)
    before = table.text_content()
    page.wait_for_function("Object.values(sessionStorage).join().includes('markov')")
    page.reload()
    expect(table).to_have_text(before, timeout=90_000)

    button(page, "Show the finale").click()
    expect(page.locator(".rps-finale")).to_be_focused()
    page.get_by_role("link", name="How to play").click()
    expect(page.locator(".rps-finale")).to_be_hidden()
    page.go_back()
    expect(page.locator(".rps-finale")).to_be_visible()
    page.keyboard.press("Space")
    button(page, "Back").click()  # the button goes, at the first step
    expect(button(page, "Back")).to_be_hidden()
    page.keyboard.press("Space")
    expect(button(page, "Back")).to_be_visible()
