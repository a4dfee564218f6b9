"""The Set step: a form over the desk's assignment, an editor for its files, and a trial."""

import re
from collections.abc import Callable
from importlib.util import decode_source

from ipywidgets import Widget
from markupsafe import Markup

from rps_widgets.common.markup import parse_click
from rps_widgets.common.text import sentence
from rps_widgets.grading.assignment import Assignment, default_assignment
from rps_widgets.teach.desk import Desk
from rps_widgets.teach.setting import drawing, edits, files
from rps_widgets.teach.setting.sharing import SharedLink, qr_code
from rps_widgets.teach.setting.shelf import Shelf
from rps_widgets.teach.setting.widgets import CodeBox, LiveForm
from rps_widgets.teach.uploads import zipped
from rps_widgets.widgets.app_screen import AppScreen
from rps_widgets.widgets.overlays import Answer
from rps_widgets.widgets.parts import column, free, row, styled
from rps_widgets.widgets.stage import Stage
from rps_widgets.workshop import link
from rps_widgets.workshop.screen import TOO_LONG, Workshop
from rps_widgets.workshop.state import RefusalError

TRIAL = "This is what pupils see. Your solution stays in this browser, and is in no link."
STARTER = "Every pupil begins with this code."
OPPONENT = "Write it as a pupil writes a bot. Then try your own solution against it."


