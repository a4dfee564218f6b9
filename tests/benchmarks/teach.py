"""Marking on the teacher's page beside `grade`: the `teach` part of `page.py`."""

import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

from rps_widgets import grade
from rps_widgets.site.build import build_site
from tests.benchmarks.grading import seconds_for, write_download
from tests.benchmarks.static_site import HOST
from tests.benchmarks.visits import Visit, report, settle
from tests.browser.playing import button
from tests.support import serve

CLASS, YEAR = 30, 200
WEIGH_EVERY_MS, MAX_SECONDS = 1000, 1200


def browsers_megabytes():
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss if "chrom" in process.name() else 0
    return total / 1e6


def mark_in_page(browser, host, download):
    """Return the seconds from "Mark" to the marks, and the browser's peak memory in MB."""
    visit = Visit(browser, f"{host.url}#teach/mark")
    page, peak = visit.page, 0
    page.get_by_label("Hand-ins", exact=True).set_input_files(download)
    settle()
    start = time.perf_counter()
    button(page, "Mark").click()
    while not (marks := button(page, "Download marks")).is_visible():
        assert time.perf_counter() - start < MAX_SECONDS, page.inner_text("#live")
        with suppress(PlaywrightTimeoutError):
            marks.wait_for(timeout=WEIGH_EVERY_MS)
        peak = max(peak, browsers_megabytes())
    seconds = time.perf_counter() - start
    visit.leave()
    return seconds, peak


def mark_on_linux(download):
    settle()
    return seconds_for(
        lambda: grade(download, progress=False).save(tempfile.mkdtemp(dir=download.parent))
    )


def teach(browser, _plain, _dashboard):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small, large = (write_download(folder / f"{n}.zip", n, YEAR + 1) for n in (CLASS, YEAR))
        build_site(folder / "site")
        with serve(HOST, folder / "site", flags=()) as host:
            linux = mark_on_linux(small)
            seconds, few = mark_in_page(browser, host, small)
            report(f"`grade` on {CLASS} pupils", "s", linux, page=seconds)
            _, many = mark_in_page(browser, host, large)
            report(f"The browser's peak memory with {CLASS} pupils", "MB", few, **{str(YEAR): many})
