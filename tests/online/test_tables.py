import asyncio
import json

import pytest

from rps_widgets import IllegalAction
from rps_widgets.engine.registry import game_names
from rps_widgets.online import Client, ServerError
from tests.server.wire import PASSWORD, Wire, duel, first_beats_second, play_out, until
from tests.support import example_in

pytestmark = pytest.mark.anyio


async def test_a_duel_between_people_is_watched_recorded_and_rated(guest):
    ada, bob, eve = await guest("ada"), await guest("bob"), await guest("eve")
    hers, his = await duel(ada, bob, first_to=2)
    watched = await eve.watch(hers.id)
    (listed,) = (await eve.lobby()).tables
    assert [person.name for person in (*listed.players, *listed.spectators)] == [
        "ada",
        "bob",
        "eve",
    ]
    await first_beats_second(hers, his)
    await until(lambda: watched.over)
    assert (watched.winners, watched.view.score.wins) == ((0,), (2, 0))
    (past,) = await bob.past_games()
    assert (past.against, past.won, past.rating_change) == ("ada (guest)", False, -16)
    leaders = [(leader.person.name, leader.rating) for leader in await eve.leaderboard()]
    assert leaders == [("ada", 1016), ("bob", 984)]


@pytest.mark.limits(requests_a_second=10_000)
@pytest.mark.parametrize("game", game_names())
async def test_every_game_is_played_against_the_computer_and_not_rated(guest, game):
    ada = await guest("ada")
    table = await ada.create_table(game)
    while table.seen.status == "waiting":
        await table.add_computer()
    await play_out(table, table.hint)
    (past,) = await ada.past_games()
    assert (past.game, past.won, past.rating_change) == (game, 0 in table.winners, None)
    assert await ada.leaderboard() == []


async def test_a_table_starts_when_it_is_full_and_takes_no_more(guest):
    table = await (await guest("ada")).create_table("duel")
    with pytest.raises(IllegalAction, match="has not started"):
        await table.act("rock")
    comers = [await guest(f"comer {n}") for n in range(5)]
    results = await asyncio.gather(*(c.join(table.id) for c in comers), return_exceptions=True)
    assert [str(result) for result in results if isinstance(result, Exception)] == [
        "that table is full"
    ] * 4


async def test_what_others_receive_is_the_same_whichever_hand_was_sealed(url, guest):
    transcripts = set()
    for hand in ("rock", "paper", "scissors"):
        ada, bob, eve = await guest("ada"), await Wire.to(url, "bob"), await Wire.to(url, "eve")
        table = await ada.create_table("duel")
        await bob.ask("join", table=table.id)
        await eve.ask("watch", table=table.id)
        await bob.table()
        bob.heard.clear()
        eve.heard.clear()
        await table.act(hand)
        seen = await bob.table(), await eve.table()
        assert [update["view"]["has_thrown"] for update in seen] == [[True, False]] * 2
        listed = (await eve.ask("lobby"))["result"]["tables"]
        mine = [summary for summary in listed if summary["id"] == table.id]
        transcripts.add(json.dumps([bob.heard, eve.heard[:-1], mine]).replace(table.id, "ID"))
    (transcript,) = transcripts
    assert "seed" not in transcript


async def test_only_a_seated_player_acts_and_only_in_turn(url, guest):
    table, _ = await duel(await guest("ada"), await guest("bob"))
    throw = {"table": table.id, "turn": 0, "action": "rock", "receipt": "a"}
    nobody, eve = await Wire.to(url), await Wire.to(url, "eve")
    assert (await nobody.ask("act", **throw))["code"] == "login"
    assert "no seat" in (await eve.ask("act", **throw))["message"]
    await eve.ask("watch", table=table.id)
    assert "no seat" in (await eve.ask("act", **throw))["message"]
    assert "no seat" in (await eve.ask("add_computer", table=table.id))["message"]
    assert "unknown field `seat`" in (await eve.ask("act", **throw, seat=1))["message"]
    with pytest.raises(IllegalAction, match="spock"):
        await table.act("spock")
    await table.act("rock")
    with pytest.raises(IllegalAction, match="not your turn"):
        await table.act("paper")
    assert (await eve.table())["view"]["has_thrown"] == [True, False]


