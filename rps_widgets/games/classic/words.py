"""What the classic game says, in its own phrases or in those of `words`."""

import re
from collections.abc import Mapping
from functools import lru_cache

from markupsafe import Markup

from rps_widgets.common.markup import tag
from rps_widgets.common.text import capitalized
from rps_widgets.games.classic.friend import Friend
from rps_widgets.games.classic.history import RESULTS, Round
from rps_widgets.games.classic.phrases import PHRASES
from rps_widgets.games.classic.referee import Referee
from rps_widgets.hands import FIVE, Hand, Hands

BLANK = re.compile(r"\{(\w+)\}")
FRIENDS_OWN = {key.removeprefix("friend_") for key in PHRASES if key.startswith("friend_")}
MAX_TITLE_LENGTH, MAX_RULES_SHOWN = 40, 5


class Words:
    """Puts a referee's game into words. Call it with a phrase's key, and what fills its blanks."""

    def __init__(self, referee: Referee, own: Mapping[str, str]) -> None:
        self._referee = referee
        self._phrases = {**PHRASES, **_phrases_for(referee.hands), **own}

    def __call__(self, key: str, **blanks: object) -> str:
        if key in FRIENDS_OWN and self._friend:
            key = f"friend_{key}"
            blanks |= {name: self(name) for name in ("player_1", "player_2")}
        phrase = self._phrases[key]
        return _template(phrase).format_map(blanks) if blanks else phrase

    @property
    def _friend(self) -> Friend | None:
        opponent = self._referee.opponent
        return opponent if isinstance(opponent, Friend) else None

    def hand(self, hand: Hand) -> str:
        """Return a hand's name as it stands in a sentence."""
        name = str(hand)
        return self._phrases[name] if name in FIVE.names else name

    def hand_label(self, hand: Hand) -> str:
        return capitalized(self.hand(hand))

    def border(self, hand: Hand) -> dict[str, str]:
        """Return the attributes that the stylesheet and screen readers take a hand's text from."""
        texts = {"aria-label": self.hand_label(hand), "data-you": self("you")}
        # Between friends, a double tap must not throw for both.
        return texts | {"data-rps-repeat": "" if self._friend else "hand"}

    def score_captions(self) -> tuple[str, str]:
        """Return two captions that differ, if only by a space: they are the keys of a dict."""
        own, other = self("your_score"), self("computer_score")
        return own, f"{other} " if own == other else other

    def title(self) -> str:
        hands = list(self._referee.hands.members)
        named = hands[:3] if self._referee.hands.is_built_in else hands
        return self("title", hands=", ".join(map(self.hand_label, named)))

    def prompt(self) -> str:
        if self._referee.is_over:
            return self("over", score=self.score())
        if self._friend and self._friend.is_waiting:
            names, seat = (self("player_1"), self("player_2")), self._friend.seat_to_throw
            return self("waiting", thrown=names[1 - seat], next=names[seat])
        if self._referee.first_to:
            return self("prompt_first_to", first_to=self._referee.first_to)
        return self("prompt")

    def result(self) -> str:
        last = self._referee.round_on_show
        return self(RESULTS[last.outcome]) if last else ""

    def reply(self) -> str:
        last = self._referee.round_on_show
        return self.hand_label(last.computer) if last else self("question_mark")

    def caption(self) -> str:
        """Return the line under the result. Its number tells two identical rounds apart."""
        referee, last = self._referee, self._referee.round_on_show
        if last is None:
            return ""
        number, limit = len(referee.rounds), referee.max_rounds
        key = "round_of" if limit and number <= limit else "round"
        line = self(key, round=number, rounds=limit, verdict=self._verdict(last))
        return self("last_round", round=line) if referee.first_to and referee.is_over else line

    def news(self, caption: str) -> str:
        """Return what a screen reader says after a throw or a reset."""
        if self._referee.opponent.is_waiting:
            return self.prompt()
        story = f"{caption}. {self.result()}" if self._referee.rounds else self("new_game")
        return f"{story} {self.prompt() if self._referee.is_over else self.score() + '.'}"

    def score(self) -> str:
        return self("score", human=self._referee.human.score, computer=self._referee.computer.score)

    def rules(self) -> Markup:
        """Return what each hand beats, and what it pays. A long list starts folded."""
        hands = self._referee.hands
        lines = tag("ul", map(self._rule, hands.members))
        is_open = len(hands) <= MAX_RULES_SHOWN
        return tag("details", tag("summary", self("rules")), lines, open="" if is_open else None)

    def _rule(self, hand: Hand) -> Markup:
        beaten = ", ".join(self.hand(other) for other in type(hand) if hand.win(other))
        pay = hand.hands.pays[hand.value]
        return tag(
            "li",
            tag("b", tag("bdi", self.hand_label(hand))),
            f" {self('rule_beats')} ",
            tag("bdi", beaten or self("rule_nothing")),
            pay > 1 and tag("em", f" {self('rule_points', points=pay)}"),
        )

    def _verdict(self, played: Round) -> str:
        own, other = self.hand(played.human), self.hand(played.computer)
        if played.human is played.computer:
            return self("both_threw", hand=own)
        if not (gain := played.gain):
            return self("ties_with", hand=own, other=other)
        winner, loser = (own, other) if gain > 0 else (other, own)
        points = abs(gain)
        key = "beats_for" if points > 1 else "beats"
        return self(key, winner=winner, loser=loser, points=points)


@lru_cache
def _template(phrase: str) -> str:
    """Double each brace that is only text, or `str.format` would fail on it.

    >>> _template("{you} :-}")
    '{you} :-}}'
    """
    return BLANK.sub(r"\1", phrase.replace("{", "{{").replace("}", "}}"))


def _phrases_for(hands: Hands) -> dict[str, str]:
    """Return the phrases that differ for a user's own hands."""
    if hands.is_built_in:
        return {}
    phrases = {"up_note": "Up is a hand that beats your last one."}
    if len(", ".join(hands.names)) > MAX_TITLE_LENGTH:
        phrases["title"] = f"Play with {len(hands)} hands!"
    return phrases
