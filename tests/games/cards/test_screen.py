import re

import pytest

from rps_widgets import Cards, Match
from rps_widgets.engine.rules import without
from rps_widgets.games.cards.deck import DECK
from rps_widgets.games.cards.plans import best_plan
from rps_widgets.games.cards.words import lacking
from tests.engine.games import with_state
from tests.screens import click, clicks, live_widgets, markup, push, toast, words


@pytest.fixture
def game():
    before, game = live_widgets(), Cards(seed=3)
    for name in ("set:seats:3", "set:quick:True", "introduce", "start"):
        push(game, name)
    yield game
    game.close()
    assert live_widgets() == before


def held(game):
    return [name.split(":")[2] for name in clicks(game) if name.startswith("pick")]


def test_the_hand_sorts_by_rank_and_by_suit():
    game = Cards(seed=2)
    game.play({"type": "draw"})
    by_rank = held(game)
    push(game, "sort")
    ranks = [card[-1] for card in by_rank if card[-1].isdigit()]
    assert ranks == sorted(ranks)
    assert held(game) != by_rank
    assert sorted(held(game)) == sorted(by_rank) == sorted(game.view.hand)


def test_a_move_out_of_order_says_what_to_do(game):
    push(game, "lay")
    assert toast(game) == "Draw a card first."
    push(game, "draw:stock")
    push(game, "discard")
    assert toast(game) == "Pick one of your cards first."


def test_a_whole_game_by_its_buttons_and_hints(game):
    seen = set()
    while "Play again" not in words(game):
        if "Play on" in words(game):
            assert f"went out in round {len(game.view.play.sheet)}" in words(game)
            push(game, "scores")
            continue
        push(game, "hint")
        (hint,) = re.findall(r"Hint: (\w+)", words(game))
        seen.add(hint)
        lit = re.findall(r'rps-pile rps-lit"[^>]*click="(add:\d+)', markup(game))
        assert bool(lit) == (hint == "add")
        if lack := hint == "discard" and re.search(r"You lack ([^.]*)", words(game)):
            push(game, "lay")
            assert toast(game) == f"Your phase still lacks {lack[1]}."
        buttons = {"draw": "draw:stock", "take": "draw:discards", "any": "throw:rock"}
        push(game, lit[0] if lit else buttons.get(hint, hint))
        assert toast(game) == ""
    assert seen == {"draw", "take", "lay", "add", "discard", "any"}
    assert "3/3" in words(game)
    assert ("rps-pic-trophy" in markup(game)) == (0 in game.view.play.winners)


def test_a_click_from_a_browser_may_be_anything(game):
    push(game, "draw:stock")
    click(game, f"pick:0:{held(game)[0]}")
    before = game.view
    for name in ("add:x", "add:²", "add:-1", "throw:well", "draw:sleeve", "pick:99", "discard"):
        click(game, name)
        assert "went wrong" not in toast(game)
    assert game.view == before


def test_a_saved_game_resumes_with_the_same_cards(game, tmp_path):
    push(game, "draw:stock")
    game.save(tmp_path / "cards.json")
    other = Cards()
    other.load(tmp_path / "cards.json")
    assert markup(other).replace(other._table.id, game._table.id) == markup(game)
    other.close()


def test_the_front_page_preselects_the_full_rules_and_code_keeps_the_original(game):
    assert game.view.play.options.rules == "full"
    other = Cards()
    other.play({"type": "draw"})
    assert other.view.play.options.rules == "original"
    other.close()


def test_the_player_may_lay_other_cards_than_the_help_has_found(game, tmp_path):
    hand = ["rock 1", "paper 1", "scissors 1", "rock 5", "rock 6", "rock 7", "rock 8", "paper 3"]
    match = Match.start("cards", seed=1)
    rest = without(DECK, *hand)
    deal = {"hands": (tuple(hand), rest[:8]), "discards": rest[8:9], "stock": rest[9:]}
    with_state(match, **deal).save(tmp_path / "deal.json")
    game.load(tmp_path / "deal.json")
    for name in ("draw:stock", "choose"):
        push(game, name)
    places = {card: f"pick:{place}:{card}" for place, card in enumerate(held(game))}
    click(game, places["rock 5"])
    push(game, "lay")
    assert toast(game) == "Choose only 6 cards."
    click(game, places["rock 8"])
    push(game, "lay")
    assert game.view.play.piles[1].cards == ("rock 5", "rock 6", "rock 7")


@pytest.mark.parametrize(
    ("phase", "hand", "lack"),
    [
        (1, [f"rock {rank}" for rank in range(1, 6)], "1 more rock card"),
        (2, ["rock 2", "paper 2", "rock 5"], "1 more card of rank 2 and 2 more cards of rank 5"),
        (0, ["rock 7", "paper 7", "rock 1", "paper 3"], "scissors 7 and 1 card of rank 2"),
        (3, ["rock 4", "paper 4", "scissors 4", "rock 4", "paper 4"], "another scissors 4"),
    ],
)
def test_a_card_that_is_held_is_lacked_only_as_one_more(phase, hand, lack):
    assert lacking(best_plan(tuple(hand), phase)) == lack
