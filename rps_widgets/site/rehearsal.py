"""Plays the site's games at build time, under Pyodide, to learn which modules they import."""

import codecs
import json
import random
import sys
from base64 import b64encode

from rps_widgets import Match, bots
from rps_widgets.arcade.classic_page import ClassicPage
from rps_widgets.arcade.pages import STAND_INS, all_pages
from rps_widgets.arcade.screen import Arcade
from rps_widgets.engine.registry import all_games
from rps_widgets.site import worker

TURNS = 30
ON_DEMAND_PAGES = {"challenge", "workshop", "teach"}
ENCODINGS = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp437")  # of saves, and of zips


def play_every_page(arcade: Arcade) -> set[str]:
    """Return the modules that are loaded afterwards, as `play_the_champion` does."""
    for address in (all_pages() | STAND_INS).keys() - ON_DEMAND_PAGES:
        arcade.open_page(address)
    ClassicPage().play("rock")
    for game in all_games():
        match = Match.start(game.name, seed=1)
        while not match.over and match.turn < TURNS:
            match.submit(0, match.hint(0))
        match.save("save.json")
        Match.load("save.json")
    for encoding in ENCODINGS:
        codecs.lookup(encoding)
    return set(sys.modules)


def use_the_workshop() -> set[str]:
    from rps_widgets.site import snapshot  # noqa: F401  # the browser imports it
    from rps_widgets.workshop.assignment import FILE
    from rps_widgets.workshop.worker import BotWorker

    worker.workshop()
    bot = BotWorker(post=lambda _text: None, on_tick=lambda _seconds: None)
    packed = b64encode(FILE.read_bytes()).decode()
    for code in ("def play(mine, theirs): return 'a typo'", "def play(mine, theirs): 1 / 0"):
        bot.receive(json.dumps({"type": "Mark", "code": code, "assignment": packed}))
    return set(sys.modules)


def play_the_champion() -> set[str]:
    all_pages()["challenge"].build()
    rng = random.Random(1)
    for hands in (3, 5):
        champion = bots.create("champion", hands, seed=1)
        for throw in range(2 * TURNS):
            champion.observe(champion.choose(), rng.choice((0, throw % hands)))
            champion.explain()
    return set(sys.modules)
