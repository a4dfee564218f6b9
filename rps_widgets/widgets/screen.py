"""What every game's root widget does: guard its handlers, say goodbye, clean up."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import ParamSpec

from ipywidgets import VBox, Widget

from rps_widgets.text import sentence
from rps_widgets.widgets.bridge import Attributes, Bridge, Event
from rps_widgets.widgets.parts import free, label, replace_children

log = logging.getLogger("rps_widgets")

MAX_ERROR_LENGTH = 300

P = ParamSpec("P")


class Screen(VBox):
    """A game's widgets, with a line for errors and the bridge below them."""

    _stylesheets: tuple[str, ...] = ()  # its own files in `css/`, without the ending
    _refusals: tuple[type[Exception], ...] = ()  # errors that are answers, and no faults

    def __init__(self, title: str, attributes: Attributes, on_click: Callable[[str], None]) -> None:
        # ipykernel can run click handlers on one thread while a cell runs on another.
        self._lock = threading.RLock()
        self._ended = False
        self._error = label("", "rps-error")
        own = {
            ":scope": {"role": "group", "aria-label": title},
            ".rps-title": {"role": "heading", "aria-level": "1"},
            ".rps-error": {"role": "alert"},
        }
        self._bridge = Bridge(self._stylesheets, own | attributes)
        self._listen("click", on_click)
        super().__init__()
        self.add_class("rps-screen")

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def close(self) -> None:
        """Remove the game from the page and free all its widgets. A second call does nothing."""
        if self.comm is None:
            return
        with self._lock:
            self._end()
            free(self)

    def _lay_out(self, parts: Sequence[Widget]) -> None:
        replace_children(self, [*parts, self._error, self._bridge])

    def _listen(self, event: Event, handler: Callable[..., None]) -> None:
        self._bridge.listeners[event] = self._guarded(handler)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Hold the game still for a public method, which a cell may call at any time."""
        with self._lock:
            if self._ended:
                raise RuntimeError(f"this game has ended: start another with {self!r}")
            yield

    def _guarded(self, handler: Callable[P, object], clears: bool = True) -> Callable[P, None]:
        """Wrap a handler so that its errors are seen: under Voila they would show nowhere.

        Its success `clears` the last error, unless it is not the person's own doing.
        """

        def guarded_handler(*args: P.args, **kwargs: P.kwargs) -> None:
            with self._lock:
                if self._ended:  # the click was already on its way
                    return
                try:
                    handler(*args, **kwargs)
                except self._refusals as refusal:
                    self._error.value = sentence(str(refusal))[:MAX_ERROR_LENGTH]
                except (Exception, SystemExit) as error:
                    log.exception("Error in a handler of %r", self)
                    message = f"Something went wrong. {type(error).__name__}: {error}"
                    self._error.value = message[:MAX_ERROR_LENGTH]
                else:
                    if clears:
                        self._error.value = ""

        return guarded_handler

    def _say_goodbye(self, words: str) -> None:
        """End the game and free everything but the root and one label with `words`."""
        self._end()
        self._bridge.announce_exit(words)
        replace_children(self, [label(words, "rps-goodbye")])

    def _visit(self, place: str) -> None:
        """Go to a place within this screen: what follows the slash in the arcade's address."""

    def _end(self) -> None:
        """Stop taking input. A game adds what else it has to let go of."""
        self._ended = True
