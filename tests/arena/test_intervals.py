"""A 95% interval holds the true mean that often, or there is none."""

import pytest

from rps_widgets import tournament
from tests.benchmarks.intervals import beats_last, coverage, matches_of, simulated_matches


@pytest.mark.parametrize("throws", [[150], [150] * 8, [1500, 30, 30, 30]], ids=len)
def test_a_random_bots_interval_holds_about_95_times_in_100(throws):
    population = [simulated_matches(count, seed) for seed, count in enumerate(throws)]
    given, held = coverage(population, repeats=3)
    assert given > 0.98
    assert 0.93 <= held <= 0.98


def test_rare_matches_that_lock_into_a_cycle_are_allowed_for():
    population = matches_of(beats_last, ["markov"], count=200)
    assert coverage(population, repeats=3)[0] == 0
    for repeats in (10, 30):
        given, held = coverage(population, repeats)
        assert (given, held >= 0.95) == (1, True)


def test_too_few_matches_are_said_to_be_so():
    results = tournament(["random", "constant"], throws=100, repeats=1)
    assert {(row.low, row.high) for row in results.standings} == {(None, None)}
    assert "too few matches" in repr(results)
    assert results.to_csv().splitlines()[1].split(",")[3:5] == ["", ""]
    assert "too few matches" in results.plot_ranking().axes[0].get_xlabel()


def test_bots_that_use_no_chance_need_only_one_match():
    (row,) = tournament([beats_last], against="constant", throws=100, repeats=1).standings
    assert (row.low, row.score, row.high) == (99, 99, 99)
