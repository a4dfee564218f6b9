"""What a link to the lobby opens on the static site."""

from rps_widgets.common.markup import join, tag
from rps_widgets.widgets.screen import Screen
from rps_widgets.widgets.stage import Stage

WHY = "Online tables need a server, and this site has none. You can still play a friend here."


class NoServerPage(Screen):
    _stylesheets = ("stage", "pages")

    def __init__(self) -> None:
        super().__init__("Play online", {}, lambda _click: None)
        self.add_class("rps-no-server")
        stage = Stage()
        stage.show([join(tag("h1", "Play online"), tag("p", WHY))])
        self._lay_out([stage])
