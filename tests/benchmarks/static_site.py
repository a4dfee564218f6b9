"""The static site beside the plain game under stock Voila: the `site` part of `page.py`."""

import statistics
import sys
import tempfile
from pathlib import Path

from rps_widgets.site.build import build_site
from tests.benchmarks.line import Line
from tests.benchmarks.visits import LOADS, ROUNDS, Visit, medians, report, settle
from tests.browser.playing import button, expect_round, image_is_kept, kept_for_offline, ready
from tests.support import serve

HOST = [sys.executable, str(Path(__file__).with_name("static_host.py"))]

# Taps the first hand as soon as one is painted, and notes when that was and when a round shows.
EARLY_TAP = """
const times = (window.times = {});
const parsed = new Promise((done) => addEventListener("DOMContentLoaded", done));
(function watch() {
  const hand = document.querySelector(".rps-move img");
  if (!times.visible && hand?.checkVisibility({visibilityProperty: true})) {
    times.visible = performance.now();
    if (hand.closest("#preview")) parsed.then(() => hand.click());
  }
  const status = document.querySelector("#live .rps-classic [role=status]");
  if (status?.textContent.includes("Round")) times.result = performance.now();
  else if (times.visible) setTimeout(watch, 20);
  else requestAnimationFrame(watch);
})();
"""


def plain_visit(browser, server):
    settle()
    with Line(server.port) as line:
        visit = Visit(browser, line.url, script=EARLY_TAP)
        result = visit.playable()
        figures = line.downloaded / 1000, visit.page.evaluate("times.visible"), result, result
        visit.leave()
    return figures


def first_result(page):
    page.wait_for_function("window.times?.result", polling=20)
    return page.evaluate("times.result")


def site_visit(browser, host):
    settle()
    with Line(host.port) as line:
        visit = Visit(browser, line.url, script=EARLY_TAP)
        result = first_result(visit.page)
        figures = line.downloaded / 1000, visit.page.evaluate("times.visible"), result
        kept_for_offline(visit.page)
        image_is_kept(visit.page)
        context = visit.page.context
        visit.page.close()
        settle()
        line.cut()
        later = context.new_page()
        later.goto(line.url, wait_until="commit")
        figures += (first_result(later),)
        context.close()
    return figures


def clicks(browser, plain, host):
    visits = {"plain": Visit(browser, plain.url)}
    visits["plain"].playable()
    for level in ("Normal", "Hard"):
        visit = visits[level.lower()] = Visit(browser, host.url)
        kept_for_offline(visit.page)
        button(visit.page, level).click()
        button(visit.page, "Rock").click()
        expect_round(ready(visit.page), 1)
    settle()
    rounds = [[visit.round(n)[0] for visit in visits.values()] for n in range(ROUNDS)]
    times = map(statistics.median, zip(*rounds, strict=True))
    report("Click to result, p50", "ms", **dict(zip(visits, times, strict=True)))
    for visit in visits.values():
        visit.leave()


def site(browser, plain, _dashboard):
    with tempfile.TemporaryDirectory() as folder:
        build_site(Path(folder))
        with serve(HOST, Path(folder), flags=()) as host:
            turns = [(plain_visit(browser, plain), site_visit(browser, host)) for _ in range(LOADS)]
            rows = [
                ("Downloaded before the first result", "kB"),
                ("First screen visible", "ms"),
                ("First visit to the first result", "ms"),
                ("Return visit, offline, beside the plain page's first", "ms"),
            ]
            columns = map(medians, zip(*turns, strict=True))
            for row, theirs, own in zip(rows, *columns, strict=True):
                report(*row, theirs, site=own)
            clicks(browser, plain, host)
