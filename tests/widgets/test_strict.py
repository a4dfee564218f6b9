import pytest

from rps_widgets import RpsGame
from rps_widgets.widgets.screen import Screen
from tests.screens import live_widgets


def test_a_screen_passes_on_the_keywords_of_ipywidgets():
    screen = Screen("Title", print, layout={"width": "260px"})
    assert screen.layout.width == "260px"
    screen.close()


@pytest.mark.parametrize("name", ["layuot", "children", "title"])
def test_a_wrong_keyword_is_named_and_leaves_no_widget_behind(name):
    before = live_widgets()
    with pytest.raises(TypeError, match=f"RpsGame takes no keyword '{name}'.* layout"):
        RpsGame(**{name: 1})
    assert live_widgets() == before


@pytest.mark.parametrize(
    ("name", "why"),
    [("hands", "only at the start"), ("seed", "only at the start"), ("oponent", "no trait")],
)
def test_a_name_that_would_do_nothing_cannot_be_set(name, why):
    game = RpsGame()
    with pytest.raises(AttributeError, match=why):
        setattr(game, name, 5)
    game.close()


def test_a_subclass_may_have_its_own_keywords_and_attributes():
    class Named(RpsGame):
        def __init__(self, name, **kwargs):
            super().__init__(**kwargs)
            self.name = name

    game = Named(name="Ada", hands=5)
    assert game.name == "Ada"
    game.close()
