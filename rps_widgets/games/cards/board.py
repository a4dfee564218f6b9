"""The card game's board: what is selected, and what each button does."""

from markupsafe import Markup

from rps_widgets.engine.board import Board
from rps_widgets.engine.rules import IllegalAction
from rps_widgets.engine.table import Table
from rps_widgets.games.cards import ai, words
from rps_widgets.games.cards.deck import WILD, in_order
from rps_widgets.games.cards.drawing import Drawing
from rps_widgets.games.cards.melds import PHASES, QUICK_PHASES
from rps_widgets.games.cards.plans import best_plan
from rps_widgets.games.cards.state import Action, Add, Discard, Throw, View
from rps_widgets.games.cards.validation import FIRST, need
from rps_widgets.markup import choices, join, press, tag
from rps_widgets.text import sentence


class CardBoard(Board[View]):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._by_suit = self._suit_matters
        self._picked: int | None = None  # a place in the sorted hand
        self._hint = ""
        self._shows_scores = False
        self._before = self.view

    @classmethod
    def settings(cls, options: dict[str, object]) -> Markup:
        seats = {"2": "2 players", "3": "3", "4": "4"}
        lengths = {"False": f"{len(PHASES)} phases", "True": f"Quick: {QUICK_PHASES}"}
        return join(
            choices("set:seats", "Players", seats, options["seats"]),
            choices("set:quick", "Length", lengths, options["quick"]),
        )

    @classmethod
    def summary(cls, options: dict[str, object]) -> str:
        return f"{options['seats']} players{', quick' if options['quick'] else ''}"

    def follow(self) -> None:
        if self.view.hand != self._before.hand:
            self._picked = None
        if self.view.play.sheet != self._before.play.sheet:
            self._shows_scores, self._by_suit = True, self._suit_matters
        self._hint, self._before = "", self.view

    def click(self, verb: str, argument: str) -> None:
        if verb == "scores":
            self._shows_scores = not self._shows_scores
        elif self.view.seat is None or self._shows_scores or self.table.over:
            return
        elif verb == "sort":
            self._by_suit, self._picked = not self._by_suit, None
        elif verb == "pick":
            places = {f"{place}:{card}": place for place, card in enumerate(self._cards)}
            self._picked = None if places.get(argument) == self._picked else places.get(argument)
        elif verb in ("hint", "draw", "lay", "add", "discard", "throw"):
            need(self.view.seat in self.view.to_act, "it is not your turn")
            if verb == "hint":
                self._advise(self.table.hint())
            else:
                self.table.act(self._action(self.view.seat, verb, argument))

    def draw(self) -> list[Markup]:
        drawing, seat = self._drawing, self.view.seat
        if self._shows_scores or self.table.over:
            return [drawing.score_sheet()]
        table = [drawing.others(), drawing.middle(self._hint)]
        if seat is None:
            return [*table, tag("div.buttons", press("scores", "Scores", classes=".button.small"))]
        hand = drawing.hand(self._cards, self._picked)
        return [*table, drawing.own_phase(seat), hand, drawing.moves(seat)]

    def news(self) -> str:
        drawing, play = self._drawing, self.view.play
        if self._shows_scores or self.table.over:
            return drawing.headline()
        if self._hint or self._picked is not None:
            return self._hint or drawing.call()
        if drawing.may("play"):
            just_drew = len(play.places[play.on_turn].deeds) == 1
            return f"You drew {words.named(self.view.hand[-1])}. " * just_drew + drawing.call()
        done = (
            sentence(f"{drawing.name(seat)} {words.deeds(place.deeds)}")
            for seat, place in enumerate(play.places)
            if place.deeds and seat != self.view.seat
        )
        clash = words.challenge(play.clash, drawing.name) if play.clash else ""
        return " ".join([*done, clash, drawing.call()])

    @property
    def _cards(self) -> list[str]:
        return in_order(self.view.hand, self._by_suit)

    @property
    def _suit_matters(self) -> bool:
        return self.view.play.phase(self.view.seat or 0) == PHASES.index(("suit",))

    @property
    def _drawing(self) -> Drawing:
        picked = None if self._picked is None else self._cards[self._picked]
        return Drawing(self.view, self.table.names, self.table.turn, picked)

    def _advise(self, action: Action) -> None:
        self._hint = f"Hint: {words.advice(action)}."
        if isinstance(action, Add | Discard):
            self._picked = self._cards.index(action.card)

    def _action(self, seat: int, verb: str, argument: str) -> object:
        play, card = self.view.play, self._drawing.picked
        if verb in ("draw", "throw"):
            return Throw(argument) if verb == "throw" else {"type": "draw", "source": argument}
        need(play.step == "play", FIRST[play.step])
        if verb == "lay":
            need(not play.has_laid(seat), "you have laid your phase in this round")
            lacking = words.lacking(best_plan(self.view.hand, play.phase(seat)))
            need(not lacking, f"your phase still lacks {lacking}")
            return ai.laying(self.view.hand, play.phase(seat))
        if card is None:
            raise IllegalAction("pick one of your cards first")
        if verb == "discard":
            return Discard(card)
        piles = {str(number): pile for number, pile in enumerate(play.piles)}
        need(argument in piles, "there is no such pile")
        pile = piles[argument]
        low = card == WILD and pile.takes(WILD) and ai.wild_goes_low(pile, self.view.hand)
        return Add(card, int(argument), low)
