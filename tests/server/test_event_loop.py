"""More sockets than Windows' `select()` takes, which is 512."""

import asyncio
import socket
import sys
from contextlib import AsyncExitStack, ExitStack
from selectors import EVENT_READ, EVENT_WRITE

import pytest

from rps_widgets.online import Client
from rps_widgets.server import event_loop
from tests.support import command, serve


def test_every_batch_is_watched_and_none_is_too_large(monkeypatch):
    def small_select(readers, writers, *others, select=event_loop.select.select):
        assert max(len(readers), len(writers)) <= 2
        return select(readers, writers, *others)

    monkeypatch.setattr(event_loop, "SOCKETS_A_BATCH", 2)
    monkeypatch.setattr(event_loop.select, "select", small_select)
    with event_loop.BatchedSelector() as selector, ExitStack() as sockets:
        pairs = [[*map(sockets.enter_context, socket.socketpair())] for _ in range(5)]
        for near, _ in pairs:
            selector.register(near, EVENT_READ)
        assert selector.select(0) == selector.select() == []
        for near, far in pairs:
            far.send(b"x")
            while not (ready := selector.select()):
                pass
            assert [(key.fileobj, events) for key, events in ready] == [(near, EVENT_READ)]
            near.recv(1)
        key = selector.modify(near, EVENT_READ | EVENT_WRITE)
        assert selector.select() == [(key, EVENT_WRITE)]


async def play_a_round(url, players):
    """Have a class join, a hundred at a time, and throw. Return how many throws were recorded."""

    async def join(number):
        phone = await clients.enter_async_context(Client(url))
        await phone.guest(f"student {number}")
        return await phone.join_room(room.code)

    async def throw(place):
        await place.next_turn()
        await place.act("rock")

    async with AsyncExitStack() as clients:
        host = await clients.enter_async_context(Client(url))
        await host.guest("host")
        room, places = await host.open_room("rounds", rounds=1, clock=600), []
        for first in range(0, players, 100):
            places += await asyncio.gather(*map(join, range(first, first + 100)))
        await room.start()
        await asyncio.gather(*map(throw, places), room.finished())
        return (await room.to_csv()).count("rock,rock")


@pytest.mark.skipif(sys.platform != "win32", reason="other systems have no such limit")
@pytest.mark.parametrize("flags", [["server"], ["--no-browser"]], ids=["alone", "dashboard"])
def test_the_command_holds_a_class_of_600(tmp_path, flags):
    with serve([command("rps-widgets")], tmp_path, flags) as server:
        assert event_loop.run(play_a_round(server.url, 600)) == 600
