"""The champion: predictors lean, the mixer forecasts, and the bot replies.

Two things can overrule the reply: the guard in the opening or when it is far behind, and
the probe when it can afford an experiment.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from operator import mul

from rps_widgets.bots.base import BuiltInBot
from rps_widgets.bots.champion import reasons
from rps_widgets.bots.champion.guard import Guard
from rps_widgets.bots.champion.leanings import Floats
from rps_widgets.bots.champion.mixer import MIN_TRUST, PRIOR, Mix, Mixer
from rps_widgets.bots.champion.predictors import Predictors, Reading, named
from rps_widgets.bots.champion.prior import Prior, empty, shipped
from rps_widgets.bots.champion.probe import Probe
from rps_widgets.bots.explanation import BEFORE_FIRST_THROW, Explanation
from rps_widgets.hands import THREE, Hands

# This much noise settles close calls, so that moves which beat the bot once may not do so again.
JITTER = 0.12
USUAL_STRENGTH = 0.2  # of the prior's verdict; it stands in where there is no prior


@dataclass(slots=True)
class Thought:
    """The data behind one choice, kept for learning and for `explain`."""

    reading: Reading
    mix: Mix
    reply: int
    overruled: str | None = None  # why it threw something other than the reply


@lru_cache(maxsize=2)  # a classroom makes a thousand champions at once
def _first_weights(prior: Prior, hands: int) -> Floats:
    return prior.judge([predictor.name for predictor in named(hands)])


class Champion(BuiltInBot):
    """Learns the opponent's patterns, and the opponent's view of its own."""

    def __init__(
        self, hands: int | Hands = 3, seed: int | None = None, prior: Prior | None = None
    ) -> None:
        super().__init__(hands, seed)
        game = self.game
        is_classic = (game.names, game.outcomes) == (THREE.names, THREE.outcomes)
        prior = prior or (shipped() if is_classic else empty(self.hands))
        self._predictors = Predictors(game, prior)
        self._mixer = Mixer(_first_weights(prior, self.hands))
        self._guard = Guard()
        self._probe = Probe(game)
        # Gains are in units of the mean win, so the margins for luck hold whatever the stakes.
        unit = sum(game.pays) / self.hands
        self._gains = [[gain / unit for gain in row] for row in game.gains]
        self._against_uniform = [sum(row) / unit / self.hands for row in game.gains]
        self._thought: Thought
        self._last_thought: Thought | None = None

    def explain(self) -> Explanation:
        thought = self._last_thought
        if thought is None:
            return BEFORE_FIRST_THROW
        reason = thought.overruled or reasons.weightiest(thought.reading, thought.mix)
        return Explanation(thought.mix.forecast(), reason)

    def _decide(self) -> int:
        reading = self._predictors.read()
        mix = self._mixer.mix(reading.leanings)
        reply = self._reply_to(mix, JITTER)
        thought = self._thought = Thought(reading, mix, reply)
        if self._guard.active:
            thought.overruled = reasons.guarded(self.game)
            return self._safe_hand()
        if self._probe.active:
            thought.overruled = reasons.probed(self._probe.recent_mix, self.game)
            return self._best_reply(self._probe.recent_mix)
        if (noise := self._guard.noise()) and any(mix.leaning):
            # A weak verdict wins next to nothing from people, so it is blurred most.
            strength = mix.sizes[PRIOR] if any(mix.verdicts[PRIOR]) else USUAL_STRENGTH
            if (varied := self._reply_to(mix, JITTER + noise / strength)) != reply:
                thought.overruled = reasons.VARIED
                return varied
        return reply

    def _safe_hand(self) -> int:
        if not any(self._against_uniform):
            return self._any_hand()
        return self._rng.choices(self._legal, list(self.game.equilibrium.values()))[0]

    def _reply_to(self, mix: Mix, noise: float) -> int:
        """Return the hand that gains most against the forecast: uniform plus trust * leaning."""
        leaning, trust = mix.leaning, max(mix.trust, MIN_TRUST)
        reply, best = 0, -math.inf
        for hand, gains in enumerate(self._gains):
            gain = self._against_uniform[hand] / trust + sum(map(mul, gains, leaning))
            if (gain := gain + noise * self._rng.random()) > best:
                reply, best = hand, gain
        return reply

    def _learn(self, own: int, other: int) -> None:
        thought = self._last_thought = self._thought
        self._mixer.learn(thought.mix, other, self.game.outcomes[thought.reply][other])
        self._predictors.learn(own, other)
        # In a replay `own` is someone else's hand, and its result says nothing about ours.
        result = self._gains[self.choose()][other]
        self._guard.learn(result, self._gains[thought.reply][other])
        self._probe.learn(result, own, other)
