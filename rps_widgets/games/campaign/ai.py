"""How the opponents throw, and the hints for a player who knows their habits."""

from random import Random

from rps_widgets import bots
from rps_widgets.games.campaign import fight
from rps_widgets.games.campaign.bosses import BONUS, COFFEE_HEALTH, FULL_HEALTH, Item
from rps_widgets.games.campaign.habits import HANDS
from rps_widgets.games.campaign.state import Run
from rps_widgets.hands import NAMES, WIN, Rpsls, outcome


def expected(run: Run) -> list[int]:
    """Return the hands that the opponent may throw next if it follows its habit."""
    habit = run.opponent.habit
    return habit(run.bout) if habit and not run.meets_champion else []


def opponent(run: Run, rng: Random) -> str:
    if run.meets_champion:
        return NAMES[_champion(run, rng)]
    by_habit = expected(run) if rng.random() < run.balance.habit_chance else []
    return NAMES[rng.choice(by_habit or HANDS)]


def _champion(run: Run, rng: Random) -> int:
    # A new bot is shown the run's throws each time, so that a save need not hold a bot.
    bot = bots.create("champion", len(HANDS), rng.getrandbits(32))
    for yours, theirs in run.throws:
        bot.observe(theirs, yours)
    return bot.choose()


def watchful(run: Run, rng: Random) -> str:
    return _item(run) or NAMES[_reply(run, rng)]


def _item(run: Run) -> Item | None:
    wanted: dict[Item, bool] = {
        "second-chance": fight.last_wound(run) >= 2 * run.opponent.damage,
        "coffee": run.health <= min(FULL_HEALTH - COFFEE_HEALTH, 3 * run.opponent.damage),
        "hr": run.health <= 2 * run.opponent.damage,
    }
    usable = (item for item in wanted if wanted[item] and not fight.why_unusable(run, item))
    return next(usable, None)


def _reply(run: Run, rng: Random) -> int:
    # The reply is random, because the champion would exploit any preference.
    if run.meets_champion:
        return rng.choice(HANDS)

    def gain(hand: int) -> float:
        worth = BONUS if Rpsls(hand) is run.opponent.weak_to else 1
        results = [outcome(hand, theirs) for theirs in expected(run) or HANDS]
        return sum(worth if result == WIN else result for result in results)

    return max(rng.sample(HANDS, len(HANDS)), key=gain)
