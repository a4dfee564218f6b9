"""Times `grade` on a Canvas zip, and counts the marks that another seed changes.

python -m tests.benchmarks.grading 60 600
python -m tests.benchmarks.grading portable
"""

import itertools
import sys
import tempfile
import threading
import time
import zipfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from rps_widgets import grade, tournament
from rps_widgets.runner.portable.image import image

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


def measured(work):
    """Return the seconds, the CPU seconds and the peak GB of this process and all below it."""
    me, peak, is_done = psutil.Process(), 0, threading.Event()

    def watch():
        nonlocal peak
        while not is_done.wait(0.25):
            total = 0
            for process in (me, *me.children(recursive=True)):
                with suppress(psutil.Error):
                    memory = process.memory_full_info()
                    total += getattr(memory, "pss", memory.rss)  # this counts shared pages once
            peak = max(peak, total)

    watcher, cpu_before = threading.Thread(target=watch), sum(me.cpu_times()[:4])
    watcher.start()
    try:
        seconds = seconds_for(work)
    finally:
        is_done.set()
        watcher.join()
    return seconds, sum(me.cpu_times()[:4]) - cpu_before, peak / 1e9


def compare_sandboxes(folder):
    download = write_download(folder / "class.zip", 60, endless_every=60)
    thirty = write_download(folder / "thirty.zip", 30, endless_every=60)
    image()  # it is made only once
    rows = {}
    linux, portable = (
        measured(lambda kind=kind: rows.update({kind: grade(download, seed=1, sandbox=kind).rows}))
        for kind in (True, "wasm")
    )
    arena = measured(lambda: tournament(thirty, seed=1, sandbox="wasm"))
    for title, figures in (
        ("60 students, Linux", linux),
        ("60 students, portable", portable),
        ("A tournament of 30, portable", arena),
    ):
        print("{}: {:.1f} s, {:.1f} s of CPU, at most {:.2f} GB".format(title, *figures))
    print(f"Portable to Linux: {portable[0] / linux[0]:.1f}, in CPU {portable[1] / linux[1]:.1f}")
    differing = sum(a.points != b.points for a, b in zip(*rows.values(), strict=True))
    print(f"{differing} of the marks differ")


def count_luck(folder):
    download = write_download(folder / "kinds.zip", len(kinds_of_bot()), endless_every=1000)
    marks = Counter()
    for seed in SEEDS:
        marks.update((row.id, row.points) for row in grade(download, seed=seed).rows)
    usual = {id: count for (id, _), count in sorted(marks.items(), key=lambda item: item[1])}
    print(f"{marks.total() - sum(usual.values())} of {marks.total()} marks differ from the usual")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for size in sys.argv[1:]:
            if size == "portable":
                compare_sandboxes(Path(scratch))
            else:
                time_a_class(int(size), Path(scratch))
        if not sys.argv[1:]:
            count_luck(Path(scratch))
