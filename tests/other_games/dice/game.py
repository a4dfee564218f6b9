"""Both seats roll three dice, each at its own pace. The higher sum wins."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from rps_widgets.common.markup import join, pic, primary, tag
from rps_widgets.engine.board import Board
from rps_widgets.engine.game import Game, SoloPages
from rps_widgets.engine.rules import Data, Rules, require

Rolls = tuple[Annotated[int, Meta(ge=1, le=6)], ...]


class Options(Data, frozen=True):
    dice: Annotated[int, Meta(ge=1, le=9)] = 3


class State(Data, frozen=True):
    dice: Annotated[int, Meta(ge=1, le=9)]
    rolls: tuple[Rolls, Rolls] = ((), ())


class View(Data, frozen=True):
    dice: int
    rolls: tuple[Rolls, Rolls]


class DiceRules(Rules):
    max_players = 2
    options_type, state_type, action_type, view_type = Options, State, Literal["roll"], View

    def start(self, options, rng):
        return State(options.dice)

    def seats(self, state):
        return 2

    def to_act(self, state):
        return {seat for seat, rolls in enumerate(state.rolls) if len(rolls) < state.dice}

    def check(self, state, seat, action):
        pass

    def apply(self, state, seat, action, rng):
        rolls = list(state.rolls)
        rolls[seat] += (rng.randint(1, 6),)
        return replace(state, rolls=tuple(rolls))

    def view(self, state, seat):
        return View(state.dice, state.rolls)

    def winners(self, state):
        first, second = map(sum, state.rolls)
        return () if first == second else (int(second > first),)

    def policy(self, view, rng):
        return "roll"

    def audit(self, state):
        require(max(map(len, state.rolls)) <= state.dice, "somebody has rolled too often")


class DiceBoard(Board):
    def draw(self):
        roll = not self.table.over and primary("roll", "Roll", turn=self.table.moment)
        return [join(pic("dice/die", classes=".die"), tag("p", self.news()), roll)]

    def news(self):
        return " against ".join(str(sum(rolls)) for rolls in self.view.rolls)

    def click(self, verb, argument):
        if verb == "roll":
            self.table.act("roll")


class DicePages(SoloPages):
    def front(self, settings, start_buttons):
        return join(tag("h1", "Dice"), start_buttons)

    def introduction(self, settings, options):
        return primary("start", "Start")

    def options_in(self, view):
        return {"dice": view.dice}


def with_a_number_of_dice(state):
    """Version 1 always had three dice, and called its rolls "throws"."""
    return {"dice": 3, "rolls": state["throws"]}


GAME = Game(
    name="dice",
    title="Dice",
    rules=DiceRules(),
    board=DiceBoard,
    manual=["Roll three dice. The higher sum wins.", pic("dice/die")],
    solo=DicePages(),
    migrations=[with_a_number_of_dice],
)
