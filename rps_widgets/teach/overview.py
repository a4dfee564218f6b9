"""Turns what `grade` returns into plain data for the page."""

from pathlib import Path

from rps_widgets.course.downloads.file_names import code_name
from rps_widgets.course.downloads.hand_in import HandIn, System
from rps_widgets.grading.marks import Marks
from rps_widgets.grading.summary import ALIKE, PASSED_OVER, UPLOAD_MEANS
from rps_widgets.runner.report_html import pictures_css
from rps_widgets.teach.final.lineup import contenders
from rps_widgets.teach.school_class import Overview, Pupil

MAX_CODE_LENGTH = 100_000
CUT = "\n\n(The rest of this long file is not shown.)"


def overview_of(marks: Marks, folder: Path, renamed: dict[str, str]) -> Overview:
    summary, pupils = marks.summary, []
    # Reading may have given a file the ending that it was meant to have.
    files = {
        code_name(file, may_guess=file.is_file()): renamed.get(file.name, file.name)
        for file in folder.iterdir()
    }
    for line, earned, comment, feedback in marks.details():
        pupil = Pupil(
            id=line.id or line.name,
            name=line.name or line.id,
            points=line.points,
            earned=earned,
            comment=comment,
            is_late=line.late,
            concerns={str(concern): note for concern, note in line.concerns.items()},
            feedback=_encodable(feedback),
        )
        if hand_in := line.hand_in:
            pupil.entry = hand_in.id
            pupil.file, pupil.code = files.get(_file_of(hand_in), ""), _code(hand_in)
        pupils.append(pupil)
    lists = summary.lists()
    has_upload = summary.book and summary.book.upload_headings
    return Overview(
        headline=summary.headline,
        read_as=summary.read_as,
        maximum=summary.rubric.points,
        remarks=[*summary.remarks(), *([UPLOAD_MEANS] if has_upload else [])],
        warnings=[*summary.warnings()],
        lists={name: lists[name] for name in (ALIKE, PASSED_OVER) if name in lists},
        pupils=pupils,
        pictures=pictures_css(
            "".join(pupil.feedback for pupil in pupils), summary.rubric.settings.hands
        ),
        contenders=contenders(summary),
    )


def _file_of(hand_in: HandIn) -> str:
    if hand_in.system not in (System.PLAIN, System.GOOGLE_CLASSROOM):
        return ""
    return hand_in.folder.name if hand_in.folder else hand_in.bot.path or hand_in.bot.origin


def _code(hand_in: HandIn) -> dict[str, str]:
    return {
        label: _encodable(code[:MAX_CODE_LENGTH]) + CUT * (len(code) > MAX_CODE_LENGTH)
        for label, code in hand_in.code.items()
    }


def _encodable(text: str) -> str:
    """A notebook may hold half of a surrogate pair, which UTF-8 cannot write."""
    return text.encode(errors="backslashreplace").decode()
