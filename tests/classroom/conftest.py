import asyncio

import pytest

from tests.server.conftest import anyio_backend, enter, guest, url  # noqa: F401


@pytest.fixture
def classroom(guest):  # noqa: F811
    async def with_players(*names, format="rounds", start=True, **options):
        room = await (await guest("host")).open_room(format, **{"clock": 600} | options)
        places = [await (await guest(name)).join_room(room.code.lower()) for name in names]
        if start:
            await room.start()
            await asyncio.gather(*(place.next_turn() for place in places))
        return room, *places

    return with_players
