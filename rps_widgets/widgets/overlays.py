"""What floats above a screen: a toast that answers a click, and a confirmation dialog."""

import time
from collections.abc import Callable
from typing import NamedTuple

from ipywidgets import HTML, Label

from rps_widgets.common.markup import join, press, tag
from rps_widgets.widgets.parts import styled

MAX_TOAST_LENGTH, HOLD_SECONDS = 300, 0.3
ANSWER = "answer:"  # the prefix of a click on a question's button


class Toast(Label):
    """A short message that stays visible wherever the page is scrolled to."""

    _held_until = 0.0

    def __init__(self) -> None:
        super().__init__()
        styled(self, "rps-toast", "rps-error")

    def show(self, words: str, is_error: bool) -> None:
        with self.hold_sync():
            (self.add_class if is_error else self.remove_class)("rps-error")
            self.value = words[:MAX_TOAST_LENGTH]

    def clear(self) -> None:
        if self.value and time.monotonic() >= self._held_until:
            self.value = ""

    def hold(self) -> None:
        self._held_until = time.monotonic() + HOLD_SECONDS


class Answer(NamedTuple):
    caption: str
    then: Callable[[], None] = lambda: None


class Question(HTML):
    """Covers its screen until it is answered. Escape gives the `safe` answer."""

    def __init__(self, words: str, safe: Answer, other: Answer) -> None:
        self.answers = {f"{ANSWER}safe": safe, f"{ANSWER}other": other}
        buttons = tag(
            "div.buttons",
            press(f"{ANSWER}safe", safe.caption, key="Escape"),
            press(f"{ANSWER}other", other.caption),
        )
        box = tag("div.question", tag("p", words), buttons, role="alertdialog", aria_label=words)
        super().__init__(str(join(tag("div.veil"), box)))
        self.add_class("rps-asking")
