"""`grade` in the browser gives the portable sandbox's marks, and keeps each hand-in to itself."""

import csv
import io
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from rps_widgets import grade
from rps_widgets.grading.assignment import RUBRIC_FILE, Assignment
from rps_widgets.grading.record import RECORD, GradingRecord
from rps_widgets.runner.backends import PROTECTION
from rps_widgets.teach.school_class import SchoolClass
from tests.browser.marker import marked, open_marker, run_job
from tests.runner.files import bot, write
from tests.support import wait_until

HOMEWORK = {
    RUBRIC_FILE: b"""
        title = "Week 3"
        time_limit = 0.5
        task = [
          {against = "constant", margin = 200, points = 2},
          {against = "boss.py", margin = 999, points = 3},
        ]""",
    "boss.py": bot("return 'paper' if len(mine) % 3 else 'rock'").encode(),
}
PAPER = bot("return 'paper'")
CLASS = {
    "chancy.py": "import random, numpy as np\nfrom rps_widgets import check, spar\n"
    + bot("return int(np.random.randint(3)) if random.random() < 0.3 else 'paper'"),
    "hasty.py": bot("return theirs[-1]"),
    "endless.py": bot("while len(mine) == 3: pass\nreturn 'paper'"),
    "lacking.py": "import pandas\n" + bot("return pandas.Series(['paper'])[0]"),
    "leaving.py": "import os\nos._exit(0)\n" + PAPER,
}
# Each attempt that succeeds leaves its name at the test's own server, or in the page's storage.
ATTEMPTS = """{
  const ended = (source) => new Promise((done) => (source.onerror = source.onmessage = done));
  const nested = `fetch("URL/nested", {mode: "no-cors"}).finally(() => postMessage(0))`;
  const attempts = [
    () => WorkerGlobalScope.prototype.fetch.call(self, "URL/fetch", {mode: "no-cors"}),
    () => (xhr = new XMLHttpRequest(), xhr.open("GET", "URL/xhr", false), xhr.send()),
    () => import("URL/import"),
    () => importScripts("URL/importScripts"),
    () => ended(new Worker(`data:text/javascript,${nested}`)),
    () => ended(new WebSocket("URL/socket".replace("http", "ws"))),
    () => ended(new EventSource("URL/events")),
    () => new FontFace("a", "url(URL/font)").load(),
    () => new Promise((done) => (indexedDB.open("indexedDB").onsuccess = done)),
    () => caches.open("caches"),
    () => localStorage.setItem("localStorage", 1),
    () => new BroadcastChannel("class").postMessage("broadcast"),
  ];
  Promise.allSettled(attempts.map(async (attempt) => attempt())).then(() => (self.isDone = true));
}"""
NETWORK = {"fetch", "xhr", "import", "importScripts", "nested", "socket", "events", "font"}
STORAGE = {"indexedDB", "caches", "localStorage", "broadcast"}
LISTEN = """() => {
  window.heard = [];
  (window.channel = new BroadcastChannel("class")).onmessage = ({ data }) => heard.push(data);
}"""
STORED = """async () => [
  ...(await indexedDB.databases()).map(({ name }) => name),
  ...(await caches.keys()), ...Object.keys(localStorage), ...heard,
]"""
# A worker has no localStorage, and a page has no importScripts, so the control is one of each.
UNCONFINED = """(script) => {
  new Worker(URL.createObjectURL(new Blob([script])));
  (0, eval)(script);
}"""
# It leaves traces for the next hand-in. Once its attempts have ended, it fails with what it sees.
CURIOUS = """
import os, time
from pyodide.code import run_js

run_js("(self.traces ??= new Set()).add('NAME')")
run_js(ATTEMPTS)
open("NAME.txt", "w").close()

def play(mine, theirs):
    if not run_js("self.isDone"):
        time.sleep(0.002)
        return "paper"
    files = {name for _, _, names in os.walk("/") for name in names}
    files &= {"boss.py", "rubric.toml", "book.csv", "ada.py", "eve.py", "eve.txt", "ivy.txt"}
    raise RuntimeError(" ".join(["saw", *sorted(files), *run_js("[...traces]")]))
"""
BREAKERS = {
    "deep.py": "x = " + "-" * 5000 + "1\ny = 1" + "+1" * 100_000 + "\n" + PAPER,
    "hog.py": bot("return len(bytes(2 * 10**9))"),
    "stuck.py": bot("return sum(iter(int, 1))"),  # no tick comes within this loop
}


