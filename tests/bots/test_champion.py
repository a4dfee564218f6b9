"""How the champion plays. The benchmark measures how well."""

import random
from statistics import fmean

import numpy as np
import pytest

from rps_widgets import bots
from rps_widgets.bots.champion import echoes, guard, judges, prior, probe
from rps_widgets.bots.champion.leanings import dot_in_pieces
from rps_widgets.bots.champion.predictors import named
from rps_widgets.hands import LOSS, THREE, TIE, WIN, outcome
from tests.benchmarks.contest import ContestScript
from tests.benchmarks.lines import best_lines, net_wins
from tests.benchmarks.matches import Shadow, play
from tests.benchmarks.rule_followers import RuleFollower

both_games = pytest.mark.parametrize("hands", [3, 5])


def results(bot, others):
    found = []
    for other in others:
        found.append(outcome(bot.choose(), other))
        bot.observe(bot.choose(), other)
    return found


@both_games
@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("constant", 285),
        ("cycle", 285),
        ("copycat", 280),
        ("win-stay-lose-shift", 280),
        ("biased", 70),
        ("frequency", 100),
        ("markov", 100),
    ],
)
def test_it_beats_every_teaching_bot(hands, name, least):
    assert play(bots.create("champion", hands, 1), bots.create(name, hands, 2), 300) >= least


@both_games
def test_it_learns_a_long_loop(hands):
    loop = random.Random(1).choices(range(hands), k=40)
    assert sum(results(bots.create("champion", hands, 1), loop * 5)[-80:]) >= 76


@both_games
def test_it_follows_a_change_of_habit(hands):
    found = results(bots.create("champion", hands, 1), [0] * 200 + [2, 1] * 30)
    assert found[-30:] == [WIN] * 30


@both_games
def test_a_copy_that_plays_one_step_ahead_wins_little(hands):
    margins = [play(bots.create("champion", hands, s), Shadow(hands, s + 99)) for s in range(4)]
    assert fmean(margins) > -80


def test_rock_rock_scissors_rock_rock_paper_rock_wins_little():
    assert fmean(net_wins([0, 0, 2, 0, 0, 1, 0], seed) for seed in range(200)) <= 2.5


@both_games
def test_a_line_that_is_found_on_some_seeds_wins_little_on_others(hands):
    lines = best_lines(range(30), length=20, width=2, hands=hands)
    for length, most in ((7, 2.5), (20, 6)):
        assert fmean(net_wins(lines[length - 1], seed, hands) for seed in range(30, 130)) <= most


def test_the_search_finds_a_line_that_wins_every_throw_if_the_opening_has_no_noise(monkeypatch):
    monkeypatch.setattr(guard, "OPENING", 0)
    line = best_lines(range(10), length=7, width=3)[-1]
    assert fmean(net_wins(line, seed) for seed in range(10, 40)) > 6


def test_seeds_differ_in_play():
    others = random.Random(1).choices(range(3), k=300)
    games = {tuple(results(bots.create("champion", seed=seed), others)) for seed in range(5)}
    assert len(games) > 1


@both_games
@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_its_favourite_comes_about_as_often_as_it_forecasts(hands, share):
    bot, rng = bots.create("champion", hands, 1), random.Random(2)
    claimed, came = [], []
    for throw in range(600):
        other = throw % hands if rng.random() < share else rng.randrange(hands)
        bot.observe(bot.choose(), other)
        forecast = bot.explain().forecast
        claimed.append(max(forecast))
        came.append(forecast.index(max(forecast)) == other)
    assert fmean(claimed) == pytest.approx(fmean(came), abs=0.08)


def test_the_guard_steps_in_at_the_limit_and_leaves_when_replies_would_win():
    watch = guard.Guard()
    for _ in range(guard.LIMIT):
        assert not watch.active
        watch.learn(LOSS, LOSS)
    assert watch.active
    for _ in range(30):
        watch.learn(TIE, WIN)
    assert not watch.active


def test_the_guard_protects_a_lead():
    watch = guard.Guard()
    for result in [WIN] * 500 + [LOSS] * (guard.CUSHION + guard.LIMIT):
        watch.learn(result, result)
    assert watch.active


def probe_after(results, answers=True):
    """The champion always throws rock, and the opponent either answers that or goes round."""
    trial = probe.Probe(THREE)
    for throw, result in enumerate((results * probe.FIRST_TRY)[: probe.FIRST_TRY]):
        assert not trial.active
        trial.learn(result, 0, 1 if answers else throw % 3)
    return trial


@pytest.mark.parametrize(
    ("pattern", "tries"), [([WIN] + [TIE] * 5, True), ([TIE], False), ([WIN, TIE], False)]
)
def test_the_probe_tries_only_when_ahead_but_not_far(pattern, tries):
    assert probe_after(pattern).active == tries


def test_the_probe_spares_an_opponent_that_takes_no_notice_of_the_champion():
    assert not probe_after([WIN] + [TIE] * 5, answers=False).active


