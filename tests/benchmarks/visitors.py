"""What a visitor costs the dashboard, and what the same `Arcade` costs Solara. Linux only."""

import subprocess
import tarfile
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.benchmarks.visits import Visit
from tests.support import command, free_port, serve

VISITORS = 10

# Solara's page gets these from a CDN. Here they are in its cache, so it asks no other host.
NPM_PACKAGES = ("@widgetti/solara-vuetify3-app@5.2.0", "font-awesome@4.5.0", "requirejs@2.3.6")
SOLARA_FLAGS = ("--production", "--no-open", "--no-check-version", "--host=127.0.0.1")
SOLARA_APP = """
import solara
from rps_widgets import Arcade

@solara.component
def Page():
    solara.Column(children=[solara.use_memo(Arcade, [])])
"""


def unpack(package, cache):
    pack = ["npm", "pack", "--silent", package]
    archive = subprocess.check_output(pack, cwd=cache, text=True).strip()
    with tarfile.open(cache / archive) as files:
        files.extractall(cache, filter="data")
    (cache / package).parent.mkdir(exist_ok=True)
    (cache / "package").rename(cache / package)


@contextmanager
def serve_solara():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "app.py").write_text(SOLARA_APP)
        for package in NPM_PACKAGES:
            unpack(package, folder)
        offline = {
            "SOLARA_HOME": name,
            "SOLARA_ASSETS_PROXY_CACHE_DIR": name,
            "SOLARA_ASSETS_CDN": f"http://127.0.0.1:{free_port()}/",
            "SOLARA_TELEMETRY_MIXPANEL_ENABLE": "false",
        }
        arguments = [command("solara"), "run", "app.py"]
        with serve(arguments, folder, SOLARA_FLAGS, **offline) as server:
            yield server


def usage(server):
    """Return the CPU seconds and the proportional megabytes of a server and its children."""
    parent = psutil.Process(server.process.pid)
    family = [parent, *parent.children(recursive=True)]
    seconds = sum(sum(process.cpu_times()[:4]) for process in family)
    return seconds, sum(process.memory_full_info().pss for process in family) / 1e6


def usage_at_rest(server):
    before = usage(server)
    while True:
        time.sleep(1)
        now = usage(server)
        if now[0] - before[0] < 0.05:
            return now
        before = now


def cost_of_a_visitor(browser, server):
    """Each visitor plays a round and stays. The first is not counted, since it fills caches."""

    def arrive():
        visit = Visit(browser, server.url)
        visit.playable()
        return visit

    visits = [arrive()]
    before = usage_at_rest(server)
    visits += [arrive() for _ in range(VISITORS)]
    after = usage_at_rest(server)
    for visit in visits:
        visit.leave()
    return [(end - start) / VISITORS for start, end in zip(before, after, strict=True)]


def visitors(browser, _plain, ours):
    with serve_solara() as solara:
        theirs = cost_of_a_visitor(browser, solara)
    rows = ("The server's CPU for a new visitor, s", "Memory for a visitor, MB")
    for row, peer, own in zip(rows, theirs, cost_of_a_visitor(browser, ours), strict=True):
        print(f"{row}: Solara {peer:.2f}, ours {own:.2f} ({own / peer:.2f})", flush=True)
