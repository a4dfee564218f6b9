"""A client of the table server, for scripts and bots."""

from typing import Self

from rps_widgets.classroom.client import PlaceInRoom, Room, RoomSubscription, opening
from rps_widgets.classroom.protocol import FollowRoom, JoinRoom, ListRooms
from rps_widgets.classroom.views import RoomSummary
from rps_widgets.online import protocol
from rps_widgets.online.protocol import Leader, Listing, PastGame
from rps_widgets.online.table import ClientTable, TableSubscription
from rps_widgets.server.client.session import Session
from rps_widgets.server.protocol import Guest, Login, Register, ServerError, SignedOut


class Client:
    """One person at the table server at `url`. Use it in `async with`.

    It reconnects by itself. A refused request raises `ServerError`, and an unreachable server
    `ConnectionError`.
    """

    def __init__(self, url: str) -> None:
        self._tables, self._rooms = TableSubscription(), RoomSubscription()
        self._session = Session(url, self._follow, self._tables, self._rooms)
        self.table: ClientTable | None = None
        """The table that you are at."""

    async def __aenter__(self) -> Self:
        await self._session.open()
        return self

    async def __aexit__(self, *_exception: object) -> None:
        await self._session.close()
        self._session.notify(SignedOut())  # so that nobody waits at its table or in its rooms

    @property
    def connected(self) -> bool:
        """False while it is reconnecting."""
        return self._session.connected

    async def register(self, name: str, password: str) -> None:
        """Make an account and log in to it."""
        await self._session.sign_in(Register(name, password))

    async def login(self, name: str, password: str) -> None:
        await self._session.sign_in(Login(name, password))

    async def guest(self, name: str) -> None:
        """Play without an account."""
        await self._session.sign_in(Guest(name))

    async def logout(self) -> None:
        await self._session.sign_out()

    async def resume(self) -> ClientTable | None:
        """Return the table that you are at, as the server has it now."""
        await self._session.ask(protocol.Resume())
        return self.table

    async def create_table(
        self, game: str, *, clock: float | None = None, **options: object
    ) -> ClientTable:
        """Open a table and take its first seat. It starts when it is full.

        With a `clock`, the computer moves for a player who takes longer than that many seconds.
        """
        return await self._sit(protocol.Create(game, options, clock))

    async def join(self, table_id: str) -> ClientTable:
        return await self._sit(protocol.Join(table_id))

    async def watch(self, table_id: str) -> ClientTable:
        return await self._sit(protocol.Watch(table_id))

    async def lobby(self) -> Listing:
        """Return the `people` who are here, and the `tables` that wait or play."""
        return await self._session.ask_for(Listing, protocol.ListLobby())

    async def past_games(self) -> list[PastGame]:
        """Return your finished games, the latest first."""
        return await self._session.ask_for(list[PastGame], protocol.ListPastGames())

    async def leaderboard(self) -> list[Leader]:
        return await self._session.ask_for(list[Leader], protocol.ListLeaders())

    async def open_room(self, format: str, **options: object) -> Room:
        """Host a "cup" or "rounds" for a class. docs/classroom.md lists the options."""
        return await Room.enter(self._session, self._rooms, opening(format, options))

    async def join_room(self, code: str) -> PlaceInRoom:
        """Take a place in a room, or find your own again."""
        return await PlaceInRoom.enter(self._session, self._rooms, JoinRoom(code))

    async def rooms(self) -> list[Room]:
        """Return the rooms that you host, the latest first."""
        listed = await self._session.ask_for(list[RoomSummary], ListRooms())
        requests = (FollowRoom(room.room) for room in listed)
        return [await Room.enter(self._session, self._rooms, request) for request in requests]

    async def _sit(self, request: protocol.SeatRequest) -> ClientTable:
        await self._session.ask(request)  # the table comes before the answer, as an update
        if self.table is None:
            raise ServerError("the table has closed")
        return self.table

    def _follow(self) -> None:
        seen = self._tables.table
        if self.table and (seen is None or seen.id != self.table.id):
            self.table.is_left = True
            self.table = None
        if seen and not self.table:
            self.table = ClientTable(seen, self._session, self._sit)
        elif seen and self.table and self.table.seen is not seen:
            self.table.show(seen)
