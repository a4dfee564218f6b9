"""The cup and the rounds, without a server."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps_widgets.classroom import champions, knockout, referee, standings
from rps_widgets.classroom.format import format_named
from rps_widgets.classroom.room_hands import as_data
from rps_widgets.classroom.state import Sealed, State
from rps_widgets.classroom.statistics import shares, statistics_of
from rps_widgets.classroom.views import RoomOptions
from tests.hand_sets import FIFTEEN, HEAVY


def room(players, format, seed=1, **options):
    state = State(RoomOptions(format, **options), seed)
    for player in range(1, players + 1):
        state.add(player, f"p{player}")
    return state


def rounds_of(state, hand_of):
    """Play a room to its end, and yield each round's throws. A hand of None is a missed throw."""
    while referee.open_round(state):
        standings.progress(state), knockout.bracket(state)
        format_named(state.options.format).stage(state)
        hands = {player: hand_of(player) for player in referee.asked(state)}
        sealed = {
            player: Sealed(hand, 0, None) for player, hand in hands.items() if hand is not None
        }
        yield referee.close_round(state, sealed, now=0)


@given(st.integers(2, 40), st.integers(0, 10**6), st.sampled_from([1, 3]))
def test_a_cup_of_any_size_gives_each_a_place_and_the_title_to_one_who_lost_no_duel(
    players, seed, hands
):
    state, rng = room(players, "cup", seed), Random(seed)
    played = list(rounds_of(state, lambda _: rng.randrange(hands)))  # with one hand, all are ties
    places = {player: own.place for player, own in standings.ranking(state).items()}
    assert list(places.values()) == list(range(1, players + 1))
    first, second = list(places)[:2]
    assert all(any(duel.players[duel.winner] == first for duel in stage) for stage in state.bracket)
    assert {throw.player for throw in played[-1]} == {f"p{first}", f"p{second}"}
    assert len(played) <= 7 * (players - 1).bit_length() + 9


def test_those_who_are_out_play_on_for_places():
    state, rng = room(8, "cup"), Random(1)
    opponents = {
        (t.player, t.reveal.opponent)
        for r in rounds_of(state, lambda _: rng.randrange(3))
        for t in r
    }
    assert Counter(player for player, _ in opponents) == {f"p{n}": 3 for n in range(1, 9)}


@given(st.integers(2, 12), st.integers(0, 10**6), st.sampled_from(["cup", "rounds"]))
def test_a_room_ends_whoever_is_removed(players, seed, format):
    state, rng = room(players, format, seed), Random(seed)
    for _ in rounds_of(state, lambda _: rng.choice([0, 1, 2, None])):
        if state.players and rng.random() < 0.4:
            state.entries[rng.choice(state.players)].removed = True
    assert set(standings.progress(state)) == set(state.players)


@given(st.integers(2, 12), st.integers(0, 10**6))
def test_in_a_cup_random_throws_knock_nobody_out_for_one_who_never_throws(players, seed):
    state = room(players, "cup", seed)
    list(rounds_of(state, lambda player: 0 if player == 1 else None))
    assert all(
        duel.players[duel.winner] == 1 for s in state.bracket for duel in s if 1 in duel.players
    )
    assert [own.place for own in standings.ranking(state).values()] == [1] + [None] * (players - 1)


def test_rounds_pair_anew_and_the_odd_one_meets_the_computer():
    played = list(rounds_of(room(5, "rounds", rounds=30), lambda _: 0))
    assert [sum(t.reveal.opponent == "Computer" for t in throws) for throws in played] == [1] * 30
    assert len({t.reveal.opponent for throws in played for t in throws if t.player == "p1"}) == 5


def test_the_statistics_count_responses_and_leave_missed_throws_out():
    # The first player ties, wins, misses, and then loses twice, against paper.
    state, own = room(2, "rounds", rounds=5), iter([1, 2, None, 0, 0])
    list(rounds_of(state, lambda player: next(own) if player == 1 else 1))
    state.entries[2].removed = True
    found = statistics_of(state)
    assert found.by_round == ((0, 1, 0), (0, 0, 1), (0, 0, 0), (1, 0, 0), (1, 0, 0))
    assert [share.count for share in found.hands] == [2, 1, 1]
    assert [[share.count for share in row] for row in found.responses] == [
        [0, 0, 0],
        [0, 1, 0],
        [1, 0, 0],
    ]


@pytest.mark.parametrize("taste", [1000, 1])
def test_an_interval_holds_the_truth_whether_or_not_people_differ(taste):
    rng, held = Random(1), 0
    for _ in range(300):
        tastes = ([rng.gammavariate(taste, 1) for _ in range(3)] for _ in range(30))
        throws = [rng.choices(range(3), weights, k=20) for weights in tastes]
        rock = shares([[own.count(hand) for hand in range(3)] for own in throws])[0]
        held += rock.low <= 1 / 3 <= rock.high
    assert 0.91 <= held / 300 <= 0.99


