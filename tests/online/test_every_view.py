"""Whatever people do at a table, everybody there gets a page that they can leave."""

from random import Random

import msgspec
import pytest
from markupsafe import Markup

from rps_widgets.online.protocol import TableView
from rps_widgets.online.screen.table_page import TablePage
from rps_widgets.online.server import clocks, hosted_table
from rps_widgets.online.server.hosted_table import HostedTable
from rps_widgets.online.server.occupants import Occupant

USERS = range(1, 6)
TABLES = [
    ("duel", {"first_to": 1}),
    ("duel", {"first_to": 3}),
    ("cards", {"seats": 2, "quick": True}),
    ("cards", {"seats": 4, "quick": True}),
]


def something_happens(table, rng, pace):
    """Let one person do something that the server allows."""
    user = rng.choice(USERS)
    own, seat, old_seat = table.attendees.get(user), table.seat_of(user), table.seat_of(user, True)
    event = rng.choice(["come", "come", "computer", "leave", "away", "clock", *["move"] * pace])
    if event == "come" and not own:
        newcomer = Occupant(f"<u>{user}", user)
        if table.status == "waiting" and rng.random() < 0.7:
            table.seat(newcomer)
        elif table.status == "playing" and old_seat is not None:
            table.people[old_seat].left = table.people[old_seat].stand_in = False
        else:
            table.seating.spectators.append(newcomer)
    elif event == "computer" and table.status == "waiting":
        table.seat(None)
    elif event == "leave" and own:
        table.dismiss(user)
    elif event == "away" and own:
        own.away_since = None if own.away_since else 1.0
        own.stand_in = bool(own.away_since) and table.status == "playing" and seat is not None
    elif event == "clock":
        clocks.move_for_the_late(table, now=1000)
    elif event == "move" and table.to_act:
        seat = rng.choice(sorted(table.to_act))
        table.play(seat, table.match.hint(seat), table.match.turn, "receipt")
    table.step_to_next_player()
    table.end_if_played_out()
    clocks.set_deadlines(table, now=0)


def as_sent(table, user):
    return msgspec.json.decode(msgspec.json.encode(table.view_for(user)), type=TableView)


def new_page(seen):
    page = TablePage(seen, print, "http://127.0.0.1:8866")
    page.show(seen)
    return page


@pytest.mark.parametrize(("game", "options"), TABLES)
def test_every_view_is_drawn_on_an_open_page_and_after_a_reload(game, options, monkeypatch):
    deal, endings = hosted_table.initial_record, set()
    for seed in range(25):
        monkeypatch.setattr(
            hosted_table, "initial_record", lambda *_, seed=seed: deal(game, seed, options)
        )
        table, rng, pages = HostedTable.open(game, options, clock=30), Random(seed), {}
        table.seat(Occupant("host", 1))
        for _ in range(150):
            before = msgspec.json.encode(table.seating), table.match.turn, table.to_act
            something_happens(table, rng, pace=seed % 12)
            if table.status == "closed":
                break
            if before == (msgspec.json.encode(table.seating), table.match.turn, table.to_act):
                continue
            views = {user: as_sent(table, user) for user in table.attendees}
            kept = {user: page for user, page in pages.items() if rng.random() < 0.8}
            pages = {user: kept.get(user) or new_page(seen) for user, seen in views.items()}
            for user, page in pages.items():
                page.show(views[user])
                drawn = "".join(page.draw())
                assert ">Leave<" in drawn
                assert "<u>" not in drawn
                assert page.news()
                endings.add((views[user].ending, len(views[user].winners)))
    assert ("void", 0) in endings
    assert options.get("first_to") == 1 or ("forfeit", 0) in endings


def test_a_spectator_is_told_that_nobody_has_won_a_game_that_its_last_person_left():
    table = HostedTable.open("duel", {"first_to": 3})
    table.seat(Occupant("ada", 1))
    table.seat(None)
    table.seating.spectators.append(Occupant("bob", 2))
    table.play(0, "rock", 0, "receipt")
    table.dismiss(1)
    page = new_page(as_sent(table, 2))
    assert page.news().startswith("The game has ended without a winner. Ada left the game.")
    assert "Back to the lobby" in Markup("".join(page.draw())).striptags()
