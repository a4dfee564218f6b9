"""Run in the workshop beside `rps-widgets check`: the `workshop` part of `page.py`."""

import subprocess
import tempfile
import time
from pathlib import Path

from rps_widgets.site.build import build_site
from tests.benchmarks.static_site import HOST
from tests.benchmarks.visits import LOADS, Visit, medians, report, settle
from tests.support import command, serve

BEATS = 'BEATS = {"rock": "paper", "paper": "scissors", "scissors": "rock"}\n'
BOTS = {
    "always paper": "def play(mine, theirs):\n    return 'paper'\n",
    "a counter": f"""{BEATS}
def play(mine, theirs):
    return BEATS[max(BEATS, key=theirs.count)]
""",
    "a table of what follows what": f"""from collections import Counter, defaultdict
{BEATS}follows = defaultdict(Counter)
def play(mine, theirs):
    if len(mine) < 2:
        return "rock"
    follows[mine[-2], theirs[-2]][theirs[-1]] += 1
    return BEATS[max(BEATS, key=follows[mine[-1], theirs[-1]].__getitem__)]
""",
}

# Presses Run, and tells the milliseconds to the first task's result and to the total.
RUN = """() => new Promise((done) => {
  const [ladder, start] = [document.querySelector(".rps-ladder"), performance.now()];
  let [hasBegun, first] = [false, 0];
  const changes = new MutationObserver(() => {
    const isOver = ladder.querySelector(".rps-total").textContent.includes(" of ");
    hasBegun ||= !isOver;
    if (hasBegun && ladder.querySelector(".rps-ladder-row:not(.rps-waiting)")) {
      first ||= performance.now() - start;
    }
    if (hasBegun && isOver) changes.disconnect(), done([first, performance.now() - start]);
  });
  changes.observe(ladder, {subtree: true, childList: true});
  document.querySelector('[data-rps-click="run"]').click();
})"""


def check_ms(file):
    settle()
    start = time.perf_counter()
    subprocess.run([command("rps-widgets"), "check", file], capture_output=True)
    return 1000 * (time.perf_counter() - start)


def first_run_ms(browser, host, code):
    """Time the first Run of a new visit, once the page is idle, as it is after some typing."""
    visit = Visit(browser, f"{host.url}#workshop")
    visit.page.get_by_role("textbox", name="Your name").fill("Ada")
    visit.page.keyboard.press("Enter")
    visit.page.get_by_role("textbox", name="Your bot").press("Control+a")
    visit.page.keyboard.insert_text(code)
    settle()
    times = visit.page.evaluate(RUN)
    visit.leave()
    return times


def workshop(browser, _plain, _dashboard):
    with tempfile.TemporaryDirectory() as folder:
        site, file = Path(folder, "site"), Path(folder, "bot.py")
        build_site(site)
        with serve(HOST, site, flags=()) as host:
            for name, code in BOTS.items():
                file.write_text(code)
                turns = [(check_ms(file), *first_run_ms(browser, host, code)) for _ in range(LOADS)]
                check, first_task, all_marks = medians(turns)
                report(f"`check` on {name}", "ms", check, first_task=first_task, all=all_marks)
