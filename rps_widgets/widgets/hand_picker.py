"""The row of hands that a person throws with."""

from ipywidgets import HBox

from rps_widgets.common.markup import flag
from rps_widgets.common.text import capitalized
from rps_widgets.hands import Hand, Hands
from rps_widgets.widgets.bridge import Attributes
from rps_widgets.widgets.parts import image, row, styled

MAX_LARGE_HANDS, MAX_HOT_KEY = 6, 9


class HandPicker(HBox):
    """An Image for each hand, in an HBox that is its border."""

    def __init__(self, hands: Hands) -> None:
        # A user's name for a hand is any text, so its number stands in CSS classes and clicks.
        self.by_id = {
            str(hand) if hands.is_built_in else f"hand-{hand.value}": hand for hand in hands.members
        }
        super().__init__(
            [
                row([image(hands.picture(hand.value))], "rps-move", f"rps-{id}")
                for id, hand in self.by_id.items()
            ]
        )
        size = "many" if len(hands) > MAX_LARGE_HANDS else len(hands)
        styled(self, "rps-hands", f"rps-hands-{size}")

    def attributes(self) -> Attributes:
        """Return what makes each border a button. An Image has no click event of its own."""
        buttons = {
            f".rps-{id}": {
                "role": "button",
                "tabindex": "0",
                "aria-label": capitalized(str(hand)),
                **({"aria-keyshortcuts": str(hand.value + 1)} if hand.value < MAX_HOT_KEY else {}),
                "data-rps-click": id,
                "data-rps-repeat": "hand",  # every quick tap is a round
            }
            for id, hand in self.by_id.items()
        }
        return {**buttons, ".rps-move img": {"alt": "", "draggable": "false"}}

    def marks(self, chosen: Hand | None) -> Attributes:
        """Return the attributes that mark the chosen hand. CSS classes would cost more messages."""
        hands = self.by_id.items()
        return {f".rps-{id}": {"aria-current": flag(hand is chosen)} for id, hand in hands}
