"""The workshop: an editor beside the ladder of tasks."""

from importlib.util import decode_source

import msgspec

from rps_widgets.common import assets
from rps_widgets.common.markup import parse_click
from rps_widgets.course import signature
from rps_widgets.grading.assignment import Assignment
from rps_widgets.runner.faults import OUT_OF_TIME
from rps_widgets.widgets.app_screen import AppScreen
from rps_widgets.widgets.overlays import Answer as Choice
from rps_widgets.widgets.parts import column, row, styled
from rps_widgets.widgets.stage import Stage
from rps_widgets.workshop import drawing, entrance, link, replay_drawing
from rps_widgets.workshop.assignment import MAX_CODE_LENGTH, Homework
from rps_widgets.workshop.editor import Editor
from rps_widgets.workshop.messages import (
    Answer,
    Finished,
    MarkRequest,
    Replay,
    TaskMark,
    ThrowRequest,
    Unmarked,
)
from rps_widgets.workshop.state import (
    BY_HAND,
    BotRun,
    HandMatch,
    OlderCode,
    RefusalError,
    WorkshopState,
)

TOO_LONG = f"the workshop takes at most {MAX_CODE_LENGTH:,} characters"
UNSAVED = "Your code is not saved. Unless you have downloaded it, it will be lost."
TEACHER = "the teacher"  # no pupil's key has a space
ENDINGS = {
    "timeout": f"Your bot ran out of time in one step, and had to be stopped. {OUT_OF_TIME.hint}",
    "crash": "Your bot made Python stop. Look for very deep nesting, or a call that exits.",
    "start": "Python could not be started. Close other tabs, or try a newer browser.",
    "download": "A part of Python could not be fetched. Go online, and try again.",
}