@pytest.mark.parametrize(("result", "goes_on"), [(WIN, True), (LOSS, False)])
def test_the_probe_goes_on_only_while_it_pays(result, goes_on):
    trial = probe_after([WIN] + [TIE] * 5)
    for _ in range(int(probe.STAKE)):
        trial.learn(result, 0, 1)
    assert trial.active == goes_on


@both_games
@pytest.mark.parametrize("rule", ["period 29", "your hand 11 back", "my hand 17 back"])
def test_it_finds_a_long_rule_through_the_slips(hands, rule):
    assert play(bots.create("champion", hands, 1), RuleFollower(rule, 2, hands), 400) > 160


class BestGuess:
    """A rival that recalls what followed the last throws, and backs its best guess of late."""

    def __init__(self, hands):
        self.hands, self.texts, self.scores = hands, ["0", "0", "a"], [0.0] * (6 * hands)

    def choose(self):
        recalled = []
        for text in self.texts:
            ends = (
                text.rfind(text[-n:], 0, -1) + n for n in range(9, 0, -1) if text[-n:] in text[:-1]
            )
            end = next(ends, 0)
            recalled += [int(side[end]) for side in self.texts[:2]]
        self.guesses = [(hand + n) % self.hands for hand in recalled for n in range(self.hands)]
        return self.guesses[self.scores.index(max(self.scores))]

    def observe(self, own, other):
        pairs = zip(self.scores, self.guesses, strict=True)
        self.scores = [0.85 * score + outcome(guess, other) for score, guess in pairs]
        latest = (str(own), str(other), chr(97 + own * self.hands + other))
        self.texts = [text + letter for text, letter in zip(self.texts, latest, strict=True)]


@both_games
def test_it_sees_through_a_rival_that_backs_its_best_guess(hands):
    assert play(bots.create("champion", hands, 1), BestGuess(hands), 400) > 150


def test_a_contest_script_is_run_again_for_each_throw_with_the_last_hand(tmp_path):
    (tmp_path / "echo.py").write_text('output = input or "S"')
    script = ContestScript(tmp_path / "echo.py", seed=1)
    assert script.choose() == 2
    script.observe(2, 1)
    assert script.choose() == 1


@both_games
def test_echoes_agree_with_a_plain_search_even_past_the_window(hands):
    rng, finder, history = random.Random(1), echoes.Echoes(hands), []
    for count in range(1, echoes.WINDOW + 200):
        history.append((rng.randrange(hands), rng.randrange(hands)))
        finder.learn(*history[-1])
        if count % 97:
            continue
        text = "".join(str(other) for _, other in history)
        ends = range(max(1, count - echoes.WINDOW + 1), count)
        length = max(n for n in range(1, 21) for end in ends if text[:end].endswith(text[-n:]))
        found = [end for end in ends if text[:end].endswith(text[-length:])]
        assert finder.lengths[1] == length
        recalled = list(finder.recalled()[2:4])
        assert recalled == list(history[found[-1]])


@pytest.mark.parametrize("shared", [7, 36, 37, 300])
def test_a_product_in_pieces_is_the_whole_product(shared):
    rng = np.random.default_rng(1)
    left, right = rng.integers(9, size=(60, shared)), rng.integers(9, size=(shared, 120))
    assert (dot_in_pieces(left, right) == left.dot(right)).all()


@both_games
def test_a_lesson_teaches_the_judges_what_its_throws_would_one_by_one(hands):
    rng, throws, predictors = np.random.default_rng(1), 8, 40
    leanings = rng.normal(size=(throws, hands, predictors)).astype(np.float32)
    others = rng.integers(hands, size=throws).tolist()
    verdicts = rng.normal(size=(throws, hands)).tolist()
    weights = []
    for length in (1, 3, throws):
        selectors = judges.Selectors(hands, predictors)
        combiner = judges.Combiner(hands, predictors)
        for start in range(0, throws, length):
            batch = slice(start, start + length)
            rows = np.concatenate(leanings[batch])
            selectors.learn(rows, others[batch])
            combiner.learn(rows, others[batch], verdicts[batch])
        weights.append(np.concatenate((selectors.weights(), combiner.weights())))
    for found in weights[1:]:
        np.testing.assert_allclose(found, weights[0], rtol=1e-3)


@both_games
def test_its_forecast_stays_sound_when_the_evidence_is_overwhelming(hands):
    bot = bots.create("champion", hands, 1)
    with np.errstate(over="raise", invalid="raise"):
        assert results(bot, [0] * 3000)[-100:] == [WIN] * 100
        assert bot.explain().forecast[0] > 0.9
        assert "rock" in bot.explain().reason


def test_the_shipped_prior_fits_todays_predictors():
    weights = prior.shipped().judge([predictor.name for predictor in named(3)])
    assert np.abs(weights).sum(axis=0).all()