class SetStep(AppScreen):
    _stylesheets = ("stage", "workshop", "teach_set")
    _refusals = (ValueError,)

    def __init__(self, desk: Desk) -> None:
        super().__init__("Set", self._click)
        self._desk, self._shelf = desk, Shelf(desk.storage)
        self._link: SharedLink | None = None
        self._problem = ""
        self._drawings = 0  # a keystroke names its drawing, since a task's place may have changed
        self._opened_at = 0  # the first drawing of this assignment
        self._heading, self._tasks = Markup(), Markup()
        self._trial: Workshop | None = None
        self._live = LiveForm()
        self._live.listeners = {
            "typed": self._guarded(self._typed),
            "files": self._guarded(self._open_files),
            "copied": self._guarded(self._copied, clears=False),
        }
        self._listen("form", self._add_opponent)
        self._form, self._side, self._scene = Stage(), styled(Stage(), "rps-hand-out"), Stage()
        self._panes = row([self._form, self._side], "rps-set-panes")
        self._code_pane, self._trial_pane = column([]), column([], "rps-trial")
        self._lay_out([self._panes, self._scene, self._code_pane, self._trial_pane, self._live])
        styled(self, "rps-set")
        desk.observe(self._keep_before_marking, "step")
        desk.storage.observe(self._draw, "is_saved")
        self._shelf.load(self._loaded)

    @property
    def _assignment(self) -> Assignment:
        assert self._desk.assignment  # nothing is drawn before the storage has answered
        return self._desk.assignment

    def _click(self, click: str) -> None:
        verb, argument, turn = parse_click(click)
        plain: dict[str, Callable[[], None]] = {
            "new": lambda: self._open(self._new()),
            "duplicate": self._duplicate,
            "delete": self._ask_before_deleting,
            "add": lambda: self._restructure(edits.with_task(self._assignment)),
            "starter": self._add_starter,
            "copy": self._copy_link,
            "enlarge": lambda: self._show(
                drawing.large_qr_code(self._link) if self._link else None
            ),
            "download": self._download,
            "try": self._try,
            "back": lambda: self._show(None),
        }
        name = click.partition(":")[2]  # a file's name may have an @
        if verb in plain:
            plain[verb]()
        elif verb == "remove" and int(turn) == self._drawings:
            self._remove_task(int(argument))
        elif verb == "edit":
            self._edit(name)
        elif verb == "drop":
            self._ask_before(f"Remove {name}?", edits.without_file(self._assignment, name))

    # The teacher's assignments

    def _loaded(self, last_open: Assignment | None) -> None:
        self._desk.assignment = last_open or self._new()
        self._keep_before_marking()
        self._draw_anew()

    def _keep_before_marking(self, _change: object = None) -> None:
        """A class is kept under the assignment's id, so even an untouched one must last."""
        current = self._desk.assignment
        if current and self._desk.step != "set" and current.id not in self._shelf.kept:
            self._shelf.keep(current)

    def _open(self, assignment: Assignment) -> None:
        self._link, self._problem = None, ""
        self._take(assignment)
        self._draw_anew()

    def _new(self) -> Assignment:
        return edits.copy_of(default_assignment(), self._shelf.kept.values())

    def _duplicate(self) -> None:
        self._open(edits.copy_of(self._assignment, [self._assignment, *self._shelf.kept.values()]))

    def _ask_before_deleting(self) -> None:
        def delete() -> None:
            self._shelf.erase(self._assignment)
            self._live.erase_trial(self._assignment.id)
            self._open(next(iter(self._shelf.kept.values()), None) or self._new())

        words = (
            f"Delete “{self._assignment.title}” from this browser, with its hand-ins, its marks "
            "and your own solution? Links that you have sent go on working."
        )
        self._ask(words, Answer("Keep it"), Answer("Delete it", delete))

    def _open_files(self, chosen: list[tuple[str, bytes]]) -> None:
        opened = files.opened(dict(chosen))
        kept = self._shelf.kept.get(opened.id)
        if kept and kept != opened:
            words = f"These files are another version of your “{kept.title}”. Replace it?"
            self._ask(words, Answer("Keep mine"), Answer("Replace it", lambda: self._open(opened)))
        else:
            self._open(opened)
            self._toast.show(f"Opened “{opened.title}”.", is_error=False)

    # Edits

    def _take(self, assignment: Assignment) -> None:
        self._shelf.keep(assignment)
        self._desk.assignment = assignment
        if self._problem:  # it goes as soon as it is mended
            self._finished()

    def _typed(self, field: str, text: str, drawn: int) -> None:
        place, _, key = field.rpartition(":")
        if field == "open":
            self._open(self._shelf.kept.get(text, self._assignment))
        elif drawn == (self._drawings if place else self._opened_at):
            self._take(edits.with_field(self._assignment, field, text))
            if key == "against":
                task = self._assignment.table["task"][int(place)]
                texts = task | {"plays": drawing.how_it_plays(text)}
                keys = ("plays", "hint", "margin")
                self._live.fill({f"{place}:{key}": str(texts.get(key, "")) for key in keys})
            self._draw()

    def _restructure(self, assignment: Assignment) -> None:
        self._take(assignment)
        self._draw_tasks()

    def _ask_before(self, question: str, changed: Assignment) -> None:
        remove = Answer("Remove it", lambda: self._restructure(changed))
        self._ask(question, Answer("Keep it"), remove)

    def _remove_task(self, place: int) -> None:
        changed = edits.without_task(self._assignment, place)
        if edits.is_usual(self._assignment.table["task"][place]):
            self._restructure(changed)
        else:
            self._ask_before(f"Remove task {place + 1}, with what you wrote in it?", changed)

    def _add_starter(self) -> None:
        if not self._assignment.table.get("starter"):
            self._restructure(edits.with_starter(self._assignment))
        self._edit(self._assignment.table["starter"])

    def _add_opponent(self, _form: str, fields: dict[str, str]) -> None:
        assignment, name = edits.with_opponent(self._assignment, fields.get("name", ""))
        self._restructure(assignment)
        self._edit(name)

    def _edit(self, name: str) -> None:
        def changed(_change: object) -> None:
            self._take(edits.with_code(self._assignment, name, box.code))
            self._draw()

        code = decode_source(self._assignment.files[name])
        box = styled(CodeBox(code=code, label=name), "rps-editor")
        box.observe(self._guarded(changed), "code")
        box.on_msg(lambda *_refusal: self._toast.show(sentence(TOO_LONG), is_error=True))
        is_starter = name == self._assignment.table.get("starter")
        self._show(drawing.scene_head(name, STARTER if is_starter else OPPONENT), box)

    # Handing it out

    def _finished(self) -> Assignment | None:
        """Return what pupils get, or else show why they can get nothing yet."""
        try:
            assignment, self._problem = edits.finished(self._assignment), ""
        except RefusalError as error:
            assignment, self._problem = None, str(error)
        self._draw()
        return assignment

    def _ready(self) -> Assignment:
        """Return what pupils get. Its id must last from now on, even if nothing was edited."""
        if not (assignment := self._finished()):
            raise RefusalError(self._problem)
        if assignment.id not in self._shelf.kept:
            self._shelf.keep(self._assignment)
        return assignment

    def _copy_link(self) -> None:
        self._link = None
        try:
            url = f"{self._live.site}#workshop/{link.encode(self._ready())}"
            self._link = SharedLink(self._assignment, url)
        finally:
            self._live.copy(self._link.url if self._link else "")
            self._draw()

    def _copied(self, is_copied: bool) -> None:
        if self._link:
            self._link.is_copied, self._link.qr_code = is_copied, qr_code(self._link.url)
            self._draw()

    def _download(self) -> None:
        assignment = self._ready()
        name = "-".join(re.findall(r"\w+", assignment.title))[:60] or "assignment"
        self._bridge.download(f"{name}.zip", zipped(assignment.files))

    def _try(self) -> None:
        assignment = self._ready()
        if self._trial:
            self._trial.take(assignment)
        else:
            self._trial = Workshop(assignment, is_trial=True)
            self._trial_pane.children = [self._trial]
        self._show(drawing.scene_head("Try your own solution", TRIAL), self._trial)

    # Drawing

    def _show(self, head: Markup | None, below: Widget | None = None) -> None:
        """Show a scene in the form's place, or with no `head` the form again."""
        for box in self._code_pane.children:
            free(box)
        self._code_pane.children = [below] if isinstance(below, CodeBox) else []
        self._trial_pane.layout.display = None if isinstance(below, Workshop) else "none"
        self._panes.layout.display = "none" if head else None
        self._scene.show([head] if head else [])

    def _draw_anew(self) -> None:
        self._opened_at = self._drawings + 1
        self._heading = drawing.heading_fields(self._assignment, self._opened_at)
        self._draw_tasks()

    def _draw_tasks(self) -> None:
        self._drawings += 1
        self._tasks = drawing.tasks(self._assignment, self._drawings)
        self._draw()

    def _draw(self, _change: object = None) -> None:
        """Draw all but the fields, which hold what is being typed."""
        if not (assignment := self._desk.assignment):
            return
        shelf = drawing.shelf(assignment, self._shelf.kept.values())
        self._form.show([shelf, self._heading, self._tasks, drawing.own_code(assignment)])
        status = drawing.status(assignment, self._problem, self._link, self._desk.storage.is_saved)
        self._side.show([drawing.hand_out(), status])
