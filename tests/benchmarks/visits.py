"""Visits a page, times its clicks, and prints figures beside the plain game's."""

import statistics

import psutil

LOADS, ROUNDS = 7, 120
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


class Visit:
    """A tab with an empty cache. Websocket messages are counted before their compression."""

    def __init__(self, browser, url, line=None, script=""):
        self.page, self.bytes = browser.new_context().new_page(), 0
        self.page.set_default_timeout(300_000)
        network = self.page.context.new_cdp_session(self.page)
        network.send("Network.enable")
        if line:
            network.send("Network.emulateNetworkConditions", {"offline": False, **line})
        network.on("Network.loadingFinished", lambda e: self._count(e["encodedDataLength"]))
        self.page.on("websocket", self._overhear)
        self.page.context.add_init_script(script)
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
