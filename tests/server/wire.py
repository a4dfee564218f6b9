"""A client that says exactly what a test tells it to, and ways to wait."""

import asyncio
import csv
import json

from tornado.websocket import websocket_connect

from rps_widgets.server.client.client_socket import socket_address
from tests.support import PATIENCE

PASSWORD = "correct horse battery"


class Wire:
    def __init__(self, socket):
        self.socket, self.heard = socket, []

    @classmethod
    async def to(cls, url, name=None):
        wire = cls(await websocket_connect(socket_address(url)))
        if name:
            wire.token = (await wire.ask("guest", name=name))["result"]["token"]
        return wire

    async def say(self, message):
        """Send anything, and return the answer: None if the server hung up."""
        await self.socket.write_message(message, binary=isinstance(message, bytes))
        return await self.next("reply", "error")

    async def ask(self, kind, **fields):
        return await self.say(json.dumps({"type": kind, **fields}))

    async def next(self, *kinds):
        async with asyncio.timeout(PATIENCE):
            while (message := await self.socket.read_message()) is not None:
                self.heard.append(json.loads(message))
                if self.heard[-1]["type"] in kinds:
                    return self.heard[-1]
        return None

    async def table(self):
        """Return the table as it is now. All that was sent earlier has then been heard."""
        await self.ask("resume")
        return next(
            message["table"] for message in reversed(self.heard) if message["type"] == "table"
        )


async def until(condition):
    """Wait for a function, plain or async, to return something true."""
    async with asyncio.timeout(PATIENCE):
        while True:
            holds = condition()
            if await holds if asyncio.iscoroutine(holds) else holds:
                return
            await asyncio.sleep(0.01)


async def duel(first, second, **options):
    """Seat two clients, and return each one's table."""
    table = await first.create_table("duel", **options)
    theirs = await second.join(table.id)
    await table.next_turn()
    return table, theirs


async def play_out(table, choose):
    while await table.next_turn():
        await table.act(choose())


async def first_beats_second(first, second):
    await asyncio.gather(play_out(first, lambda: "paper"), play_out(second, lambda: "rock"))


async def rows_of(room):
    return list(csv.DictReader((await room.to_csv()).splitlines()))
