"""Labels that are tied to the players' scores."""

from ipywidgets import HBox, Label
from traitlets import link, validate

from rps_widgets.player import Player
from rps_widgets.widgets.parts import label, row, styled


class ScoreLabel(Label):
    """Shows a player's score, through a link and nothing else."""

    def __init__(self, player: Player) -> None:
        self._player = player
        super().__init__()
        self.link = link((player, "score"), (self, "value"), transform=(str, int))

    @validate("value")
    def _true_score_only(self, _proposal: object) -> str:
        # A link runs both ways, so a browser that wrote to the label would set the score.
        return str(self._player.score)


class Scoreboard(HBox):
    """A caption and a score for each player."""

    def __init__(self, players: dict[str, Player]) -> None:
        self._scores = [styled(ScoreLabel(player), "rps-score") for player in players.values()]
        pairs = zip(players, self._scores, strict=True)
        super().__init__([row([label(caption), score], "rps-tally") for caption, score in pairs])
        self.add_class("rps-scoreboard")

    def unlink(self) -> None:
        """Remove the links to the players, who may outlive the screen."""
        while self._scores:
            self._scores.pop().link.unlink()
