"""What the engine owes a game that is unlike ours."""

import json

import pytest
from msgspec.structs import replace

from rps_widgets import Arcade, IllegalAction, Match, SaveError
from rps_widgets.engine import saves
from rps_widgets.engine.match import initial_record
from tests.engine.games import reopened
from tests.screens import click, find, push, words

pytestmark = pytest.mark.usefixtures("dice")


def between_people(seed):
    return Match(replace(initial_record("dice", seed, {}), seats=("person", "person")))


def test_every_roll_of_every_seat_is_its_own():
    rolls = []
    for seed in range(200):
        match = between_people(seed)
        for seat in (0, 1, 0, 0, 1, 1):
            match.submit(seat, "roll")
        rolls.append(sum(match.view(0).rolls, ()))
    for die in range(6):
        for other in range(die):
            assert 15 < sum(row[die] == row[other] for row in rolls) < 55  # a sixth is 33


def test_a_seat_that_acts_twice_counts_each_once_and_makes_nobody_else_stale():
    match = between_people(1)
    match.submit(0, "roll", turn=0)
    with pytest.raises(IllegalAction, match="was for turn 0"):
        match.submit(0, "roll", turn=0)
    match.submit(0, "roll", turn=match.turn)
    match = reopened(match)
    match.submit(1, "roll", turn=0)
    with pytest.raises(IllegalAction, match="was for turn 0"):
        match.submit(1, "roll", turn=0)
    assert list(map(len, match.view(0).rolls)) == [2, 1]


def old_save(state, game_version=1):
    fields = json.loads(Match.start("dice", 1).to_json())
    return json.dumps(fields | {"game_version": game_version, "state": state}).encode()


def test_a_save_of_a_games_older_version_is_migrated():
    match = Match(saves.decode(old_save({"throws": [[4], [1, 2, 3]]})))
    assert match.view(0).rolls == ((4,), (1, 2, 3))
    assert reopened(match).view(0) == match.view(0)


@pytest.mark.parametrize(
    ("state", "version", "cause"),
    [({}, 1, "wrong form"), (7, 1, "wrong form"), ({}, 3, "newer version"), ({}, 0, "damaged")],
)
def test_a_save_that_cannot_be_migrated_is_refused(state, version, cause):
    with pytest.raises(SaveError, match=cause):
        saves.decode(old_save(state, version))


def test_its_folder_alone_puts_it_in_the_menu_on_a_page_and_in_the_rules():
    arcade = Arcade("rules")
    assert "Dice Roll three dice." in words(arcade)
    click(arcade, "menu")
    assert "Janken Phases Dice Play a friend" in words(arcade)
    click(arcade, "dice")
    page = find(arcade, "rps-dice")
    for name in ("introduce", "start", "roll"):
        push(page, name)
    assert len(page.view.rolls[0]) == 1
    assert {"dice/dice", "picture dice/die"} <= set(page._bridge.stylesheets)
    arcade.close()
