"""The regatta's board: the race, the table between legs, and the podium."""

from markupsafe import Markup

from rps_widgets.common.markup import flag, join, press, tag, tile
from rps_widgets.engine.board import Board
from rps_widgets.engine.table import Table
from rps_widgets.games.regatta import drawing, helm, manual, scenes, words
from rps_widgets.games.regatta.difficulty import LEVELS, stepped
from rps_widgets.games.regatta.river import REACHES
from rps_widgets.games.regatta.rowing import standing_of
from rps_widgets.games.regatta.state import BUILDS, STEERS, Options, Order, View

RIVER_LEGEND = tag("aside.beside.tutorial", manual.OBSTACLES, manual.POWER_UPS)


class RegattaBoard(Board[View]):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.sync()

    @classmethod
    def settings(cls, options: dict[str, object]) -> Markup:
        chosen = Options(**options)  # type: ignore[arg-type]  # they have been checked
        return join(_boats(chosen), _difficulty(chosen))

    @classmethod
    def summary(cls, options: dict[str, object]) -> str:
        return "{difficulty}, in the {boat}".format_map(options)

    def sync(self) -> None:
        self._hint: Order | None = None
        self._between_legs = self.view.leg > 0 and self.view.boat.reach == 0
        self._has_moved = True

    def click(self, verb: str, argument: str) -> None:
        self._has_moved = False  # a click that only redraws must not play the last move again
        if verb == "next":
            self._between_legs = False
        elif self._between_legs or self.table.over:
            return  # a key that was pressed as the leg ended
        elif verb == "sprint":
            self.toggles["sprint"] = not self._sprinting
        elif verb == "captions":
            self.toggles["captions"] = not self._has_captions
        elif verb == "hint":
            self._hint = self.table.hint()
        elif verb in STEERS:
            self.table.act({"steer": verb, "hand": argument, "sprint": self._sprinting})

    def draw(self) -> list[Markup]:
        view = self.view
        if self.table.over or self._between_legs:
            scene = scenes.podium if self.table.over else scenes.interval
            return [helm.top_bar(view, None), scene(view)]
        buttons = helm.Helm(
            view, self.table.moment, self._sprinting, self._has_captions, self._hint
        )
        # Each changed region costs a message, so the parts that change every turn are one region.
        race = tag(
            "div.race",
            helm.positions(view),
            drawing.river(view, glides=self._has_moved),
            helm.gauges(view.boat, self._sprinting),
            tag("p.stroke", self._report()),
            buttons.draw(),
        )
        return [helm.top_bar(view, self._has_captions), race, RIVER_LEGEND]

    def news(self) -> str:
        view = self.view
        if self.table.over or self._between_legs:
            return f"{scenes.verdict(view)} {scenes.last_move(view)}"
        place = words.PLACES[standing_of(view.seat, view.boats).place]
        return f"{self._report()} Reach {view.boat.reach} of {REACHES}, {place}."

    @property
    def _sprinting(self) -> bool:
        return self.toggles.get("sprint", False)

    @property
    def _has_captions(self) -> bool:
        return self.toggles.get("captions", self.view.difficulty == "easy")

    def _report(self) -> str:
        if self._hint:
            return words.hint(self._hint, self._sprinting)
        warning = words.warning(self.view, self._sprinting)
        return f"{words.report(self.view.boat.last)} {warning}".strip()


def _boats(chosen: Options) -> Markup:
    buttons = (tile(f"set:boat:{kind}", f"regatta/{kind}", kind == chosen.boat) for kind in BUILDS)
    build = BUILDS[chosen.boat]._asdict()
    figures = " · ".join(f"{name.capitalize()} {value:.0%}" for name, value in build.items())
    return join(
        tag("div.hand-row.fleet", buttons, role="group", aria_label="Boat"),
        tag("p", words.BOATS[chosen.boat], tag("small.soft.figures", figures)),
    )


def _difficulty(chosen: Options) -> Markup:
    def step(steps: int, caption: str, name: str) -> Markup:
        level = stepped(chosen.difficulty, steps)
        at_the_end = flag(level == chosen.difficulty)
        return press(
            f"set:difficulty:{level}",
            caption,
            aria_label=name,
            aria_disabled=at_the_end,
            data_rps_repeat=name,
        )

    level = LEVELS[chosen.difficulty]
    figures = (
        f"{level.obstacles} to {level.obstacles * level.growth} obstacles and {level.power_ups} "
        f"power-ups a leg. Rivals reach {level.top_speed:.0%} of your sprint."
    )
    name = tag("b", chosen.difficulty.capitalize())
    return join(
        tag("div.stepper", step(-1, "◀", "Easier"), name, step(1, "▶", "Harder")),
        tag("small.soft.figures", figures),
    )