@pytest.mark.parametrize(("game", "hand"), [(3, 0), (as_data(FIFTEEN), 13)])
def test_the_champion_learns_a_player_and_is_the_same_after_a_restart(game, hand):
    def champions_hands(forgets):
        state, hands = room(1, "rounds", rounds=20, against="champion", hands=game), []
        for (throw,) in rounds_of(state, lambda _: hand):
            hands.append((throw.reveal.opponent_hand, throw.reveal.result))
            if forgets or state.round == 20:
                champions.forget_champions(state.seed)
        return hands

    assert champions_hands(forgets=True) == champions_hands(forgets=False)
    assert {result for _, result in champions_hands(forgets=False)[-5:]} == {"loss"}


def test_the_champions_of_one_room_open_differently_against_the_same_throws():
    state = room(30, "rounds", rounds=7, against="champion")
    rounds = [
        [throw.reveal.opponent_hand for throw in throws] for throws in rounds_of(state, lambda _: 0)
    ]
    assert all(len(set(hands)) > 1 for hands in rounds[:3])
    openings = Counter(zip(*rounds, strict=True))
    assert max(openings.values()) <= 10


def test_the_champions_are_made_before_anybody_waits_for_a_result(monkeypatch):
    state = room(3, "rounds", seed=77, against="champion")
    referee.open_round(state)
    monkeypatch.delattr(champions.bots, "create")
    throws = referee.close_round(state, {}, now=0)
    champions.forget_champions(state.seed)
    assert [throw.reveal.opponent for throw in throws] == ["Champion"] * 3


@given(st.integers(2, 12), st.integers(0, 10**6))
def test_a_place_that_a_cup_has_shown_never_changes(players, seed):
    state, rng, shown = room(players, "cup", seed), Random(seed), set()

    def hand_of(player):
        shown.update(
            (player, own.place) for player, own in standings.ranking(state).items() if own.place
        )
        return rng.choice([0, 1, 2, None]) if player % 3 else None

    list(rounds_of(state, hand_of))
    assert shown <= {(player, own.place) for player, own in standings.ranking(state).items()}


@given(st.integers(1, 20), st.sampled_from([2, 3, 6]), st.integers(0, 10**6))
def test_groups_are_fixed_and_leave_nobody_out_whoever_comes_and_goes(players, size, seed):
    state, rng = room(players, "rounds", seed, rounds=8, group_size=size), Random(seed)
    groups = {}
    for throws in rounds_of(state, lambda _: 0):
        assert sorted(t.player for t in throws) == sorted(f"p{player}" for player in state.staying)
        for throw in throws:
            group = throw.group
            assert groups.setdefault(throw.player, group) == group
        assert all(
            groups.get(t.reveal.opponent, groups[t.player]) == groups[t.player] for t in throws
        )
        members = Counter(groups[throw.player] for throw in throws)
        assert max(members.values()) <= (2 if size == 2 else 2 * size - 1)
        assert sum(t.reveal.opponent == "Computer" for t in throws) == sum(
            count % 2 for count in members.values()
        )
        for _ in range(rng.randrange(3)):
            state.add(number := len(state.entries) + 1, f"p{number}")
        setattr(state.entries[rng.choice(state.players)], rng.choice(["removed", "has_left"]), True)
        if not state.staying:
            break


@pytest.mark.parametrize(
    ("players", "size", "sizes"),
    [(12, 6, [6, 6]), (13, 6, [6, 7]), (14, 6, [2, 6, 6]), (4, 6, [4]), (5, 2, [1, 2, 2])],
)
def test_those_left_over_make_a_group_or_join_the_last(players, size, sizes):
    state = room(players, "rounds", group_size=size)
    referee.open_round(state)
    assert sorted(Counter(entry.group for entry in state.entries.values()).values()) == sizes


@pytest.mark.parametrize("size", [2, 6])
def test_a_latecomer_takes_the_place_of_one_who_was_removed(size):
    state = room(12, "rounds", rounds=2, group_size=size)
    rounds = rounds_of(state, lambda _: 0)
    next(rounds)
    next(entry for entry in state.entries.values() if entry.group == 1).removed = True
    state.add(13, "late")
    assert "Computer" not in {throw.reveal.opponent for throw in next(rounds)}
    assert state.entries[13].group == 1


def test_places_go_by_the_margin_and_an_absent_round_is_the_worst_loss():
    state = room(2, "rounds", rounds=4, hands=as_data(HEAVY), group_size=2)
    for _ in rounds_of(state, lambda player: {1: 0, 2: 2, 3: 0, 4: 2}[player]):
        if state.round == 3:
            state.add(3, "p3"), state.add(4, "p4")
    found = [(s.name, s.place, s.points, s.margin) for s in standings.ranking(state).values()]
    assert found == [("p1", 1, 8, 8), ("p3", 2, 2, -4), ("p2", 3, 0, -8), ("p4", 3, 0, -8)]


def test_a_duel_is_won_by_points():
    state = room(2, "cup", hands=as_data(HEAVY))
    assert len(list(rounds_of(state, {1: 2, 2: 0}.get))) == 2
    assert [(s.name, s.points) for s in standings.ranking(state).values()] == [("p2", 4), ("p1", 0)]
