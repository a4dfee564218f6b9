import pytest

from rps_widgets.bots.custom import FunctionBot


def history_after(*moves):
    seen = []
    bot = FunctionBot(lambda mine, theirs: seen.append(theirs) or "rock", hands=3)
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


def test_a_history_cannot_be_changed():
    with pytest.raises(TypeError):
        history_after(1)[0] = "rock"
