"""`rps-widgets` beside a plain game under stock Voila, in turns.

python -m tests.benchmarks.page [load] [clicks] [crowd] [visitors] [site] [workshop] [teach]
"""

import random
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright

from rps_widgets import Match
from tests.benchmarks.static_site import site
from tests.benchmarks.teach import teach
from tests.benchmarks.visitors import usage, visitors
from tests.benchmarks.visits import HAND, LOADS, ROUNDS, Visit, medians, report, settle
from tests.benchmarks.workshop import workshop
from tests.browser.conftest import CHROMIUM_FLAGS
from tests.browser.playing import button, expect_round, ready, upload
from tests.support import command, serve, wait_until

LATE_ROUND, CROWD, WAVES = 2000, 30, 3
SLOW_LINE = {"latency": 40, "downloadThroughput": 1.25e6, "uploadThroughput": 1.25e6}
# Solara installs these two extensions, and the plain page would load them for nothing.
PLAIN_FLAGS = [
    "--Voila.ip=127.0.0.1",
    "--VoilaConfiguration.extension_denylist=jupyter-vue",
    "--VoilaConfiguration.extension_denylist=jupyter-vuetify",
]

BURST = "([hand, all]) => all.forEach((n) => document.querySelectorAll(hand)[n].click())"


def first_visit(browser, server):
    settle()
    visit = Visit(browser, server.url, SLOW_LINE)
    seconds = visit.playable() / 1000
    settle()
    figures = seconds, visit.bytes / 1000, server.kernel_of(visit.page).memory_full_info().uss / 1e6
    visit.leave()
    return figures


def load(browser, plain, ours):
    turns = [[first_visit(browser, server) for server in (plain, ours)] for _ in range(LOADS)]
    rows = [("First visit to playable", "s"), ("Downloaded", "kB"), ("Kernel's own memory", "MB")]
    for row, theirs, own in zip(rows, *map(medians, zip(*turns, strict=True)), strict=True):
        report(*row, theirs, ours=own)


def clicks(browser, plain, ours):
    visits = {"plain": Visit(browser, plain.url)}
    visits |= {name: Visit(browser, ours.url) for name in ("normal", "hard", "late")}
    for name, visit in visits.items():
        visit.playable()
        if name in ("hard", "late"):
            button(visit.page, "Hard").click()
    late = visits["late"].page
    for done in range(100, LATE_ROUND + 1, 100):
        late.evaluate(BURST, [HAND, random.choices(range(3), k=100)])
        expect_round(ready(late), done + 1)

    race, regatta = (
        Match.start("regatta", 1, difficulty="hard"),
        Visit(browser, f"{ours.url}#regatta"),
    )
    while race.view(0).leg < 2 or not race.view(0).boat.reach:
        race.submit(0, race.hint(0))
    rounds = {name: [] for name in (*visits, "regatta")}
    settle()
    for number in range(1, ROUNDS + 1):
        if number % 10 == 1:  # back to the start of Hard's last leg
            upload(regatta.page, race.to_json())
            if number > 1:
                button(regatta.page, "Load").click()
            settle()
        for name, visit in visits.items():
            rounds[name].append(visit.round(number))
        rounds["regatta"].append(regatta.round(number, "[data-rps-click^=straight]"))
    times = {name: statistics.median(time for time, _ in played) for name, played in rounds.items()}
    sizes = {
        name: statistics.mean(size for _, size in played) / 1000 for name, played in rounds.items()
    }
    report("Click to result, p50", "ms", **times)
    report("A round", "kB", **sizes)
    for visit in (*visits.values(), regatta):
        visit.leave()


def crowd(browser, _plain, ours):
    def memory():
        settle()
        return f"{usage(ours)[1]:,.0f} MB"

    for _ in range(WAVES):
        before, kernels, start = memory(), len(ours.kernels()), time.monotonic()
        pages = [browser.new_context().new_page() for _ in range(CROWD)]
        for page in pages:
            page.evaluate("url => {setTimeout(() => location.assign(url))}", ours.url)
        for page in pages:
            button(page, "Rock").click(timeout=300_000)
            expect_round(ready(page), 1)
        print(f"{CROWD} visitors have all played after {time.monotonic() - start:.0f} s")
        during = memory()
        for page in pages:
            page.goto("about:blank")
            page.context.close()
        wait_until(lambda kernels=kernels: len(ours.kernels()) == kernels)
        print(f"Server and kernels: {before} before, {during} with them, {memory()} after")


def main(parts):
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        source = Path(__file__).with_name("plain_game.py").read_text()
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
        nbformat.write(notebook, Path(first, "plain.ipynb"))
        with (
            serve([command("voila"), "plain.ipynb", *PLAIN_FLAGS], Path(first)) as plain,
            serve([command("rps-widgets")], Path(second)) as ours,
            sync_playwright() as playwright,
        ):
            path = shutil.which("chromium")
            browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
            for part in (load, clicks, crowd, visitors, site, workshop, teach):
                if part.__name__ in parts or not parts:
                    part(browser, plain, ours)


if __name__ == "__main__":
    main(sys.argv[1:])
