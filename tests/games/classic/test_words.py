import re
from html import unescape

import pytest
from ipywidgets import HTML, Button, Label

from rps_widgets import Hands
from rps_widgets.games.classic.phrases import PHRASES
from tests.screens import find, markup, press, walk

SPOKEN = ("aria-label", "alt", "data-caption", "data-you")
# Every phrase without its letters, so that any letter left on the screen is one that was missed.
FOREIGN = {key: "语 " + " ".join(re.findall(r"\{\w+\}", text)) for key, text in PHRASES.items()}
FOREIGN |= {"reason": "语", "exit": "出"}
OWN = Hands({"石": "剪", "布": "石", "剪": "布", "井": []}, pays={"石": 2})


def letters(game):
    """Return the runs of Latin letters that can be seen or heard, apart from keys and hashes."""
    html = re.sub(r"<(code|kbd)\b.*?</\1>", "", markup(game))
    texts = [re.sub(r"<.*?>", " ", html), *re.findall(r'aria-label="(.*?)"', html)]
    texts += [part.value for part in walk(game) if isinstance(part, Label)]
    texts += [part.description for part in walk(game) if isinstance(part, Button)]
    bridge = game._bridge
    for values in (*bridge.steady_attributes.values(), *bridge.live_attributes.values()):
        texts += [values.get(name, "") for name in SPOKEN]
    return re.findall("[A-Za-z]+", unescape(" ".join([*texts, bridge.news])))


@pytest.mark.parametrize("limit", [{}, {"rounds": 12}, {"first_to": 2}])
@pytest.mark.parametrize("hands", [3, 5, OWN])
@pytest.mark.parametrize("opponent", ["easy", "hard", "friend"])
def test_no_english_is_left(new_game, opponent, hands, limit):
    game = new_game(opponent, hands=hands, seed=1, panel_open=True, **limit)
    assert letters(game)
    game.words = FOREIGN
    assert letters(game) == []
    for number in range(12):
        if not game.over:
            game.play(game._hands.members(number * number % len(game._hands)))
            assert letters(game) == []
    game.reset()
    press(game, "出")
    assert letters(game) == []


def test_a_phrase_is_only_text(new_game):
    words = {"why": "<b>{ a }</b>", "round": "{round}{{round.real}", "rock": "<i>Stein"}
    game = new_game(words=words, panel_open=True)
    game.play("rock")
    assert "<h2>&lt;b&gt;{ a }&lt;/b&gt;</h2>" in markup(game)
    assert not any("<i>" in part.value for part in walk(game) if isinstance(part, HTML))
    assert game._bridge.live_attributes[".rps-result"]["data-caption"] == "1{{round.real}"
    assert find(game, "rps-title").value == "Play <i>Stein, Paper, Scissors!"
    assert game.history[0]["human"] == "rock"
