"""Keys of their own for two people at one keyboard. A key marks nothing, so it shows no throw."""

from collections.abc import Callable
from functools import partial

from ipywidgets import HTML
from markupsafe import Markup

from rps_widgets.common.markup import press, tag
from rps_widgets.games.classic.words import Words
from rps_widgets.hands import Hand, Hands
from rps_widgets.widgets.bridge import Bridge
from rps_widgets.widgets.parts import html

KEYS = ("ASDFGQWET", "JKLNMUIOP")  # for each seat; R and X are Reset and Exit


def friend_keys(
    hands: Hands, say: Words, bridge: Bridge, on_throw: Callable[[int, Hand], None]
) -> HTML:
    """Return the list of each player's keys, which call `on_throw` with the seat and the hand."""

    def key_button(seat: int, key: str, hand: Hand) -> Markup:
        click = f"key-{key}"
        bridge.click_handlers[click] = partial(on_throw, seat, hand)
        caption = tag("kbd", key), " ", say.hand_label(hand)
        return press(click, caption, classes="", key=key, tabindex=-1)

    def keys_of(seat: int) -> Markup:
        pairs = zip(KEYS[seat], hands.members, strict=False)
        buttons = [key_button(seat, key, hand) for key, hand in pairs]
        return tag("div.seat", tag("b", say(f"player_{seat + 1}")), tag("div", buttons))

    bridge.add_styles(["friend"], [])
    return html(keys_of(0) + keys_of(1), "rps-friend-keys")
