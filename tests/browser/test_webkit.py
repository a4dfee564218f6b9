"""Every game in WebKit, which is Safari's engine and that of every browser on an iPhone."""

import asyncio

from selenium.webdriver.common.by import By

from rps_widgets.online import Client
from tests.browser.webkit import click, play, shows, until
from tests.support import PATIENCE


def test_every_game_takes_a_turn(webkit, dashboard):
    webkit.get(dashboard.url)
    click(webkit, '[data-rps-click="rock"]')
    assert shows(webkit, ".rps-classic [role=status]", "Round 1:")

    play(webkit, "campaign", "introduce", "start", "next", "go")
    assert shows(webkit, ".rps-campaign .rps-toast:popover-open", "Pick a hand first.")
    play(webkit, "campaign", "pick:spock", "go")
    assert shows(webkit, ".rps-campaign .rps-throws:has(.rps-pic-spock)", "Them")

    play(webkit, "regatta", "introduce", "start", "straight:rock")
    assert shows(webkit, ".rps-regatta [role=status]", "Reach 1 of")

    play(webkit, "cards", "introduce", "start", "hint")
    assert shows(webkit, ".rps-cards .rps-felt", "Hint: ")

    play(webkit, "lobby")
    until(webkit, lambda: webkit.find_element(By.NAME, "name").send_keys("Ada") or True)
    click(webkit, ".rps-lobby .rps-primary")
    play(webkit, "lobby", "create", "computer:", "throw:rock")
    assert shows(webkit, ".rps-opened", "Round 1:")
    webkit.get("about:blank")


def test_a_phone_joins_a_room_and_throws(webkit, dashboard):
    def join(code):
        webkit.get(f"{dashboard.url}join/{code}")
        webkit.find_element(By.NAME, "name").send_keys("Ada")
        click(webkit, "#join")
        shows(webkit, "#call", "You are in")

    async def host_a_round():
        async with Client(dashboard.url) as host:
            await host.guest("host")
            room = await host.open_room("rounds", rounds=1, clock=600)
            await asyncio.to_thread(join, room.code)
            await room.start()
            await asyncio.to_thread(click, webkit, '[value="paper"][aria-disabled="false"]')
            await asyncio.wait_for(room.finished(), PATIENCE)
            return await room.to_csv()

    assert "Ada,Computer,1,paper," in asyncio.run(host_a_round())
    assert shows(webkit, "#call", "You finish in place 1")
