"""What the site's rehearsal saves: `python -m tests.benchmarks.site_rehearsal`.

It builds the site with and without it, and times first visits to the two builds in turns.
"""

import shutil
import statistics
import tempfile
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

from playwright.sync_api import sync_playwright

from rps_widgets.site import build, on_demand, packing
from tests.benchmarks.line import Line
from tests.benchmarks.static_site import EARLY_TAP, HOST, first_result
from tests.benchmarks.visits import Visit, settle
from tests.browser.conftest import CHROMIUM_FLAGS
from tests.support import serve

TURNS = 4
BUILDS = ("with", "without")


def pack_everything(work):
    """Send every module but NumPy's at the start, as source, which is smaller than bytecode."""
    packages = packing._packages(work / "packages")
    app = {
        path: content
        for path, content in packages.items()
        if path.endswith((".py", "-emscripten.so")) and not path.startswith("numpy/")
    }
    app |= packing._data(packages) | {f"rps_widgets/site/{on_demand.INDEX}": b"{}"}
    with ZipFile(work / "node_modules/pyodide/python_stdlib.zip") as archive:
        stdlib = {name: archive.read(name) for name in archive.namelist()}
    for name, files in {"stdlib": stdlib, "app": app, "games": {}}.items():
        (work / f"{name}.zip").write_bytes(packing._zip(files))


def build_both(root):
    compress_start_files = build._compress_start_files

    def repack_first(work, site):
        pack_everything(work)
        compress_start_files(work, site)

    build.build_site(root / "with")
    with patch.object(build, "_compress_start_files", repack_first):
        build.build_site(root / "without")


def first_visit(browser, host, name):
    """Return the seconds to the first result, and the kilobytes downloaded by then."""
    settle()
    with Line(host.port) as line:
        visit = Visit(browser, f"{line.url}{name}/", script=EARLY_TAP)
        figures = first_result(visit.page) / 1000, line.downloaded / 1000
        visit.leave()
    return figures


def measure(root):
    with sync_playwright() as playwright, serve(HOST, root, flags=()) as host:
        path = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        turns = [[first_visit(browser, host, name) for name in BUILDS] for _ in range(TURNS)]
    usual = statistics.median(turn[0][0] for turn in turns)
    for name, visits in zip(BUILDS, zip(*turns, strict=True), strict=True):
        times, sizes = zip(*visits, strict=True)
        median = statistics.median(times)
        print(
            f"{name} the rehearsal: {median:.2f} s ({min(times):.2f} to {max(times):.2f}),",
            f"{statistics.median(sizes):,.0f} kB, ratio {median / usual:.2f}",
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        build_both(Path(folder))
        measure(Path(folder))
