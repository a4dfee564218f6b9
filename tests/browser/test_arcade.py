from playwright.sync_api import expect

from rps_widgets import Match
from rps_widgets.arcade.pages import all_pages
from rps_widgets.hands import NAMES
from tests.browser.playing import (
    button,
    expect_round,
    looks_right,
    open_game,
    open_page,
    ready,
    remembered,
    upload,
)


def test_every_page_opens_from_the_menu_and_the_game_waits(page, dashboard):
    page.emulate_media(color_scheme="dark")
    game = open_game(page, dashboard.url)
    page.keyboard.press("1")
    expect_round(game, 1)
    for address, entry in reversed(all_pages().items()):
        open_page(page, entry.caption)
        expect(page).to_have_url(f"{dashboard.url}#{address}")
        expect(page.locator(f".rps-pages > .rps-{address}:visible")).to_be_focused()
        expect(page).to_have_title(entry.tab_title)
        looks_right(page)
    page.keyboard.press("2")
    expect_round(game, 2)

    page.go_back()
    expect(page.get_by_role("heading", name="30 throws left")).to_be_visible()
    button(page, "Menu").click()
    expect(page.locator("a[aria-current=page]")).to_have_text("Challenge")
    looks_right(page)
    page.keyboard.press("Escape")
    expect(button(page, "Menu")).to_have_attribute("aria-expanded", "false")

    open_page(page, "Bot arena")
    button(page.locator(".rps-arena"), "Play").click()
    button(ready(page, 1), "Exit").click()  # which ends a sparring match, and not the visit
    page.get_by_role("link", name="How to play").click()
    expect(page.get_by_role("heading", name="The bot arena")).to_be_in_viewport()
    page.get_by_role("link", name="What beats what?").click()
    expect(page.get_by_role("heading", name="What beats what?")).to_be_in_viewport()
    page.go_back()
    expect(page.get_by_role("heading", name="The bot arena")).to_be_in_viewport()


def test_a_refused_message_keeps_its_text_and_a_good_one_arrives(page, dashboard):
    page.goto(f"{dashboard.url}#contact")
    expect(page.locator(".rps-contact")).to_be_focused()  # or a linked game would have no keys
    typed = {"First name": "Rex", "Last name": "<b>1</b>", "Email": "rex", "Message": "x marks it"}
    for caption, text in typed.items():
        page.get_by_label(caption).press_sequentially(text)
    page.reload()
    button(page, "Send").click()
    expect(page.get_by_label("Email")).to_have_attribute("aria-invalid", "true")
    expect(page.get_by_label("Message")).to_have_value("x marks it")
    page.get_by_label("Email").fill("rex@example.org")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Message")).to_have_value("")
    assert (
        "x marks it"
        in dashboard.log.with_name(".RPS_WIDGETS_DATA").joinpath("inbox.jsonl").read_text()
    )
    page.get_by_label("Message").fill("never mind")
    button(page, "Clear").click()
    expect(page.get_by_label("Message")).to_have_value("")
    assert "never" not in page.evaluate("Object.values(sessionStorage).join()")


def fight(page, twin, choose, throws=200):
    """Play by keyboard. `twin` is the same match, and says what the page must show."""
    for _ in range(throws):
        if twin.over:
            return
        run, action = twin.view(0).run, choose(twin)
        if not run.bout_length:
            for caption in ["Next opponent"] * bool(run.floor) + ["Fight!"]:
                expect(button(page, caption)).to_be_visible()
                page.keyboard.press("Enter")
        expect(page.locator(f'[data-rps-click^="go@{twin.turn}/"]')).to_be_visible()
        expect(page.get_by_role("meter", name="Your health")).to_contain_text(str(run.health))
        page.keyboard.press(str(NAMES.index(action) + 1))
        page.keyboard.press("g")
        twin.submit(0, action)


def first_seed(winner, choose, **options):
    for seed in range(100):
        match = Match.start("campaign", seed, **options)
        while not match.over:
            match.submit(0, choose(match))
        if match.winners == (winner,):
            return Match.start("campaign", seed, **options)
    raise AssertionError("no such run")


def test_the_campaign_is_won_with_a_reload_in_mid_fight(page, browser, dashboard):
    def choose(match):
        return hint if (hint := match.hint(0)) in NAMES else "rock"

    twin = first_seed(0, choose, difficulty="easy")
    page.goto(f"{dashboard.url}#campaign")
    upload(page, twin.to_json())
    fight(page, twin, choose, throws=2)
    expect(page.locator(f'[data-rps-click^="go@{twin.turn}/"]')).to_be_visible()
    looks_right(page)
    remembered(page, twin.to_json())

    with browser.new_context() as elsewhere:
        stranger = elsewhere.new_page()
        stranger.goto(f"{dashboard.url}#campaign")
        button(stranger, "Play").click(timeout=90_000)
        stranger.goto("about:blank")

    page.reload()
    button(page, "Continue").click()
    with page.expect_download() as download:
        button(page, "Download save").click()
    assert download.value.path().read_text() == twin.to_json()
    page.locator(".rps-campaign").focus()
    fight(page, twin, choose)
    expect(page.get_by_role("heading", name="You Win!")).to_be_visible()
    looks_right(page)


def test_the_campaign_is_lost_and_a_double_click_on_go_is_one_round(page, dashboard):
    page.goto(f"{dashboard.url}#campaign")
    for caption in ("Play", "Start", "Fight!", "Rock"):
        button(page, caption).click()
    button(page, "Go").dblclick()
    button(page, "Paper").click()
    expect(button(page, "Paper")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Enter")  # which is Go, although the pointer has left the focus on Paper
    upload(page, " " * 11_000_000)
    expect(page.get_by_text("“save.json” is too large")).to_be_visible()
    expect(page.locator(".rps-throws .rps-pic")).to_have_count(4)

    twin = first_seed(1, lambda match: "rock", rules="original")
    upload(page, twin.to_json())
    button(page, "Load").click()
    fight(page, twin, lambda match: "rock")
    expect(page.get_by_role("heading", name="Game Over!")).to_be_visible()
    button(page, "Try again").click()
    expect(button(page, "Fight!")).to_be_visible()
