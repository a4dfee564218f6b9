"""What the classic game says."""

from markupsafe import Markup

from rps_widgets.common.markup import tag
from rps_widgets.common.text import capitalized
from rps_widgets.games.classic.referee import Referee
from rps_widgets.hands import LOSS, THREE, TIE, WIN, Hands

NAME = "Rock, paper, scissors"
VERDICTS = {TIE: "It's a Tie!", WIN: "Player Wins!", LOSS: "Computer Wins!"}
MAX_TITLE_LENGTH, MAX_RULES_SHOWN = 40, 5


def title(hands: Hands) -> str:
    names = ", ".join(map(capitalized, (THREE if hands.is_built_in else hands).names))
    return f"Play {names}!" if len(names) <= MAX_TITLE_LENGTH else f"Play with {len(hands)} hands!"


def rules(hands: Hands) -> Markup:
    """Return what each hand beats, and what it pays. A long list starts folded."""

    def line(hand: int) -> Markup:
        beaten = ", ".join(map(hands.spoken, hands.beaten_by(hand))) or "nothing"
        pay = hands.pays[hand] > 1 and tag("em", f" for {hands.pays[hand]} points")
        return tag(
            "li",
            tag("b", tag("bdi", capitalized(hands.names[hand]))),
            " beats ",
            tag("bdi", beaten),
            pay,
        )

    lines = tag("ul", map(line, range(len(hands))))
    is_open = len(hands) <= MAX_RULES_SHOWN
    return tag("details", tag("summary", "What beats what"), lines, open="" if is_open else None)


def prompt(referee: Referee) -> str:
    if referee.is_over:
        return f"The game is over. {score(referee)}."
    if referee.first_to:
        return f"First to {referee.first_to}. Choose your hand:"
    return "Choose your method of destruction:"


def caption(referee: Referee) -> str:
    """Return the line under the result. Its number tells two like rounds apart."""
    last = referee.last_round
    if last is None:
        return ""
    of_all = f" of {referee.max_rounds}" if referee.max_rounds else ""
    ending = ". That ends the game" if referee.first_to and referee.is_over else ""
    verdict = referee.hands.verdict(last.human.value, last.computer.value)
    return f"Round {len(referee.rounds)}{of_all}: {verdict}{ending}"


def news(referee: Referee) -> str:
    """Return what a screen reader says after a round or a reset."""
    last = referee.last_round
    story = f"{caption(referee)}. {VERDICTS[last.outcome]}" if last else "New game."
    return f"{story} {prompt(referee) if referee.is_over else score(referee) + '.'}"


def score(referee: Referee) -> str:
    return f"You {referee.human.score}, computer {referee.computer.score}"


def goodbye(referee: Referee) -> str:
    return f"Goodbye!\nThanks for playing.\n{score(referee)}."
