"""The step's widget: the line-up, the wait for the matches, and then the arena's own finale."""

from contextlib import suppress

from markupsafe import Markup
from msgspec import DecodeError, msgpack

from rps_widgets.arena.finale.program import FinaleProgram
from rps_widgets.arena.finale.screen import Finale
from rps_widgets.common.signals import temporary_folder
from rps_widgets.common.text import sentence
from rps_widgets.runner.seeds import fingerprint
from rps_widgets.teach.desk import Desk
from rps_widgets.teach.final import drawing
from rps_widgets.teach.final.job import PlayedFinal, PlayFinal
from rps_widgets.teach.final.lineup import line_up
from rps_widgets.teach.mark.drawing import stop_button
from rps_widgets.teach.marker import Marker
from rps_widgets.teach.school_class import Refused
from rps_widgets.teach.storage import Entries
from rps_widgets.widgets.app_screen import AppScreen
from rps_widgets.widgets.parts import column, replace_children, styled
from rps_widgets.widgets.stage import Stage

NO_MARKS = "The best eight play each other once the marks are finished and up to date."
TOO_FEW = "A final needs two bots that work, and this class has fewer."
ENDINGS = {
    "crash": "The final could not be finished. Close other tabs, and try again.",
    "download": "A part of Python could not be fetched. Go online, and try again.",
}


class FinalStep(AppScreen):
    """Results are stored with their line-up's seed, so those of another are never shown."""

    _stylesheets = ("stage",)

    def __init__(self, desk: Desk) -> None:
        super().__init__("Final", self._click)
        self._desk, self._lineup, self._seed = desk, line_up([], ""), 0
        self._played: PlayedFinal | None = None
        self._share_done: float | None = None  # None unless the bots are playing
        self._problem = ""
        self._bookmark = ""  # the seed, and the step that this tab's finale had reached
        self._marker = Marker()
        self._marker.listeners = {
            "progress": self._guarded(self._show_progress, clears=False),
            "answer": self._guarded(self._answered, clears=False),
            "ended": self._guarded(lambda cause: self._fail(ENDINGS[cause]), clears=False),
            "unfit": self._guarded(self._fail, clears=False),
        }
        self._stage, self._show = styled(Stage(), "rps-lineup"), column([], "rps-has-keys")
        self._bridge.tab_memory = "final"
        self._listen("recall_tab", self._recall, clears=False)
        self._bridge.add_styles((), ["trophy"])
        self._lay_out([self._show, self._stage])
        styled(self, "rps-final-step")
        desk.observe(self._guarded(self._follow_class, clears=False), "marked")
        self._draw()

    @property
    def _key(self) -> str:
        assert self._desk.assignment
        return f"{Desk.class_prefix(self._desk.assignment)}final"

    def _follow_class(self, _change: object) -> None:
        assignment, marked = self._desk.assignment, self._desk.marked
        self._lineup, seed = line_up([], ""), 0
        if assignment and marked:
            secret = marked.school_class.inputs.secret
            self._lineup = line_up(marked.pupils, secret)
            entries = [(pupil.name, pupil.checksum) for pupil in self._lineup.finalists]
            seed = int(fingerprint(secret, sorted(assignment.files.items()), entries), 16)
        if seed != self._seed:
            self._stop()
            self._seed, self._played, self._problem = seed, None, ""
            replace_children(self._show, [])
            if seed:
                self._desk.storage.load(self._key, self._restore)
        self._draw()

    def _restore(self, entries: Entries) -> None:
        for kept in entries.values():
            with suppress(DecodeError):  # the same seed plays the same final again
                played = msgpack.decode(kept, type=PlayedFinal)
                self._played = played if played.seed == self._seed else self._played
        self._recall(self._bookmark)

    def _recall(self, bookmark: str) -> None:
        """Go on with the finale where a reload has interrupted it."""
        self._bookmark = bookmark
        seed, _, step = bookmark.partition(" ")
        if seed == str(self._seed):
            self._open_finale(int(step))
        self._draw()

    def _click(self, click: str) -> None:
        if click == "mark":
            self._desk.step = click
        elif click == "play":
            self._play()
        elif click == "stop":
            self._stop()
        elif click == "show":
            self._open_finale()
        elif click == "leave":
            replace_children(self._show, [])
            self._keep_bookmark("")
        self._draw()

    # The matches

    def _play(self) -> None:
        assignment, marked = self._desk.assignment, self._desk.marked
        if assignment and marked and self._share_done is None:
            names = [pupil.name for pupil in self._lineup.finalists]
            job = PlayFinal(assignment.files, marked.school_class, names, self._seed)
            self._share_done, self._played, self._problem = 0, None, ""
            self._marker.start(msgpack.encode(job))

    def _stop(self) -> None:
        if self._share_done is not None:
            self._share_done = None
            self._marker.stop()

    def _show_progress(self, done: int, total: int) -> None:
        self._share_done = done / total
        self._draw()

    def _answered(self, answer: bytes) -> None:
        match msgpack.decode(answer, type=PlayedFinal | Refused):
            case Refused(why):
                self._fail(sentence(why))
            case played:
                self._played, self._share_done = played, None
                self._desk.storage.save({self._key: answer})
                self._draw()

    def _fail(self, why: str) -> None:
        self._problem, self._share_done = why, None
        self._draw()

    # The show

    def _open_finale(self, step: int | None = None) -> None:
        played, assignment = self._played, self._desk.assignment
        if not (played and assignment) or self._show.children:
            return
        with temporary_folder() as folder:
            hands = assignment.rubric(folder).settings.hands
        program = FinaleProgram(played.places, played.title, played.names, played.throws, hands)
        finale = Finale(program, step, lambda step: self._keep_bookmark(f"{played.seed} {step}"))
        replace_children(self._show, [finale])

    def _keep_bookmark(self, bookmark: str) -> None:
        self._bookmark = bookmark
        self._bridge.remember_in_tab(bookmark)

    def _draw(self) -> None:
        self._stage.show(self._regions())

    def _regions(self) -> list[Markup]:
        if self._show.children:
            return [drawing.leave_button()]
        if not self._desk.marked:
            return [drawing.not_yet(NO_MARKS)]
        if len(self._lineup.finalists) < 2:
            return [drawing.not_yet(TOO_FEW)]
        if self._share_done is not None:
            actions = [drawing.progress(self._share_done), stop_button()]
        elif self._played:
            actions = [drawing.show_button()]
        else:
            actions = [drawing.play_button(self._problem)]
        notes = drawing.for_the_teacher(self._lineup, self._played.absent if self._played else {})
        return [drawing.finalists(self._lineup), *actions, notes]
