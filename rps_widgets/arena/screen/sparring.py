"""A classic game against any entrant."""

from collections.abc import Callable, Mapping

from ipywidgets import Dropdown, VBox

from rps_widgets.games.classic.screen import RpsGame
from rps_widgets.runner.bot_process import THROWS, BotProcess, others_bot
from rps_widgets.runner.records import Entrant, MatchSettings
from rps_widgets.widgets.parts import button, row, styled

HandlerGuard = Callable[[Callable[..., None]], Callable[..., None]]


class Sparring(VBox):
    def __init__(
        self,
        entrants: Mapping[str, Entrant],
        hands: Dropdown,
        guarded: HandlerGuard,
        settings: Callable[[int, int], MatchSettings],  # for these hands and throws
    ) -> None:
        self._entrants, self._hands, self._settings = entrants, hands, settings
        self._game: RpsGame | None = None
        self._bot: BotProcess | None = None
        self._picker = Dropdown(description="Play it yourself", options=list(entrants))
        play = button("Play", guarded(self._start))
        super().__init__([row([self._picker, play], "rps-fields", "rps-sparring")])
        self.add_class("rps-has-keys")

    def stop(self) -> None:
        self.children = self.children[:1]
        for part in (self._game, self._bot):
            if part:
                part.close()
        self._game = self._bot = None

    def _start(self) -> None:
        self.stop()
        entrant, hands = self._entrants[self._picker.value], self._hands.value
        if not entrant.built_in:
            # Even by hand, a submission gets a process: its endless loop must not take the kernel.
            self._bot = others_bot(entrant, self._settings(hands, THROWS))
        self._game = RpsGame(self._bot or entrant.built_in, hands=hands)
        self.children = [*self.children, styled(self._game, "rps-scroll-to")]
