"""The card game's board: what is selected, and what each button does."""

from markupsafe import Markup

from rps_widgets.common.markup import SMALL, choices, join, press, tag
from rps_widgets.common.text import sentence
from rps_widgets.engine.board import Board
from rps_widgets.engine.rules import IllegalAction
from rps_widgets.engine.table import Table
from rps_widgets.games.cards import history, score_sheet, words
from rps_widgets.games.cards.deck import in_order
from rps_widgets.games.cards.drawing import Drawing
from rps_widgets.games.cards.melds import PHASES, QUICK_PHASES
from rps_widgets.games.cards.plans import ChosenCards, best_plan
from rps_widgets.games.cards.state import Action, Add, Discard, Event, Lay, Show, View
from rps_widgets.games.cards.validation import WRONG_STEP, need


class CardBoard(Board[View]):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._by_suit = self._suit_matters
        self._picked: int | None = None  # an index into the sorted hand
        self._hint = ""
        self._choice: ChosenCards | None = None
        self._new_events: list[Event] = []
        self._shows_scores = False
        self._rounds_seen = len(self.view.play.sheet)
        self._before = self.view

    @classmethod
    def settings(cls, options: dict[str, object]) -> Markup:
        seats = {"2": "2 players", "3": "3", "4": "4"}
        lengths = {"False": f"{len(PHASES)} phases", "True": f"Quick: {QUICK_PHASES}"}
        rule_sets = {"full": "Full rules", "original": "Original"}
        return join(
            choices("set:rules", "Rules", rule_sets, options["rules"]),
            choices("set:seats", "Players", seats, options["seats"]),
            choices("set:quick", "Length", lengths, options["quick"]),
        )

    @classmethod
    def summary(cls, options: dict[str, object]) -> str:
        rules = ", full rules" * (options["rules"] == "full")
        return f"{options['seats']} players{', quick' if options['quick'] else ''}{rules}"

    def sync(self) -> None:
        view, before = self.view, self._before
        if view.hand != before.hand:
            self._picked = self._choice = None
        if view.play.logged != before.play.logged:
            self._new_events = history.new_to(view.seat, view.play, before.play.logged)
        if view.play.sheet != before.play.sheet:
            self._shows_scores, self._by_suit = True, self._suit_matters
        self._hint, self._before = "", view

    def click(self, verb: str, argument: str) -> None:
        if not self._shows_scores:  # behind the scores, the new round's moves wait to be shown
            self._new_events = []
        if verb == "scores":
            self._shows_scores = not self._shows_scores
            self._rounds_seen = len(self.view.play.sheet)
        elif self.view.seat is None or self._shows_scores or self.table.over:
            return
        elif verb == "sort":
            self._by_suit, self._picked, self._choice = not self._by_suit, None, None
        elif verb == "pick":
            self._pick(argument)
        elif verb == "choose" and self._drawing.can_lay:
            phase = self.view.play.phase(self.view.seat)
            self._choice = None if self._choice else ChosenCards.suggested(self._cards, phase)
            self._picked, self._hint = None, ""
        elif verb == "rearrange" and self._choice:
            self._choice.way += 1
        elif verb in ("hint", "draw", "lay", "add", "discard", "throw"):
            need(self.view.seat in self.view.to_act, "it is not your turn")
            if verb == "hint":
                self._advise(self.table.hint())
            else:
                self.table.act(self._action(self.view.seat, verb, argument))

    def draw(self) -> list[Markup]:
        drawing, seat, play = self._drawing, self.view.seat, self.view.play
        if self._shows_scores or self.table.over:
            unseen = max(len(play.sheet) - self._rounds_seen, 1)
            return [score_sheet.draw(self.view, self.name, unseen)]
        table = [drawing.others(self._new_events), drawing.middle(self._hint, self._new_events)]
        if seat is None:
            table.append(tag("div.moves", press("scores", "Scores", classes=SMALL)))
        else:
            hand = drawing.hand(self._cards, self._picked)
            table += [drawing.own_phase(seat), hand, drawing.moves(seat)]
        return [*table, score_sheet.side_panel(play, self.name)]

    def news(self) -> str:
        drawing, play = self._drawing, self.view.play
        if self._shows_scores or self.table.over:
            return score_sheet.headline(self.view, self.name)
        if self._hint or self._picked is not None:
            return self._hint or drawing.call()
        if drawing.may("play"):
            drew = f"You drew {words.named(self.view.hand[-1])}. " if drawing.just_drew else ""
            return drew + drawing.call()
        done = (
            sentence(f"{self.name(seat)} {words.deeds(status.deeds)}")
            for seat, status in enumerate(play.places)
            if status.deeds and seat != self.view.seat
        )
        clashes = (words.challenge(clash, self.name) for clash in drawing.clashes)
        return " ".join([*done, *clashes, drawing.call()])

    @property
    def _cards(self) -> list[str]:
        return in_order(self.view.hand, self._by_suit)

    @property
    def _suit_matters(self) -> bool:
        return self.view.play.phase(self.view.seat or 0) == PHASES.index(("suit",))

    @property
    def _drawing(self) -> Drawing:
        picked = None if self._picked is None else self._cards[self._picked]
        return Drawing(self.view, self.name, self.table.moment, picked, self._choice)

    def _pick(self, button: str) -> None:
        index = {f"{index}:{card}": index for index, card in enumerate(self._cards)}.get(button)
        if self._choice and index is not None:
            self._choice.toggle(index)
        else:
            self._picked = None if index == self._picked else index

    def _advise(self, action: Action) -> None:
        self._hint, self._choice = f"Hint: {words.advice(action)}.", None
        if isinstance(action, Add | Discard):
            self._picked = self._cards.index(action.card)

    def _action(self, seat: int, verb: str, argument: str) -> object:
        play, card = self.view.play, self._drawing.picked
        if verb in ("draw", "throw"):
            return Show(argument) if verb == "throw" else {"type": "draw", "source": argument}
        need(play.step == "play", WRONG_STEP[play.step])
        if verb == "lay":
            need(not play.has_laid(seat), "you have already laid your phase in this round")
            return self._laying(play.phase(seat))
        if card is None:
            raise IllegalAction("pick one of your cards first")
        if verb == "discard":
            return Discard(card)
        number, _, end = argument.partition(":")
        need(number in map(str, range(len(play.piles))), "there is no such pile")
        return Add(card, int(number), low=end == "low")

    def _laying(self, phase: int) -> Lay:
        choice = self._choice
        plan = choice.plan if choice else best_plan(self.view.hand, phase)
        need(not plan.gaps, f"your phase still lacks {words.lacking(plan)}")
        need(not (choice and choice.spare), f"choose only {len(plan.cards)} cards")
        return Lay(plan.laid)
