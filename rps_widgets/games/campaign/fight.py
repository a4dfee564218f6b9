"""What a throw or an item does to a run."""

from random import Random

from msgspec.structs import replace

from rps_widgets.engine.rules import without
from rps_widgets.games.campaign.bosses import BONUS, COFFEE_HEALTH, CRITICAL, FULL_HEALTH, Item
from rps_widgets.games.campaign.state import MAX_THROWS, Clash, ItemUsed, Run
from rps_widgets.hands import LOSS, TIE, WIN, Rpsls, outcome


def throw(run: Run, yours: int, theirs: int, rng: Random) -> Run:
    throws = (*run.throws, (yours, theirs))[-MAX_THROWS:]
    run = replace(run, throws=throws, bout_length=min(run.bout_length + 1, len(throws)))
    result = outcome(yours, theirs)
    if result == TIE:
        return replace(run, last=Clash(yours, theirs))
    boss, critical = run.opponent, rng.random() < run.balance.critical_chance
    if result == WIN:
        base, bonus = run.balance.punch, Rpsls(yours) is boss.weak_to
    else:
        base, bonus = boss.damage, Rpsls(theirs) is boss.strong_with
    damage = int(base * (BONUS if bonus else 1)) * (CRITICAL if critical else 1)
    clash = Clash(yours, theirs, damage, bonus, critical)
    return _hit_opponent(run, clash) if result == WIN else _take_hit(run, clash)


def _hit_opponent(run: Run, clash: Clash) -> Run:
    if clash.damage < run.opponent_health:
        return replace(run, opponent_health=run.opponent_health - clash.damage, last=clash)
    run = replace(run, opponent_health=0, last=replace(clash, knockout=True))
    if run.top_floor:
        return run
    reward = run.opponent.reward
    return replace(
        run,
        floor=run.floor + 1,
        health=FULL_HEALTH,
        opponent_health=run.balance.bosses[run.floor + 1].health,
        items=(*run.items, reward) if reward else run.items,
        bout_length=0,
    )


def _take_hit(run: Run, clash: Clash) -> Run:
    if run.shielded:
        return replace(run, shielded=False, last=replace(clash, damage=0, saved_by="hr"))
    if clash.damage >= run.health and "second-chance" in run.items:
        # A second chance is used automatically when the hit would end the run.
        spared = replace(clash, damage=0, saved_by="second-chance")
        return replace(run, items=without(run.items, "second-chance"), last=spared)
    damage = min(clash.damage, run.health)
    return replace(run, health=run.health - damage, last=replace(clash, damage=damage))


def last_wound(run: Run) -> int:
    """Return the health that the throw just made has cost you."""
    clash = run.clash
    return clash.damage if clash and outcome(clash.yours, clash.theirs) == LOSS else 0


def why_unusable(run: Run, item: Item) -> str | None:
    """Return why an item cannot be used now, if there is a reason."""
    if item not in run.items:
        return f"you have no {item}"
    if item == "coffee" and run.health == FULL_HEALTH:
        return "your health is full"
    if item == "hr" and run.shielded:
        return "HR is already shielding you"
    if item == "second-chance" and not last_wound(run):
        return "a second chance can be used only right after a lost throw"
    return None


def use(run: Run, item: Item) -> Run:
    cure = {"coffee": COFFEE_HEALTH, "hr": 0, "second-chance": last_wound(run)}[item]
    healed = min(cure, FULL_HEALTH - run.health)
    return replace(
        run,
        items=without(run.items, item),
        health=run.health + healed,
        shielded=run.shielded or item == "hr",
        last=ItemUsed(item, healed),
    )
