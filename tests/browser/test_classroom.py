"""A host and three phones finish each format, and one phone loses its network on the way."""

import asyncio
import csv
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from rps_widgets import Hands
from rps_widgets.common import assets
from rps_widgets.online import Client
from tests.browser.playing import button, looks_right
from tests.hand_sets import FIFTEEN
from tests.relay import Relay
from tests.server.wire import play_out
from tests.support import PATIENCE, wait_until

NAMES = ("<b>Ada</b>", "Bob", "Cy")


@pytest.fixture
def relay(dashboard):
    with Relay(dashboard.port) as between:
        yield between


def open_room(visitor, dashboard, relay, *captions):
    host = visitor(viewport={"width": 1920, "height": 1080})
    host.goto(f"{dashboard.url}#classroom")
    for caption in ("60 s", *captions):
        button(host, caption).click()
    code = host.locator(".rps-room-code").inner_text()
    expect(host.get_by_text("Phones cannot reach this server")).to_be_visible()
    phones = [visitor(viewport={"width": 360, "height": 640}) for _ in NAMES]
    phones[0].goto(f"{dashboard.url}join")
    phones[0].get_by_label("Room code").fill(code.lower())
    phones[1].goto(f"{dashboard.url}join/{code}")
    phones[2].goto(f"{relay.url}join/{code}")
    for phone, name in zip(phones, NAMES, strict=True):
        phone.get_by_label("Your name").fill(name)
        button(phone, "Join").dblclick()
        expect(button(host, f"Remove {name}")).to_be_visible()
    button(host, "Start").click()
    return host, phones


def throw_if_asked(phone, hand):
    phone.evaluate("hand => document.querySelector(`[value=${hand}]`).click()", hand)


def play_until(phones, hands, condition):
    def step():
        for phone, hand in zip(phones, hands, strict=True):
            throw_if_asked(phone, hand)
        return condition()

    wait_until(step)


def lose_the_network(phone, relay):
    relay.cut()
    expect(phone.get_by_text("No connection")).to_be_visible()
    throw_if_asked(phone, "scissors")
    relay.mend()
    expect(phone.get_by_text("No connection")).to_be_hidden()


