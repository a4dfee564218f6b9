"""What the screens that are clients of a table server share."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from functools import partial
from typing import Any

from markupsafe import Markup

from rps_widgets.common.markup import NOTHING, tag
from rps_widgets.common.text import sentence
from rps_widgets.engine.rules import IllegalAction
from rps_widgets.server.client import background
from rps_widgets.server.client.attendance import Attendance
from rps_widgets.server.client.client_socket import socket_address
from rps_widgets.server.client.session import Session, Subscription
from rps_widgets.server.protocol import ServerError
from rps_widgets.widgets.app_screen import AppScreen
from rps_widgets.widgets.stage import Stage


class ConnectedScreen(AppScreen):
    """Holds a session, and draws itself when that changes and each second."""

    _refusals = (ServerError, IllegalAction, ConnectionError)

    def __init__(
        self, title: str, url: str | None, memory: str, subscription: Subscription, /, **kwargs: Any
    ) -> None:
        self._url = background.local_server() if url is None else str(url).strip()
        self._session = Session(self._url, self._follow, subscription)
        self._tasks: dict[object, Future[Any]] = {}  # by kind
        self._was_connected = False
        super().__init__(title, self._click, **kwargs)
        self.add_class("rps-connected")  # connection.js reloads its page if the kernel has gone
        # A token is valid only at the server that issued it, so each has its own storage key.
        self._bridge.login_memory = f"{memory} at {socket_address(url) if url else 'home'}"
        self._attendance = Attendance(self._bridge, self._session)
        self._stage = Stage()
        self._lay_out([self._stage])

    def _click(self, click: str) -> None:
        raise NotImplementedError

    def _draw(self) -> None:
        raise NotImplementedError

    def _connect(self) -> None:
        with self._lock:
            self._draw()
            self._once("open", partial(self._session.open, keep_trying=True))
            self._once("attendance", partial(self._attendance.watch, self._follow))

    def _follow(self) -> None:
        self._guarded(self._draw, clears=False)()

    def _once(self, kind: object, task: Callable[[], Coroutine[Any, Any, object]]) -> None:
        """Run a task unless one of its kind is running, so that a double click counts once."""
        self._tasks = {key: future for key, future in self._tasks.items() if not future.done()}
        if kind not in self._tasks:
            self._tasks[kind] = asyncio.run_coroutine_threadsafe(task(), background.loop())
            # `Future.result` raises the task's error, which `_guarded` shows as a toast.
            self._tasks[kind].add_done_callback(self._guarded(Future.result, clears=False))

    def _end(self) -> None:
        super()._end()
        for task in self._tasks.values():
            task.cancel()
        asyncio.run_coroutine_threadsafe(self._session.close(), background.loop())

    def _connection(self) -> Markup:
        if self._session.is_paused:
            return tag("p.offline", "You seem to be away. Tap to come back.", role="alert")
        if self._session.connected:
            self._was_connected = True
            return NOTHING
        if self._session.refusal:
            return tag("p.offline", sentence(self._session.refusal), role="alert")
        words = "Reconnecting" if self._was_connected else "Connecting"
        return tag("p.offline", f"{words} to the table server…", role="alert")
