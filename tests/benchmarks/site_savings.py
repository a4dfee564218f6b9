"""What the site's stand-ins and rehearsal save: `python -m tests.benchmarks.site_savings`.

It builds the site with and without them, and times first visits to the builds in turns.
"""

import gzip
import shutil
import statistics
import tempfile
from contextlib import ExitStack
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

from playwright.sync_api import sync_playwright

from rps_widgets.site import build, on_demand, packing, stand_ins, tools
from tests.benchmarks.line import Line
from tests.benchmarks.static_site import EARLY_TAP, HOST, first_result
from tests.benchmarks.visits import Visit, settle
from tests.browser.conftest import CHROMIUM_FLAGS
from tests.support import serve

TURNS = 5
IPYTHON = (
    *("ipython", "ipython-pygments-lexers", "pygments", "prompt-toolkit", "wcwidth"),
    *("stack-data", "executing", "asttokens", "pure-eval", "jedi", "parso"),
)


def unzipped(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def after_packing(change):
    """Have `change(work)` alter the archives before the page is written."""
    name_by_content = build._name_by_content

    def change_first(site):
        change(site.parent)
        return name_by_content(site)

    return patch.object(build, "_name_by_content", change_first)


def add_anywidgets_version(work):
    """The real `importlib.metadata` reads it from the package's metadata."""
    app = work / "site/app.bin"
    (path,) = work.glob("packages/anywidget-*/METADATA")
    metadata = {f"{path.parent.name}/METADATA": path.read_bytes()}
    app.write_bytes(packing._archive(unzipped(gzip.decompress(app.read_bytes())) | metadata))


def pack_everything(work):
    """Nothing tells which modules are needed, so all but NumPy's are sent, as source."""
    packages = packing._packages(work / "packages")
    app = {
        path: content
        for path, content in packages.items()
        if path.endswith((".py", "-emscripten.so")) and not path.startswith("numpy/")
    }
    app |= packing._data(packages) | {f"rps_widgets/site/{on_demand.INDEX}": b"{}"}
    stdlib = unzipped((work / "stdlib.zip").read_bytes())
    (work / "site/stdlib.bin").write_bytes(packing._archive(stdlib))
    (work / "site/app.bin").write_bytes(packing._archive(app))


def as_it_is():
    return []


def with_only_ipythons_stand_in():
    return [
        patch.object(stand_ins, "replacements", lambda _packages: stand_ins.NO_IPYTHON),
        after_packing(add_anywidgets_version),
    ]


def without_stand_ins():
    fetch_wheels = tools.fetch_wheels

    def fetch_ipython_too(work, target):
        with (work / "requirements.txt").open("a") as requirements:
            requirements.writelines(f"{name}=={version(name)}\n" for name in IPYTHON)
        fetch_wheels(work, target)

    return [
        patch.object(stand_ins, "replacements", lambda _packages: {}),
        patch.object(tools, "fetch_wheels", fetch_ipython_too),
        after_packing(add_anywidgets_version),
    ]


def without_rehearsal():
    return [after_packing(pack_everything)]


VARIANTS = (as_it_is, with_only_ipythons_stand_in, without_stand_ins, without_rehearsal)


def build_variant(root, variant):
    with ExitStack() as patches:
        for one in variant():
            patches.enter_context(one)
        build.build_site(root / variant.__name__)


def first_visit(browser, host, variant):
    """Return the seconds to the first result, and the kilobytes downloaded by then."""
    settle()
    with Line(host.port) as line:
        visit = Visit(browser, f"{line.url}{variant.__name__}/", script=EARLY_TAP)
        figures = first_result(visit.page) / 1000, line.downloaded / 1000
        visit.leave()
    return figures


def measure(root):
    with sync_playwright() as playwright, serve(HOST, root, flags=()) as host:
        path = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        turns = [[first_visit(browser, host, one) for one in VARIANTS] for _ in range(TURNS)]
    usual = statistics.median(turn[0][0] for turn in turns)
    for variant, visits in zip(VARIANTS, zip(*turns, strict=True), strict=True):
        times, sizes = zip(*visits, strict=True)
        median = statistics.median(times)
        print(
            f"{variant.__name__}: {median:.2f} s ({min(times):.2f} to {max(times):.2f}),",
            f"{statistics.median(sizes):,.0f} kB, the site saves {1 - usual / median:.0%}",
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for variant in VARIANTS:
            build_variant(Path(folder), variant)
        measure(Path(folder))
