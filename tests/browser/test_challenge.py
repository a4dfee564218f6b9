"""A visitor finds the challenge, plays it, and sends it to a friend."""

import re
from urllib.request import urlopen

from playwright.sync_api import expect

from tests.browser.playing import button, looks_right, open_game


def test_a_challenge_is_played_over_a_reload_and_shared(visitor, dashboard):
    allowed = ["clipboard-read", "clipboard-write"]
    page = visitor(viewport={"width": 360, "height": 640}, permissions=allowed)
    open_game(page, dashboard.url)
    looks_right(page)
    page.get_by_role("link", name="Thirty throws").click()
    game = page.locator(".rps-challenge")
    for left in range(30, 0, -1):
        if left == 12:
            looks_right(page)
            page.reload()
        expect(game.get_by_role("heading")).to_contain_text(f"{left} throw")
        button(game, "Paper").press("2")
    expect(game).to_contain_text("you threw paper 30 times of 30")
    score = game.locator(".rps-final-score").inner_text()
    looks_right(page)

    button(game, "Share").press("Enter")
    expect(game).to_contain_text("Copied.")
    line, *strip, link = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert f"I scored {score} in 30 throws" in line
    assert re.fullmatch("[🟩⬜🟥]{30}", "".join(strip))
    assert link == f"{dashboard.url}#challenge/{score.replace('−', '-')}"

    page.evaluate("() => { navigator.share = async ({text}) => (window.shared = text) }")
    button(game, "Share").press("Enter")
    page.wait_for_function("link => window.shared?.endsWith(link)", arg=link)
    page.evaluate("() => { navigator.share = navigator.clipboard.writeText = undefined }")
    button(game, "Share").press("Enter")
    expect(game.get_by_role("textbox")).to_have_value(re.compile(f"{link}$"))

    button(game, "Play again").press("Enter")
    expect(game).to_contain_text("30 throws left")
    page.reload()
    expect(game).to_contain_text(f"Your best is {score}")
    friend = visitor()
    friend.goto(link)
    expect(friend.locator(".rps-challenge")).to_contain_text(f"The score to beat is {score}")


def test_a_link_has_a_description_and_a_picture(dashboard):
    with urlopen(dashboard.url) as reply:
        head = reply.read().decode()
    assert '<meta name="description"' in head
    with urlopen(re.search('og:image" content="(.*?)"', head)[1]) as reply:
        assert reply.read(4) == b"\x89PNG"
