"""Every game in WebKit, which is Safari's engine and that of every browser on an iPhone."""

import asyncio
import os
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from rps_widgets.online import Client
from tests.support import PATIENCE, require

INSTALL = "sudo apt-get install webkit2gtk-driver xvfb"


@pytest.fixture(scope="module")
def display():
    arguments = [require("Xvfb", INSTALL), "-displayfd", "1", "-screen", "0", "1280x1100x24"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as screen:
        yield f":{screen.stdout.readline().strip()}"
        screen.terminate()


@pytest.fixture(scope="module")
def webkit(display, tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("webkit")
    path = require("WebKitWebDriver", INSTALL)
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    own = {"DISPLAY": display, "HOME": str(tmp_path), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    service = webdriver.WebKitGTKService(path, env=os.environ | own)
    with webdriver.WebKitGTK(options, service) as driver:
        yield driver


def until(driver, condition):
    WebDriverWait(driver, PATIENCE, 0.1, [WebDriverException]).until(lambda _: condition())


def click(driver, selector):
    until(driver, lambda: driver.find_element(By.CSS_SELECTOR, selector).click() or True)


def play(driver, page, *clicks):
    driver.execute_script("location.hash = arguments[0]", page)
    for name in clicks:
        click(driver, f'.rps-{page} [data-rps-click^="{name}"]')


def shows(driver, selector, text):
    def content():
        return driver.find_element(By.CSS_SELECTOR, selector).get_attribute("textContent")

    until(driver, lambda: text in content())
    return True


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
