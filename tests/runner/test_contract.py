"""Every back end and launcher plays the same matches alike."""

import random
import subprocess
import sys
from contextlib import closing
from itertools import permutations
from pathlib import Path
from threading import Event

import numpy as np
import pytest

from rps_widgets.hands import THREE
from rps_widgets.runner.backends import open_runner
from rps_widgets.runner.entrants import Gatherer
from rps_widgets.runner.in_process import InProcessRunner
from rps_widgets.runner.interface import StoppedError
from rps_widgets.runner.records import Fixture, MatchSettings
from rps_widgets.runner.seeds import Seeds
from tests.runner.files import bot, notebook, write

FILES = {
    "dice.py": bot("print(len(mine))\nreturn random.randrange(3)", "import random"),
    "numeric.py": bot("return np.random.randint(3)", "import numpy as np"),
    "unseeded.py": bot("return rng.integers(3)", "import numpy; rng = numpy.random.default_rng()"),
    "own_rng.py": bot("return rng.randrange(3)", "import random; rng = random.Random()"),
    "kaggle.ipynb": notebook("def agent(obs, conf):\n    return obs.step % conf.signs"),
    "contest.py": "import random\noutput = input or random.choice('RPS')",
    "ada/bot.py": bot("return tools.move()", "import tools"),
    "ada/tools.py": "def move(): return open('move.txt').read()",
    "ada/move.txt": "paper",
    "bob/bot.py": bot("tools.seen.append(1)\nreturn len(tools.seen) % 3", "import tools"),
    "bob/tools.py": "seen = []",
    "crashes.py": bot("return int(1 / (7 - len(mine)))"),
    "broken.py": bot("return not_installed.move", "import not_installed"),
    "lizard.py": bot("return 'lizard'"),
}
FAILING = {"crashes", "broken", "lizard"}
SETTINGS = MatchSettings(hands=THREE, throws=40, time_limit=60, max_prints=10)
BACK_ENDS = {
    "confined": lambda seeds, stop: open_runner(SETTINGS, seeds, 2, stop),
    "portable": lambda seeds, stop: open_runner(SETTINGS._replace(sandbox="wasm"), seeds, 2, stop),
    "in process": lambda seeds, stop: InProcessRunner(SETTINGS, seeds, stop),
}


def a_function(mine, theirs):
    return random.choice(theirs or ["rock"])


@pytest.fixture
def entrants(tmp_path):
    (found,) = Gatherer().gather([write(tmp_path, FILES), a_function, "markov", "champion"])
    return {entrant.name: entrant for entrant in found}


def faults_of(report):
    """Leave out the advice on a missing module, which says what the launcher has installed."""
    return {name: fault.partition(" while loading.")[0] for name, fault in report.faults.items()}


def play(back_end, entrants, fixtures):
    with closing(BACK_ENDS[back_end](Seeds(5, is_grading=False), Event())) as runner:
        reports = runner.play(entrants, fixtures, lambda _: None)
    return {
        report.fixture: (
            report.throws,
            faults_of(report),
            report.used_chance,
            report.prints.get("dice"),
        )
        for report in reports
    }


def test_all_back_ends_give_the_same_throws_faults_and_prints(entrants):
    sound = sorted(entrants.keys() - FAILING)
    fixtures = [Fixture(*pair, 0) for pair in permutations(sound, 2) if pair[0] < pair[1]]
    fixtures += [Fixture("dice", "markov", 1), *(Fixture(n, "markov", 0) for n in sorted(FAILING))]
    confined, portable, in_process = (play(name, entrants, fixtures) for name in BACK_ENDS)
    assert confined.keys() == set(fixtures)
    assert in_process == confined
    assert portable == confined
    assert {name for _, faults, *_ in confined.values() for name in faults} == FAILING


@pytest.mark.parametrize("back_end", BACK_ENDS)
def test_a_runner_that_is_told_to_stop_plays_no_more(entrants, back_end):
    stop = Event()
    stop.set()
    runner = BACK_ENDS[back_end](Seeds(5, is_grading=False), stop)
    with closing(runner), pytest.raises(StoppedError):
        runner.play(entrants, [Fixture("dice", "markov", 0)], lambda _: None)


def test_the_callers_process_is_left_as_it_was(entrants):
    def state():
        modules = sys.modules["__main__"], "tools" in sys.modules
        return Path.cwd(), modules, random.getstate(), np.random.get_state()[1].tobytes()

    before = state()
    play("in process", entrants, [Fixture("ada", "numeric", 0), Fixture("unseeded", "dice", 0)])
    assert state() == before
    assert random.Random().random() != random.Random().random()
    assert np.random.default_rng().random() != np.random.default_rng().random()


def test_spar_needs_nothing_that_pyodide_lacks(tmp_path):
    write(tmp_path, FILES)
    lacking = "psutil tqdm cloudpickle platformdirs regex tornado zmq fcntl resource"
    lacking += " py_landlock seccompy"
    script = (
        f"import sys; sys.modules.update(dict.fromkeys({lacking.split()}));"
        "from rps_widgets import spar; print(spar('ada', 'constant').margin)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).strip() == b"30"
