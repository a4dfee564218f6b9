"""The Mark step: files in, `grade` in the marker's worker, and the marks to look through."""

from dataclasses import dataclass

from msgspec import msgpack

from rps_widgets.common.markup import NOTHING, parse_click, tag
from rps_widgets.common.text import number, printable, sentence
from rps_widgets.grading import edits
from rps_widgets.grading.assignment import Assignment
from rps_widgets.teach.desk import Desk, MarkedClass
from rps_widgets.teach.file_drop import MAX_BYTES, FileDrop
from rps_widgets.teach.mark import drawing, pupil_drawing, words
from rps_widgets.teach.mark.pupil_list import PupilList
from rps_widgets.teach.mark.state import FILES, INPUTS, PLAYED, RESULT, ClassState, StampedMarks
from rps_widgets.teach.marker import Marker
from rps_widgets.teach.school_class import (
    A_CLASS,
    ONE_PUPIL,
    Answer,
    Change,
    Choose,
    MarkClass,
    Marked,
    Obstacle,
    Pupil,
    Refused,
    UnclearArchives,
    UnusableChange,
)
from rps_widgets.teach.setting.edits import finished
from rps_widgets.teach.uploads import plain_name, zipped
from rps_widgets.widgets import overlays
from rps_widgets.widgets.app_screen import AppScreen
from rps_widgets.widgets.parts import column, row, styled
from rps_widgets.widgets.stage import Stage
from rps_widgets.workshop.state import RefusalError

GRADEBOOK_ENDINGS = (".csv", ".xlsx")
Uploads = list[tuple[str, bytes]]


@dataclass
class MarkingJob:
    stamp: str
    changes: int  # how many of the waiting changes it was given
    is_quiet: bool  # it only applies the teacher's changes, and the marks stay on show
    downloads: bool = False  # the teacher is waiting for the zip
    progress: tuple[int, int] = (0, 0)


