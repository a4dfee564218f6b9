"""What must hold for every game on the engine."""

import copy
import json
import random
import re
from itertools import islice

import msgspec
import pytest

from rps_widgets import IllegalAction, Match, SaveError
from rps_widgets.engine import saves
from rps_widgets.engine.local_table import LocalTable
from rps_widgets.engine.registry import game_named, game_names
from tests.engine.games import SAMPLES, SETTINGS, reopened, state_of, turns

pytestmark = pytest.mark.usefixtures("dice")

each_setting = pytest.mark.parametrize(("game", "options"), SETTINGS, ids=str)

NONSENSE = [None, "", "well", "rock\0", 7, -1, True, 1.5, [], {}, {"type": "cheat"}, object()]


def test_every_game_has_a_sample():
    assert set(SAMPLES) == set(game_names())


@each_setting
def test_it_ends_and_takes_no_more(game, options):
    for seed in range(3):
        match = Match.start(game, seed, **options)
        action = match.hint(0)
        assert len(list(islice(turns(match), 3000))) < 3000
        assert match.over
        assert set(match.winners) <= set(range(len(match.seats)))
        assert match.to_act == set()
        with pytest.raises(IllegalAction, match="over"):
            match.submit(0, action)


@each_setting
def test_it_resumes_exactly_at_every_turn(game, options):
    unbroken, resumed = Match.start(game, 4, **options), Match.start(game, 4, **options)
    while not unbroken.over:
        resumed = reopened(resumed)
        for match in (unbroken, resumed):
            match.submit(0, match.hint(0))
        assert resumed.to_json() == unbroken.to_json()
    assert reopened(resumed).winners == unbroken.winners


@each_setting
def test_an_illegal_action_changes_nothing(game, options):
    match, answered = Match.start(game, 5, **options), -1
    for _ in range(20):
        if match.over:
            break
        before, hint = match.to_json(), match.hint(0)
        attempts = [(0, action, None) for action in NONSENSE]
        attempts += [(seat, hint, None) for seat in (1, -1, 9, None, "0", False)]
        attempts += [(0, hint, answered), (0, hint, match.turn + 1)]
        for attempt in attempts:
            with pytest.raises(IllegalAction):
                match.submit(*attempt)
        assert match.to_json() == before
        answered = match.turn
        match.submit(0, hint)


@each_setting
def test_an_action_sent_twice_counts_once(game, options):
    match = Match.start(game, 6, **options)
    action, turn = match.hint(0), match.turn
    match.submit(0, action, turn)
    once = match.to_json()
    with pytest.raises(IllegalAction):
        match.submit(0, action, turn)
    assert match.to_json() == once


@each_setting
def test_no_view_changes_with_the_secrets_of_others(game, options):
    rules, rng, changed = game_named(game).rules, random.Random(1), 0
    disguise = SAMPLES[game].disguise
    for match in islice(turns(Match.start(game, 7, **options)), 0, 150, 3):
        state = state_of(match)
        for seat in (None, *range(len(match.seats))):
            disguised = disguise(state, seat, rng) if disguise else state
            changed += disguised != state
            sent = msgspec.json.encode(rules.view(state, seat))
            assert msgspec.json.encode(rules.view(disguised, seat)) == sent
            assert msgspec.json.decode(sent, type=rules.view_type) == match.view(seat)
    assert changed or not disguise


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 5)):
            yield from places(value[key], (*path, key))


def mutant(fields, rng):
    fields = copy.deepcopy(fields)
    *way, last = rng.choice(list(places(fields))[1:])
    holder = fields
    for key in way:
        holder = holder[key]
    old = holder[last]
    near = [old + 1, old - 1] * 4 if isinstance(old, int) else []
    resized = [old[:-1], old + old[:1]] * 4 if isinstance(old, list | str) else []
    holder[last] = rng.choice([None, 0, 900, -1, True, "x", [], float("nan"), *near, *resized])
    return json.dumps(fields).encode()


@each_setting
def test_an_edited_save_is_refused_or_plays_on(game, options):
    rng, refused = random.Random(2), 0
    originals = [json.loads(match.to_json()) for match in turns(Match.start(game, 8, **options))]
    for _ in range(250):
        try:
            table = LocalTable(Match(saves.decode(mutant(rng.choice(originals), rng))))
        except SaveError as error:
            assert not re.search(r"`|\$\.|Expected", str(error))  # noqa: PT017
            refused += 1
            continue
        board = game_named(game).board(table)
        for _ in range(3):
            assert board.draw()
            assert board.news()
            if not table.over:
                table.act(table.match.hint(0))
    assert 0 < refused < 250


@each_setting
def test_a_move_at_one_table_does_not_count_at_another_in_the_same_turn(game, options):
    tables = [LocalTable(Match.start(game, 9, **options)) for _ in range(2)]
    earlier, later = map(game_named(game).board, tables)
    heard = []
    later.click = lambda *click: heard.append(click)
    earlier.receive("next")  # past the campaign's first meeting
    moves = re.findall(r'data-rps-click="([^"]*@[^"]*)"', "".join(earlier.draw()))
    for click in moves:
        later.receive(click)
    assert moves
    assert heard == []


@each_setting
def test_its_board_draws_every_turn_and_survives_any_click(game, options):
    table = LocalTable(Match.start(game, 9, **options))
    board = game_named(game).board(table)
    while not table.over:
        before = table.match.to_json()
        for click in ("", "nonsense", ":", "@", "go@999999", "\ud800:\0"):
            board.receive(click)
        assert table.match.to_json() == before
        assert "".join(board.draw())
        table.act(table.match.hint(0))
    assert board.news()
