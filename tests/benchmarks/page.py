"""`rps-widgets` beside a plain game under stock Voila, in turns.

python -m tests.benchmarks.page [load] [clicks] [crowd]
"""

import random
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import psutil
from playwright.sync_api import sync_playwright

from rps_widgets import Match
from tests.browser.conftest import CHROMIUM_FLAGS
from tests.browser.playing import button, expect_round, ready, upload
from tests.support import command, serve, wait_until

LOADS, ROUNDS, LATE_ROUND, CROWD, WAVES = 7, 120, 2000, 30, 3
SLOW_LINE = {"latency": 40, "downloadThroughput": 1.25e6, "uploadThroughput": 1.25e6}
HAND = ".rps-move img"

# Clicks, and tells when: at the click, and at the first and the last change of the page.
CLICK = """([selector, number, patience]) => new Promise((done) => {
  const times = [];
  const end = () => (changes.disconnect(), done(times[1] && [times[0], times[1], times.at(-1)]));
  let timer = setTimeout(end, patience);
  const changes = new MutationObserver(() => {
    times.push(performance.now());
    clearTimeout(timer);
    timer = setTimeout(end, 100);
  });
  const all = {subtree: true, childList: true, attributes: true, characterData: true};
  changes.observe(document.body, all);
  const targets = document.querySelectorAll(selector);
  times.push(performance.now());
  targets[number % targets.length].click();
})"""
BURST = "([hand, all]) => all.forEach((n) => document.querySelectorAll(hand)[n].click())"


class Visit:
    """A tab with an empty cache. Websocket messages are counted before their compression."""

    def __init__(self, browser, url, line=None):
        self.page, self.bytes = browser.new_context().new_page(), 0
        self.page.set_default_timeout(300_000)
        network = self.page.context.new_cdp_session(self.page)
        network.send("Network.enable")
        if line:
            network.send("Network.emulateNetworkConditions", {"offline": False, **line})
        network.on("Network.loadingFinished", lambda e: self._count(e["encodedDataLength"]))
        self.page.on("websocket", self._overhear)
        self.page.goto(url, wait_until="commit")

    def _overhear(self, socket):
        for event in ("framesent", "framereceived"):
            socket.on(event, lambda frame: self._count(len(frame)))

    def _count(self, size):
        self.bytes += size

    def playable(self):
        """Return the milliseconds from the address bar to the answer to a first click."""
        shown = "s => document.querySelector(s)?.checkVisibility({visibilityProperty: true})"
        self.page.wait_for_function(shown, arg=HAND)
        while not (times := self.page.evaluate(CLICK, [HAND, 0, 500])):
            pass
        return times[1]

    def round(self, number, selector=HAND):
        before = self.bytes
        start, _, last = self.page.evaluate(CLICK, [selector, number, 5000])
        # Or this tab's animations would be charged to the next tab's click.
        self.page.evaluate("Promise.allSettled(document.getAnimations().map((a) => a.finished))")
        return last - start, self.bytes - before

    def leave(self):
        self.page.goto("about:blank")
        self.page.context.close()


def settle():
    while psutil.cpu_percent(1.5) > 15:
        pass


def report(what, unit, plain, **ours):
    figures = (f"{name} {value:,.1f} ({value / plain:.2f})" for name, value in ours.items())
    print(f"{what}, {unit}: plain {plain:,.1f},", ", ".join(figures), flush=True)


def medians(rows):
    return [statistics.median(column) for column in zip(*rows, strict=True)]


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
    times = {name: statistics.median(time for time, _ in one) for name, one in rounds.items()}
    sizes = {name: statistics.mean(size for _, size in one) / 1000 for name, one in rounds.items()}
    report("Click to result, p50", "ms", **times)
    report("A round", "kB", **sizes)
    for visit in (*visits.values(), regatta):
        visit.leave()


def crowd(browser, _plain, ours):
    def memory():
        settle()
        processes = [psutil.Process(ours.process.pid), *ours.kernels()]
        return f"{sum(one.memory_full_info().pss for one in processes) / 1e6:,.0f} MB"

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
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        source = Path(__file__).with_name("plain_game.py").read_text()
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
        nbformat.write(notebook, Path(one, "plain.ipynb"))
        with (
            serve([command("voila"), "plain.ipynb", "--Voila.ip=127.0.0.1"], Path(one)) as plain,
            serve([command("rps-widgets")], Path(other)) as ours,
            sync_playwright() as playwright,
        ):
            path = shutil.which("chromium")
            browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
            for part in (load, clicks, crowd):
                if part.__name__ in parts or not parts:
                    part(browser, plain, ours)


if __name__ == "__main__":
    main(sys.argv[1:])
