"""Checks the settings that a caller gives for matches."""

import os
import secrets

from rps_widgets.hands import Hands, hand_set
from rps_widgets.runner.records import MatchSettings, Sandbox

MAX_THROWS, MAX_TIME_LIMIT = 100_000, 86_400
SECONDS_PER_THROW, MIN_SECONDS = 0.003, 3


def checked_seed(seed: int | None) -> int:
    if seed is not None and not isinstance(seed, int):
        raise TypeError(f"seed must be an int, not {seed!r:.60}")
    return secrets.randbits(32) if seed is None else seed


def checked_sandbox(sandbox: Sandbox) -> Sandbox:
    if not isinstance(sandbox, bool) and sandbox != "wasm":
        raise TypeError(f'sandbox must be True, False or "wasm", not {sandbox!r:.60}')
    return sandbox


def make_settings(
    hands: int | Hands, throws: int, time_limit: float | None, sandbox: Sandbox = True
) -> MatchSettings:
    check_count("throws", throws, MAX_THROWS)
    if time_limit is None:
        time_limit = max(MIN_SECONDS, SECONDS_PER_THROW * throws)
    elif not (isinstance(time_limit, int | float) and 0 < time_limit <= MAX_TIME_LIMIT):
        raise ValueError(
            f"time_limit must be over 0 and at most {MAX_TIME_LIMIT} s, not {time_limit!r:.60}"
        )
    return MatchSettings(hand_set(hands), throws, time_limit, sandbox=checked_sandbox(sandbox))


def check_count(name: str, value: int, maximum: int) -> None:
    if type(value) is not int or not 1 <= value <= maximum:
        raise ValueError(f"{name} must be a whole number from 1 to {maximum:,}, not {value!r:.60}")


def max_processes(settings: MatchSettings) -> int:
    """Return how many hand-ins' workers may be alive at a time. One in Deno takes 180 MB."""
    return 10 if settings.sandbox == "wasm" else 32


def usable_cores() -> int:
    # A container, as on Binder, may show far more cores than it is allowed to use.
    return min(os.cpu_count() or 1, 8)
