import pytest

from rps_widgets.online import Client, ServerError
from tests.server.wire import PASSWORD, Wire, duel, until

pytestmark = pytest.mark.anyio


@pytest.mark.limits(absent=0.05, cleanup_interval=0.05)
async def test_the_computer_plays_for_an_absent_player_until_they_return(url, guest, enter):
    async with Client(url) as bob:
        await bob.register("bob", PASSWORD)
        table, _ = await duel(await guest("ada"), bob, first_to=50)
    await table.act("rock")
    await until(lambda: table.view.score.rounds == 1)
    assert table.seen.players[1].stand_in

    bob = await enter(url)
    await bob.login("bob", PASSWORD)
    await table.act("rock")  # the computer had sealed this round's throw
    await table.act("rock")
    assert table.view.has_thrown == (True, False)
    assert not table.seen.players[1].away
    assert (await bob.resume()).my_turn


@pytest.mark.limits(absent=0.05, abandoned=0.1, cleanup_interval=0.05)
async def test_an_abandoned_table_is_cleared_without_a_result(url, guest):
    eve = await guest("eve")
    async with Client(url) as ada, Client(url) as bob:
        await ada.guest("ada")
        await bob.guest("bob")
        table, _ = await duel(ada, bob, first_to=1000)
        await eve.watch(table.id)
    await until(lambda: eve.table is None)
    assert (await eve.lobby()).tables == ()
    assert await eve.leaderboard() == []
    with pytest.raises(ServerError, match="has closed"):
        await eve.join(table.id)


async def test_reloads_leave_no_ghosts(url, guest):
    ada, tab = await guest("ada"), await Wire.to(url, "eve")
    table, token = await ada.create_table("duel"), tab.token
    await tab.ask("watch", table=table.id)
    for _ in range(5):
        tab.socket.close()
        tab = await Wire.to(url)
        await tab.ask("return", token=token)

    async def here(*names):
        listing = await ada.lobby()
        people = (*listing.people, *listing.tables[0].spectators)
        return tuple(person.name for person in people) == names

    await until(lambda: here("ada", "eve", "eve"))
    tab.socket.close()
    await until(lambda: here("ada"))
