"""Labels that are tied to the players' scores."""

from collections.abc import Mapping
from typing import Any

from ipywidgets import Label
from traitlets import link, observe, validate

from rps_widgets.player import Player
from rps_widgets.widgets.bridge import Bridge
from rps_widgets.widgets.part import Part
from rps_widgets.widgets.parts import label, row, styled


class ScoreLabel(Label):
    """Shows a player's score, through a link and nothing else."""

    def __init__(self, player: Player) -> None:
        self._player = player
        super().__init__()
        self._link = link((player, "score"), (self, "value"), transform=(str, int))

    @validate("value")
    def _true_score_only(self, _proposal: object) -> str:
        # A link runs both ways, so a browser that wrote to the label would set the score.
        return str(self._player.score)

    @observe("comm")
    def _unlink_once_closed(self, _change: object) -> None:
        if self.comm is None:  # the player may outlive the label
            self._link.unlink()


class Scoreboard(Part):
    """A caption and a score for each player, as in `Scoreboard({"Ada": Player()})`."""

    def __init__(
        self, players: Mapping[str, Player], *, _bridge: Bridge | None = None, **kwargs: Any
    ) -> None:
        if not isinstance(players, Mapping) or not all(
            isinstance(name, str) and isinstance(player, Player) for name, player in players.items()
        ):
            raise TypeError(f"Scoreboard takes a dict of names and Players, not {players!r:.60}")
        super().__init__(_bridge, **kwargs)
        tallies = [
            row([label(name), styled(ScoreLabel(player), "rps-score")], "rps-tally")
            for name, player in players.items()
        ]
        self._lay_out(tallies, "rps-scoreboard")
