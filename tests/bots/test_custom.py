import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps_widgets.bots.custom import FunctionBot
from rps_widgets.bots.moves import NotAMoveError, read_move
from rps_widgets.hands import hand_set


def history_after(*moves):
    seen = []
    bot = FunctionBot(lambda mine, theirs: seen.append(theirs) or "rock", hands=hand_set(3))
    for move in moves:
        bot.observe(0, move)
    bot.choose()
    return seen[0]


def test_a_history_reads_like_a_list_of_names():
    theirs = history_after(1, 2, 1)
    assert theirs == ["paper", "scissors", "paper"]
    assert (len(theirs), theirs[-1], theirs[:1]) == (3, "paper", ["paper"])
    assert (theirs.count("paper"), "rock" in theirs) == (2, False)
    assert not history_after()


@pytest.mark.parametrize(
    "change", ["h[0] = 'rock'", "del h[0]", "h += h", "h.pop()", "h.sort()", "h.append('rock')"]
)
def test_a_history_cannot_be_changed_but_a_copy_can(change):
    history = history_after(1)
    with pytest.raises(TypeError, match="read-only"):
        exec(change, {"h": history})
    for duplicate in (history[:], history.copy(), copy.copy(history), copy.deepcopy(history)):
        exec(change, {"h": duplicate})
    assert history == ["paper"]


@given(st.sampled_from([3, 5]), st.from_type(str | int | float | bytes | list[int] | None))
def test_any_answer_is_a_legal_move_or_a_clear_error(hands, answer):
    try:
        number = read_move(answer, hand_set(hands))
    except NotAMoveError:
        return
    assert type(answer) in (str, int)
    assert number in range(hands)
