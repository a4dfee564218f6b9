"""The part of a screen that is drawn as markup."""

from collections.abc import Sequence
from itertools import zip_longest

from ipywidgets import VBox
from markupsafe import Markup

from rps_widgets.widgets.parts import html


class Stage(VBox):
    """An HTML widget for each region of a scene.

    A region that has not changed is not sent again, so it keeps its animation, the
    focus and whatever was typed into it.
    """

    def __init__(self) -> None:
        super().__init__()
        self.add_class("rps-stage")

    def show(self, regions: Sequence[Markup]) -> None:
        for widget, region in zip_longest(self.children, regions[: len(self.children)]):
            widget.value = str(region or "")
        self.children += tuple(html(str(region)) for region in regions[len(self.children) :])
