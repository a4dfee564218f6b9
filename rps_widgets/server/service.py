"""The interface by which tables and rooms each add their part to the server."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from types import UnionType
from typing import Any, NamedTuple

from sqlalchemy import Table

from rps_widgets.server.accounts import User
from rps_widgets.server.connection import Connection
from rps_widgets.server.store import JobContext


class Clock(NamedTuple):
    """A table with a `deadline` column, and two jobs that take a row's `id` and `deadline`."""

    rows: Table
    time_out: Callable[[JobContext, str, float], None]
    restart: Callable[[JobContext, str, float], None]  # after an outage


class Service(ABC):
    requests: UnionType  # those that it answers
    clock: Clock

    @abstractmethod
    async def answer(self, connection: Connection, user: User, request: Any) -> object:
        """Return the result of a request, or raise `ServerError`."""

    @abstractmethod
    async def catch_up(self) -> None:
        """Bring every client up to date, since announcements may have been missed."""

    @abstractmethod
    async def clean_up(self) -> None:
        """Do the periodic housekeeping."""

    @abstractmethod
    def on_presence(self, context: JobContext, user: int, away_since: float | None) -> None:
        """Take part in the job that marks a user as present or away."""

    def on_logout(self, context: JobContext, user: User) -> None:  # noqa: B027
        """Take part in the job that ends a login."""
