"""Draws the picture that a chat app shows for a link: python scripts/link_preview.py"""

import shutil
from io import BytesIO

from PIL import Image
from playwright.sync_api import sync_playwright

from rps_widgets.common import assets

STYLE = """
body { margin: 0; height: 630px; display: grid; place-content: center; justify-items: center;
  gap: 18px; background: #32276e; color: white; font: bold 42px sans-serif; }
h1 { margin: 0; font-size: 84px; letter-spacing: -2px; }
div { display: flex; align-items: center; gap: 10px; }
svg { width: 220px; height: 220px; }
b { margin: 0 20px; color: #ffd04d; font-size: 64px; }
b + svg { width: 300px; height: 300px; }
"""

hands = "".join(assets.picture(name).decode() for name in ("rock", "paper", "scissors"))
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1200, "height": 630})
    page.set_content(
        f"<style>{STYLE}</style><h1>Rock, Paper, Scissors</h1>"
        f"<div>{hands}<b>vs</b>{assets.picture('eye').decode()}</div>"
        "Thirty throws against a bot that reads you"
    )
    picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
picture.quantize(128, Image.Quantize.FASTOCTREE).save(
    assets.PACKAGE / "res/preview.png", optimize=True
)
