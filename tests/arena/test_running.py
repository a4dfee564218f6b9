import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from distributed import Client
from hypothesis import given
from hypothesis import strategies as st

from rps_widgets import tournament
from rps_widgets.arena.schedule import Schedule
from rps_widgets.cli import main
from rps_widgets.runner.interface import Report
from rps_widgets.runner.records import Entrant
from tests.runner.files import bot

HEADS = {
    "own": "own = random.Random()",
    "legacy": "import numpy as np",
    "generator": "import numpy; rng = numpy.random.default_rng()",
}
ANSWERS = {
    "stdlib": "random.randrange(3)",
    "reseeds": "random.seed() or random.randrange(3)",
    "own": "own.randrange(3)",
    "legacy": "np.random.choice(['rock', 'paper', 'scissors'])",
    "generator": "rng.integers(3)",
    "sets": "max(set(theirs[-2:]) or {'rock'}, key=theirs[-2:].count)",
    "sometimes": "random.randrange(3) if random.random() < 0.995 else None",
}
CLASS = {
    f"{name}.py": bot(f"return {answer}", f"import random; {HEADS.get(name, '')}")
    for name, answer in ANSWERS.items()
}


def grades(path, **options):
    return tournament([path, "markov"], throws=50, **{"seed": 1} | options).to_csv()


def test_the_same_seed_gives_the_same_csv_wherever_the_matches_are_played(folder):
    path = folder(CLASS)
    expected = grades(path, workers=1)
    assert "it returned None" in expected
    assert grades(path, workers=3) == expected
    with ThreadPoolExecutor(2) as threads:
        assert grades(path, executor=threads) == expected
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
        assert grades(path, executor=processes) == expected


def test_a_dask_cluster_runs_it_unchanged(folder):
    entrants = [folder(CLASS), lambda mine, theirs: "paper"]
    local = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with Client(**local) as cluster:
        on_dask = tournament(entrants, throws=50, seed=1, executor=cluster.get_executor())
    assert on_dask.to_csv() == tournament(entrants, throws=50, seed=1).to_csv()


def test_an_unseeded_tournament_tells_its_seed():
    first = tournament(["random", "markov"], throws=50)
    assert tournament(["markov", "random"], throws=50, seed=first.seed).to_csv() == first.to_csv()
    assert tournament(["markov", "random"], throws=50).moves("markov", "random") != first.moves(
        "markov", "random"
    )


@given(st.sets(st.tuples(st.integers(0, 19), st.integers(0, 1)), max_size=5), st.randoms())
def test_who_forfeits_does_not_depend_on_the_order_of_the_reports(failures, rng):
    def forfeits(batch_size):
        schedule = Schedule([Entrant(name, name) for name in "abcde"], [], repeats=2)
        while missing := schedule.settle()[1]:
            for fixture in missing[:1] + rng.sample(missing, min(batch_size, len(missing))):
                place = schedule.fixtures.index(fixture)
                faults = {fixture[side]: str(place) for at, side in failures if at == place}
                schedule.record([Report(fixture, "", faults)])
        return schedule.settle()[0]

    assert forfeits(batch_size=7) == forfeits(batch_size=0)


@pytest.mark.parametrize(
    ("entrants", "options", "cause"),
    [
        ("no/such/folder", {}, "not a file, folder or built-in bot"),
        (["random"], {}, "needs two entrants"),
        (["random", 7], {}, "7 is not a folder"),
        ([__file__.replace("tests/arena/test_running.py", "README.md")], {}, "not a .py"),
        (["random"] * 501, {}, "the limit is 500"),
        (["random"] * 500, {"repeats": 10}, "too many"),
        (["random"] * 2, {"throws": 0}, "throws must be a whole number from 1 to 100,000"),
        (["random"] * 2, {"repeats": 1.5}, "repeats must be"),
        (["random"] * 2, {"workers": 0}, "workers must be"),
        (["random"] * 2, {"hands": 4}, "3 or 5"),
        (["random"] * 2, {"seed": "x"}, "seed must be an int"),
        (["random"] * 2, {"time_limit": float("nan")}, "time_limit must be"),
    ],
)
def test_a_bad_argument_names_its_cause(entrants, options, cause):
    with pytest.raises((ValueError, TypeError, FileNotFoundError), match=cause):
        tournament(entrants, **options)


def test_a_file_over_the_limit_forfeits(against_rock):
    assert "over 20 MB" in against_rock({"big.py": b"#" * 20_000_001}).errors["big"]


def test_the_command_prints_standings_and_writes_grades(folder):
    path = folder({"ada.py": "def play(a, b): return 'paper'", "bob.py": "def play(a, b): 1 / 0"})
    options = ["--against=constant, Cycle", "--throws=30", "--seed=1", f"--csv={path / 'out.csv'}"]
    run = CliRunner().invoke(main, ["tournament", str(path), *options])
    assert run.exit_code == 0
    assert "   1  ada     +15.0  ± 0.0" in run.output
    assert "bob: bob.py, line 1: ZeroDivisionError" in run.output
    assert (path / "out.csv").read_text("utf-8-sig").splitlines()[:2] == [
        "rank,name,score,low,high,forfeit,vs constant,vs cycle",
        "1,ada,15.00,15.00,15.00,,30.00,0.00",
    ]


def test_a_name_that_the_output_cannot_show_loses_no_grades(folder):
    path = folder({"Łukasz.py": "def play(a, b): return 'paper'"})
    options = ["tournament", str(path), "--against=constant", f"--csv={path / 'out.csv'}"]
    run = CliRunner(charset="cp1252").invoke(main, options)
    assert (run.exit_code, "\\u0141ukasz" in run.output) == (0, True)
    assert "1,Łukasz,1000.00" in (path / "out.csv").read_text("utf-8-sig")


@pytest.mark.parametrize(
    ("options", "cause"), [([], "holds no .py or .ipynb"), (["--csv=no/where.csv"], "no folder")]
)
def test_the_command_refuses_without_a_traceback(tmp_path, options, cause):
    run = CliRunner().invoke(main, ["tournament", str(tmp_path), *options])
    assert isinstance(run.exception, SystemExit)
    assert cause in run.output
