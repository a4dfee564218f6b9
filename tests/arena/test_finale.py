import pytest

from rps_widgets import Arena, Hands, spar, tournament
from rps_widgets.arena.finale import screen
from tests.arena.test_screen import run
from tests.screens import click, clicks, find, live_widgets, markup, press, push, words
from tests.support import wait_until


def papers(count):
    """Return a bot that starts with that many papers, so that a higher count beats a lower."""
    return lambda mine, theirs: "paper" if len(mine) < count else "rock"


def field(**counts):
    return {name: papers(count) for name, count in counts.items()}


@pytest.fixture
def show():
    before, finales = live_widgets(), []

    def show_finale(entrants, throws=20, **options):
        finales.append(tournament(entrants, throws=throws, repeats=1, **options).show())
        return finales[-1]

    yield show_finale
    for finale in finales:
        finale.close()
    assert live_widgets() == before


def scenes(finale):
    """Return the words of each of the podium's steps, and of the match's start and end."""
    seen = [words(finale)]
    while "Skip to the end" not in seen[-1]:
        push(finale, "next")
        seen.append(words(finale))
    push(finale, "skip")
    return [*seen, words(finale)]


def test_a_practice_match_is_played_back_without_a_podium():
    finale = spar("constant", papers(3), throws=5).show()
    assert "Throw 0 of 5" in words(finale)
    assert "back" not in clicks(finale)
    push(finale, "step")
    assert "Paper beats rock" in words(finale)
    push(finale, "skip")
    assert "wins this match by 3." in words(finale)
    assert "first place" not in words(finale)
    push(finale, "restart")
    assert "Throw 0 of 5" in words(finale)
    finale.close()


def test_the_top_three_are_revealed_from_below_and_nobody_else_is_named(show):
    entrants = field(Ada=9, Ben=7, Cy=5, Dee=3, Eve=1) | {"Fay": lambda mine, theirs: 1 / 0}
    seen = scenes(show(entrants))
    named = [[name for name in entrants if name in scene] for scene in seen]
    assert named == [[], ["Cy"], ["Ben", "Cy"], ["Ada", "Ben", "Cy"], *[["Ada", "Ben"]] * 2]
    assert "Ada wins this match by 2." in seen[-1]


@pytest.mark.parametrize(
    ("counts", "podium", "match"),
    [
        ({"Ada": 2, "Last": 1}, "We have a winner! Ada", "The best two Ada 0 The challenger"),
        ({"Ada": 3, "Ben": 2, "Last": 1}, "Ben 2", "The best two Ada 0 Ben"),
        ({"Ada": 3, "Last": 1, "Last too": 1}, "Ada 1", "Two of the best Ada 0 The challenger"),
        ({"Ada": 3, "Ben": 3, "Cy": 2, "Last": 1}, "2 share first place Ada Ben 1", "The best two"),
        ({"Ada": 1, "Ben": 1, "Cy": 1}, "3 share first place", "Two of the best Ada 0 Ben"),
    ],
)
def test_ties_share_a_step_and_no_last_place_is_named(show, counts, podium, match):
    seen = scenes(show(field(**counts)))
    assert podium in seen[-3]
    assert match in seen[-2]
    assert "Last" not in "".join(seen)


def test_with_fixed_opponents_the_winner_meets_the_hardest(show):
    seen = scenes(show(field(Ada=9, Ben=7, Cy=1), against=field(easy=0, hard=12)))
    assert "Against the hardest opponent Ada 0 hard 3 hard wins this match by 3." in seen[-1]
    assert "Ada keeps first place, since all matches count." in seen[-1]


def test_own_hands_count_their_stakes_and_names_stay_text(show):
    hands = Hands({"<fire>": "grass", "grass": "water", "water": "<fire>"}, pays={"<fire>": 3})
    entrants = {"<b>Ada": lambda mine, theirs: "<fire>", "Ben": lambda mine, theirs: "grass"}
    finale = show(entrants, hands=hands)
    for _ in range(4):
        click(finale, "step")
    assert "<b>Ada 6 The challenger 0 <fire> beats grass, for 3 points." in words(finale)
    assert "<b>Ada" not in markup(finale)


def test_there_is_no_finale_if_no_match_counted(show):
    with pytest.raises(ValueError, match="no match counted"):
        show({"Ada": papers(1), "Ben": lambda mine, theirs: 1 / 0})


def test_a_press_that_is_sent_twice_reveals_one_place(show):
    finale = show(field(Ada=3, Ben=2, Cy=1))
    (reveal,) = [sent for sent in clicks(finale) if sent.startswith("next")]
    click(finale, reveal)
    click(finale, reveal)
    assert "Ben" in words(finale)
    assert "Ada" not in words(finale)


def test_a_match_plays_pauses_and_ends_by_itself(show, monkeypatch):
    finale = show(field(Ada=900, Ben=2), throws=1000)
    monkeypatch.setattr(screen, "SLOW_SECONDS", 600)
    for _ in range(3):
        push(finale, "next")
    wait_until(lambda: "Throw 1 of 1,000" in words(finale))
    push(finale, "next")
    assert "Pause" not in words(finale)
    monkeypatch.setattr(screen, "SLOW_SECONDS", 0)
    monkeypatch.setattr(screen, "FAST_SECONDS", 0)
    push(finale, "next")
    wait_until(lambda: "Ada wins this match by 898." in words(finale))


def test_an_arena_opens_one_finale_and_frees_it():
    before, arena = live_widgets(), Arena(field(Ada=2, Ben=1))
    run(arena)
    press(arena, "Show the finale")
    press(arena, "Show the finale")
    assert "Who has won?" in words(find(arena, "rps-finale"))
    press(arena, "Back to the results")
    assert "Who has won?" not in words(arena)
    press(arena, "Show the finale")
    arena.close()
    assert live_widgets() == before