class Workshop(AppScreen):
    _stylesheets = ("stage", "lead_chart", "workshop")
    _refusals = (RefusalError,)

    def __init__(self, assignment: Assignment, is_trial: bool = False) -> None:
        """In a trial, a teacher tries their own solution, and is not asked for a name."""
        super().__init__("Workshop", self._click)
        self._own_assignment, self._is_trial = assignment, is_trial
        self._state, self._is_opening_file = WorkshopState(), False
        self._editor = styled(Editor(), "rps-editor")
        self._editor.listeners = {
            "run": self._guarded(self._run),
            "opened": self._guarded(self._opened),
            "saved": self._guarded(self._saved, clears=False),
            "save_key": self._guarded(self._report_save),
            "erased": self._guarded(self._erased),
            "returned": self._guarded(self._returned),
            "too_long": self._guarded(self._refuse_length),
            "started": self._guarded(self._started, clears=False),
            "answer": self._guarded(self._answered, clears=False),
            "ended": self._guarded(self._ended, clears=False),
        }
        self._editor.observe(self._guarded(self._code_changed, clears=False), "code")
        self._listen("upload", self._open_file)
        self._listen("form", self._enter)
        self._entrance, self._pupil_bar, self._toolbar = Stage(), Stage(), Stage()
        self._ladder = styled(Stage(), "rps-ladder")
        desk = column([self._pupil_bar, self._editor, self._toolbar], "rps-code-pane")
        self._lay_out([self._entrance, row([desk, self._ladder], "rps-panes")])
        styled(self, "rps-workshop", "rps-wide")
        self.take(assignment)

    def take(self, assignment: Assignment, is_linked: bool = False) -> None:
        """Begin again with another assignment, or raise `ValueError`."""
        _, self._rubric, self._starter = Homework.of(assignment)
        self._hands, self._packed = self._rubric.settings.hands, assignment.packed()
        self._send_pictures()
        self._leave()
        # Whatever id a link claims, it cannot reach the work on the site's own assignment.
        self._editor.assignment = f"link {self._rubric.id}" if is_linked else self._rubric.id
        self._editor.title, self._editor.starter = self._rubric.title, self._starter
        if self._is_trial:
            self._state.pupil, self._editor.pupil = "Teacher", TEACHER

    def visit(self, place: str) -> None:
        """Open the assignment in a link, or without one the site's own."""
        if place == self.place:
            return
        if self._state.is_saved:
            self._open_link(place)
        else:
            leave = Choice("Open it anyway", lambda: self._open_link(place))
            self._ask(f"This is another assignment. {UNSAVED}", Choice("Stay"), leave)

    def _open_link(self, place: str) -> None:
        self.place = place
        try:
            self.take(link.decode(place) if place else self._own_assignment, bool(place))
        except ValueError as error:
            self._leave()
            self._state.scene, self._state.link_problem = "bad link", str(error)
            self._draw()

    def _send_pictures(self) -> None:
        names = map(replay_drawing.picture_name, range(len(self._hands)))
        css = (assets.picture_css(name, self._hands.picture(n)) for n, name in enumerate(names))
        self._bridge.stylesheets = self._bridge.stylesheets | {"workshop hands": "".join(css)}
        self._bridge.add_styles((), ["robot", "trophy"])

    def _click(self, click: str) -> None:
        verb, argument, _ = parse_click(click)
        plain = {
            "run": self._run,
            "stop": self._stop,
            "undo": self._editor.undo,
            "redo": self._editor.redo,
            "download": self._download,
            "leave": self._ask_before_leaving,
            "erase": self._ask_before_erasing,
            "starter": self._ask_before_starter,
            "rematch": self._end_hand_match,
        }
        state = self._state
        if not state.pupil:  # the click was already on its way
            return
        if verb in plain:
            plain[verb]()
        elif verb in ("older", "decline"):
            state.scene = "older code" if verb == "older" else "editor"
        elif verb == "claim":
            self._claim(int(argument))
        elif verb == "throw":
            self._throw(int(argument))
        elif verb == "row":
            self._open(None if state.open_row == int(argument) else int(argument))
        elif verb == "hint":
            state.hints ^= {int(argument)}
        elif verb == "round":
            state.round = int(argument)
        elif verb == "step" and state.replay:
            state.round = replay_drawing.steps(state.replay, state.round, self._hands)[argument]
        self._draw()

    def _open(self, place: int | None) -> None:
        """Open a row at its first round, or at the last if that is where something happened."""
        self._state.open_row, self._state.round = place, 1
        if (replay := self._state.replay) and (replay.fault or place == BY_HAND):
            self._state.round = replay_drawing.last_round(replay)

    # The pupil

    def _enter(self, _form: str, fields: dict[str, str]) -> None:
        if self._state.scene == "name" and not self._state.pupil:  # Enter may be pressed twice
            self._state.pupil = entrance.checked_name(fields.get("pupil", ""))
            self._editor.pupil = entrance.name_key(self._state.pupil)

    def _opened(self, has_code: bool, is_blocked: bool, offers: list[tuple[str, int]]) -> None:
        state = self._state
        if not state.pupil:  # another link was opened meanwhile
            return
        state.older_code = [] if self._is_trial else [OlderCode(*offer) for offer in offers]
        state.scene = "older code" if state.older_code and not has_code else "editor"
        state.is_new = not has_code and not is_blocked
        self._warn_unless_saved(not is_blocked)
        self._draw()

    def _claim(self, place: int) -> None:
        if self._state.scene == "older code":
            self._state.scene = "editor"
            del self._state.older_code[place]
            self._editor.claim(place)

    def _saved(self, is_saved: bool) -> None:
        self._state.is_saved = is_saved
        self._warn_unless_saved(is_saved)

    def _report_save(self, is_saved: bool) -> None:
        if not is_saved:
            raise RefusalError("your code could not be saved in this browser: download it")
        self._state.is_new = False
        self._draw()
        words = f"Your work is saved in this browser, under the name {self._state.pupil}."
        self._toast.show(words, is_error=False)

    def unfinished_work(self) -> str:
        return "" if self._state.is_saved else "your unsaved code"

    def _ask_before_leaving(self) -> None:
        if self._state.is_saved:
            self._leave()
        else:
            self._ask(UNSAVED, Choice("Stay"), Choice("Leave anyway", self._leave))

    def _returned(self) -> None:
        if not self._is_trial:
            self._leave()

    def _leave(self) -> None:
        """Forget the pupil's code and runs, also in the bot's worker."""
        self._close_question()
        self._editor.stop()
        self._state, self._editor.pupil = WorkshopState(), ""
        self._warn_unless_saved(True)
        self._draw()

    def _ask_before_erasing(self) -> None:
        words = (
            f"Erase the code of {self._state.pupil}, for this assignment and all others? "
            "This cannot be undone. Files that you have downloaded stay."
        )
        self._ask(words, Choice("Keep my code"), Choice("Erase it", self._editor.erase))

    def _erased(self, is_gone: bool) -> None:
        self._leave()
        if not is_gone:
            raise RefusalError("this browser's storage is blocked, so nothing in it was erased")
        self._toast.show("Your work is erased from this browser.", is_error=False)

    # The code

    def _download(self) -> None:
        name = self._state.pupil
        self._bridge.download(signature.file_name(name), signature.signed(self._editor.code, name))

    def _code_changed(self, _change: object) -> None:
        if not self._is_opening_file:  # or the toast is about this very change
            self._toast.clear()
        self._is_opening_file = False
        self._state.is_new &= self._editor.code == self._starter
        self._draw()

    def _open_file(self, name: str, content: bytes) -> None:
        if len(content) > drawing.MAX_UPLOAD_BYTES:
            self._refuse_length()
        try:
            code = signature.unsigned(decode_source(content))
        except (SyntaxError, UnicodeError, LookupError):
            raise RefusalError(f"{name!r} is not UTF-8 text") from None
        if name.lower().endswith(".ipynb") or "\0" in code:
            raise RefusalError(f"{name!r} is not a Python script: open a .py file")
        if len(code) > MAX_CODE_LENGTH:
            self._refuse_length()
        self._is_opening_file = code != self._editor.code
        self._editor.replace(code)
        self._toast.show(f"Opened {name}. Undo brings your earlier code back.", is_error=False)

    def _refuse_length(self) -> None:
        raise RefusalError(TOO_LONG)

    def _ask_before_starter(self) -> None:
        replace = Choice("Replace it", lambda: self._editor.replace(self._starter))
        self._ask("Replace your code with the starter?", Choice("Keep my code"), replace)

    # The bot's worker

    def _run(self) -> None:
        run = self._state.run
        if run and run.is_busy and run.code == self._editor.code:
            return
        self._stop()
        self._state.run, self._state.by_hand = BotRun(self._editor.code), None
        self._editor.mark_error(0, "")
        self._editor.ask(MarkRequest(self._editor.code, self._packed))
        self._draw()

    def _throw(self, hand: int) -> None:
        match = self._state.by_hand
        if self._state.is_busy:
            raise RefusalError("your bot is still playing: wait, or press Stop")
        if match and not match.replay.fault:
            match.is_busy = True
            self._editor.ask(ThrowRequest(hand))
        else:
            self._state.by_hand = HandMatch(self._editor.code)
            self._editor.ask(ThrowRequest(hand, self._editor.code, self._packed))

    def _end_hand_match(self) -> None:
        if self._state.by_hand and self._state.by_hand.is_busy:
            self._stop()
        self._state.by_hand = None

    def _stop(self) -> None:
        if self._state.is_busy:
            self._editor.stop()
            self._give_up("You stopped it.")

    def _started(self) -> None:
        if (run := self._state.run) and run.is_busy:
            run.status = "running"
            self._draw()

    def _answered(self, text: str) -> None:
        run, match = self._state.run, self._state.by_hand
        match msgspec.json.decode(text, type=Answer):
            case TaskMark() as mark if run and run.is_busy:
                self._take_mark(run, mark)
            case Finished(notes) if run and run.is_busy:
                self._finish(run, notes)
            case Unmarked(why):
                self._give_up(why)
            case Replay() as replay if match:
                match.replay, match.is_busy = replay, False
                self._open(self._state.open_row)
                self._mark_error(replay, match.code)
        self._draw()

    def _take_mark(self, run: BotRun, mark: TaskMark) -> None:
        has_failed = any(earlier.replay and earlier.replay.fault for earlier in run.marks.values())
        run.marks[mark.task] = mark
        if mark.replay and mark.replay.fault and not has_failed:
            self._mark_error(mark.replay, run.code)
            self._open(mark.task)
        elif mark.task == self._state.open_row:
            self._open(mark.task)

    def _finish(self, run: BotRun, notes: list[str]) -> None:
        run.status, run.notes = "finished", notes
        if not any(mark.replay for mark in run.marks.values()):  # the notes say why
            run.problem, run.notes = " ".join(notes), []
        if self._state.open_row is None:
            missed = (
                place for place, mark in sorted(run.marks.items()) if mark.verdict != "Passed"
            )
            self._open(next(missed, None))

    def _mark_error(self, replay: Replay, code: str) -> None:
        if code == self._editor.code:  # or the line may no longer be the one that failed
            self._editor.mark_error(replay.line, replay.fault)

    def _ended(self, cause: str) -> None:
        run = self._state.run
        if run and run.status == "starting" and cause != "download":
            cause = "start"
        self._give_up(ENDINGS[cause])
        self._draw()

    def _give_up(self, why: str) -> None:
        run, match = self._state.run, self._state.by_hand
        if run and run.is_busy:
            run.status, run.problem = "stopped", why
        elif match:
            match.replay.fault, match.is_busy = why, False

    def _draw(self) -> None:
        state, code = self._state, self._editor.code
        questions = {
            "bad link": [entrance.bad_link(state.link_problem)],
            "name": [] if self._is_trial else [entrance.name_form(self._rubric.title)],
            "older code": [entrance.older_code_question(state.older_code)],
        }
        self._entrance.show(questions.get(state.scene, []))
        self._pupil_bar.show([] if self._is_trial else [drawing.pupil_bar(state)])
        self._toolbar.show([drawing.toolbar(state.is_busy)])
        self._ladder.show(drawing.ladder(state, self._rubric, code))
        self._bridge.show({}, news=drawing.headline(self._state.run, self._rubric))
