"""A knockout of short duels, in which those who are out play on for places."""

from random import Random

from rps_widgets.classroom import knockout
from rps_widgets.classroom.format import Format
from rps_widgets.classroom.state import Duel, Pair, State
from rps_widgets.classroom.views import Progress, Standing


class Cup(Format):
    title = "Cup"
    picture = "trophy"
    description = "A knockout of short duels. Those who are out play on for places."
    button = "Open a cup"
    min_players = 2
    admits_latecomers = False
    has_scores = False

    def next_pairs(self, state: State, rng: Random) -> list[Pair]:
        running = knockout.running_duels(state, rng)
        # The final waits for the other places, so that everybody can watch it.
        now = [duel for duel in running if not duel.is_final] or running
        return [(duel.players[0], duel.players[1]) for duel in now]

    def after_round(self, state: State, hands: dict[Pair, tuple[int, int]], rng: Random) -> None:
        for duel in state.duels:
            if duel.players in hands:
                knockout.count_throw(state, duel, hands[duel.players[0], duel.players[1]], rng)

    def after_leaving(self, state: State) -> None:
        knockout.give_walkovers(state)

    def after_restoring(self, state: State, player: int) -> None:
        knockout.take_back(state, player)

    def rank_keys(self, state: State) -> dict[int, int]:
        return {player: best for player, (best, _) in knockout.places_at_stake(state).items()}

    def ranked(self, state: State) -> list[int]:
        played = super().ranked(state)
        # After a bye or a walkover, a player may have come this far without a throw.
        unasked = [player for player in state.players if not any(state.entries[player].results)]
        if not state.pairs:  # an early end gives them no share of a place that was still open
            unsettled = knockout.undecided(state)
            unasked = [player for player in unasked if player not in unsettled]
        return played and played + unasked

    def unsettled(self, state: State) -> set[int]:
        if not state.pairs:
            return set()
        at_stake, undecided = knockout.places_at_stake(state), knockout.undecided(state)
        # A player who has yet to play may get no place, which would shift all the places below.
        in_doubt = [player for player in undecided if not state.entries[player].has_played]
        limit = min((at_stake[player][0] for player in in_doubt), default=len(at_stake))
        return undecided | {player for player, (best, _) in at_stake.items() if best > limit}

    def stage(self, state: State) -> str:
        if not state.duels:
            return ""
        is_waiting = state.duels[0].is_final and not knockout.is_in_the_final(state)
        return "The last places before the final" if is_waiting else knockout.title(state.duels[0])

    def early_end(self, state: State) -> str:
        if state.groups and not knockout.undecided(state):
            return ""
        return "The cup ended early. Those who have played share the best place they could reach."

    def progress(self, state: State, standings: dict[int, Standing]) -> dict[int, Progress]:
        duels = {player: duel for duel in state.duels for player in duel.players if state.pairs}
        return {player: _progress(state, player, duels.get(player)) for player in standings}


def _progress(state: State, player: int, duel: Duel | None) -> Progress:
    note = state.entries[player].note
    if not duel:
        return Progress(note=note)
    if len(duel.players) == 1:
        return Progress(knockout.title(duel), note=f"{note} You have a bye.".strip())
    side = duel.players.index(player)
    title = f"{knockout.title(duel)}, {knockout.rule(knockout.wins_needed(duel))}"
    opponent = state.entries[duel.players[1 - side]].shown_name
    points = duel.wins[side], duel.wins[1 - side]
    return Progress(title, opponent, note, *points, points=points)


FORMAT = Cup()
