import pytest

from rps_widgets.online import ServerError, protocol
from rps_widgets.online.server import clocks
from rps_widgets.online.server.hosted_table import HostedTable
from rps_widgets.online.server.occupants import Occupant
from tests.server.wire import duel, until

pytestmark = pytest.mark.anyio


def seated(game, *people, **options):
    table = HostedTable.open(game, options, clock=45)
    for occupant in people:
        table.seat(occupant)
    return table


def deadlines(table, now):
    clocks.set_deadlines(table, now)
    return [occupant.deadline for occupant in table.seating.seats]


async def test_the_computer_moves_when_a_clock_runs_out_and_both_are_told(guest):
    hers, his = await duel(await guest("ada"), await guest("bob"), clock=2, first_to=50)
    assert all(0 < left <= 2 for left in hers.seen.seconds_left)
    await hers.act("rock")
    await until(lambda: hers.view.score.rounds and his.seen.played_for_you)
    assert hers.seen.players[1].timed_out
    with pytest.raises(ServerError, match="came too late"):
        await his._session.ask(protocol.Act(his.id, 0, "rock", "late"))


async def test_a_scripts_table_has_a_clock_only_if_it_asks_for_a_possible_one(guest):
    hers, _ = await duel(await guest("ada"), await guest("bob"))
    assert (hers.seen.clock, hers.seen.seconds_left) == (None, (None, None))
    with pytest.raises(ServerError, match="clock"):
        await (await guest("cy")).create_table("duel", clock=0)


def test_a_clock_is_short_after_a_timeout_and_whole_again_after_a_move():
    table = seated("duel", Occupant("ada", 1), Occupant("bob", 2), first_to=9)
    assert deadlines(table, 100) == [145, 145]
    table.play(0, "rock", 0, "a")
    assert deadlines(table, 120) == [None, 145]
    clocks.move_for_the_late(table, 145)
    assert (table.match.turn, deadlines(table, 145)) == (1, [190, 155])
    table.play(1, "rock", 1, "b")
    table.play(0, "rock", 1, "c")
    assert deadlines(table, 150) == [195, 195]


def test_when_both_are_late_the_computer_plays_one_round():
    table = seated("duel", Occupant("ada", 1), Occupant("bob", 2), first_to=9)
    deadlines(table, 0)
    clocks.move_for_the_late(table, 45)
    assert (table.match.turn, table.to_act) == (1, {0, 1})


def test_the_computer_plays_a_whole_turn_of_cards():
    table = seated("cards", Occupant("ada", 1), Occupant("bob", 2))
    assert deadlines(table, 0) == [45, None]
    clocks.move_for_the_late(table, 45)
    assert 1 in table.to_act
    assert table.view_for(1).played_for_you >= 2  # it has drawn and discarded


def test_no_clock_runs_while_nobody_waits():
    assert deadlines(seated("duel", Occupant("ada", 1), None), 0)[0] is None
    away = Occupant("bob", 2, away_since=0)
    assert deadlines(seated("duel", Occupant("ada", 1), away), 0) == [None, 45]
