import random
import statistics
from collections import Counter
from contextlib import suppress
from itertools import permutations

import msgspec
import pytest
from msgspec.structs import replace

from rps_widgets import IllegalAction, Match, SaveError
from rps_widgets.engine import saves
from rps_widgets.games.cards import ai
from rps_widgets.games.cards.deck import DECK
from rps_widgets.games.cards.game import GAME
from rps_widgets.games.cards.melds import PHASES, SIZES, Pile
from rps_widgets.games.cards.score_sheet import headline
from rps_widgets.games.cards.state import Add, Discard, Draw, Lay, Options, RoundScore, Show
from rps_widgets.games.cards.validation import check_group
from tests.benchmarks.cards import at_random, states, turns_a_round, wins_against_random
from tests.engine.games import edited, other_cards

LONG = {"r": "rock ", "p": "paper ", "s": "scissors ", "W": "wild", "C": "challenge"}


def cards(text):
    return tuple(LONG[word[0]] + word[1:] for word in text.split())


def table(hand, step="play", phases=(0, 0), piles=(), top="r9", quick=False):
    """Return a game in which seat 0 is on turn with this hand, and the seats are in `phases`."""
    rounds = tuple(tuple(RoundScore(0, n < phase) for phase in phases) for n in range(max(phases)))
    state = GAME.rules.start(Options(len(phases), quick), random.Random(0))
    play = replace(state.play, step=step, sheet=rounds, piles=piles)
    return replace(state, play=play, hands=(cards(hand), *state.hands[1:]), discards=cards(top))


def do(state, *actions):
    for action in actions:
        seat = min(GAME.rules.to_act(state))
        GAME.rules.check(state, seat, action)
        state = GAME.rules.apply(state, seat, action, random.Random(1))
    return state


def computer(state):
    return GAME.rules.policy(GAME.rules.view(state, 0), random.Random(0))


RUN, THEIR_SET = Pile(0, "run", cards("r2 W p4")), Pile(1, "set", cards("r7 r7 p7"))


def test_the_deck_and_the_deal():
    assert Counter(Counter(DECK).values()) == {3: 27 + 1, 6: 1}
    assert Match.start("cards", seats=4).view(0).hand_sizes == (8, 8, 8, 8)
    for seats in (1, 5):
        with pytest.raises(ValueError, match="seats: 2 to 4"):
            Match.start("cards", seats=seats)


def test_the_discards_are_last_in_first_out_and_refill_an_empty_stock():
    state = table("r1", "draw", top="p1 p2 p3")
    assert do(state, Draw("discards")).hands[0] == cards("r1 p3")
    state = do(replace(state, stock=cards("s5")), Draw())
    assert state.hands[0] == cards("r1 s5")
    assert (sorted(state.stock), state.discards) == (list(cards("p1 p2")), cards("p3"))


@pytest.mark.parametrize(
    ("state", "action", "why"),
    [
        (table("r1", "draw"), Discard("rock 1"), "draw a card first"),
        (table("r1"), Draw(), "you have already drawn"),
        (table("r1"), Show("rock"), "you have already drawn"),
        (table("r1", "throw"), Draw(), "there is a challenge"),
        (table("r1", "draw", top="C"), Draw("discards"), "cannot be picked up"),
        (table("r1"), Discard("rock 2"), "you hold no 'rock 2'"),
        (table("r1"), Lay((cards("r1"),)), "your phase is a cycle and a run of 3"),
        (table("r1"), Lay((cards("r1"), cards("r1"))), "2 copies of 'rock 1', and you hold 1"),
        (table("r1 r2"), Lay((cards("r1"), cards("r2"))), "a cycle needs exactly 3 cards"),
        (table("r1", piles=(RUN,)), Lay(()), "already laid your phase"),
        (table("r7", piles=(THEIR_SET,)), Add("rock 7", 0), "lay your phase before"),
        (table("r7", piles=(RUN,)), Add("rock 7", 0), "takes any 1 or any 5"),
        (table("r1", piles=(RUN,)), Add("rock 1", -1), "no pile -1"),
        (table("C", piles=(RUN,)), Add("challenge", 0), "cannot be laid"),
    ],
)
def test_a_refusal_says_why(state, action, why):
    with pytest.raises(IllegalAction, match=why):
        GAME.rules.check(state, 0, action)


