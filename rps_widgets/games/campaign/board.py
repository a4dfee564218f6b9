"""The campaign's board: which scene is on, and what its buttons do."""

from typing import Literal

from markupsafe import Markup

from rps_widgets.common.markup import choices, flag, join, primary, tag
from rps_widgets.common.text import sentence
from rps_widgets.engine.board import Board
from rps_widgets.engine.rules import IllegalAction, hand_number
from rps_widgets.engine.table import Table
from rps_widgets.games.campaign import bout, scenes, words
from rps_widgets.games.campaign.bosses import DIFFICULTIES
from rps_widgets.games.campaign.state import View
from rps_widgets.hands import NAMES, spoken


class CampaignBoard(Board[View]):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._picked: int | None = None
        self._in_spotlight: int | None = None  # the picked hand, until an item takes its place
        self._scene: Literal["meet", "fight", "win"]
        self._scene = "fight" if self.view.run.bout_length else "meet"

    @classmethod
    def settings(cls, options: dict[str, object]) -> Markup:
        rule_sets = {"full": "Full rules", "original": "Original"}
        levels = {str(level): level.capitalize() for level in DIFFICULTIES}
        return join(
            choices("set:rules", "Rules", rule_sets, options["rules"]),
            options["rules"] == "full"
            and choices("set:difficulty", "Difficulty", levels, options["difficulty"]),
        )

    @classmethod
    def summary(cls, options: dict[str, object]) -> str:
        is_full = options["rules"] == "full"
        return f"full rules, {options['difficulty']}" if is_full else "original rules"

    def sync(self) -> None:
        clash, self._in_spotlight = self.view.run.clash, None
        if clash:  # an item leaves the picked hand in place
            self._picked = None
        self._scene = "win" if clash and clash.knockout else "fight"

    def click(self, verb: str, argument: str) -> None:
        if verb == "next":
            self._scene = "meet" if self._scene == "win" else "fight"
        elif self._scene != "fight" or self.table.over:
            return  # a key that was pressed as the scene changed
        elif verb == "pick" and hand_number(argument, len(NAMES)) != self._picked:
            self._picked = self._in_spotlight = hand_number(argument, len(NAMES))
        elif verb == "use":
            self.table.act(argument)
        elif verb in ("go", "pick"):  # a second tap on the picked hand is Go
            if self._picked is None:
                raise IllegalAction("pick a hand first")
            self.table.act(NAMES[self._picked])

    def draw(self) -> list[Markup]:
        run, turn = self.view.run, self.table.moment
        if self.table.over:
            return [scenes.top_bar(run), *scenes.ending(run)]
        if self._scene == "meet":
            return [scenes.top_bar(run), *scenes.meeting(run)]
        if self._scene == "win" and run.clash:
            return [scenes.top_bar(run), *scenes.win(run, run.clash)]
        go = primary("go", "Go", key="G", turn=turn, aria_disabled=flag(self._picked is None))
        return [
            scenes.top_bar(run),
            bout.opponent(run),
            bout.your_health(run),
            bout.spotlight(run, self._in_spotlight, turn),
            bout.hand_buttons(run, self._picked),
            tag("div.go-row", bout.item_buttons(run, turn), go),
            bout.recent(run),
        ]

    def news(self) -> str:
        run = self.view.run
        if self.table.over:
            return " ".join(scenes.end_text(run))
        if self._scene == "meet":
            return f"Meet {words.name(run)}. {words.clue(run)}"
        if self._scene == "win":
            return f"You beat {words.name(run, run.floor - 1)}! Next is {words.name(run)}."
        if self._in_spotlight is not None:
            return f"You picked {spoken(self._in_spotlight)}. Press Go."
        headline, comment = words.report(run)
        theirs = f", theirs {run.opponent_health}" if run.rules == "full" else ""
        return f"{sentence(headline)} {comment} Your health is {run.health}{theirs}."
