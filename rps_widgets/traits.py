"""The checks on a score and a hand, for the classes that have them as traits."""

from typing import Any

from traitlets import Int, TraitError

from rps_widgets.hands import Hand, Hands


class Score(Int):  # type: ignore[type-arg]  # traitlets 5.7 takes no type arguments
    """An Int that takes only whole numbers: a plain Int lets True and 1.0 through."""

    def validate(self, obj: Any, value: Any) -> int:
        if isinstance(value, bool | float):
            self.error(obj, value)
        return int(super().validate(obj, value))


def checked_hand(move: str | Hand | None, hands: Hands) -> Hand | None:
    """Return the hand that a trait is set to. Traits refuse a value with a TraitError."""
    try:
        return None if move is None else hands.members.get_rps(move)
    except ValueError as error:
        raise TraitError(str(error)) from None
