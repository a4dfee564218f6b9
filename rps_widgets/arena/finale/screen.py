"""The finale's widget: one step at a key press, or the match by itself."""

import math
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from markupsafe import Markup

from rps_widgets.arena.finale import scenes
from rps_widgets.arena.finale.program import FinaleProgram
from rps_widgets.common import assets
from rps_widgets.common.markup import parse_click, press, primary, tag
from rps_widgets.runner.seeds import fingerprint
from rps_widgets.widgets.app_screen import AppScreen
from rps_widgets.widgets.stage import Stage
from rps_widgets.widgets.threads import call_later

# A presenter's remote control sends PageDown and PageUp.
FORWARD, BACKWARD = "ArrowRight PageDown", "ArrowLeft PageUp"
SLOW_THROWS, SLOW_SECONDS = 5, 1.1  # at each end of the match
FAST_FRAMES, FAST_SECONDS = 60, 0.3  # for all the throws between
QUIET = ".button.quiet"


def next_frame(played: int, total: int) -> int:
    """Return the throw to show next, so that a match of any length lasts half a minute at most.

    >>> [next_frame(played, 1000) for played in (0, 4, 5, 990, 995)]
    [1, 5, 22, 995, 996]
    """
    if not _is_in_the_middle(played, total):
        return played + 1
    stride = math.ceil((total - 2 * SLOW_THROWS) / FAST_FRAMES)
    return min(played + stride, total - SLOW_THROWS)


def _is_in_the_middle(played: int, total: int) -> bool:
    return SLOW_THROWS <= played < total - SLOW_THROWS


class Finale(AppScreen):
    """What `results.show()` returns: the top places one by one, and then a match.

    A practice match's `show()` returns one that has only the match.
    """

    _stylesheets = ("stage", "classroom", "lead_chart", "finale")

    def __init__(
        self,
        program: FinaleProgram,
        step: int | None = None,
        on_step: Callable[[int], object] = lambda _step: None,
        /,
        **kwargs: Any,
    ) -> None:
        """It begins at a `step` that `on_step` was once told, or else at the start."""
        self._program, self._on_step = program, on_step
        self._total = len(program.throws)
        # The show is one line of steps. Those below 0 are the podium's, and the rest count throws.
        self._first_step = -len(program.places) - 1 if program.places else 0
        self._step = self._first_step if step is None else step
        self._turn = 0  # the main button names it, so a press that is sent twice counts once
        self._stop: threading.Event | None = None  # there is one while the match plays
        super().__init__("Finale", self._click, **kwargs)
        self.add_class("rps-finale")
        self.add_class("rps-scroll-to")  # this also gives it the keys
        self._pictures = self._send_pictures()
        self._stage = Stage()
        self._lay_out([self._stage])
        self._draw()

    def _send_pictures(self) -> list[str]:
        """Name the hands' pictures by their content, since a page's finales share their styles."""
        hands = self._program.hands
        svgs = [hands.picture(hand) for hand in range(len(hands))]
        names = [f"hand-{fingerprint(svg)}" for svg in svgs]
        styles = dict(zip(names, map(assets.picture_css, names, svgs), strict=True))
        self._bridge.stylesheets = self._bridge.stylesheets | styles
        self._bridge.add_styles((), ("trophy", "question"))
        return names

    def _click(self, click: str) -> None:
        verb, _, turn = parse_click(click)
        steps = {
            "back": self._step - 1,
            "step": self._step + 1,
            "skip": self._total,
            "restart": self._first_step,
        }
        if verb == "next" and turn == str(self._turn):
            self._go_on()
        elif verb in steps:
            self._pause()
            self._step = max(self._first_step, min(steps[verb], self._total))
        else:
            return
        self._draw()

    def _go_on(self) -> None:
        self._turn += 1
        if self._step < 0:
            self._step += 1
        elif self._stop:
            self._pause()
        elif self._step < self._total:
            self._stop = threading.Event()
            self._advance(self._stop)

    def _advance(self, stop: threading.Event) -> None:
        if stop.is_set():  # a pause has come meanwhile
            return
        self._step = next_frame(self._step, self._total)
        if self._step == self._total:
            self._pause()
        else:
            seconds = FAST_SECONDS if self._is_fast else SLOW_SECONDS
            call_later(seconds, partial(self._guarded(self._advance, clears=False), stop))
        self._draw()

    def _pause(self) -> None:
        if self._stop:
            self._stop.set()
            self._stop = None

    def _end(self) -> None:
        super()._end()
        self._pause()

    @property
    def _is_fast(self) -> bool:
        return bool(self._stop) and _is_in_the_middle(self._step - 1, self._total)

    def _draw(self) -> None:
        program = self._program
        if self._step < 0:
            revealed = self._step - self._first_step
            scene = scenes.podium(program, revealed)
            names = ", ".join(program.places[-revealed].names) if revealed else ""
            news = f"{scenes.headline(program, revealed)} {names}"
        else:
            scene = scenes.match(program, self._step, self._pictures, self._is_fast)
            news = "" if self._stop else scenes.commentary(program, self._step).striptags()
        self._stage.show([scene, self._controls()])
        self._bridge.show({}, news)
        self._on_step(self._step)

    def _controls(self) -> Markup:
        """Draw the buttons, which stay the same while the match plays, so that no tap is lost."""
        is_under_way = 0 <= self._step < self._total
        back = press("back", "Back", key=BACKWARD, data_rps_repeat="back")
        step = press("step", "Next throw", key=FORWARD, data_rps_repeat="step")
        return tag(
            "div.finale-controls",
            tag("div.buttons", self._step > self._first_step and back),
            self._main_button(),
            tag(
                "div.buttons",
                is_under_way and (step, press("skip", "Skip to the end", key="End")),
                press("screen", "Full screen", classes=QUIET, key="F", data_rps_fullscreen=""),
            ),
        )

    def _main_button(self) -> Markup:
        if self._step == self._total:
            return press("restart", "Start again", key="Home")  # no stray press may start again
        if self._step >= 0:
            return primary("next", "Pause" if self._stop else "Play", key="Space", turn=self._turn)
        caption = "Watch the match" if self._step == -1 else "Reveal"
        return primary("next", caption, key=f"Space {FORWARD}", turn=self._turn)