def test_rounds(visitor, dashboard, relay):
    host, phones = open_room(visitor, dashboard, relay, "10 rounds", "Open rounds")
    ada, bob, cy = phones
    button(ada, "Paper").click()
    expect(host.get_by_role("timer")).to_contain_text("1 of 3 have thrown")
    for page in (ada, host):
        page.reload()
    expect(button(ada, "Paper")).to_have_attribute("aria-pressed", "true")
    looks_right(ada)
    lose_the_network(cy, relay)
    expect(host.get_by_role("timer")).to_contain_text("2 of 3 have thrown")
    expect(host.locator(".rps-awaited")).to_have_text("Waiting for Bob")
    button(host, "Close the round").dblclick()
    button(host, "Close it").click()
    expect(host.get_by_role("heading", name="Round 2 of 10")).to_be_visible()
    play_until(
        phones, ("paper", "rock", "rock"), lambda: "finish" in bob.locator("#call").inner_text()
    )
    expect(host.get_by_role("table", name="Ranking")).to_contain_text(NAMES[0])
    expect(host.get_by_role("heading", name="The class's hands 29 throws")).to_be_visible()
    looks_right(host)
    with host.expect_download() as download:
        button(host, "Download CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [row["hand"] for row in rows if row["player"] == "Cy"] == ["scissors"] + ["rock"] * 9
    assert all(int(row["reaction_ms"]) >= 0 for row in rows if row["missed"] == "0")
    with host.expect_download() as download:
        button(host, "Download places").click()
    places = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    button(host, "All names").click()
    for row in places:
        phone = phones[NAMES.index(row["player"])]
        expect(phone.locator("#place")).to_have_text(f"Place {row['place']} of 3")
        expect(button(host, f"Remove {row['player']}")).to_contain_text(f"{row['place']}.")
    # A reload returns to this room, though another is newer.
    for caption in ("All rooms", "Open a cup", "All rooms"):
        button(host, caption).click()
    host.get_by_role("button", name="Show").last.click()
    expect(host.locator(".rps-winners")).to_be_visible()
    host.reload()
    expect(host.locator(".rps-winners")).to_be_visible()


def test_a_student_closes_the_tab_changes_rooms_and_throws_too_late(visitor, dashboard, relay):
    host = visitor()
    host.goto(f"{dashboard.url}#classroom")
    for caption in ("60 s", "Open rounds"):
        button(host, caption).click()
    code, first = host.locator(".rps-room-code").inner_text(), visitor()

    def join(page, name):
        page.get_by_label("Your name").fill(name)
        button(page, "Join").click()
        expect(page.get_by_text("You are in.")).to_be_visible()

    first.goto(f"{relay.url}join/{code}")
    join(first, "Zoë")
    phone = first.context.new_page()
    first.close()
    phone.goto(f"{relay.url}join")
    expect(phone.get_by_label("Your name")).to_have_value("Zoë")
    join(phone, "zoe ")
    expect(phone.get_by_role("heading", name="Zoë", exact=True)).to_be_visible()
    button(phone, "Join another room").click()
    phone.get_by_label("Room code").fill(code)
    join(phone, "Zoe")
    expect(host.locator(".rps-name")).to_have_text(["Zoe"])

    button(host, "Start").click()
    expect(phone.get_by_text("Throw your hand")).to_be_visible()
    relay.cut()
    button(phone, "Rock").click()
    expect(phone.get_by_text("No connection. Trying again to send rock")).to_be_visible()
    for caption in ("Close the round", "Close it"):
        button(host, caption).click()
    expect(host.get_by_role("heading", name="Round 2 of 20")).to_be_visible()
    relay.mend()
    expect(phone.get_by_text("Your rock did not count")).to_be_visible()
    for caption in ("Close the round", "Close it"):
        button(host, caption).click()
    expect(phone.get_by_text("Your rock did not count")).to_be_hidden()


# Notes what is stored at the moment when the room first shows.
WATCH_STORAGE = """() => {
    const room = document.getElementById("room");
    new MutationObserver(() => {
        if (!room.hidden) window.storedThen ??= JSON.stringify(localStorage);
    }).observe(room, { attributeFilter: ["hidden"] });
}"""


def test_a_phone_stores_its_seat_before_it_shows_the_room(visitor, dashboard):
    host, phone = visitor(), visitor()
    host.goto(f"{dashboard.url}#classroom")
    button(host, "Open rounds").click()
    phone.goto(f"{dashboard.url}join/{host.locator('.rps-room-code').inner_text()}")
    phone.evaluate(WATCH_STORAGE)
    phone.get_by_label("Your name").fill("Samira")
    button(phone, "Join").click()
    expect(phone.get_by_role("heading", name="Samira")).to_be_visible()
    assert "Samira" in phone.evaluate("storedThen")


def test_a_browser_is_offered_its_seat_and_gets_it_back_after_a_removal(visitor, dashboard):
    host = visitor()
    host.goto(f"{dashboard.url}#classroom")
    for caption in ("60 s", "Open rounds"):
        button(host, caption).click()
    code = host.locator(".rps-room-code").inner_text()
    namesake, first_tab = visitor(), visitor(viewport={"width": 360, "height": 640})

    def join(page, name):
        page.goto(f"{dashboard.url}join")
        page.get_by_label("Room code").fill(code)
        page.get_by_label("Your name").fill(name)
        button(page, "Join").dblclick()
        return page

    def expect_seat(page, name):
        expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()

    expect_seat(join(namesake, "Sam"), "Sam")
    expect_seat(join(first_tab, "Sam"), "Sam (2)")
    phone = first_tab.context.new_page()
    first_tab.close()
    expect_seat(join(phone, "Sam (2)"), "Sam (2)")
    button(join(phone, "Kim"), "Join as a new player, Kim").click()
    expect_seat(phone, "Kim")
    expect(button(join(phone, "Samuel"), "Go on as Kim")).to_be_visible()
    looks_right(phone)
    button(phone, "Go on as Sam (2)").click()
    expect_seat(phone, "Sam (2)")
    expect(host.locator(".rps-name")).to_have_count(3)

    for is_reloaded in (False, True):
        for caption in ("Remove Sam (2)", "Remove"):
            button(host, caption).click()
        expect(phone.get_by_text("The host has removed you")).to_be_visible()
        if is_reloaded:
            phone.reload()
            expect(phone.get_by_text("The host has removed you")).to_be_visible()
        for caption in ("Undo a removal", "Bring back Sam (2)", "Back"):
            button(host, caption).click()
        expect_seat(phone, "Sam (2)")
        expect(phone.get_by_text("The host has removed you")).to_be_hidden()


# What Safari 13 or Chrome 80 lacks, besides light-dark().
NEWER_CSS = (
    r"aspect-ratio|inset:|:has\(|:is\(|clamp\(|margin-(block|inline)|anywhere|flex;[^}]*gap:"
)
NEWER_JS = r"\?\?|\?\.\D|replaceChildren|replaceAll|\.at\(|\.animate\("
COLOURS = """(parts) => parts.map((part) => {
    for (const transition of part.getAnimations()) transition.cancel();
    const { color, backgroundColor, border, outline } = getComputedStyle(part);
    return [color, backgroundColor, border, outline];
})"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_phones_page_needs_nothing_from_after_2020(visitor, dashboard, scheme):
    assert not re.search(NEWER_CSS, assets.stylesheet("phone"))
    assert not re.search(NEWER_JS, assets.text("classroom/phone/phone.min.js"))
    phone = visitor(color_scheme=scheme)

    def colours():
        phone.goto(f"{dashboard.url}join")
        expect(button(phone, "Join")).to_be_visible()
        return phone.locator("html, body, body *").evaluate_all(COLOURS)

    def without_light_dark(route):
        page = route.fetch()
        route.fulfill(response=page, body=page.text().replace("light-dark(", "unknown("))

    today = colours()
    phone.route("**/join", without_light_dark)
    assert colours() == today


def test_cup(visitor, dashboard, relay):
    host, phones = open_room(visitor, dashboard, relay, "Open a cup")
    expect(host.locator(".rps-bracket")).to_contain_text("bye")
    lose_the_network(phones[2], relay)
    hands = ("paper", "rock", "rock")
    play_until(phones, hands, host.locator(".rps-final").is_visible)
    play_until(phones, hands, host.locator(".rps-winners").is_visible)
    expect(host.locator(".rps-winners")).to_have_text(f"{NAMES[0]} wins!")
    expect(phones[0].get_by_role("heading", name="You finish in place 1")).to_be_visible()
    for caption in ("Delete", "Delete it"):
        button(host, caption).click()
    expect(phones[2].get_by_text("There is no such room")).to_be_visible()
    expect(button(host, "Open a cup")).to_be_visible()


async def throw_rock(url, code, names):
    async def play(name):
        async with Client(url) as client:
            await client.guest(name)
            await play_out(await client.join_room(code), lambda: "rock")

    await asyncio.wait_for(asyncio.gather(*map(play, names)), 2 * PATIENCE)


def test_a_host_types_stakes_fixes_partners_and_compares_two_rooms(visitor, dashboard):
    host, phone = visitor(), visitor(viewport={"width": 360, "height": 640})
    host.goto(f"{dashboard.url}#classroom")
    for caption in ("The well", "Open rounds", "All rooms", "Stakes"):
        button(host, caption).click()
    host.get_by_label("Paper pays").fill("3")
    for caption in ("Fixed partners", "Hidden until the end", "60 s", "Open rounds"):
        button(host, caption).click()
    phone.goto(f"{dashboard.url}join/{host.locator('.rps-room-code').inner_text()}")
    phone.get_by_label("Your name").fill("Ada")
    button(phone, "Join").click()
    expect(phone.get_by_text("Paper beats rock for 3 points")).to_be_in_viewport()
    button(host, "Start").click()
    play_until([phone], ["paper"], host.locator(".rps-mix").is_visible)
    expect(phone.locator("#stage")).to_contain_text("group 1")
    expect(phone.locator("#score")).to_contain_text("Points won")
    expect(host.locator(".rps-course-mark")).to_have_count(0)
    for caption in ("End", "End it"):
        button(host, caption).click()
    expect(host.locator(".rps-course-mark")).to_have_count(3)
    button(host, "Compare").click()
    host.locator(".rps-tables button").click()
    expect(host.locator(".rps-comparison")).to_contain_text("rock/paper/scissors/well")


async def open_by_script(url, hands):
    async with Client(url) as client:
        await client.guest("teacher")
        return (await client.open_room("rounds", hands=hands)).code


def test_fifteen_hands_and_their_stakes_fit_a_phone(visitor, dashboard):
    game = Hands(FIFTEEN.beats, pays=dict.fromkeys(FIFTEEN.names, 100))
    with ThreadPoolExecutor() as pool:
        code = pool.submit(asyncio.run, open_by_script(dashboard.url, game)).result()
    phone = visitor(viewport={"width": 360, "height": 640})
    phone.goto(f"{dashboard.url}join/{code}")
    phone.get_by_label("Your name").fill("Ada")
    button(phone, "Join").click()
    expect(phone.locator("#hands button")).to_have_count(15)
    expect(phone.locator("#hands")).to_be_in_viewport(ratio=1)
    # On two lines, a stake would cover its hand's picture.
    assert phone.get_by_text("pays 100").first.bounding_box()["height"] < 20
    looks_right(phone)


def test_thirty_long_names_fit_the_projector_and_the_smallest_phone(visitor, dashboard):
    host = visitor(viewport={"width": 1920, "height": 1080})
    host.goto(f"{dashboard.url}#classroom")
    for caption in ("60 s", "Open a cup"):
        button(host, caption).click()
    code = host.locator(".rps-room-code").inner_text()
    phone = visitor(viewport={"width": 280, "height": 560})
    phone.goto(f"{dashboard.url}join/{code}")
    phone.get_by_label("Your name").fill("Wolfeschlegelsteinhausen")
    button(phone, "Join").click()
    names = [f"Maximiliane Oberhaus {number}" for number in range(29)]
    bottoms = []

    def measure_until_the_end():
        bottoms.append(phone.locator("#hands").evaluate("e => e.getBoundingClientRect().bottom"))
        return host.locator(".rps-winners").is_visible()

    with ThreadPoolExecutor() as pool:
        others = pool.submit(asyncio.run, throw_rock(dashboard.url, code, names))
        expect(host.locator(".rps-name")).to_have_count(30)
        button(host, "Start").click()
        expect(host.locator(".rps-bracket-duel")).to_have_count(15)
        expect(host.locator(".rps-bracket")).to_be_in_viewport(ratio=0.99)
        play_until([phone], ["paper"], measure_until_the_end)
        others.result()
    assert 0 < max(bottoms) <= 560
    expect(host.locator(".rps-ranking")).to_be_in_viewport(ratio=0.99)
