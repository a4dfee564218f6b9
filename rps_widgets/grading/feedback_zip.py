"""The students' pages, with the teacher's marks and comments, as one zip."""

import io
import zipfile
from collections.abc import Callable, Iterable

from markupsafe import Markup

from rps_widgets.common.text import number
from rps_widgets.grading import feedback
from rps_widgets.grading.edits import NO_EDIT, Edit
from rps_widgets.grading.register import Line
from rps_widgets.grading.scorecard import Scorecard
from rps_widgets.runner.report_html import as_page


def feedback_zip(lines: Iterable[Line], edits_of_page: Callable[[Line], set[Edit]]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for line in lines:
            if line.hand_in and line.feedback_path and (card := line.scorecard):
                body = feedback_body(card, line.points, edits_of_page(line))
                page = as_page(
                    card.rubric.title, line.group or line.name, body, card.hands
                ).encode()
                files = {line.feedback_path: page} | line.hand_in.beside_feedback
                for path, content in files.items():
                    # `writestr` would add the time, and equal marks should give equal files.
                    with archive.open(path, "w") as member:
                        member.write(content)
    return file.getvalue()


def feedback_body(card: Scorecard, earned: float | None, page_edits: set[Edit]) -> Markup:
    points, comment = next(iter(page_edits)) if len(page_edits) == 1 else NO_EDIT
    said = [f"Your teacher's comment: {comment}"] if comment else []
    headline = "Not marked yet" if earned is None else card.headline
    if points is not None:
        headline = f"{number(points)} of {number(card.rubric.points)} points"
        tasks = "" if earned is None else f" The tasks below add up to {number(earned)}."
        said.insert(0, f"Your teacher set this mark.{tasks}")
    if len({edit.points for edit in page_edits}) > 1:
        said.append("Your teacher set marks that are not the same for every member of your group.")
    results = () if earned is None else card.results
    return feedback.body(
        headline, results, card.notes, card.hands, is_folded=False, from_teacher=said
    )