class MarkStep(AppScreen):
    _stylesheets = ("stage", "report", "lead_chart", "teach_mark")
    _refusals = (RefusalError,)

    def __init__(self, desk: Desk) -> None:
        super().__init__("Mark", self._click)
        self._desk, self._prefix, self._stamp = desk, "", ""
        self._state: ClassState | None = None  # None until the storage has answered
        self._job: MarkingJob | None = None
        self._obstacle: Obstacle | None = None
        self._unfit, self._is_removing = "", False
        self._marker = Marker()
        self._marker.listeners = {
            "progress": self._guarded(self._progressed, clears=False),
            "answer": self._guarded(self._answered, clears=False),
            "ended": self._guarded(lambda cause: self._fail(words.ENDINGS[cause]), clears=False),
            "unfit": self._guarded(self._found_unfit, clears=False),
        }
        hand_ins = FileDrop(caption="Hand-ins", hint=words.HAND_INS, multiple=True)
        gradebook = FileDrop(caption="Gradebook", hint=words.GRADEBOOK)
        for drop, take in ((hand_ins, self._add_hand_ins), (gradebook, self._add_gradebook)):
            drop.add_class("rps-file-drop")
            drop.listeners = {"files": self._guarded(take), "problem": self._guarded(self._refuse)}
        self._listen("form", self._submit)
        self._hand_ins, self._gradebook, self._top, self._end_of_page = (Stage() for _ in range(4))
        self._pupils = PupilList()
        boxes = [column([hand_ins, self._hand_ins]), column([gradebook, self._gradebook])]
        self._drops = row(boxes, "rps-drops")
        self._lay_out([self._drops, self._top, self._pupils, self._end_of_page])
        styled(self, "rps-mark-step")
        desk.observe(self._guarded(self._follow_assignment, clears=False), "assignment")
        self._follow_assignment()

    # The class in the storage

    @property
    def _class(self) -> ClassState:
        if self._state is None:
            raise RefusalError("your class is still being opened: try again in a moment")
        return self._state

    @property
    def _assignment(self) -> Assignment:
        assert self._desk.assignment
        return self._desk.assignment

    @property
    def _is_stale(self) -> bool:
        result = self._state and self._state.result
        return bool(result and result.stamp != self._stamp)

    def _follow_assignment(self, _change: object = None) -> None:
        self._stop()
        self._obstacle, assignment = None, self._desk.assignment
        prefix = self._desk.class_prefix(assignment) if assignment else ""
        if prefix != self._prefix:
            self._prefix, self._state = prefix, None
            if prefix:
                self._desk.storage.load(prefix, lambda entries: self._loaded(prefix, entries))
        self._restamp()
        self._draw()

    def _loaded(self, prefix: str, entries: dict[str, bytes]) -> None:
        if prefix == self._prefix:
            own = {key.removeprefix(prefix): value for key, value in entries.items()}
            self._state = ClassState.from_stored(own)
            self._restamp()
            self._pupils.sort(self._state.pupils)
            self._apply_changes()
            self._draw()

    def _restamp(self) -> None:
        self._stamp = self._state.stamp(self._assignment) if self._state else ""

    def _keep(self, *keys: str) -> None:
        entries = self._class.stored({INPUTS, *keys})
        self._desk.storage.save(
            {self._prefix + key: value for key, value in entries.items()},
            erase=[self._prefix + PLAYED] if RESULT in keys else [],
        )

    def _inputs_changed(self, *keys: str) -> None:
        self._stop()
        self._obstacle = None
        self._restamp()
        self._keep(*keys)
        self._draw()

    def _erase(self) -> None:
        def erased(is_done: bool) -> None:
            said = "The class is erased." if is_done else "The browser refused to erase the class."
            self._toast.show(said, is_error=not is_done)

        self._stop()
        self._desk.storage.save({}, erased, erase=[self._prefix])
        self._state, self._obstacle = ClassState(), None
        self._draw()

    # Files

    def _refuse(self, problem: str) -> None:
        raise RefusalError(words.PROBLEMS[problem])

    def _add_hand_ins(self, files: Uploads) -> None:
        kept = self._class.school_class
        if sum(len(content) for _, content in [*files, *kept.hand_ins.items()]) > MAX_BYTES:
            self._refuse("too_large")
        books = [file for file in files if file[0].lower().endswith(GRADEBOOK_ENDINGS)]
        if len(books) == 1 and not kept.gradebook:
            self._add_gradebook(books)
            files.remove(books[0])
        earlier = list(kept.hand_ins)
        if repeated := self._class.add_hand_ins(files):
            self._toast.show(f"Files that you had already added: {repeated}.", is_error=False)
        if repeated < len(files):
            self._inputs_changed(FILES)
        if versions := self._class.newer_versions(earlier):
            replace = overlays.Answer("Replace", lambda: self._replace(versions))
            self._ask(words.replace_question([*versions]), overlays.Answer("Keep both"), replace)

    def _replace(self, versions: dict[str, str]) -> None:
        hand_ins = self._class.school_class.hand_ins
        for earlier, newer in versions.items():
            hand_ins[earlier] = hand_ins.pop(newer)
        self._inputs_changed(FILES)

    def _add_gradebook(self, files: Uploads) -> None:
        self._class.school_class.gradebook = {plain_name(name): data for name, data in files[:1]}
        self._inputs_changed(FILES)

    def _remove(self, name: str, is_gradebook: bool) -> None:
        kept = self._class.school_class
        (kept.gradebook if is_gradebook else kept.hand_ins).pop(name, None)
        kept.inputs.names.pop(name, None)
        kept.inputs.choices.pop(name, None)
        self._is_removing = not is_gradebook
        self._inputs_changed(FILES)

    # Clicks and forms

    def _click(self, click: str) -> None:
        verb, argument, _ = parse_click(click)
        if self._is_marking:  # any other click is the second of a double one
            if verb == "stop":
                self._stop()
                self._obstacle = Refused(words.STOPPED)
        elif verb == "mark":
            self._mark(retries=not (self._is_stale or self._class.inputs.dropped_rows))
        elif verb == "download":
            self._ask_for_download()
        elif verb == "erase":
            erase = overlays.Answer("Erase it", self._erase)
            self._ask(words.ERASE, overlays.Answer("Keep the class"), erase)
        elif verb in ("remove", "remove_gradebook"):
            self._remove(bytes.fromhex(argument).decode(), verb == "remove_gradebook")
        elif verb == "pupil":
            self._open(int(argument))
        else:
            self._decide(verb, argument)
        self._draw()

    def _decide(self, verb: str, argument: str) -> None:
        """Settle what `grade` has left to the teacher, and mark again."""
        inputs = self._class.inputs
        match verb, self._obstacle:
            case "choose", Choose(option, choices):
                inputs.choices[option] = choices[int(argument)]
            case "one_pupil" | "a_class", UnclearArchives(entries):
                name = bytes.fromhex(argument).decode()
                if name not in entries:  # the click was meant for an earlier question
                    return
                inputs.choices[name] = A_CLASS if verb == "a_class" else ONE_PUPIL
            case "all_pupils", UnclearArchives(entries):
                inputs.choices |= dict.fromkeys(entries, ONE_PUPIL)
            case "rechoose", _:
                inputs.choices.pop(argument, None)
            case "overwrite", _:
                inputs.overwrite = not inputs.overwrite
            case "drop_change", UnusableChange(int(row_number)):
                inputs.dropped_rows.append(row_number)
            case "drop_change", UnusableChange(id):
                inputs.changes = [change for change in inputs.changes if change.id != id]
            case _:
                return
        self._mark_anew()

    def _open(self, place: int) -> None:
        pupils, overview = self._class.pupils, self._class.overview
        assert overview
        missing = [pupil for pupil in pupils if not pupil.entry]
        names = [pupil.name for pupil in missing]
        # Of two pupils with one name, only the id says which is meant.
        free = [pupil.name if names.count(pupil.name) == 1 else pupil.id for pupil in missing]
        offered = free if self._class.school_class.gradebook else None
        forms = pupil_drawing.forms(place, pupils[place], overview.maximum, offered)
        self._pupils.toggle(place, forms)

    def _submit(self, form: str, fields: dict[str, str]) -> None:
        verb, place, _ = parse_click(form)
        if self._is_marking:  # the form is of the marks that are being replaced
            return
        pupil = self._class.pupils[int(place)]
        if verb == "change":
            self._change(pupil, fields["points"].strip(), fields["comment"])
        elif name := printable(fields["name"].strip()[: pupil_drawing.MAX_NAME_LENGTH]):
            self._class.inputs.names[pupil.file] = name
            self._mark_anew()
        else:
            raise RefusalError("say whose file it is")
        self._draw()

    def _change(self, pupil: Pupil, typed: str, comment: str) -> None:
        overview, points = self._class.overview, edits.typed_number(typed)
        assert overview
        is_refused = bool(typed) and (points is None or not 0 <= points <= overview.maximum)
        if is_refused:  # a slip in the mark must not cost the comment
            points = pupil.points
        points, comment = edits.checked(edits.Edit(points, comment), overview.maximum)
        change = Change(pupil.id, None if points == pupil.earned else points, comment)
        is_sent = [change] == self._class.inputs.changes[-1:]  # as by leaving a field
        if not (is_sent or (is_refused and comment == pupil.comment)):
            self._class.inputs.changes.append(change)
            self._keep()
            self._apply_changes()
        if is_refused:
            limits = f"it must be from 0 to {number(overview.maximum)}"
            self._toast.show(f"The mark for {pupil.name} is not saved: {limits}.", is_error=True)
            self._toast.hold()  # or the click that has left the field would clear it
        else:
            self._toast.show(f"Saved for {pupil.name}.", is_error=False)

    def _ask_for_download(self) -> None:
        if self._job:
            self._job.downloads = True
        elif self._class.inputs.changes:
            self._mark(downloads=True)
        elif self._is_stale:
            anyway = overlays.Answer("Download the earlier marks", self._download)
            self._ask(words.STALE, overlays.Answer("Go back"), anyway)
        else:
            self._download()

    def _download(self) -> None:
        content = zipped(self._class.school_class.output)
        self._bridge.download(f"{self._assignment.title} marks.zip", content)

    # The marker's worker

    def _mark_anew(self) -> None:
        self._inputs_changed()
        self._mark()

    def _apply_changes(self) -> None:
        if self._class.inputs.changes and not (self._job or self._is_stale or self._unfit):
            self._mark(is_quiet=True)

    def _mark(self, retries: bool = False, is_quiet: bool = False, downloads: bool = False) -> None:
        kept = self._class.school_class
        if self._unfit or not kept.hand_ins:
            raise RefusalError(self._unfit or "first add the pupils' files under Hand-ins")
        try:
            if not is_quiet:
                finished(self._assignment)
        except RefusalError as error:
            self._obstacle = Refused(f"{sentence(str(error))} {words.GO_TO_SET}")
            return
        self._job = MarkingJob(self._stamp, len(kept.inputs.changes), is_quiet, downloads)
        self._obstacle, self._is_removing = None, False
        self._marker.start(msgpack.encode(MarkClass(self._assignment.files, kept, retries)))

    def _stop(self) -> None:
        if self._job:
            self._marker.stop()
            self._job = None

    def _progressed(self, done: int, total: int, matches: str) -> None:
        if matches:
            (played := self._class.school_class.played).append(matches)
            self._desk.storage.save({f"{self._prefix}{PLAYED}{len(played)}": matches.encode()})
        if self._job and not self._job.is_quiet and self._job.progress != (done, total):
            self._job.progress = done, total
            self._draw_top()

    def _answered(self, content: bytes) -> None:
        job, self._job = self._job, None
        answer = msgpack.decode(content, type=Answer)
        if not isinstance(answer, Marked):
            self._obstacle = answer
        elif job:
            self._take(answer, job)
        self._draw()

    def _take(self, marked: Marked, job: MarkingJob) -> None:
        state = self._class
        state.take(StampedMarks(marked, job.stamp))
        state.inputs.changes, state.inputs.dropped_rows = state.inputs.changes[job.changes :], []
        self._keep(RESULT)
        if not job.is_quiet:
            self._pupils.sort(state.pupils)
        if state.inputs.changes:
            self._mark(is_quiet=True, downloads=job.downloads)
        elif job.downloads:
            self._download()

    def _fail(self, why: str) -> None:
        self._job, self._obstacle = None, Refused(why)
        self._draw()

    def _found_unfit(self, why: str) -> None:
        self._unfit, self._job = why, None
        self._draw()

    # Drawing

    @property
    def _is_marking(self) -> bool:
        return bool(self._job and not self._job.is_quiet)

    def _draw(self) -> None:
        state = self._state or ClassState()
        kept, choices = state.school_class, state.inputs.choices
        overview = None if self._is_marking else state.overview
        self._drops.layout.display = "none" if self._is_marking or not self._state else None
        hand_ins = drawing.files(kept.hand_ins, "remove", choices, is_open=self._is_removing)
        self._hand_ins.show([hand_ins, drawing.chosen("assignment", choices.get("assignment"))])
        book_column = drawing.chosen("column", choices.get("column") if kept.gradebook else None)
        self._gradebook.show([drawing.files(kept.gradebook, "remove_gradebook", {}), book_column])
        self._draw_top()
        self._pupils.draw(state.pupils if overview else [], overview.maximum if overview else 0)
        footer = drawing.footer(bool(kept.hand_ins or kept.gradebook), bool(overview))
        self._end_of_page.show([NOTHING if self._is_marking else footer])
        if overview:
            self._bridge.stylesheets = self._bridge.stylesheets | {"feedback": overview.pictures}
        self._bridge.show({}, news=overview.headline if overview else "")
        is_current = overview and not (self._is_stale or state.inputs.changes)
        self._desk.marked = (
            MarkedClass(kept, overview.contenders) if overview and is_current else None
        )

    def _draw_top(self) -> None:
        state = self._state or ClassState()
        if self._job and self._is_marking:
            self._top.show([drawing.progress(*self._job.progress), drawing.stop_button()])
            return
        problem = Refused(self._unfit) if self._unfit else self._obstacle
        stale = drawing.notice(tag("p", words.STALE)) if self._is_stale else NOTHING
        can_mark = bool(state.school_class.hand_ins) and not self._unfit
        regions = [
            drawing.obstacle(problem) if problem else stale,
            drawing.buttons(can_mark, bool(state.result), self._is_stale),
        ]
        if overview := state.overview:
            regions.append(drawing.headline(overview, is_saving=bool(self._job)))
            regions.append(drawing.warnings(overview, state.inputs.overwrite))
            regions.append(drawing.other_lists(overview))
        self._top.show(regions)
