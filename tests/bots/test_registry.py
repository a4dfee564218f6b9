import subprocess
import sys

import pytest

from rps_widgets import bots
from rps_widgets.hands import outcome


def test_the_names_begin_with_the_weakest_and_end_with_the_strongest():
    def margin(name):
        bot, markov, lead = bots.create(name, seed=1), bots.create("markov", seed=2), 0
        for _ in range(200):
            own, other = bot.choose(), markov.choose()
            bot.observe(own, other)
            markov.observe(other, own)
            lead += outcome(own, other)
        return lead

    margins = [margin(name) for name in bots.names()]
    assert (margins[0], margins[-1]) == (min(margins), max(margins))


def test_a_name_ignores_case_and_outer_spaces():
    assert type(bots.create("  Markov\n")) is type(bots.create("markov"))


@pytest.mark.parametrize("name", ["champ", "", None, 3])
def test_an_unknown_name_gets_the_list_of_names(name):
    with pytest.raises(ValueError, match=r"is not a bot: choose one of constant, .*, champion"):
        bots.create(name)


@pytest.mark.parametrize("name", bots.names())
@pytest.mark.parametrize("hands", [0, 4, "3", 3.0, None])
def test_there_are_three_or_five_hands(name, hands):
    with pytest.raises(ValueError, match="hands must be 3 or 5"):
        bots.create(name, hands)


def test_only_the_champion_loads_numpy_and_no_bot_loads_widgets():
    script = """
import sys
from rps_widgets import bots
for name in bots.names():
    assert "numpy" not in sys.modules
    bot = bots.create(name)
    bot.observe(bot.choose(), 0)
    bot.explain()
assert "ipywidgets" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
