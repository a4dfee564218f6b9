"""The row of hands that a person throws with."""

from collections.abc import Callable
from functools import partial
from typing import Any

import traitlets
from ipywidgets import CallbackDispatcher, HBox
from traitlets import Bool, observe, validate

from rps_widgets.common.markup import flag
from rps_widgets.common.text import capitalized
from rps_widgets.hands import Hand, Hands, hand_set
from rps_widgets.traits import checked_hand
from rps_widgets.widgets.bridge import Bridge
from rps_widgets.widgets.part import Part
from rps_widgets.widgets.parts import image, row

MAX_LARGE_HANDS, MAX_HOT_KEY = 6, 9


class HandPicker(Part):
    """An Image for each of the `hands` (3, 5 or your own `Hands`), in an HBox that is its border.

    >>> picker = HandPicker(hands=5)
    >>> picker.on_click(print)
    >>> picker.click("lizard")
    lizard
    >>> picker.close()
    """

    value = traitlets.Any(help="The hand with the red border, or None. A name sets it too.")
    disabled = Bool(help="Whether the hands are greyed out, and ignore clicks.")

    def __init__(
        self, hands: int | Hands = 3, *, _bridge: Bridge | None = None, **kwargs: Any
    ) -> None:
        self._hands, self._callbacks = hand_set(hands), CallbackDispatcher()
        self._ids: dict[Hand, str] = {}
        super().__init__(_bridge, **kwargs)
        with self._bridge.hold_sync():
            borders = [self._border(hand) for hand in self._hands.members]
            self._bridge.describe({".rps-move img": {"alt": "", "draggable": "false"}})
            self._mark()
        size = "many" if len(borders) > MAX_LARGE_HANDS else len(borders)
        self._lay_out(borders, "rps-hands", f"rps-hands-{size}")

    def on_click(self, callback: Callable[[Hand], object], remove: bool = False) -> None:
        """Call `callback` with the hand at every click, even if it is the same hand again."""
        if not callable(callback):
            raise TypeError(f"on_click takes a function, not {callback!r:.60}")
        self._callbacks.register_callback(callback, remove=remove)

    def click(self, hand: str | Hand) -> None:
        """Pick a hand. This is the click handler of every border."""
        hand = self._hands.members.get_rps(hand)
        if not self.disabled:
            if self._is_alone:  # a game marks the hand itself, once the round counts
                self.value = hand
            self._callbacks(hand)

    def _describe(self, attributes: Callable[[Hand], dict[str, str]]) -> None:
        """Add to each border's attributes. A game does so to put them in its own words."""
        steady = self._bridge.steady_attributes
        hands = {f".rps-{id}": hand for hand, id in self._ids.items()}
        self._bridge.describe({css: steady[css] | attributes(hand) for css, hand in hands.items()})

    def _border(self, hand: Hand) -> HBox:
        """Return a picture in its border. An Image has no click event, so the bridge adds one."""
        # A user's name for a hand is any text, so its number stands in CSS classes and clicks.
        id = self._ids[hand] = str(hand) if self._hands.is_built_in else f"hand-{hand.value}"
        button = {"role": "button", "tabindex": "0", "aria-label": capitalized(str(hand))}
        button["data-you"] = "You"  # the tag on the chosen hand
        if hand.value < MAX_HOT_KEY:
            button["aria-keyshortcuts"] = str(hand.value + 1)
        button |= {"data-rps-click": id, "data-rps-repeat": "hand"}  # every quick tap counts
        self._bridge.describe({f".rps-{id}": button})
        self._bridge.click_handlers[id] = partial(self.click, hand)
        return row([image(self._hands.picture(hand.value))], "rps-move", f"rps-{id}")

    @validate("value")
    def _own_hands_only(self, proposal: dict[str, Any]) -> Hand | None:
        return checked_hand(proposal["value"], self._hands)

    @observe("value", "disabled")
    def _mark(self, _change: object = None) -> None:
        """Mark the borders by attributes. A CSS class would cost a message for each border."""
        if not self._ids:  # the constructor is still setting the traits
            return
        marks, chosen = self._bridge.marks, self.value
        for hand, id in self._ids.items():
            marks[f".rps-{id}"] = {"aria-current": flag(hand is chosen)}
        marks[".rps-move"] = {"aria-disabled": flag(self.disabled)}
        if self._is_alone:  # a game sends the marks with the rest of its round
            self._bridge.show({})
