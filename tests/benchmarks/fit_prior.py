"""Fit the champion's prior on recorded games of people.

    python -m tests.benchmarks.fit_prior GAMES.txt

It is a ridge regression of the person's next hand on the cues and on the predictors'
leanings, each under every shift. Run it again whenever a predictor changes.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rps_widgets.bots.champion import prior
from rps_widgets.bots.champion.leanings import certainties
from rps_widgets.bots.champion.predictors import Predictors, named
from rps_widgets.bots.champion.prior import HANDS, Prior, cues
from rps_widgets.hands import THREE
from tests.benchmarks.games import Game, read_games

SHIPPED = Path(prior.__file__).with_name("prior.json")
CREDIT = (
    "Fitted on data of Erik Brockbank and Edward Vul (2024), Repeated rock, paper, scissors play "
    "reveals limits in adaptive sequential behavior, Cognitive Psychology 151, 101654; CC0 1.0."
)

HALF_WEIGHT_AT = 40  # early throws count most: later the other judges take over
CUE_PENALTY = 100.0
PREDICTOR_PENALTY = 400.0

THROWS = list(product(range(HANDS), range(HANDS)))
CUES = sorted(
    {cue for n in range(3) for recent in product(THROWS, repeat=n) for cue in cues(recent)}
)
PREDICTORS = [predictor.name for predictor in named(HANDS)]

Array = NDArray[np.float64]


def features(game: Game) -> Iterator[Array]:
    """Yield, for each throw, the leanings of all cues and predictors, by hand and name."""
    predictors, sure = Predictors(THREE, Prior(HANDS, {})), certainties(HANDS)
    for person, computer in zip(game.person, game.computer, strict=True):
        reading = predictors.read()
        of_cues = np.zeros((HANDS, len(CUES)))
        for cue, hand in cues(reading.recent[-2:]).items():
            of_cues[:, CUES.index(cue)] = sure[:, hand]
        yield np.hstack([of_cues, reading.leanings[:, : len(PREDICTORS)]])
        predictors.learn(computer, person)


def moments(games: Sequence[Game]) -> Array:
    """Return the regression's normal equations, with their right side as the last column.

    Those of two sets of games add up to those of both, which makes cross-validation cheap.
    """
    size = HANDS * (len(CUES) + len(PREDICTORS))
    total = np.zeros((size, size + 1))
    for game in games:
        leanings = np.array(list(features(game)))
        shifts = [np.roll(leanings, shift, axis=1) for shift in range(HANDS)]
        thrown = certainties(HANDS)[game.person][:, :, np.newaxis]
        importance = 1 / (1 + np.arange(len(leanings)) / HALF_WEIGHT_AT)
        rows = np.concatenate([*shifts, thrown], axis=2) * np.sqrt(importance)[:, None, None]
        rows = rows.reshape(-1, size + 1)
        total += (rows.T @ rows)[:-1]
    return total


def solve(equations: Array) -> dict[str, list[float]]:
    """Return, for each cue and predictor, its weight under each shift."""
    penalties = [CUE_PENALTY] * len(CUES) + [PREDICTOR_PENALTY] * len(PREDICTORS)
    weights = np.linalg.solve(equations[:, :-1] + np.diag(penalties * HANDS), equations[:, -1])
    by_name = weights.reshape(HANDS, -1).T.round(4) + 0.0  # adding zero turns -0.0 into 0.0
    return dict(zip(CUES + PREDICTORS, by_name.tolist(), strict=True))


def as_json(weights: dict[str, list[float]]) -> str:
    """Write one name a line, so that a new fit makes a readable diff."""
    rows = ",\n".join(f"  {json.dumps(name)}: {row}" for name, row in weights.items())
    return f'{{\n "credit": {json.dumps(CREDIT)},\n "weights": {{\n{rows}\n }}\n}}\n'


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the champion's prior on recorded games.")
    parser.add_argument("games", type=Path, help="one game a line: PERSON_MOVES COMPUTER_MOVES")
    parser.add_argument("--output", type=Path, default=SHIPPED, help="default: the shipped prior")
    arguments = parser.parse_args()
    try:
        games = read_games(arguments.games)
        arguments.output.write_text(as_json(solve(moments(games))), encoding="utf-8")
    except (ValueError, OSError) as error:
        parser.error(str(error))
    throws = sum(len(game.person) for game in games)
    print(f"Fitted on {throws} throws of {len(games)} games.")


if __name__ == "__main__":
    main()
