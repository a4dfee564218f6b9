import pickle
import warnings
from itertools import combinations, product
from xml.etree import ElementTree

import nashpy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps_widgets import Hands, Player, Rps
from rps_widgets.classroom import room_hands
from rps_widgets.common import assets
from rps_widgets.grading import rubric
from rps_widgets.hands import Rpsls, hand_set
from tests.hand_sets import HEAVY, WELL

BEATS = {
    "rock": {"scissors", "lizard"},
    "paper": {"rock", "spock"},
    "scissors": {"paper", "lizard"},
    "spock": {"rock", "scissors"},
    "lizard": {"paper", "spock"},
}
SPACES = st.text(" \t\r\n\u00a0", max_size=3)


def test_each_classic_hand_names_the_one_it_beats():
    assert {str(hand): hand.wins_over for hand in Rps} == {
        "rock": "scissors",
        "paper": "rock",
        "scissors": "paper",
    }


@pytest.mark.parametrize("hands", [Rps, Rpsls])
def test_who_beats_whom(hands):
    for own, other in product(hands, hands):
        assert own.win(other) == (str(other) in BEATS[str(own)])
        assert own.tie(other) == (own is other)


@given(st.sampled_from(Rps), SPACES, SPACES, st.randoms())
def test_lookup_ignores_case_and_outer_spaces(hand, before, after, rng):
    name = "".join(rng.choice([letter, letter.upper()]) for letter in str(hand))
    assert Rps.get_rps(before + name + after) is hand


@pytest.mark.parametrize("name", ["", "well", "ro ck", "spock", Rpsls.LIZARD, None, 0, "x" * 9999])
def test_an_unknown_name_gets_a_short_list_of_the_valid_ones(name):
    with pytest.raises(
        ValueError, match=r"^.{1,60} is not a move: choose rock, paper or scissors$"
    ):
        Rps.get_rps(name)


@pytest.mark.parametrize("hands", [0, 4, "3", 3.0, True, None])
def test_there_are_three_hands_or_five(hands):
    with pytest.raises(ValueError, match="hands must be 3 or 5"):
        hand_set(hands)


CLASSIC = {"rock": "scissors", "paper": "rock", "scissors": "paper"}


@st.composite
def games(draw, max_hands=15):
    names = [f"hand {n}" for n in range(draw(st.integers(3, max_hands)))]
    beats = {name: [] for name in names}
    for pair in combinations(names, 2):
        if way := draw(st.sampled_from([1, -1, 1, -1, 0])):
            winner, loser = pair[::way]
            beats[winner].append(loser)
    return Hands(beats, pays={name: draw(st.sampled_from([1, 1, 2, 3, 100])) for name in names})


def test_a_win_pays_what_is_named_for_the_winning_hand():
    assert HEAVY.gains == ((0, -1, 2), (1, 0, -1), (-2, 1, 0))
    assert HEAVY.verdict(2, 0) == "rock beats scissors, for 2 points"


def test_nobody_throws_rock_beside_the_well():
    assert WELL.equilibrium == {"rock": 0, "paper": 1 / 3, "scissors": 1 / 3, "well": 1 / 3}


def test_a_pair_that_is_not_named_ties():
    ring = Hands({"a": "b", "b": "c", "c": "d", "d": "a"})
    ada = Player(hands=ring)
    ada.make_move(" A ")
    assert (str(ada), ada.move.win("b"), ada.move.tie("c")) == ("a", True, True)
    assert ring.verdict(0, 2) == "a ties with c"


@given(games())
def test_no_hand_gains_against_the_equilibrium(hands):
    mix = np.array(list(hands.equilibrium.values()))
    assert (mix.sum(), mix.min() >= 0) == (pytest.approx(1), True)
    assert (np.array(hands.gains) @ mix).max() < 1e-9


@given(games(max_hands=5))
def test_the_equilibrium_agrees_with_nashpys(hands):
    ours, game = np.array(list(hands.equilibrium.values())), nashpy.Game(np.array(hands.gains))
    with warnings.catch_warnings(action="ignore"):  # it warns of games with many equilibria
        theirs = game.linear_program()[0]
    assert game[ours, theirs][0] == pytest.approx(0, abs=1e-7)
    assert (ours > 0)[theirs > 1e-7].all()
    support = np.array(hands.gains)[np.ix_(ours > 0, ours > 0)]
    if np.linalg.matrix_rank(support) == len(support) - 1:  # there is just one
        assert ours == pytest.approx(theirs, abs=1e-7)