@pytest.mark.parametrize(
    ("kind", "group", "why"),
    [
        ("cycle", "r5 r5 s5", "one card of each suit"),
        ("cycle", "r5 p5 s6", "the same rank"),
        ("set", "W W W", "one card that is not wild"),
        ("set", "r1 r1 C", "cannot be laid"),
        ("suit", "r1 r2 r3 r4 W p1", "must be rock"),
        ("run", "r8 r9 r1", "cannot go past 9"),
        ("run", "W r1 r2", "cannot go past 9"),
        ("run", "r2 W r5", "needs 4 after 3"),
        ("chain", "r1 s2 p3 r4 s5", "a chain needs paper after rock"),
        ("chain", "r1 W p3 W W", "a chain needs scissors after paper"),
    ],
)
def test_a_group_that_is_none_says_why(kind, group, why):
    with pytest.raises(IllegalAction, match=why):
        check_group(kind, cards(group))


@pytest.mark.parametrize(
    ("phase", "hand"),
    [
        (0, "r5 p5 s5 r5 r6 p7 C C C"),
        (1, "p1 p1 p3 p9 W p7 r1 r2 r3"),
        (2, "r4 r4 p4 W W W C C C"),
        (3, "r1 p1 s1 r1 p1 W r9 r8 r7"),
        (4, "W s6 r7 p8 s9 r1 r1 r1 C"),
    ],
)
def test_each_phase_is_found_and_laid(phase, hand):
    state = table(hand, phases=(phase, 0))
    state = do(state, computer(state))
    assert tuple(pile.kind for pile in state.play.piles) == PHASES[phase]


def can_be_laid(kinds, hand):
    """Try every arrangement, with validation alone as the judge."""
    if not kinds:
        return True
    for group in set(permutations(hand, SIZES[kinds[0]])):
        with suppress(IllegalAction):
            check_group(kinds[0], group)
            if can_be_laid(kinds[1:], list((Counter(hand) - Counter(group)).elements())):
                return True
    return False


@pytest.mark.parametrize("phase", range(5))
def test_a_phase_is_found_exactly_when_it_is_there(phase):
    rng, found = random.Random(phase), set()
    pool = [card for card in DECK if card[-1] not in "6789"] + ["wild"] * 10
    for _ in range(40):
        hand = tuple(rng.sample(pool, 6 if phase in (1, 4) else 7))
        lay = ai.laying(hand, phase)
        assert bool(lay) == can_be_laid(PHASES[phase], hand), hand
        found.add(bool(lay))
    assert found == {True, False}


def test_piles_grow_by_rank_or_suit_and_anyones_will_do():
    chain, suit = Pile(1, "chain", cards("r3 p4 s5 r6 p7")), Pile(1, "suit", cards("W r1 r1"))
    state = table("r1 W W s7 r8 r9 C", piles=(RUN, THEIR_SET, chain, suit))
    adds = [("rock 1", 0), ("wild", 0, True), ("scissors 7", 1), ("rock 8", 2), ("wild", 2, True)]
    state = do(state, *(Add(*add) for add in adds), Add("rock 9", 3))
    assert [pile.cards for pile in state.play.piles] == [
        cards("r1 r2 W p4 W"),  # its low end was closed
        cards("r7 r7 p7 s7"),
        cards("W r3 p4 s5 r6 p7 r8"),
        cards("W r1 r1 r9"),
    ]


@pytest.mark.parametrize(("answer", "turns"), [("scissors", [2, 0, 1]), ("paper", [1, 2, 1])])
def test_the_loser_of_a_challenge_misses_one_turn(answer, turns):
    state = do(table("C r1 r2", phases=(0, 0, 0)), Discard("challenge"))
    state = do(state, Show("rock"), Show("rock"))
    assert GAME.rules.to_act(state) == {0, 1}  # a tie is thrown again
    state = do(state, Show("rock"))
    assert [GAME.rules.view(state, seat).own_throw for seat in (0, 1, 2, None)] == [
        0,
        None,
        None,
        None,
    ]
    state = do(state, Show(answer))
    for seat in turns:
        assert GAME.rules.to_act(state) == {seat}
        state = do(state, Draw())
        state = do(state, Discard(next(card for card in state.hands[seat] if card != "challenge")))


