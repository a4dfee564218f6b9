"""The arena's screen: choose bots, run them in the background, read the results."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import msgspec
from ipywidgets import IntProgress
from traitlets import Instance, TraitError

from rps_widgets import bots
from rps_widgets.arena.api import check_size
from rps_widgets.arena.results import Results
from rps_widgets.arena.roster import File, Roster
from rps_widgets.arena.running import Tournament
from rps_widgets.arena.screen.lineup import LastRun, Lineup
from rps_widgets.arena.screen.sparring import Sparring
from rps_widgets.runner.entrants import Gatherer
from rps_widgets.runner.interface import StoppedError
from rps_widgets.runner.proof import SandboxError
from rps_widgets.runner.records import Entrant, MatchSettings, Sandbox
from rps_widgets.runner.seeds import fingerprint
from rps_widgets.runner.settings import checked_seed, make_settings
from rps_widgets.runner.snapshot import source_paths
from rps_widgets.widgets.app_screen import AppScreen
from rps_widgets.widgets.bridge import Attributes
from rps_widgets.widgets.parts import button, column, label, replace_children, row
from rps_widgets.widgets.screen import Screen
from rps_widgets.widgets.threads import start_thread

if TYPE_CHECKING:
    from rps_widgets.arena.screen.results_panel import ResultsPanel

ATTRIBUTES: Attributes = {
    ".rps-chips": {"role": "group", "aria-label": "Bots that take part"},
    ".rps-run .progress": {"aria-hidden": "true"},  # the label beside it says the same
}
CHANGED = "These results differ from those before the reload: a bot has played differently."


class Arena(AppScreen):
    """Run tournaments by clicks: a widget to display or to put in a layout.

    It offers the built-in bots, and any `entrants` in a form that `tournament` takes.
    `gradebook`, `assignment` and `sandbox` are as there. Nothing that a browser sends is ever run.
    """

    results = Instance(
        Results,
        allow_none=True,
        read_only=True,
        help="The last finished tournament, as `tournament` returns it.",
    )

    _stylesheets = ("arena",)
    _refusals = (SandboxError,)

    def __init__(
        self,
        entrants: object = (),
        *,
        gradebook: File | None = None,
        assignment: str | None = None,
        seed: int | None = None,
        sandbox: Sandbox = True,
        **kwargs: Any,
    ) -> None:
        checked_seed(seed)  # a bad seed is better refused now than at the first run
        self._roster = Roster(entrants, gradebook, assignment)
        self._seed, self._sandbox = seed, sandbox
        self._entrants: dict[str, Entrant] = {}
        own = self._read_entrants()
        # With built-in bots alone it may be a stranger who clicks, and gets one core at most.
        self._workers = None if own else 1
        self._running: Tournament | None = None
        self._panel: ResultsPanel | None = None
        super().__init__("Bot arena", self._choose, **kwargs)
        self._bridge.describe(ATTRIBUTES)
        self.add_class("rps-arena")
        self.add_class("rps-wide")
        self._bridge.tab_memory = f"arena {fingerprint(own, seed)}"  # a page may hold several
        self._listen("recall_tab", self._recall)

        self._lineup = Lineup(list(self._entrants), own or list(self._entrants))
        self._run = button("Run", self._guarded(self._start), "rps-primary")
        self._stop = button("Stop", self._guarded(self._interrupt))
        self._progress = IntProgress()
        self._status = label("", "rps-status")
        self._report = column([], "rps-results")
        self._sparring = Sparring(self._entrants, self._lineup.hands, self._guarded, self._settings)
        self._finale: Screen | None = None
        self._curtain = column([], "rps-curtain", "rps-has-keys")
        self._lay_out(
            [
                label("The bot arena", "rps-title"),
                label("Choose the bots. Each plays all the others.", "rps-lead-in"),
                self._lineup,
                row([self._run, self._stop, self._progress], "rps-run"),
                self._status,
                self._report,
                self._sparring,
                self._curtain,
            ]
        )
        self._draw()

    def _read_entrants(self) -> list[str]:
        """Read the files as they are now, and return the names of the user's own entrants."""
        own, _ = self._roster.read(self._settings(3, 1))
        others = [name for name in bots.names() if name not in {bot.built_in for bot in own}]
        own, built_in = Gatherer().gather(own, others)
        self._entrants.update((entrant.name, entrant) for entrant in (*own, *built_in))
        return [entrant.name for entrant in own]

    def _settings(self, hands: int, throws: int) -> MatchSettings:
        settings = make_settings(hands, throws, None, self._sandbox)
        private = source_paths(self._entrants.values())
        return self._roster.confined(settings._replace(private_paths=private))

    def _choose(self, name: str) -> None:
        self._lineup.click(name)
        self._draw()

    def _recall(self, text: str) -> None:
        """Bring back the results that this tab showed before a reload, from their seed."""
        if text and not (self._running or self.results):
            with suppress(msgspec.DecodeError, TraitError):  # what cannot be read is only forgotten
                run = msgspec.json.decode(text, type=LastRun)
                self._lineup.restore(run)
                self._start(run.seed, run.outcome)

    def _start(self, seed: int | None = None, earlier_outcome: str = "") -> None:
        if self._running:
            return
        run = self._lineup.as_run(checked_seed(seed if self._seed is None else self._seed))
        run.outcome = earlier_outcome
        if len(run.bots) < 2:
            self._toast.show("Choose at least two bots.", is_error=True)
            return
        check_size(len(run.bots), 0, run.repeats, run.throws)
        if self._roster.downloads:
            self._sparring.stop()  # its bot's files are about to be replaced
        self._read_entrants()
        settings = self._settings(run.hands, run.throws)
        chosen = [self._entrants[name] for name in run.bots]
        self._running = Tournament(chosen, [], settings, run.repeats, run.seed)
        self._progress.value, self._progress.max = 0, len(self._running.schedule.fixtures)
        again = " again, as before the reload" if earlier_outcome else ""
        self._draw(f"Playing {self._progress.max:,} matches{again}…")
        start_thread(partial(self._play, self._running, run))

    def _play(self, tournament: Tournament, run: LastRun) -> None:
        """Run on a thread of its own, so that clicks are still answered."""
        try:
            results = tournament.run(partial(setattr, self._progress, "value"), self._workers)
            # matplotlib is large, so it is imported only now.
            from rps_widgets.arena.screen.results_panel import draw_plots

            pictures = draw_plots(results)
        except Exception as error:
            self._guarded(self._give_up)(error)
        else:
            self._guarded(self._finish)(results, pictures, run)

    def _finish(self, results: Results, pictures: dict[str, bytes], run: LastRun) -> None:
        from rps_widgets.arena.screen.results_panel import ResultsPanel

        results.passed_over = self._roster.passed_over
        self._running = None
        self._panel = ResultsPanel(results, pictures, run.repeats, self._guarded, self._draw)
        download = button("Download as CSV", self._guarded(self._download))
        finale = [button("Show the finale", self._guarded(self._open_finale))] if pictures else []
        replace_children(self._report, [*finale, self._panel, download])
        winners = [row.name for row in results.standings if row.rank == 1]
        self._draw(f"First place: {', '.join(winners)}" if winners else "No match counted.")
        outcome = fingerprint(results.to_csv())
        if run.outcome not in ("", outcome):
            self._toast.show(CHANGED, is_error=True)
        run.outcome = outcome
        self._bridge.remember_in_tab(msgspec.json.encode(run).decode())
        self.set_trait("results", results)

    def _open_finale(self) -> None:
        """The stylesheet hides all else meanwhile, since the table has errors and last places."""
        if self.results and not self._finale:
            self._finale = self.results.show()
            back = button("Back to the results", self._guarded(self._close_finale))
            self._curtain.children = [self._finale, back]

    def _close_finale(self) -> None:
        if self._finale:
            self._finale.close()
            self._finale = None
            replace_children(self._curtain, [])

    def _give_up(self, error: Exception) -> None:
        self._running = None
        # Unlike a toast, the status stays while the teacher copies its command.
        self._draw(str(error) if isinstance(error, SandboxError) else "Stopped.")
        if not isinstance(error, StoppedError | SandboxError):
            raise error

    def _interrupt(self) -> None:
        if self._running:
            self._running.stop.set()

    def _download(self) -> None:
        if self.results:
            self._bridge.download("standings.csv", f"\ufeff{self.results.to_csv()}")

    def unfinished_work(self) -> str:
        if self._running:
            return "a running tournament"
        return "a tournament's results" if self.results else ""

    def _end(self) -> None:
        super()._end()
        self._interrupt()
        self._sparring.stop()
        self._close_finale()
        self._roster.close()

    def _draw(self, status: str | None = None) -> None:
        if status is not None:
            self._status.value = status
        panel = self._panel.attributes() if self._panel else {}
        state = {".rps-run": {"data-running": str(bool(self._running)).lower()}}
        self._bridge.show(self._lineup.attributes() | panel | state, status)
