"""The row of hands that a person throws with."""

from ipywidgets import HBox

from rps_widgets.hands import Hand
from rps_widgets.widgets.bridge import Attributes
from rps_widgets.widgets.parts import image, row, styled


class HandPicker(HBox):
    """An Image for each hand, in an HBox that is its border."""

    def __init__(self, hands: type[Hand]) -> None:
        self._hands = hands
        super().__init__([row([image(str(hand))], "rps-move", f"rps-{hand}") for hand in hands])
        styled(self, "rps-hands", f"rps-hands-{len(hands)}")

    def attributes(self) -> Attributes:
        """Return what makes each border a button. An Image has no click event of its own."""
        buttons = {
            f".rps-{hand}": {
                "role": "button",
                "tabindex": "0",
                "aria-label": str(hand).capitalize(),
                "aria-keyshortcuts": str(hand.value + 1),
                "data-rps-click": str(hand),
                "data-rps-repeat": "hand",  # every quick tap is a round
            }
            for hand in self._hands
        }
        return {**buttons, ".rps-move img": {"alt": "", "draggable": "false"}}

    def marks(self, chosen: Hand | None) -> Attributes:
        """Return the attributes that mark the chosen hand. CSS classes would cost more messages."""
        return {
            f".rps-{hand}": {"aria-current": str(hand is chosen).lower()} for hand in self._hands
        }
