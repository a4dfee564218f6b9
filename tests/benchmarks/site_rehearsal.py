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
    (work / "site/stdlib.bin").write_bytes(packing._archive(stdlib))
    (work / "site/app.bin").write_bytes(packing._archive(app))


def build_both(root):
    name_by_content = build._name_by_content

    def repack_first(site):
        pack_everything(site.parent)
        return name_by_content(site)

    build.build_site(root / "with")
    with patch.object(build, "_name_by_content", repack_first):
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
        turns = [[first_visit(browser, host, one) for one in BUILDS] for _ in range(TURNS)]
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
