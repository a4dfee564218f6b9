"""Starts WebKit, and plays in it."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.support import PATIENCE, require

INSTALL = "sudo apt-get install webkit2gtk-driver xvfb"


@contextmanager
def display():
    arguments = [require("Xvfb", INSTALL), "-displayfd", "1", "-screen", "0", "1280x1100x24"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()


@contextmanager
def open_webkit(home):
    path = require("WebKitWebDriver", INSTALL)
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    with display() as number:
        own = {"DISPLAY": number, "HOME": str(home), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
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
