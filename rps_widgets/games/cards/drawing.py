"""The card table as one seat sees it."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from rps_widgets.common.markup import NOTHING, SMALL, flag, join, press, primary, tag
from rps_widgets.common.text import counted, sentence
from rps_widgets.engine.board import throw_buttons
from rps_widgets.games.cards import faces, history, replay, words
from rps_widgets.games.cards.deck import CHALLENGE, SUITS, WILD
from rps_widgets.games.cards.melds import PHASES, Pile
from rps_widgets.games.cards.plans import ChosenCards, best_plan
from rps_widgets.games.cards.state import Clash, Event, View
from rps_widgets.hands import TIE, outcome

CARD_KEYS = "1234567890-"


@dataclass
class Drawing:
    view: View
    name: words.Namer
    turn: str
    picked: str | None  # the card that is selected
    choice: ChosenCards | None  # while the player chooses the cards to lay

    def may(self, step: str) -> bool:
        return self.view.seat in self.view.to_act and self.view.play.step == step

    @property
    def lit_piles(self) -> list[int]:
        """The piles that take the selected card."""
        play = self.view.play
        if not (self.picked and self.can_add):
            return []
        return [n for n, pile in play.open_piles(play.on_turn).items() if pile.takes(self.picked)]

    @property
    def can_add(self) -> bool:
        play = self.view.play
        return self.may("play") and play.has_laid(play.on_turn) and not play.has_played_out

    @property
    def clashes(self) -> list[Clash]:
        """The throws of this round's challenges since your last move."""
        _, events = history.split_at_deal(history.since_move_of(self.view.seat, self.view.play))
        return history.clashes_in(events)

    @property
    def can_lay(self) -> bool:
        play = self.view.play
        if not self.may("play") or play.has_laid(play.on_turn):
            return False
        return not best_plan(self.view.hand, play.phase(play.on_turn)).gaps

    @property
    def just_drew(self) -> bool:
        play = self.view.play
        return self.may("play") and len(play.places[play.on_turn].deeds) == 1

    def call(self) -> str:
        """Say whose turn it is, or what to do if it is yours."""
        play = self.view.play
        if self.may("throw"):
            (rival,) = (seat for seat in play.throwers if seat != self.view.seat)
            return f"Throw against {self.name(rival)}. The loser misses a turn."
        if self.may("draw"):
            return "Your turn: draw a card."
        if self.choice:
            return f"Choose the {self.choice.needed} cards to lay."
        if self.can_lay:
            return "You can lay your phase!"
        if self.may("play") and self.picked:
            return "Add it to a lit pile, or discard it." if self.lit_piles else "Discard it?"
        if self.may("play"):
            return f"Pick a card to {'add or ' * self.can_add}discard."
        return f"Waiting for {' and '.join(map(self.name, self.view.to_act))}…"

    def others(self, new_events: Sequence[Event]) -> Markup:
        """The other seats, in the order in which they play after you."""
        seats, own = range(self.view.play.options.seats), self.view.seat
        order = list(seats) if own is None else [*seats[own + 1 :], *seats[:own]]
        return tag("div.others", (self._other(seat, new_events) for seat in order))

    def _other(self, seat: int, new_events: Sequence[Event]) -> Markup:
        play, held = self.view.play, self.view.hand_sizes[seat]
        figures = f"phase {play.phase(seat) + 1} · {counted(held, 'card')}"
        done = words.deeds(play.places[seat].deeds)
        moved, laid = replay.tick_of(new_events, seat), replay.tick_of(new_events, seat, "laid")
        backs = tag("span.backs", style=f"--held:{held}")
        return tag(
            f"section.place{'.on-turn' * (seat in self.view.to_act)}",
            tag("p.place-head", tag("bdi", self.name(seat)), backs, tag("span", figures)),
            done and replay.hidden_until(moved, tag("p.deeds", sentence(done))),
            replay.hidden_until(laid, self._piles(seat)),
        )

    def _piles(self, seat: int) -> Markup:
        numbered = enumerate(self.view.play.piles)
        piles = [self._pile(number, pile) for number, pile in numbered if pile.owner == seat]
        return tag("div.piles", piles) if piles else NOTHING

    def _pile(self, number: int, pile: Pile) -> Markup:
        lit, cards = self.lit_piles, faces.pile_cards(pile)
        key = "A" if lit[:1] == [number] else None

        def button(click: str, classes: str, key: str | None, name: str, shown: object) -> Markup:
            return press(click, shown, classes=classes, key=key, turn=self.turn, aria_label=name)

        if number in lit and self.picked == WILD and len(pile.openings) == 2:
            # Each half of the pile is a button, which puts the wild at that end.
            (high, low), half = pile.openings, len(cards) // 2
            front, rear = [faces.gap(low), *cards[:half]], [*cards[half:], faces.gap(high)]
            return tag(
                "span.pile.two-ends",
                button(f"add:{number}:low", ".pile", key and "Z", f"Wild as {low.rank}", front),
                button(f"add:{number}", ".pile", key, f"Wild as {high.rank}", rear),
            )
        classes = f".pile{'.lit' * (number in lit)}"
        return button(f"add:{number}", classes, key, faces.pile_name(pile), cards)

    def middle(self, note: str, new_events: Sequence[Event]) -> Markup:
        view = self.view
        told = tag("div", tag("h2", self.call()), tag("p", note or self._challenges()))
        slides = replay.slides(new_events, self.name)
        if view.seat in view.play.throwers:
            throws = throw_buttons(len(SUITS), view.own_throw, self.turn)
            return tag("div.felt.challenged", told, throws, slides)
        return tag("div.felt", self._stock(), self._discards(), told, slides)

    def _challenges(self) -> Markup:
        """Return the results of challenges, and a tie only while it is being thrown again."""
        clashes, is_open = self.clashes, bool(self.view.play.throwers)
        if clashes and outcome(*clashes[-1].hands) == TIE:
            return replay.challenge(clashes[-1], self.name)
        decided = (clash for clash in clashes if outcome(*clash.hands) != TIE)
        return join(replay.challenge(clash, self.name, "Before: " * is_open) for clash in decided)

    def _stock(self) -> Markup:
        return press(
            "draw:stock",
            faces.back() if self.view.stock_size else tag("span.card.gap"),
            tag("small", f"Stock {self.view.stock_size}"),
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
            return tag(
                "section.place", tag("p.place-head", heading, tag("span", "✓")), self._piles(seat)
            )
        plan = self.choice.plan if self.choice else best_plan(self.view.hand, phase)
        subject = "Your choice lacks" if self.choice else "You lack"
        lack = f"{subject} {words.lacking(plan)}." if plan.gaps else "You hold it."
        return tag(
            "section.place",
            tag("p.place-head", heading),
            tag("div.plan", faces.plan(plan), self._choosing_buttons()),
            tag("p.deeds", tag("b", lack), " ", words.meanings(*PHASES[phase])),
        )

    def _choosing_buttons(self) -> Markup:
        if self.choice is None and self.can_lay:
            return press("choose", "Choose cards", classes=SMALL, key="C")
        if self.choice and len(self.choice.ways) > 1:
            return press("rearrange", "Rearrange", classes=SMALL, key="R", data_rps_repeat="way")
        return NOTHING

    def hand(self, cards: list[str], picked: int | None) -> Markup:
        play, raised = self.view.play, self.choice.indexes if self.choice else {picked}
        new = cards.index(self.view.hand[-1]) if self.just_drew else None
        buttons = (
            press(
                f"pick:{index}:{card}",
                faces.face(card),
                classes=f".held{'.new' * (index == new)}",
                key=None if self.view.seat in play.throwers else CARD_KEYS[index],
                aria_label=card,
                aria_pressed=flag(index in raised),
            )
            for index, card in enumerate(cards)
        )
        style = f"--held:{max(len(cards), 9)}"
        return tag("div.own-cards", buttons, role="group", aria_label="Your cards", style=style)

    def moves(self, seat: int) -> Markup:
        play = self.view.play
        can_lay, can_discard = self.can_lay, self.may("play") and self.picked
        lay = (primary if can_lay else press)(
            "lay", "Lay phase", key="L", turn=self.turn, aria_disabled=flag(not can_lay)
        )
        discard = (primary if can_discard and not can_lay and not self.lit_piles else press)(
            "discard", "Discard", turn=self.turn, aria_disabled=flag(not can_discard)
        )
        return tag(
            "div.moves",
            not play.has_laid(seat) and lay,
            press("choose", "Cancel", key="Escape") if self.choice else discard,
            press("sort", "Sort", classes=SMALL, key="O"),
            press("hint", "Hint", classes=SMALL, key="H"),
            press("scores", "Scores", classes=SMALL),
        )
