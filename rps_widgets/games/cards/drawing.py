"""The card table as one seat sees it."""

from dataclasses import dataclass

from markupsafe import Markup

from rps_widgets.games.cards import faces, words
from rps_widgets.games.cards.deck import CHALLENGE, SUITS
from rps_widgets.games.cards.melds import PHASES
from rps_widgets.games.cards.plans import best_plan
from rps_widgets.games.cards.state import View
from rps_widgets.markup import NOTHING, flag, grid, hand_row, join, pic, press, primary, tag
from rps_widgets.text import sentence

OUR_OWN = ("cycle", "chain")  # groups that a rummy player has not met


@dataclass
class Drawing:
    view: View
    names: tuple[str, ...]
    turn: int
    picked: str | None  # the card that is selected

    def name(self, seat: int) -> str:
        return "You" if seat == self.view.seat else self.names[seat]

    def may(self, step: str) -> bool:
        return self.view.seat in self.view.to_act and self.view.play.step == step

    @property
    def lit_piles(self) -> list[int]:
        """The piles that take the selected card."""
        play = self.view.play
        if not (self.picked and self.may("play") and play.has_laid(play.on_turn)):
            return []
        return [number for number, pile in enumerate(play.piles) if pile.takes(self.picked)]

    @property
    def can_lay(self) -> bool:
        play = self.view.play
        if not self.may("play") or play.has_laid(play.on_turn):
            return False
        return not best_plan(self.view.hand, play.phase(play.on_turn)).gaps

    def call(self) -> str:
        """Say whose turn it is, and on your own what to do."""
        play = self.view.play
        if self.may("throw"):
            (rival,) = (seat for seat in play.throwers if seat != self.view.seat)
            return f"Throw against {self.name(rival)}. The loser misses a turn."
        if self.may("draw"):
            return "Your turn: draw a card."
        if self.can_lay:
            return "You can lay your phase!"
        if self.may("play") and self.picked:
            return "Add it to a lit pile, or discard it." if self.lit_piles else "Discard it?"
        if self.may("play"):
            return f"Pick a card to {'add or ' * play.has_laid(play.on_turn)}discard."
        return f"Waiting for {' and '.join(map(self.name, self.view.to_act))}…"

    def others(self) -> Markup:
        """The other seats, in the order in which they play after you."""
        seats, own = range(len(self.names)), self.view.seat
        order = list(seats) if own is None else [*seats[own + 1 :], *seats[:own]]
        return tag("div.others", map(self._other, order))

    def _other(self, seat: int) -> Markup:
        play, held = self.view.play, self.view.hand_sizes[seat]
        figures = f"phase {play.phase(seat) + 1} · {held} card{'s' * (held != 1)}"
        done = words.deeds(play.places[seat].deeds)
        return tag(
            f"section.place{'.on-turn' * (seat in self.view.to_act)}",
            tag("p.place-head", tag("bdi", self.name(seat)), tag("span", figures)),
            done and tag("p.deeds", sentence(done)),
            self._piles(seat),
        )

    def _piles(self, seat: int) -> Markup:
        lit = self.lit_piles
        piles = [
            press(
                f"add:{number}",
                faces.pile_cards(pile),
                classes=f".pile{'.lit' * (number in lit)}",
                key="A" if lit[:1] == [number] else None,
                turn=self.turn,
                aria_label=faces.pile_name(pile),
            )
            for number, pile in enumerate(self.view.play.piles)
            if pile.owner == seat
        ]
        return tag("div.piles", piles) if piles else NOTHING

    def middle(self, note: str) -> Markup:
        view, clash = self.view, self.view.play.clash
        told = join(
            tag("h2", self.call()), tag("p", note or (clash and words.challenge(clash, self.name)))
        )
        if view.seat in view.play.throwers:
            has_thrown = not self.may("throw")
            throws = hand_row(len(SUITS), "throw", view.own_throw, self.turn, disabled=has_thrown)
            return tag("div.felt.challenged", tag("div", told), throws)
        return tag("div.felt", self._stock(), self._discards(), tag("div", told))

    def _stock(self) -> Markup:
        back = tag("span.card.back", pic("cards/back"))
        return press(
            "draw:stock",
            back,
            tag("small", "Stock"),
            classes=f".stack{'.lit' * self.may('draw')}",
            key="S",
            turn=self.turn,
            aria_label=f"Stock, {self.view.stock_size} cards",
        )

    def _discards(self) -> Markup:
        top, playing = self.view.top_discard, self.may("play")
        lit = bool(self.picked) if playing else self.may("draw") and top != CHALLENGE
        return press(
            "discard" if playing else "draw:discards",
            faces.face(top) if top else tag("span.card.gap"),
            tag("small", "Discards"),
            classes=f".stack{'.lit' * lit}",
            key="D",
            turn=self.turn,
            aria_label=f"Discards, with {words.named(top) if top else 'nothing'} on top",
        )

    def own_phase(self, seat: int) -> Markup:
        play = self.view.play
        phase = play.phase(seat)
        heading = tag("b", f"Your phase {phase + 1}: {words.PHASE_NAMES[phase]}")
        if play.has_laid(seat):
            return tag("section.place", tag("p.place-head", heading, "✓ laid"), self._piles(seat))
        plan, kind = best_plan(self.view.hand, phase), PHASES[phase][0]
        meaning = f"{words.GROUPS[kind]} is {words.MEANINGS[kind].lower()}"
        lack = f"You lack {words.lacking(plan)}." if plan.gaps else "You hold it."
        return tag(
            "section.place",
            tag("p.place-head", heading),
            faces.plan(plan),
            tag("p.deeds", tag("b", lack), kind in OUR_OWN and f" {sentence(meaning)}"),
        )

    def hand(self, cards: list[str], picked: int | None) -> Markup:
        play = self.view.play
        just_drew = self.may("play") and len(play.places[play.on_turn].deeds) == 1
        new = cards.index(self.view.hand[-1]) if just_drew else None
        buttons = (
            press(
                f"pick:{place}:{card}",
                faces.face(card),
                classes=f".held{'.new' * (place == new)}",
                key=None if self.view.seat in play.throwers else str(place + 1),
                aria_label=card,
                aria_pressed=flag(place == picked),
            )
            for place, card in enumerate(cards)
        )
        return tag("div.own-cards", buttons, role="group", aria_label="Your cards")

    def moves(self, seat: int) -> Markup:
        play, small = self.view.play, ".button.small"
        can_lay, can_discard = self.can_lay, self.may("play") and self.picked
        lay = (primary if can_lay else press)(
            "lay", "Lay phase", key="L", turn=self.turn, aria_disabled=flag(not can_lay)
        )
        discard = (primary if can_discard and not can_lay and not self.lit_piles else press)(
            "discard", "Discard", turn=self.turn, aria_disabled=flag(not can_discard)
        )
        return tag(
            "div.moves",
            tag("div.buttons", not play.has_laid(seat) and lay, discard),
            tag(
                "div.buttons",
                press("sort", "Sort", classes=small, key="O"),
                press("hint", "Hint", classes=small, key="H"),
                press("scores", "Scores", classes=small),
            ),
        )

    def headline(self) -> str:
        """Say how the game or the last round ended."""
        play = self.view.play
        if play.winners:
            alone = play.winners != (self.view.seat,) and len(play.winners) == 1
            return f"{' and '.join(map(self.name, play.winners))} win{'s' * alone}!"
        if not play.sheet:
            return "No round is finished yet"
        out = min(range(len(self.names)), key=lambda seat: play.sheet[-1][seat].points)
        return f"{self.name(out)} went out in round {len(play.sheet)}"

    def score_sheet(self) -> Markup:
        play, seats = self.view.play, range(len(self.names))
        rounds = [
            (number, *(f"{score.points}{' ✓' * score.laid}" for score in scores))
            for number, scores in enumerate(play.sheet, start=1)
        ]
        totals = [
            ("Points", *(tag("b", play.points(seat)) for seat in seats)),
            ("Phases", *(tag("b", f"{play.phase(seat)}/{play.options.phases}") for seat in seats)),
        ]
        names = (tag("bdi", self.name(seat)) for seat in seats)
        return tag(
            "div.panel.score-sheet",
            bool(play.winners) and pic("trophy"),
            tag("h2", self.headline()),
            grid(("Round", *names), rounds + totals, "Score sheet"),
            tag("small.soft", "✓ laid the phase. Fewer points break a tie."),
            self.view.seat in self.view.to_act
            and tag("p", tag("b", f"Round {len(play.sheet) + 1} is waiting for you.")),
            not play.winners and primary("scores", "Play on"),
        )
