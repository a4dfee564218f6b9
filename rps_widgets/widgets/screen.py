"""What every game's root widget does: guard its handlers, say goodbye, clean up."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ParamSpec

from ipywidgets import VBox, Widget
from traitlets import Unicode

from rps_widgets.common.text import sentence
from rps_widgets.widgets.bridge import Bridge
from rps_widgets.widgets.errors import DownloadError
from rps_widgets.widgets.overlays import ANSWER, Answer, Question, Toast
from rps_widgets.widgets.parts import button, free, label, replace_children
from rps_widgets.widgets.strict import StrictBox

log = logging.getLogger("rps_widgets")

P = ParamSpec("P")


class Screen(StrictBox, VBox):
    """A game's widgets, with a toast for answers and the bridge below them.

    The arcade knows its pages by `attention`, `ended`, `visit`, `place`, `unfinished_work` and
    `close`. The members with an underscore are for subclasses.
    """

    attention = Unicode(
        help="Why this screen needs its player. The arcade shows it on other pages."
    )

    ended = False
    place = ""  # what the arcade's address must keep after the slash, for a reload to come back

    _bridge_class = Bridge
    _stylesheets: tuple[str, ...] = ()  # its own files in `css/`, without the suffix
    _refusals: tuple[type[Exception], ...] = ()  # expected errors: shown, and not logged

    def __init__(
        self, title: str, on_click: Callable[[str], None] | None = None, /, **kwargs: Any
    ) -> None:
        # ipykernel can run click handlers on one thread while a cell runs on another.
        self._lock = threading.RLock()
        super().__init__(**kwargs)
        self._toast = Toast()
        self._question: Question | None = None
        self._farewell: list[Widget] = []
        self._on_click = on_click
        attributes = {
            ":scope": {"role": "group", "aria-label": title},
            ".rps-title": {"role": "heading", "aria-level": "1"},
            ".rps-toast, .rps-unsaved": {"role": "alert"},
        }
        self._bridge = self._bridge_class(self._stylesheets, attributes)
        self._listen("click", self._route_click)
        self._listen("reconnected", self._send_again, clears=False)
        self.add_class("rps-screen")

    def visit(self, place: str) -> None:
        """Go to a place within this screen: what follows the slash in the arcade's address."""

    def unfinished_work(self) -> str:
        """Name what would be lost if this screen closed now, such as "your seat", if anything."""
        return ""

    def close(self) -> None:
        """Remove the game from the page and free all its widgets. A second call does nothing."""
        if self.comm is None:
            return
        with self._lock:
            self._end()
            free(self)

    def _lay_out(self, parts: Sequence[Widget]) -> None:
        replace_children(self, [*parts, self._toast, self._bridge, *self._farewell])

    def _listen(self, event: str, handler: Callable[..., None], clears: bool = True) -> None:
        self._bridge.listeners[event] = self._guarded(handler, clears)

    def _send_again(self) -> None:
        """Send the state of every widget here. A screen within this one does so for itself."""
        waiting: list[Widget] = [self]
        while waiting:
            widget = waiting.pop()
            widget.send_state()
            children = () if widget is self._bridge else getattr(widget, "children", ())
            waiting += [child for child in children if not isinstance(child, Screen)]
        self.layout.send_state()  # the arcade hides a page through its layout

    def _route_click(self, click: str) -> None:
        """Hand a click to the game, unless a question is open or the click answers one."""
        if self._question and click in self._question.answers:
            answer = self._question.answers[click]
            self._close_question()
            answer.then()
        elif self._on_click and not self._question and not click.startswith(ANSWER):
            self._on_click(click)

    def _ask(self, words: str, safe: Answer, other: Answer) -> None:
        """Show a confirmation dialog with two answers."""
        self._close_question()
        self._question = Question(words, safe, other)
        self.children = [*self.children, self._question]
        self._bridge.is_covered = True

    def _close_question(self) -> None:
        if self._question:
            others = [child for child in self.children if child is not self._question]
            replace_children(self, others)
            self._question, self._bridge.is_covered = None, False

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Lock the screen for a public method, which a cell may call at any time."""
        with self._lock:
            if self.ended:
                raise RuntimeError(f"this game has ended: start another with {self!r}")
            self._toast.clear()
            self._close_question()
            yield

    def _guarded(self, handler: Callable[P, object], clears: bool = True) -> Callable[P, None]:
        """Wrap a handler so that its errors are seen: under Voila they would show nowhere.

        With `clears`, it first clears the toast. Pass False for what the person did not cause.
        """

        def guarded_handler(*args: P.args, **kwargs: P.kwargs) -> None:
            with self._lock:
                if self.ended:  # the click was already on its way
                    return
                if clears:
                    self._toast.clear()
                try:
                    handler(*args, **kwargs)
                except DownloadError as error:
                    self._toast.show(sentence(str(error)), is_error=True)
                    self._toast.hold()  # or a tap that has waited for the download would clear it
                except self._refusals as refusal:
                    self._toast.show(sentence(str(refusal)), is_error=True)
                except (Exception, SystemExit) as error:
                    log.exception("Error in a handler of %r", self)
                    message = f"Something went wrong. {type(error).__name__}: {error}"
                    self._toast.show(message, is_error=True)

        return guarded_handler

    def _say_goodbye(self, words: str, again: Answer) -> None:
        """Stop taking input, and show only `words` and a button that brings the screen back.

        CSS hides the other parts, so they keep their links and observers.
        """
        scope = self._bridge.steady_attributes[":scope"]

        def come_back() -> None:
            with self._lock:
                if self._farewell and self.comm:  # a second click may have been on its way
                    parts = [part for part in self.children if part not in self._farewell]
                    self.ended, self._farewell = False, []
                    self._bridge.describe({":scope": scope})
                    replace_children(self, parts)
                    self._guarded(again.then)()

        self.ended = True
        # A screen reader says this label when the root gets the focus.
        self._bridge.describe({":scope": scope | {"aria-label": words}})
        self._bridge.send({"type": "exit"})
        self._farewell = [
            label(words, "rps-goodbye"),
            button(again.caption, come_back, "rps-again"),
        ]
        self.children = [*self.children, *self._farewell]

    def _end(self) -> None:
        """Stop taking input. A subclass extends this to release its resources."""
        self.ended = True
