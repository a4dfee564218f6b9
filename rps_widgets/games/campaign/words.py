"""The campaign's texts."""

from typing import NamedTuple

from rps_widgets.common.text import sentence
from rps_widgets.games.campaign.bosses import COFFEE_HEALTH, Item
from rps_widgets.games.campaign.state import Clash, ItemUsed, Run
from rps_widgets.hands import LOSS, TIE, outcome, verdict


class Character(NamedTuple):
    name: str
    line: str
    habit: str
    clue: str  # Normal and Hard show this instead of the habit


CHARACTERS = {
    "intern": Character(
        "the Intern",
        "“Four coffees, three reports, and now this. I'm learning so much!”",
        "He learns by doing whatever you just did.",
        "He is here to learn, and he never takes his eyes off you.",
    ),
    "salaryman": Character(
        "the Salaryman",
        "“Is it Tuesday? It was Tuesday when I sat down.”",
        "He works through the hands as through his in-tray: one after the other.",
        "He has not looked up in years. He has his routine.",
    ),
    "manager": Character(
        "the Manager",
        "“I have some feedback on that. And on your feedback.”",
        "She always knows what would have beaten your last idea.",
        "She is always right, and always one meeting too late.",
    ),
    "bodyguard": Character(
        "the Bodyguard",
        "“Nobody gets past. And nobody wakes the chick.”",
        "Once he has taken a position, he hates to leave it.",
        "He was not hired for his imagination.",
    ),
    "bossu": Character(
        "the Bossu",
        "“Do sit down. Not there: that is the cat's chair.”",
        "She takes up your ideas as her own, two throws later.",
        "She has a long memory, and no ideas of her own.",
    ),
}
CHAMPION_CLUE = "She has no habit. She has been studying yours since the lobby."

ITEMS: dict[Item, tuple[str, str]] = {
    "coffee": ("Coffee", f"restores {COFFEE_HEALTH} health"),
    "hr": ("HR", "blocks the next hit"),
    "second-chance": (
        "Second chance",
        "undoes the throw you just lost, or is used automatically to stop a knockout",
    ),
}

COMFORT = (
    "Straighten your tie and go again.",
    "Call it a learning opportunity.",
    "That one won't go in the minutes.",
    "Even the bonsai took forty years.",
    "Deep breath. The next one is yours.",
    "A setback, not a resignation.",
)


def name(run: Run, floor: int | None = None) -> str:
    return CHARACTERS[run.balance.bosses[run.floor if floor is None else floor].key].name


def clue(run: Run) -> str:
    if run.meets_champion:
        return CHAMPION_CLUE
    if not run.opponent.habit:
        return ""
    character = CHARACTERS[run.opponent.key]
    return character.habit if run.difficulty == "easy" else f"Clue: {character.clue}"


def report(run: Run) -> tuple[str, str]:
    """Return a headline and a comment on what happened last in this bout."""
    last = run.last
    if isinstance(last, ItemUsed):
        effect = (
            f"You regain {last.healed} health."
            if last.healed
            else "The next hit on you is blocked."
        )
        return f"{ITEMS[last.item][0]}!", effect
    if last is None or not run.bout_length:
        return "Pick a hand", clue(run) or "One win is all you need."
    result, how = outcome(last.yours, last.theirs), sentence(verdict(last.yours, last.theirs))
    if result == TIE:
        return "Draw! Try again", how
    if result == LOSS:
        return _loss_headline(last), f"{how} {COMFORT[len(run.throws) % len(COMFORT)]}"
    weakness = f" That is {name(run)}'s weakness." if last.bonus else ""
    return f"{'Critical hit' if last.critical else 'A hit'} for {last.damage}!", how + weakness


def _loss_headline(clash: Clash) -> str:
    if clash.saved_by:
        return "HR steps in!" if clash.saved_by == "hr" else "Saved by your second chance!"
    kind = "Critical! " if clash.critical else "Strong hand! " if clash.bonus else ""
    return f"{kind}You lose {clash.damage}"


def knockout(run: Run, clash: Clash) -> str:
    """Describe the throw that beat an opponent."""
    how = sentence(verdict(clash.yours, clash.theirs))
    if run.rules == "original":
        return how
    return f"{how} A {'critical ' * clash.critical}hit for {clash.damage} is the knockout."


def final_blow(clash: Clash) -> str:
    """Describe the throw that ended a run."""
    kind = "A critical hit" if clash.critical else "Their strong hand" if clash.bonus else "The hit"
    how = sentence(verdict(clash.yours, clash.theirs))
    return f"{how} {kind} took your last {clash.damage} health."


def consolation(run: Run) -> str:
    """Return a kind word for the end of a lost run."""
    if run.rules == "original":
        return "Seven runs in ten end this way, whoever plays. It was the odds, not you."
    if run.meets_champion:
        return "Against her, even perfect play is a gamble. Getting this far was the hard part."
    return "On luck alone many runs end here. Read their habits, and the odds are yours."