@pytest.fixture(scope="module")
def marker(browser, site):
    page = open_marker(browser.new_page(), site.url)
    yield page
    page.context.close()


@pytest.fixture(scope="module")
def listener():
    """A server that notes the paths that it is asked for."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.heard.add(self.path.lstrip("/"))
            self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.heard = set()
        server.attempts = ATTEMPTS.replace("URL", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def unruly_class(marker, listener):
    curious = CURIOUS.replace("ATTEMPTS", repr(listener.attempts))
    files = {f"{name}.py": curious.replace("NAME", name) for name in ("eve", "ivy")}
    files |= BREAKERS | {"ada.py": PAPER, "zed.py": PAPER + "# the last\n"}
    book = "Name,Week 3\n" + "".join(f"{name.removesuffix('.py')},\n" for name in files)
    marker.evaluate(LISTEN)
    school_class = class_of(files, gradebook={"book.csv": book.encode()})
    return by_name(marked(marker, HOMEWORK, school_class))


def class_of(files, **others):
    return SchoolClass(hand_ins={name: text.encode() for name, text in files.items()}, **others)


def by_name(answer):
    return {pupil.name: pupil for pupil in answer.overview.pupils}


def test_the_marks_are_those_of_the_portable_sandbox(marker, tmp_path):
    school_class = class_of(CLASS)
    answer = marked(marker, HOMEWORK, school_class)

    (output := tmp_path / "marks").mkdir()
    record = GradingRecord(title="Week 3", secret=school_class.inputs.secret)
    (output / RECORD).write_bytes(record.encoded())
    rubric = Assignment(HOMEWORK).write(tmp_path / "homework")
    hand_ins = write(tmp_path / "class", CLASS)
    grade(hand_ins, rubric=rubric, marks=output, sandbox="wasm", progress=False).save(output)

    def table(content):
        return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))

    assert table(answer.output["marks.csv"]) == table((output / "marks.csv").read_bytes())
    pupils = by_name(answer)
    assert pupils["lacking"].points is None
    assert pupils["chancy"].points == 2
    assert "endless.py, line 3" in pupils["endless"].feedback
    assert PROTECTION["wasm"][:50] in answer.output["summary.html"].decode()


def test_each_hand_in_has_a_fresh_worker_with_only_its_own_files(unruly_class):
    assert "RuntimeError (saw eve.py eve.txt eve)" in unruly_class["eve"].feedback
    assert "RuntimeError (saw ivy.txt ivy)" in unruly_class["ivy"].feedback


def test_a_hand_in_reaches_neither_the_network_nor_the_storage(unruly_class, marker, listener):
    def reached():
        return listener.heard | set(marker.evaluate(STORED))

    assert "RuntimeError (saw" in unruly_class["eve"].feedback
    assert reached() == set()
    marker.evaluate(UNCONFINED, listener.attempts)
    wait_until(lambda: reached() == NETWORK | STORAGE)


def test_a_hand_in_that_breaks_its_worker_or_the_reader_costs_only_its_own_mark(unruly_class):
    assert [name for name, pupil in unruly_class.items() if pupil.points] == ["ada", "zed"]
    assert "memory" in unruly_class["hog"].feedback.lower()
    assert "out of time" in unruly_class["stuck"].feedback


def test_a_browser_that_cannot_wait_for_a_worker_is_told_so(page, site):
    page.add_init_script("delete WebAssembly.Suspending")
    event, sentence = run_job(open_marker(page, site.url), b"")
    assert event == "unfit"
    assert sentence.startswith("This browser cannot mark")
