"""Tells whether a person is behind a screen. A kernel lives on when its browser has gone."""

import asyncio
import time
from collections.abc import Callable

from rps_widgets.server.client import background
from rps_widgets.server.client.session import Session
from rps_widgets.widgets.app_bridge import AppBridge

PING_SECONDS, SILENT_SECONDS = 5, 15


class Attendance:
    """Pings the browser, and keeps the session disconnected for as long as it does not answer.

    Python asks and the browser only answers, since a hidden tab's own timers are slowed down.
    """

    def __init__(self, bridge: AppBridge, session: Session) -> None:
        self._bridge, self._session = bridge, session
        self._heard: float | None = None  # None until the screen has been shown
        self._pinged = 0.0
        bridge.wants_pings = True
        bridge.listeners["alive"] = self._hear

    async def watch(self, each_second: Callable[[], None]) -> None:
        while True:
            await asyncio.sleep(1)
            await self._check(time.monotonic())
            if not self._session.is_paused:
                each_second()

    def _hear(self) -> None:
        self._heard = time.monotonic()
        if self._session.is_paused:
            background.loop().call_soon_threadsafe(self._session.resume)

    async def _check(self, now: float) -> None:
        if self._heard is None or self._session.is_paused:
            return
        if now - self._heard > SILENT_SECONDS and self._pinged > self._heard + PING_SECONDS:
            heard = self._heard
            await self._session.pause(away_for=now - heard)
            if self._heard != heard:  # the answer came just then
                self._session.resume()
        elif now - max(self._heard, self._pinged) >= PING_SECONDS:
            self._pinged = now
            self._bridge.ping()
