"""What is recorded when somebody leaves is what the lobby has promised."""

import asyncio
from collections import Counter

import pytest

from rps_widgets import IllegalAction
from rps_widgets.games.duel.rules import DuelRules
from rps_widgets.online.server import clocks, ratings
from tests.server.wire import PASSWORD, duel, first_beats_second, play_out, until

pytestmark = pytest.mark.anyio


async def results_of(client):
    return [(game.won, game.rating_change, game.walk_out) for game in await client.past_games()]


async def throw_rounds(hers, his, *his_hands):
    for hand in his_hands:
        await hers.act("rock")
        await his.act(hand)


async def cards_in_which_all_have_moved(guest, *names):
    clients = [await guest(name) for name in names]
    tables = [await clients[0].create_table("cards", seats=3, quick=True)]
    tables += [await client.join(tables[0].id) for client in clients[1:]]
    if len(names) == 2:
        await tables[0].add_computer()
    moves = Counter()
    while min(moves[table] for table in tables) < ratings.MIN_MOVES:
        for client, table in zip(clients, tables, strict=True):
            await client.resume()
            if table.my_turn:
                await table.act(table.hint())
                moves[table] += 1
    return clients, tables


@pytest.mark.parametrize("his_hands", [["paper"] * 2, ["rock"] * 3, ["scissors"] * 2])
async def test_whatever_the_score_a_walk_out_loses_points_that_nobody_gets(guest, his_hands):
    ada, bob = await guest("ada"), await guest("bob")
    hers, his = await duel(ada, bob)
    await throw_rounds(hers, his, *his_hands)
    await his.leave()
    await until(lambda: hers.over)
    assert (hers.winners, await hers.next_turn()) == ((0,), False)
    with pytest.raises(IllegalAction, match="over"):
        await hers.act("rock")
    await hers.leave()
    assert await results_of(ada) == [(True, None, "other")]
    assert await results_of(bob) == [(False, -16, "you")]


@pytest.mark.parametrize("first_to", [1, 3])
async def test_one_throw_moves_no_rating(guest, first_to):
    ada, bob = await guest("ada"), await guest("bob")
    hers, his = await duel(ada, bob, first_to=first_to)
    await throw_rounds(hers, his, "scissors")
    await his.leave()
    assert [game.won for game in (*await ada.past_games(), *await bob.past_games())] == [
        True,
        False,
    ]
    assert await ada.leaderboard() == []


@pytest.mark.parametrize("rounds", [0, 1, 2])
async def test_leaving_a_host_who_has_closed_the_tab_moves_no_rating(guest, rounds):
    ada, bob = await guest("ada"), await guest("bob")
    hers, his = await duel(ada, bob)
    await throw_rounds(hers, his, *["paper"] * rounds)
    await ada.__aexit__()
    await until(lambda: his.seen.players[0].away)
    await his.act("paper")
    await his.leave()
    assert (await results_of(bob), await bob.leaderboard()) == ([(False, None, "you")], [])


@pytest.mark.limits(absent=0)
async def test_leaving_somebody_who_has_stopped_throwing_moves_no_rating(guest):
    ada, bob = await guest("ada"), await guest("bob")
    hers, his = await duel(ada, bob)
    await throw_rounds(hers, his, "paper", "paper")
    await his.act("paper")
    await his.leave()
    assert (await results_of(bob), await bob.leaderboard()) == ([(False, None, "you")], [])


async def test_a_duel_that_the_computer_played_for_both_changes_no_rating(guest, monkeypatch):
    monkeypatch.setattr(clocks, "AFTER_A_TIMEOUT", 0.01)
    monkeypatch.setattr(DuelRules, "policy", lambda _, view, rng: ("rock", "paper")[view.seat])
    ada, bob = await guest("ada"), await guest("bob")
    hers, his = await duel(ada, bob, first_to=1, clock=2)
    await throw_rounds(hers, his, "rock", "rock")
    await until(lambda: hers.over)
    assert (await results_of(bob), await bob.leaderboard()) == ([(True, None, None)], [])


@pytest.mark.limits(absent=0.05, cleanup_interval=0.05)
@pytest.mark.parametrize(
    ("her_hand", "result"), [("paper", (False, -16, None)), ("scissors", (True, None, None))]
)
async def test_who_lets_the_computer_play_can_lose_points_and_win_none(
    guest, enter, url, monkeypatch, her_hand, result
):
    monkeypatch.setattr(DuelRules, "policy", lambda *_: "rock")
    ada, bob = await guest("ada"), await enter(url)
    await bob.register("bob", PASSWORD)
    hers, his = await duel(ada, bob, first_to=1)
    await throw_rounds(hers, his, "rock", "rock")
    await bob.__aexit__()
    await play_out(hers, lambda: her_hand)
    await (bob := await enter(url)).login("bob", PASSWORD)
    assert await results_of(bob) == [result]
    assert await results_of(ada) == [(not result[0], None, None)]


