"""The workshop: an editor beside the ladder of tasks."""

from importlib.util import decode_source

import msgspec

from rps_widgets.common import assets
from rps_widgets.common.markup import parse_click
from rps_widgets.runner.faults import OUT_OF_TIME
from rps_widgets.widgets.app_screen import AppScreen
from rps_widgets.widgets.overlays import Answer as Choice
from rps_widgets.widgets.parts import column, row, styled
from rps_widgets.widgets.stage import Stage
from rps_widgets.workshop import drawing, replay_drawing
from rps_widgets.workshop.assignment import MAX_CODE_LENGTH, Assignment
from rps_widgets.workshop.editor import Editor
from rps_widgets.workshop.messages import Answer, Finished, Mark, Replay, TaskMark, Throw, Unmarked
from rps_widgets.workshop.state import BY_HAND, HandMatch, Run, State

TOO_LONG = f"the workshop takes at most {MAX_CODE_LENGTH:,} characters"
ENDINGS = {
    "timeout": f"Your bot ran out of time within one step, and had to be ended. {OUT_OF_TIME.hint}",
    "crash": "Your bot ended Python itself. Look for very deep nesting, or a call that exits.",
    "start": "Python could not be started. Close other tabs, or try a newer browser.",
    "download": "A part of Python could not be fetched. Go online, and try again.",
}


class RefusalError(ValueError):
    pass


class Workshop(AppScreen):
    _stylesheets = ("stage", "lead_chart", "workshop")
    _refusals = (RefusalError,)

    def __init__(self, assignment: Assignment) -> None:
        super().__init__("Workshop", {}, self._click)
        self._rubric, self._starter = assignment.rubric, assignment.starter_code
        self._hands, self._state = self._rubric.settings.hands, State()
        self._opened_code: str | None = None
        self._editor = Editor(self._starter, memory=f"workshop {self._rubric.title}")
        self._editor.listeners = {
            "run": self._guarded(self._run),
            "saved": self._bridge.listeners["saved"],
            "too_long": self._guarded(self._refuse_length),
            "started": self._guarded(self._started, clears=False),
            "answer": self._guarded(self._answered, clears=False),
            "ended": self._guarded(self._ended, clears=False),
        }
        self._editor.observe(self._guarded(self._code_changed, clears=False), "code")
        self._listen("upload", self._open_file)
        self._toolbar, self._ladder = Stage(), styled(Stage(), "rps-ladder")
        desk = column([self._editor, self._toolbar], "rps-code-pane")
        self._lay_out([row([desk, self._ladder], "rps-panes")])
        styled(self, "rps-workshop", "rps-wide")
        self._send_pictures()
        self._draw()

    def _send_pictures(self) -> None:
        names = map(replay_drawing.picture_name, range(len(self._hands)))
        css = (assets.picture_css(name, self._hands.picture(n)) for n, name in enumerate(names))
        self._bridge.stylesheets = self._bridge.stylesheets | {"workshop hands": "".join(css)}
        self._bridge.add_styles((), ["trophy"])

    def _click(self, click: str) -> None:
        verb, argument, _ = parse_click(click)
        plain = {
            "run": self._run,
            "stop": self._stop,
            "undo": self._editor.undo,
            "download": lambda: self._bridge.download("bot.py", self._editor.code),
            "starter": self._ask_before_starter,
            "rematch": self._end_hand_match,
        }
        state = self._state
        if verb in plain:
            plain[verb]()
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

    # The code

    def _code_changed(self, _change: object) -> None:
        if self._editor.code != self._opened_code:  # or the toast is about this very change
            self._toast.clear()
        self._draw()

    def _open_file(self, name: str, content: bytes) -> None:
        if len(content) > drawing.MAX_UPLOAD_BYTES:
            self._refuse_length()
        try:
            code = decode_source(content)
        except (SyntaxError, UnicodeError, LookupError):
            raise RefusalError(f"{name!r} is not UTF-8 text") from None
        if name.lower().endswith(".ipynb") or "\0" in code:
            raise RefusalError(f"{name!r} is not a Python script: open a .py file")
        if len(code) > MAX_CODE_LENGTH:
            self._refuse_length()
        self._opened_code = code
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
        self._state.run, self._state.by_hand = Run(self._editor.code), None
        self._editor.mark_error(0, "")
        self._editor.ask(Mark(self._editor.code))
        self._draw()

    def _throw(self, hand: int) -> None:
        match = self._state.by_hand
        if self._state.is_busy:
            raise RefusalError("your bot is still playing: wait, or press Stop")
        if match and not match.replay.fault:
            match.is_busy = True
            self._editor.ask(Throw(hand))
        else:
            self._state.by_hand = HandMatch(self._editor.code)
            self._editor.ask(Throw(hand, self._editor.code))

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

    def _take_mark(self, run: Run, mark: TaskMark) -> None:
        has_failed = any(one.replay and one.replay.fault for one in run.marks.values())
        run.marks[mark.task] = mark
        if mark.replay and mark.replay.fault and not has_failed:
            self._mark_error(mark.replay, run.code)
            self._open(mark.task)
        elif mark.task == self._state.open_row:
            self._open(mark.task)

    def _finish(self, run: Run, notes: list[str]) -> None:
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
        self._toolbar.show([drawing.toolbar(self._state.is_busy)])
        self._ladder.show(drawing.ladder(self._state, self._rubric, self._editor.code))
        self._bridge.show({}, news=drawing.headline(self._state.run, self._rubric))
