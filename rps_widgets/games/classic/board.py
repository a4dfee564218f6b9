"""The middle of the screen: the prompt, the hands, the reply, the result and the scores."""

from ipywidgets import Widget

from rps_widgets.common import assets
from rps_widgets.games.classic.history import RESULTS
from rps_widgets.games.classic.referee import Referee
from rps_widgets.games.classic.words import Words
from rps_widgets.widgets.bridge import Bridge
from rps_widgets.widgets.hand_picker import HandPicker
from rps_widgets.widgets.parts import image, label, row
from rps_widgets.widgets.scoreboard import Scoreboard


class Board:
    """The hands are never rebuilt, so changing a setting cannot lose a click or a key press."""

    def __init__(self, referee: Referee, bridge: Bridge) -> None:
        self._referee, self._bridge = referee, bridge
        self._prompt = label("", "rps-prompt")
        self.picker = HandPicker(referee.hands, _bridge=bridge)
        self._reply = image("question", "rps-reply", "rps-reveal")
        self._result = label("", "rps-result", "rps-reveal")
        self._chooses = label("")
        self._computer = row([self._chooses, self._reply], "rps-computer")

    def parts(self, say: Words) -> list[Widget]:
        """Return the widgets from top to bottom, in these words."""
        self._say, self._chooses.value = say, say("computer_chooses")
        self.picker._describe(say.border)
        players = self._referee.human, self._referee.computer
        captioned = dict(zip(say.score_captions(), players, strict=True))
        scores = Scoreboard(captioned, _bridge=self._bridge)
        return [self._prompt, self.picker, self._computer, self._result, scores]

    def draw(self, is_news: bool, reveal: bool) -> None:
        """Show the referee's state. The score labels follow by their links."""
        shown, say = self._referee.round_on_show, self._say
        self._prompt.value = say.prompt()
        self.picker.value = shown.human if shown else None
        if self.picker.disabled != self._referee.is_over:
            self.picker.disabled = self._referee.is_over
        self._reply.value = shown.computer.picture if shown else assets.picture("question")
        self._result.value = say.result()
        caption = say.caption()
        colour = RESULTS[shown.outcome] if shown else ""
        attributes = {
            ".rps-reply": {"alt": say.reply()},
            ".rps-result": {"data-result": colour, "data-caption": caption},
        }
        self._bridge.show(attributes, say.news(caption) if is_news else None, reveal)