async def test_leaving_before_any_move_makes_the_game_void(guest):
    ada, bob = await guest("ada"), await guest("bob")
    hers, his = await duel(ada, bob)
    await hers.act("rock")
    await his.leave()
    await until(lambda: hers.over)
    assert (hers.winners, hers.seen.ending, hers.seen.leavers) == ((), "void", (1,))
    assert await results_of(ada) == await results_of(bob) == await ada.leaderboard() == []


@pytest.mark.limits(absent=0.05, cleanup_interval=0.05)
async def test_a_guest_who_vanishes_before_any_move_lifts_no_rating(guest):
    ada, bob = await guest("ada"), await guest("bob")
    hers, _ = await duel(ada, bob, first_to=1)
    await bob.__aexit__()
    await play_out(hers, hers.hint)
    assert (hers.seen.ending, await results_of(ada)) == ("unplayed", [])


async def test_leaving_a_game_against_the_computer_is_a_loss(guest):
    ada = await guest("ada")
    table = await ada.create_table("duel")
    await table.add_computer()
    await table.act("rock")
    await table.leave()
    assert await results_of(ada) == [(False, None, "you")]


async def test_among_three_a_leaver_has_lost_unless_they_return_and_the_last_one_wins(guest):
    (ada, bob, cy), (hers, his, theirs) = await cards_in_which_all_have_moved(
        guest, "ada", "bob", "cy"
    )
    await his.leave()
    assert await results_of(bob) == [(False, -16, "you")]
    namesake = await guest("bob")
    assert [(await client.lobby()).rejoinable for client in (bob, namesake)] == [(hers.id,), ()]
    his = await bob.join(hers.id)
    assert (his.over, await results_of(bob), await bob.leaderboard()) == (False, [], [])
    await his.leave()
    await theirs.leave()
    assert await results_of(ada) == [(True, None, "other")]
    assert await results_of(bob) == await results_of(cy) == [(False, -16, "you")]
    assert [(leader.rating, leader.games) for leader in await ada.leaderboard()] == [(984, 1)] * 2


async def test_a_walk_out_keeps_its_cost_when_the_last_person_leaves_too(guest):
    (ada, bob), (hers, his) = await cards_in_which_all_have_moved(guest, "ada", "bob")
    await his.leave()
    await hers.leave()
    assert await results_of(ada) == [(False, None, "you")]
    assert await results_of(bob) == [(False, -16, "you")]


async def finished_duel(guest):
    hers, his = await duel(await guest("ada"), await guest("bob"), first_to=1, clock=30)
    await first_beats_second(hers, his)
    return hers, his


async def test_one_who_asked_for_a_rematch_learns_that_it_will_not_come(guest):
    hers, his = await finished_duel(guest)
    new = await hers.rematch()
    assert (new.seen.clock, [(person.name, person.left) for person in new.seen.awaited]) == (
        30,
        [("bob", False)],
    )
    await his.leave()
    await until(lambda: new.seen.awaited[0].left)
    assert (await (await guest("eve")).join(new.id)).names == ("ada", "eve")


async def test_a_rematch_that_was_withdrawn_is_no_longer_offered(guest):
    hers, his = await finished_duel(guest)
    new = await hers.rematch()
    await until(lambda: his.seen.rematch)
    await new.leave()
    await until(lambda: not his.seen.rematch)


async def test_a_rematch_that_has_started_without_you_is_no_longer_offered(guest):
    hers, his = await finished_duel(guest)
    new = await hers.rematch()
    await until(lambda: his.seen.rematch)
    await new.add_computer()
    await until(lambda: not his.seen.rematch)


@pytest.mark.limits(requests_a_second=10_000)
async def test_nobody_gains_by_a_loss_because_another_has_left(guest):
    clients, (hers, his, theirs) = await cards_in_which_all_have_moved(guest, "ada", "bob", "cy")
    await hers.leave()
    await asyncio.gather(play_out(his, his.hint), play_out(theirs, theirs.hint))
    for client in clients:
        ((won, change, _),) = await results_of(client)
        assert ((change or 0) > 0) == won
