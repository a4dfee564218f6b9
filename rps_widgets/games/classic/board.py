"""The middle of the screen: the prompt, the hands, the reply, the result and the scores."""

from rps_widgets.common import assets
from rps_widgets.games.classic.history import RESULTS
from rps_widgets.games.classic.referee import Referee
from rps_widgets.games.classic.words import Words
from rps_widgets.widgets.bridge import Bridge
from rps_widgets.widgets.hand_picker import HandPicker
from rps_widgets.widgets.parts import image, label, row
from rps_widgets.widgets.scoreboard import Scoreboard


class Board:
    def __init__(self, referee: Referee, say: Words, bridge: Bridge) -> None:
        self._referee, self._say, self._bridge = referee, say, bridge
        self.prompt = label("", "rps-prompt")
        self.picker = HandPicker(referee.hands, _bridge=bridge)
        self.picker._describe(say.border)
        self._reply = image("question", "rps-reply", "rps-reveal")
        self._result = label("", "rps-result", "rps-reveal")
        computer = row([label(say("computer_chooses")), self._reply], "rps-computer")
        players = dict(zip(say.score_captions(), (referee.human, referee.computer), strict=True))
        self.parts = [self.picker, computer, self._result, Scoreboard(players, _bridge=bridge)]

    def draw(self, news: str | None, reveal: bool) -> None:
        """Show the referee's state. The score labels follow by their links."""
        shown, say = self._referee.round_on_show, self._say
        self.prompt.value = say.prompt()
        self.picker.value = shown.human if shown else None
        self.picker.disabled = self._referee.is_over
        self._reply.value = (
            self._referee.hands.picture(shown.computer.value)
            if shown
            else assets.picture("question")
        )
        self._result.value = say.result()
        colour = RESULTS[shown.outcome] if shown else ""
        attributes = {
            ".rps-reply": {"alt": say.reply()},
            ".rps-result": {"data-result": colour, "data-caption": say.caption()},
        }
        self._bridge.show(attributes, news, reveal)
