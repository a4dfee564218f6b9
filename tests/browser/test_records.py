"""A host takes a class into the next game, and finds the rooms again from another browser."""

import csv

from playwright.sync_api import expect

from tests.browser.playing import button, looks_right, scrolls_sideways

PHONE, PROJECTOR = {"width": 360, "height": 640}, {"width": 1280, "height": 720}


def play_a_round(host, phones):
    button(host, "Start").click()
    for phone in phones:
        expect(button(phone, "Rock")).to_have_attribute("aria-disabled", "false")
        button(phone, "Rock").click()
    expect(host.get_by_role("heading", name="Round 2 of")).to_be_visible()
    for caption in ("End", "End it"):
        button(host, caption).click()
    with host.expect_download() as download:
        button(host, "Download CSV").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    return {(row["player"], row["player_id"], row["group"]) for row in rows}


def test_phones_follow_into_the_next_game_even_if_they_were_closed(visitor, dashboard):
    host = visitor(viewport=PROJECTOR)
    host.goto(f"{dashboard.url}#classroom")
    for caption in ("60 s", "Fixed partners", "Open rounds"):
        button(host, caption).click()
    first = host.locator(".rps-room-code").inner_text()
    ada, bob, cy = phones = [visitor(viewport=PHONE) for _ in range(3)]
    for phone, name in zip(phones, ("Ada", "Bob", "Cy"), strict=True):
        phone.goto(f"{dashboard.url}join/{first}")
        phone.get_by_label("Your name").fill(name)
        button(phone, "Join").click()
        expect(button(host, f"Remove {name}")).to_be_visible()
    before = play_a_round(host, phones)
    for phone in (bob, cy):
        phone.goto("about:blank")

    for caption in ("Next game", "Five hands"):
        button(host, caption).click()
    for caption in ("Back", "60 s", "Open rounds"):
        expect(button(host, caption)).to_be_in_viewport(ratio=1)
    host.set_viewport_size(PHONE)
    assert not scrolls_sideways(host)
    host.set_viewport_size(PROJECTOR)
    button(host, "Open rounds").dblclick()
    second = host.locator(".rps-room-code").inner_text()
    expect(ada).to_have_url(f"{dashboard.url}join/{second}")
    bob.goto(f"{dashboard.url}join/{first}")
    cy.goto(f"{dashboard.url}join/{second}")
    button(cy, "Join").click()
    for phone in phones:
        expect(phone.get_by_text("You are in.")).to_be_visible()
        expect(button(phone, "Lizard")).to_be_visible()
        expect(phone.locator("#stage")).to_contain_text("Group ")
    ada.reload()
    assert play_a_round(host, phones) == before


def test_a_private_link_opens_the_rooms_in_another_browser(visitor, dashboard):
    host, other = visitor(viewport=PROJECTOR), visitor(viewport=PROJECTOR)
    host.goto(f"{dashboard.url}#classroom")
    for caption in ("Open a cup", "Rename"):
        button(host, caption).click()
    host.get_by_label("A name for").fill("<i>9b</i>")
    for caption in ("Save", "All rooms"):
        button(host, caption).click()
    expect(host.get_by_text("<i>9b</i>")).to_be_in_viewport()
    looks_right(host)
    button(host, "Private link").click()
    button(host, "Show my link").click()
    link = host.get_by_label("Your private link").input_value()
    assert link.split("/")[-1] not in host.content()  # as a notebook would save it

    other.goto(link)
    expect(other.get_by_text("<i>9b</i>")).to_be_in_viewport()
    expect(other).to_have_url(f"{dashboard.url}#classroom")
    other.reload()
    expect(other.get_by_text("<i>9b</i>")).to_be_visible()
