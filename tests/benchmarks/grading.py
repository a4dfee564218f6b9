"""Times `grade` on a Canvas zip, and counts the marks that another seed changes.

python -m tests.benchmarks.grading 60 600
"""

import itertools
import sys
import tempfile
import time
import zipfile
from collections import Counter
from pathlib import Path

from rps_widgets import grade, tournament

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
SEEDS = range(100, 112)
ENDLESS = "def play(mine, theirs):\n    while True:\n        pass\n"


def kinds_of_bot():
    """Return each kind's files: the homework, the examples, and one that never answers."""
    kinds = [[NOTEBOOKS / "homework.ipynb"]] * 2
    download = sorted((NOTEBOOKS / "example_download").glob("*_*.*"))
    kinds += [list(own) for _, own in itertools.groupby(download, lambda f: f.name.split("_")[0])]
    kinds += [[file] for file in sorted((NOTEBOOKS / "example_class").glob("*.py"))]
    return [{file.name.rpartition("_")[2]: file.read_bytes() for file in own} for own in kinds]


def write_download(path, students, endless_every):
    kinds, file_ids = itertools.cycle(kinds_of_bot()), itertools.count(10_000)
    with zipfile.ZipFile(path, "w") as archive:
        for number in range(1, students + 1):
            files = next(kinds) if number % endless_every else {"bot.py": ENDLESS}
            for name, content in files.items():
                archive.writestr(f"student_{number}_{next(file_ids)}_{name}", content)
    return path


def seconds_for(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def time_a_class(students, folder):
    download = write_download(folder / "class.zip", students, endless_every=60)
    seconds = seconds_for(lambda: grade(download).save(folder / "marked"))
    unconfined = seconds_for(lambda: grade(download, sandbox=False).save(folder / "marked"))
    # The yardstick is the arena, with a plain bot for each student and five matches a task.
    bots = {str(number): NOTEBOOKS / "example_class" / "reactor.py" for number in range(60)}
    ladder = ["constant", "cycle", "copycat", "biased", "markov"]
    arena = seconds_for(lambda: tournament(bots, against=ladder, repeats=5)) * students / 60
    print(f"{students} students: {seconds:.1f} s, {seconds / arena:.2f} of the yardstick")
    print(f"That is {seconds / unconfined:.2f} of the time without the sandbox")


def count_luck(folder):
    download = write_download(folder / "kinds.zip", len(kinds_of_bot()), endless_every=1000)
    marks = Counter()
    for seed in SEEDS:
        marks.update((row.id, row.points) for row in grade(download, seed=seed).rows)
    usual = {id: count for (id, _), count in sorted(marks.items(), key=lambda one: one[1])}
    print(f"{marks.total() - sum(usual.values())} of {marks.total()} marks differ from the usual")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for size in sys.argv[1:]:
            time_a_class(int(size), Path(scratch))
        if not sys.argv[1:]:
            count_luck(Path(scratch))
