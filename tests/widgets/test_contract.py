"""What every public widget promises. A widget that joins `__all__` is tested with no more ado."""

from base64 import b64decode
from inspect import getmembers, isclass, signature

import pytest
from IPython.core.formatters import DisplayFormatter
from ipywidgets import Checkbox, Dropdown, VBox, Widget
from traitlets import TraitError, dlink, link

import rps_widgets
from rps_widgets import Arcade, Arena, Campaign, Cards, Player, Regatta, spar, tournament
from tests.arena.test_screen import run
from tests.screens import click, find, live_widgets, markup
from tests.support import wait_until

WIDGETS = dict(getmembers(rps_widgets, lambda kind: isclass(kind) and issubclass(kind, Widget)))
SPECIAL = {
    "Scoreboard": lambda **kwargs: rps_widgets.Scoreboard({"Ada": Player()}, **kwargs),
    "finale": lambda **kwargs: tournament(["cycle", "constant"], throws=3).show(**kwargs),
    "replay": lambda **kwargs: spar("cycle", "constant").show(**kwargs),
}
MAKERS = WIDGETS | SPECIAL


@pytest.fixture(params=MAKERS)
def make(request):
    return MAKERS[request.param]


@pytest.fixture
def widget(make):
    widget = make(layout={"width": "260px"})
    yield widget
    widget.close()


def own_traits(widget):
    inherited = VBox.class_trait_names()
    return {n: t for n, t in widget.traits().items() if n not in inherited and n[0] != "_"}


def test_it_takes_the_keywords_of_ipywidgets_and_explains_its_own_traits(widget):
    assert widget.layout.width == "260px"
    assert all(trait.help for trait in own_traits(widget).values())
    for name in set(dir(type(widget))) - set(dir(VBox)):
        if name.startswith("on_"):
            assert "remove" in signature(getattr(widget, name)).parameters


def test_a_misspelt_keyword_is_refused_and_leaves_nothing_behind(make):
    before = live_widgets()
    with pytest.raises(TypeError, match="layuot"):
        make(layuot={})
    assert live_widgets() == before


def test_a_name_that_cannot_change_refuses_to_be_set(widget):
    read_only = {name for name, trait in own_traits(widget).items() if trait.read_only}
    arguments = signature(type(widget).__init__).parameters.keys() - {"self", *widget.traits()}
    for name in (*read_only, *(name for name in arguments if name[0] != "_"), "layuot"):
        with pytest.raises((AttributeError, TraitError), match=name):
            setattr(widget, name, None)


def test_a_saved_notebook_gets_a_small_picture(widget):
    formatter = DisplayFormatter()
    formatter.ipython_display_formatter.enabled = False  # ipywidgets 7 would print the bundle
    bundle, _ = formatter.format(widget)
    assert bundle.keys() == {"text/plain", "image/png", "application/vnd.jupyter.widget-view+json"}
    picture = b64decode(bundle["image/png"])
    assert picture.startswith(b"\x89PNG")
    assert len(picture) < 32_000


@pytest.mark.parametrize("kind", [Campaign, Cards, Regatta])
def test_view_and_over_follow_a_game_and_its_restart(kind):
    game, box, views = kind(seed=1), Checkbox(), []
    dlink((game, "over"), (box, "value"))
    game.observe(lambda change: views.append(change.new), "view")
    game.play(game._table.hint())
    assert views == [game._table.match.view(0)]
    match = game._table.match
    while not match.over:
        match.submit(0, match.hint(0))
    game._resume(match)
    assert (box.value, views[-1]) == (True, match.view(0))
    click(game, "restart")
    assert (box.value, views[-1]) == (False, game._table.match.view(0))
    game.close()


def test_the_arenas_results_can_be_observed():
    arena, seen = Arena(seed=1), []
    arena.observe(lambda change: seen.append(change.new), "results")
    run(arena)
    wait_until(lambda: seen)
    assert seen == [arena.results]
    arena.close()


def test_the_arcades_page_links_both_ways():
    arcade, menu = Arcade(), Dropdown(options=["classic", "rules", "cards"])
    link((menu, "value"), (arcade, "page"))
    menu.value = "rules"
    assert "Rules · " in markup(find(arcade, "rps-navigation"))
    click(arcade, "cards")
    assert menu.value == "cards"
    for wrong in ("chess", "rules/cards"):
        with pytest.raises(TraitError):
            arcade.page = wrong
    arcade.close()
    with pytest.raises(RuntimeError, match="ended"):
        arcade.page = "rules"
    assert arcade.page == "cards"