@pytest.mark.parametrize("last", [Discard("challenge"), Add("rock 1", 0)])
def test_an_empty_hand_ends_the_round_and_those_who_laid_move_on(last):
    state = table("", phases=(0, 0, 0), piles=(RUN, THEIR_SET))
    state = do(replace(state, hands=((last.card,), cards("r3 p9"), cards("W C s1"))), last)
    assert state.play.sheet == ((RoundScore(0, True), RoundScore(12, True), RoundScore(31, False)),)
    assert [state.play.phase(seat) for seat in range(3)] == [1, 1, 0]
    assert (state.play.on_turn, state.play.step, state.play.piles) == (1, "draw", ())


@pytest.mark.parametrize(
    ("phases", "quick", "winners"),
    [((3, 4), False, (1,)), ((4, 4), False, (0,)), ((2, 1), True, (0,)), ((2, 2), False, ())],
)
def test_the_first_through_the_last_phase_wins_and_points_break_a_tie(phases, quick, winners):
    state = table("r1", phases=phases, piles=(RUN, THEIR_SET), quick=quick)
    assert do(state, Discard("rock 1")).play.winners == winners


def test_the_computers_routine():
    hand = "r1 r2 r3 r4 p2 p8 s9 s1"
    assert computer(table(hand, "draw", (1, 0), top="r9")) == Draw("discards")
    assert computer(table(hand, "draw", (1, 0), top="p9")) == Draw("stock")
    assert computer(table(f"{hand} r9", phases=(1, 0))) == Discard("scissors 9")
    assert computer(table(f"{hand} C", phases=(1, 0))) == Discard("challenge")
    assert computer(table("r9 W s5", piles=(RUN,))) == Add("scissors 5", 0)
    assert computer(table("r6 W", piles=(THEIR_SET, RUN))) == Add("wild", 1)
    assert computer(table("r7 p9 s8", piles=(RUN,))) == Discard("paper 9")


@pytest.mark.parametrize("seed", range(12))
def test_a_game_ends_no_card_is_lost_or_doubled_and_no_view_gives_one_away(seed):
    policies = [GAME.rules.policy, at_random if seed > 8 else GAME.rules.policy] * 2
    rng, deck = random.Random(seed), sorted(DECK)
    for number, state in enumerate(states(seed, policies[: 2 + seed % 3], quick=seed % 2)):
        stacks = (*state.hands, state.stock, state.discards, *(p.cards for p in state.play.piles))
        assert sorted(card for stack in stacks for card in stack) == deck
        GAME.rules.audit(state)
        seat = [None, *range(len(state.hands))][number % (len(state.hands) + 1)]
        views = (GAME.rules.view(deal, seat) for deal in (state, other_cards(state, seat, rng)))
        assert len(set(map(msgspec.json.encode, views))) == 1
    assert state.play.winners


def test_the_computer_beats_random_legal_play():
    assert wins_against_random(10) >= 0.9


def test_a_save_with_a_card_too_many_is_refused():
    data = edited(Match.start("cards"), lambda save: save["state"]["stock"].append("wild"))
    with pytest.raises(SaveError, match="missing or duplicated"):
        saves.decode(data)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_full_round_has_six_turns_at_the_median_and_one_for_everyone(seats):
    rounds = [by_seat for seed in range(25) for by_seat in turns_a_round(seed, seats, "full")]
    assert statistics.median(turns for by_seat in rounds for turns in by_seat) >= 6
    assert all(map(all, rounds))


@pytest.mark.parametrize("seed", range(6))
def test_every_state_of_a_long_full_game_is_sound_and_the_chain_can_go_out(seed):
    for state in states(seed, [GAME.rules.policy] * (2 + seed % 3), rules="full"):
        GAME.rules.audit(state)
    assert state.play.winners
    assert replace(state.play, sheet=((RoundScore(0, True),) * 4,) * 4).hand_size(0) == 9


def test_a_full_round_ends_with_the_turn_that_takes_the_last_of_the_stock():
    state = GAME.rules.start(Options(2, rules="full"), random.Random(0))
    state = replace(state, stock=state.stock[:1], discards=state.stock[1:] + state.discards)
    state = do(state, Draw("stock"))
    GAME.rules.audit(state)
    state = do(state, Discard(state.hands[0][0]))
    assert headline(GAME.rules.view(state, 0), str) == "The stock ran out in round 1"
