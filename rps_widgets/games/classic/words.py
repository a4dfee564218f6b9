"""What the classic game says."""

from rps_widgets.games.classic.referee import Referee
from rps_widgets.hands import LOSS, TIE, WIN, verdict

NAME = "Rock, paper, scissors"
VERDICTS = {TIE: "It's a Tie!", WIN: "Player Wins!", LOSS: "Computer Wins!"}


def prompt(referee: Referee) -> str:
    if referee.is_over:
        return f"The game is over. {score(referee)}."
    return "Choose your method of destruction:"


def caption(referee: Referee) -> str:
    """Return the line under the result. Its number tells two like rounds apart."""
    last = referee.last_round
    if last is None:
        return ""
    of_all = f" of {referee.most_rounds}" if referee.most_rounds else ""
    return f"Round {len(referee.rounds)}{of_all}: {verdict(last.human.value, last.computer.value)}"


def news(referee: Referee) -> str:
    """Return what a screen reader says after a round or a reset."""
    last = referee.last_round
    story = f"{caption(referee)}. {VERDICTS[last.outcome]}" if last else "New game."
    return f"{story} {prompt(referee) if referee.is_over else score(referee) + '.'}"


def score(referee: Referee) -> str:
    return f"You {referee.human.score}, computer {referee.computer.score}"


def goodbye(referee: Referee) -> str:
    return f"Goodbye!\nThanks for playing.\n{score(referee)}."
