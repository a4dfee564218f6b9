"""The list of pupils, in which one is open: their notes, mark, feedback and code."""

from collections.abc import Sequence

from markupsafe import Markup

from rps_widgets.common.markup import NOTHING, field, flag, form, join, press, tag, with_code
from rps_widgets.common.text import number
from rps_widgets.course.systems.google_classroom import NO_NAME
from rps_widgets.grading.edits import MAX_COMMENT_LENGTH
from rps_widgets.grading.register import Concern
from rps_widgets.teach.mark.words import for_the_page
from rps_widgets.teach.school_class import Pupil

MAX_NAME_LENGTH = 60
HARMLESS = (Concern.EDITED, Concern.ENTRY)


def is_nameless(pupil: Pupil) -> bool:
    has_note = any(NO_NAME in note for note in pupil.concerns.values())
    return bool(pupil.file) and (has_note or Concern.NO_STUDENT in pupil.concerns)


def needs_a_look(pupil: Pupil) -> bool:
    return any(concern not in HARMLESS for concern in pupil.concerns)


def heading(caption: str, count: int) -> Markup:
    return tag("h3.pupils-heading", f"{caption} ({count})")


def row(place: int, pupil: Pupil, maximum: float, is_open: bool) -> Markup:
    flags = [concern for concern in pupil.concerns if concern not in HARMLESS]
    if is_nameless(pupil):
        flags = ["Whose file is this?"]
    flags += ["Late"] * pupil.is_late + ["Your mark"] * (pupil.points != pupil.earned)
    flags += ["Your comment"] * bool(pupil.comment)
    mark = "\N{EN DASH}" if pupil.points is None else number(pupil.points)
    return press(
        f"pupil:{place}",
        tag("b", pupil.name),
        tag("span.pupil-flags", " · ".join(flags)),
        tag("span.pupil-mark", tag("b", mark), f" / {number(maximum)}"),
        classes=".pupil.doubtful" if needs_a_look(pupil) else ".pupil",
        aria_expanded=flag(is_open),
    )


def notes(pupil: Pupil) -> Markup:
    said = [note for concern, note in pupil.concerns.items() if concern != Concern.EDITED]
    items = (tag("li", with_code(for_the_page(note))) for note in said)
    return tag("div.pupil-part", tag("ul", items)) if said else NOTHING


def forms(place: int, pupil: Pupil, maximum: float, free_names: Sequence[str] | None) -> Markup:
    """`free_names` are the gradebook's pupils who have no hand-in. None means no gradebook."""
    earned = "no mark" if pupil.earned is None else number(pupil.earned)
    points = "" if pupil.points is None else number(pupil.points)
    comment = tag("textarea", pupil.comment, name="comment", rows=2, maxlength=MAX_COMMENT_LENGTH)
    change = form(
        f"change:{place}",
        field(f"Mark, of {number(maximum)}", "points", value=points, inputmode="decimal"),
        tag("label.field", tag("span", "Comment for the pupil"), comment),
        tag("button.button", "Save"),
        tag("p.soft", f"The tasks gave {earned}. Empty the mark to go back to that."),
        autocomplete="off",
        data_rps_eager="",
    )
    # Closing a long pupil above this one would otherwise leave it out of sight.
    selector = "div.pupil-part.pupil-forms.scroll-to"
    return tag(selector, _naming(place, pupil, free_names), change)


def _naming(place: int, pupil: Pupil, free_names: Sequence[str] | None) -> Markup:
    if not pupil.file or free_names == []:
        return NOTHING
    caption = f"Whose file is {pupil.file}?"
    if free_names is None:
        entry = field(caption, "name", maxlength=MAX_NAME_LENGTH, autocomplete="off")
    else:
        options = (tag("option", name, value=name) for name in ["", *free_names])
        entry = tag("label.field", tag("span", caption), tag("select", options, name="name"))
    naming = form(f"name:{place}", entry, tag("button.button", "Give it to this pupil"))
    if is_nameless(pupil):
        return naming
    return tag("details", tag("summary", "It is another pupil's file"), naming)


def work(pupil: Pupil) -> Markup:
    """The feedback is `grade`'s own HTML, in which all that a pupil wrote is escaped."""
    feedback = Markup(for_the_page(pupil.feedback))
    code = (
        tag("figure", tag("figcaption", label), tag("pre", tag("code", text), tabindex=0))
        for label, text in pupil.code.items()
    )
    return tag(
        "div.pupil-part.pupil-work",
        bool(pupil.code) and tag("section", tag("h3", "Code"), join(code)),
        bool(feedback) and tag("section", tag("h3", "Feedback"), tag("div.report", feedback)),
    )
