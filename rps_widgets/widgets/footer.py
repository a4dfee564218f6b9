"""The footer of a solo game, with its settings, keys and save buttons, and its rules page."""

from collections.abc import Sequence

from markupsafe import Markup

from rps_widgets.common.markup import join, manual, press, primary, tag
from rps_widgets.engine import saves
from rps_widgets.engine.game import Game

QUIET = ".button.quiet"


def footer(settings: str, keys: Sequence[tuple[str, str]]) -> Markup:
    buttons = tag(
        "div.save-bar",
        press("rules", "Rules and keys", classes=QUIET),
        press("download", "Download save", classes=QUIET),
        press("upload", "Load a save", classes=QUIET, data_rps_upload=saves.MAX_BYTES),
    )
    return join(buttons, tag("div.footer", settings and f"Settings: {settings}", _keys(keys)))


def rules_and_keys(game: Game, keys: Sequence[tuple[str, str]]) -> Markup:
    back = tag("div.buttons", primary("back", "Back to the game", key="Escape"))
    return tag(
        "div.scroll-to",
        manual(game.title, [back, *game.manual, _keys(keys)]),
        data_rps_align="start",
    )


def _keys(keys: Sequence[tuple[str, str]]) -> Markup:
    entries = (tag("span", tag("kbd", key), f" {effect}") for key, effect in keys)
    return tag("div.keys", entries, role="group", aria_label="Keys")
