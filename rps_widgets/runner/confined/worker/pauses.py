"""Skips the pauses in a script's greeting, which would otherwise hold up each of its matches."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rps_widgets.runner.loading import side_effects

MAX_SKIPPED_SECONDS = 10.0  # beyond this they are real, so an endless wait still runs out of time


@contextmanager
def without_pauses() -> Iterator[None]:
    real_sleep, seconds_left = time.sleep, MAX_SKIPPED_SECONDS

    def sleep(seconds: float, /) -> None:
        nonlocal seconds_left
        # A bot that has started a thread or a program may be waiting for it.
        if 0 < seconds <= seconds_left and not side_effects.happened:
            seconds_left -= seconds
        else:
            real_sleep(seconds)

    vars(time)["sleep"] = sleep
    try:
        yield
    finally:
        vars(time)["sleep"], seconds_left = real_sleep, 0