async def test_a_retry_on_a_new_connection_is_acknowledged_and_counts_once(url, guest):
    ada, bob = await guest("ada"), await Wire.to(url, "bob")
    table = await ada.create_table("duel")
    await bob.ask("join", table=table.id)
    await table.act("rock")
    throw = {"table": table.id, "turn": 0, "action": "paper", "receipt": "first"}
    await bob.ask("act", **throw)
    again = await Wire.to(url)
    await again.ask("return", token=bob.token)
    assert (await again.ask("act", **throw))["type"] == "reply"
    assert (await again.ask("act", **throw | {"receipt": "second"}))["code"] == "illegal"
    view = (await again.table())["view"]
    assert (view["score"]["wins"], view["has_thrown"]) == ([0, 1], [False, False])


@pytest.mark.limits(lobby_notice=3600)
async def test_no_change_gets_a_notice_of_its_own_and_tables_tell_only_their_company(url, guest):
    idle = await Wire.to(url, "idle")
    await first_beats_second(*await duel(await guest("ada"), await guest("bob")))
    await idle.ask("lobby")
    assert [message["type"] for message in idle.heard] == ["reply", "reply"]


async def test_the_notice_is_empty_and_goes_only_to_the_lobby(url, guest):
    idle, seated, nobody = await Wire.to(url, "idle"), await Wire.to(url, "bob"), await Wire.to(url)
    await seated.ask("create", game="duel")
    seated.heard.clear()
    await idle.ask("lobby")
    await guest("ada")
    assert await idle.next("lobby_changed") == {"type": "lobby_changed"}
    for wire in (seated, nobody):
        await wire.ask("lobby")
        assert len(wire.heard) == 1


async def test_a_new_login_finds_its_seat_and_its_sealed_hand(url, guest, enter):
    async with Client(url) as ada:
        await ada.register("Ada", PASSWORD)
        assert await ada.resume() is None
        table, _ = await duel(ada, await guest("bob"))
        await table.act("scissors")
    ada = await enter(url)
    await ada.login(" ada ", PASSWORD)
    again = await ada.resume()
    assert (again.id, again.seat, again.view.own_throw) == (table.id, 0, 2)


async def test_a_rematch_keeps_the_options_and_the_seats(guest):
    hers, his = await duel(await guest("ada"), await guest("bob"), hands=5, first_to=1)
    with pytest.raises(ServerError, match="finished game"):
        await hers.rematch()
    await first_beats_second(hers, his)
    new = await hers.rematch()
    with pytest.raises(ServerError, match="kept for a rematch"):
        await (await guest("eve")).join(new.id)
    assert (await his.rematch()).id == new.id
    await new.next_turn()
    assert (new.view.score.options.hands, new.view.score.rounds) == (5, 0)


async def test_a_player_in_a_running_game_cannot_open_another_table(guest):
    await duel(await guest("ada"), bob := await guest("bob"))
    with pytest.raises(ServerError, match="running game"):
        await bob.create_table("duel")


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [("chess", {}, "not a game"), ("duel", {"hands": 4}, "3 or 5"), ("duel", {"seed": 1}, "seed")],
)
async def test_a_table_that_cannot_be_is_refused(guest, game, options, cause):
    with pytest.raises(ServerError, match=cause):
        await (await guest("ada")).create_table(game, **options)


def test_the_manuals_script_plays_a_duel(url, capsys):
    script = example_in("online.md")
    exec(script.replace("http://127.0.0.1:8866", url), {})
    assert "3" in capsys.readouterr().out
