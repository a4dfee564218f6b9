"""The classic game for two people at one screen, as the arcade shows it."""

from rps_widgets.games.classic.screen import RpsGame


class FriendPage(RpsGame):
    def __init__(self) -> None:
        # It has no Exit, which on the dashboard would close the whole arcade.
        super().__init__("friend", controls=["title", "reset"])
        self.add_class("rps-friend")

    def unfinished_work(self) -> str:
        return "your game with a friend" if self.history else ""
