"""The duel's board."""

from markupsafe import Markup

from rps_widgets.common.markup import NOTHING, choices, join, pic, tag
from rps_widgets.engine.board import Board, throw_buttons
from rps_widgets.games.duel.rules import View
from rps_widgets.hands import LOSS, NAMES, TIE, WIN, outcome, spoken, verdict


class DuelBoard(Board[View]):
    @classmethod
    def settings(cls, options: dict[str, object]) -> Markup:
        goals = {"1": "First to 1", "3": "3", "5": "5", "10": "10"}
        return join(
            choices("set:hands", "Hands", {"3": "3 hands", "5": "5 hands"}, options["hands"]),
            choices("set:first_to", "Wins needed", goals, options["first_to"]),
        )

    @classmethod
    def summary(cls, options: dict[str, object]) -> str:
        return "{hands} hands, first to {first_to}".format_map(options)

    def click(self, verb: str, argument: str) -> None:
        if verb == "throw" and self._may_throw:
            self.table.act(argument)

    def draw(self) -> list[Markup]:
        view, (left, right) = self.view, self._sides
        versus = tag("div.versus", tag("b", "vs"), f"first to {view.score.options.first_to}")
        buttons = NOTHING
        if view.seat is not None and not self.table.over:
            buttons = throw_buttons(view.score.options.hands, view.own_throw, self.table.moment)
        return [
            tag("div.duellists", self._duellist(left), versus, self._duellist(right)),
            self._last_round(),
            tag("div.call", tag("h2", self._call())),
            buttons,
        ]

    def news(self) -> str:
        wins = ", ".join(f"{self.name(seat)} {self.view.score.wins[seat]}" for seat in self._sides)
        return f"{self._result()} {wins}. {self._call()}"

    @property
    def _may_throw(self) -> bool:
        return self.view.seat is not None and self.view.own_throw is None and not self.table.over

    @property
    def _sides(self) -> tuple[int, int]:
        """Return the seats from left to right: your own comes first."""
        return (1, 0) if self.view.seat == 1 else (0, 1)

    def _duellist(self, seat: int) -> Markup:
        sealed = self.view.has_thrown[seat]
        state = "" if self.table.over else "✓ sealed" if sealed else "choosing…"
        return tag(
            "div.duellist",
            tag("bdi", self.name(seat)),
            tag("b.wins", self.view.score.wins[seat]),
            tag(f"span.seal{'.sealed' * sealed}", state),
        )

    def _last_round(self) -> Markup:
        throws = self.view.score.throws
        if not throws:
            return tag("div.opened", pic("question"), pic("question"), tag("p"))
        left, right = (throws[-1][seat] for seat in self._sides)
        return tag(
            "div.opened",
            pic(NAMES[left], spoken(left), ".beaten" * (outcome(left, right) == LOSS)),
            pic(NAMES[right], spoken(right), ".beaten" * (outcome(left, right) == WIN)),
            tag("p", self._result()),
        )

    def _result(self) -> str:
        score = self.view.score
        if not score.throws:
            return ""
        result, how = outcome(*score.throws[-1]), verdict(*score.throws[-1])
        if result == TIE:
            return f"Round {score.rounds}: {how}."
        scorer = 0 if result == WIN else 1
        name = "you" if scorer == self.view.seat else self.name(scorer)
        return f"Round {score.rounds}: {how}. A point for {name}."

    def _call(self) -> str:
        winner = self.view.score.winner
        if winner is not None:
            return "You win the duel!" if winner == self.view.seat else f"{self.name(winner)} wins!"
        if self._may_throw:
            return "Throw your hand"
        awaited = [self.name(seat) for seat in self._sides if not self.view.has_thrown[seat]]
        return f"Waiting for {' and '.join(awaited)}…"