@pytest.mark.parametrize(
    ("beats", "more", "message"),
    [
        (
            {**CLASSIC, "rock": ["scissors", "Paper"]},
            {},
            "'rock' and 'paper' cannot beat each other",
        ),
        ({**CLASSIC, "rock": "rock"}, {}, "'rock' cannot beat itself"),
        ({**CLASSIC, "rock": "sissors"}, {}, "'rock' beats 'sissors', which is not one of"),
        *(
            ({**CLASSIC, "rock": row}, {}, "'rock' needs a list of only the hands that it beats")
            for row in ({"scissors": 2}, {"scissors": 0.5}, {"scissors": "loss"})
        ),
        ({"a": {"b": 1, "c": -1}, "b": {"c": 1}, "c": {}}, {}, "not the table"),
        ({**CLASSIC, "rock": None}, {}, "'rock' beats None"),
        ({**CLASSIC, " Rock": []}, {}, "'rock' and ' Rock' are the same name"),
        ({**CLASSIC, "a\nb": []}, {}, "1 to 24 characters on one line"),
        ({**CLASSIC, 4: []}, {}, "1 to 24 characters"),
        ({"a": "b", "b": []}, {}, "3 to 15 hands, not 2"),
        ({str(n): [] for n in range(16)}, {}, "3 to 15 hands, not 16"),
        (["a", "b", "c"], {}, "takes a dict"),
        (CLASSIC, {"pays": {"well": 2}}, "pays names 'well', which is not"),
        (CLASSIC, {"pays": {"rock": 2, "ROCK": 3}}, "pays names the same hand twice"),
        *(
            (CLASSIC, {"pays": {"rock": n}}, "whole number from 1 to 100")
            for n in (0, 1.5, True, 101)
        ),
        (
            CLASSIC,
            {"pictures": {"rock": "rock.png"}},
            "'rock.png', is not an emoji, and there is no",
        ),
        (CLASSIC, {"pictures": {"rock": __file__.replace("hands", "player")}}, "is not a PNG"),
        (CLASSIC, {"pictures": {"rock": 1}}, "an emoji or a file"),
    ],
)
def test_a_bad_set_is_refused_with_its_cause(beats, more, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Hands(beats, **more)


def test_the_classic_set_written_out_is_the_classic_set():
    assert Player(hands=Hands(CLASSIC)).make_random_move() in Rps


def test_a_picture_can_name_a_built_in_drawing_also_in_a_room_and_a_rubric(tmp_path):
    beats, pictures = {"Stein": "well", "Papier": "Stein", "well": "Papier"}, {"Stein": "Rock"}
    hands = Hands(beats, pictures=pictures)
    assert hands.picture(0) == assets.picture("rock")
    assert room_hands.from_data(room_hands.as_data(hands)) == hands
    assert rubric._hands(beats | {"pictures": pictures}, tmp_path) == hands
    assert Hands(beats, pictures={"well": "paper"}).picture(2) == assets.picture("paper")


def test_every_picture_is_an_svg_that_holds_no_markup_of_the_users(tmp_path):
    (tmp_path / "a.svg").write_text(
        "<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>"
    )
    names = ["file", "emoji", "<script>&", "well"]
    hands = Hands(dict.fromkeys(names, ()), pictures={"file": tmp_path / "a.svg", "emoji": "🔥"})
    (tmp_path / "a.svg").unlink()
    ada = Player(hands=hands)
    ada.make_move("well")
    assert str(pickle.loads(pickle.dumps(ada))) == "well"
    assert pickle.loads(pickle.dumps(Player())).make_random_move() in Rps
    copy = pickle.loads(pickle.dumps(hands))
    trees = [ElementTree.fromstring(copy.picture(hand)) for hand in range(4)]
    assert ["".join(tree.itertext()).strip() for tree in trees] == ["", "🔥", "<script>&", ""]
    assert not any("script" in part.tag for tree in trees for part in tree.iter())
