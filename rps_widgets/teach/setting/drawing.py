"""The Set step's form and panels, as markup."""

from collections.abc import Iterable, Mapping
from typing import Any

from markupsafe import Markup

from rps_widgets import bots
from rps_widgets.common.markup import SMALL, field, form, join, press, primary, tag, with_code
from rps_widgets.common.text import number, sentence
from rps_widgets.grading.assignment import Assignment
from rps_widgets.grading.rubric import (
    MAX_DESCRIPTION_LENGTH,
    MAX_HINT_LENGTH,
    MAX_TITLE_LENGTH,
    THROWS,
)
from rps_widgets.runner.entrants import MAX_NAME_LENGTH
from rps_widgets.teach.setting.edits import opponent_files
from rps_widgets.teach.setting.sharing import SharedLink

HOW_IT_PLAYS = {
    "constant": "Always throws the same hand.",
    "cycle": "Throws the hands in order, round and round.",
    "biased": "Throws at random, but has a favourite hand.",
    "copycat": "Throws what the pupil's bot threw last.",
    "win-stay-lose-shift": "Keeps its hand after a win, and otherwise takes the next one.",
    "frequency": "Counts the bot's hands, and answers the most common.",
    "markov": "Learns what the bot throws after each hand, and answers that.",
    "random": "Throws at random. No bot can beat it, so ask for a margin below 0.",
    "champion": "Finds almost any pattern. A margin of -100 is already good.",
}
MARGIN = (
    f"A pupil's bot plays {THROWS:,} throws against each opponent. Its margin is its wins minus "
    "its losses: 750 needs nearly perfect play, and guessing gives about 0."
)
SAFE_LENGTH = 2000  # some mail and chat programs cut a longer link


def how_it_plays(against: str) -> str:
    return HOW_IT_PLAYS.get(against.strip().lower(), "Your own opponent: it plays as you wrote it.")


def shelf(current: Assignment, kept: Iterable[Assignment]) -> Markup:
    titles = {homework.id: homework.title.strip() or "No title" for homework in (*kept, current)}
    in_order = dict(sorted(titles.items(), key=lambda pair: pair[1].casefold()))
    chooser = tag("input", type="file", multiple="", data_rps_files="")
    return tag(
        "div.shelf",
        _select("Your assignments", "open", in_order, current.id),
        press("new", "New", classes=SMALL),
        press("duplicate", "Duplicate", classes=SMALL),
        tag("label.button.small.chooser", "Open files", chooser),
        press("delete", "Delete", classes=SMALL),
    )


def heading_fields(assignment: Assignment, drawing: int) -> Markup:
    description = assignment.table.get("description", "")
    return tag(
        "div.fields",
        _input("Title", "title", assignment.title, maxlength=MAX_NAME_LENGTH),
        _area("Description", "description", description, MAX_DESCRIPTION_LENGTH),
        data_rps_drawing=drawing,
    )


def tasks(assignment: Assignment, drawing: int) -> Markup:
    written = assignment.table["task"]
    names = [*bots.names(), *opponent_files(assignment), *(task["against"] for task in written)]
    opponents = {name: name.removesuffix(".py") for name in names}
    return tag(
        "div.fields",
        tag("h2", "Tasks"),
        tag("p.soft", MARGIN),
        (_task(place, task, opponents, drawing) for place, task in enumerate(written)),
        tag("div", press("add", "Add a task")),
        data_rps_drawing=drawing,
    )


def _task(place: int, task: dict[str, Any], opponents: Mapping[str, str], drawing: int) -> Markup:
    def number_field(caption: str, key: str) -> Markup:
        # A browser's own number field may drop a decimal comma, and so turn 7,5 into 75.
        keyboard = "decimal" if key == "points" else None  # that keyboard may have no minus
        value = task.get(key, "")
        return _input(caption, f"{place}:{key}", value, inputmode=keyboard, autocomplete="off")

    more = tag(
        "div.more",
        _input("Name for pupils", f"{place}:title", task.get("title"), maxlength=MAX_TITLE_LENGTH),
        number_field("Partial points from", "partial_from"),
    )
    has_more = "title" in task or "partial_from" in task
    name = f"Task {place + 1}"
    return tag(
        "fieldset.task",
        tag("legend", name),
        _select("Opponent", f"{place}:against", opponents, task["against"]),
        number_field("Margin", "margin"),
        number_field("Points", "points"),
        tag("output.soft", how_it_plays(task["against"]), data_rps_field=f"{place}:plays"),
        _area("Hint", f"{place}:hint", task.get("hint", ""), MAX_HINT_LENGTH),
        tag("details", tag("summary", "More"), more, open="" if has_more else None),
        press(
            f"remove:{place}",
            "Remove",
            classes=".button.quiet",
            turn=drawing,
            aria_label=f"Remove {name.lower()}",
        ),
    )


def own_code(assignment: Assignment) -> Markup:
    starter = assignment.table.get("starter")
    rows = (
        tag(
            "div.own-file",
            tag("span", tag("b", name), " (the starter)" * (name == starter)),
            name.endswith(".py")
            and press(f"edit:{name}", "Edit", classes=SMALL, aria_label=f"Edit {name}"),
            press(f"drop:{name}", "Remove", classes=SMALL, aria_label=f"Remove {name}"),
        )
        for name in filter(None, [starter, *opponent_files(assignment)])
    )
    return tag(
        "div.fields",
        tag("h2", "Your own code"),
        tag("p.soft", "You need none. Pupils can read all of it, so put no solution here."),
        rows,
        not starter and tag("div", press("starter", "Write a starter")),
        form(
            "opponent",
            field("Name of a new opponent", "name", autocomplete="off"),
            tag("button.button", "Write an opponent", type="submit"),
        ),
    )


def total(assignment: Assignment) -> str:
    points = [task["points"] for task in assignment.table["task"]]
    known = sum(value for value in points if not isinstance(value, str))
    return f"{len(points)} task{'s' * (len(points) > 1)}, {number(known)} point{'s' * (known != 1)}"


def hand_out() -> Markup:
    return tag(
        "div.fields",
        tag("h2", "Hand it out"),
        tag("p", "Pupils open the link, write their bot there, and hand in the file it gives."),
        primary("copy", "Copy link", data_rps_copy=""),
        press("try", "Try your own solution"),
        press("download", "Download as files"),
    )


def status(assignment: Assignment, problem: str, link: SharedLink | None, is_saved: bool) -> Markup:
    if problem:
        return tag("p.refusal.scroll-to", with_code(sentence(problem)), role="alert")
    if not link:
        return tag(
            "p.soft", f"{total(assignment)}.", is_saved and " Changes are kept in this browser."
        )
    if link.assignment != assignment:
        return tag("p", "You have made changes: copy and send a new link. Pupils keep their work.")
    news = {None: "", True: "The link is copied.", False: "Select the link, and copy it."}
    picture = link.qr_code and tag("img", src=link.qr_code, alt="The link as a QR code")
    return tag(
        "div.fields.scroll-to",
        tag("p", tag("b", news[link.is_copied]), role="status"),
        field("Link for pupils", "link", value=link.url, readonly=""),
        len(link.url) > SAFE_LENGTH
        and tag("p.soft", f"It has {len(link.url):,} characters. Check that it arrives whole."),
        bool(picture) and press("enlarge", picture, "Show it large", classes=".qr-button"),
        link.qr_code == "" and tag("p.soft", "It is too long for a QR code."),
    )


def scene_head(heading: str, words: str) -> Markup:
    back = press("back", "Back to the form")
    return tag(
        "div.scene-head.scroll-to", tag("div", tag("h2", heading), tag("p.soft", words)), back
    )


def large_qr_code(link: SharedLink) -> Markup:
    picture = tag("img.large-qr", src=link.qr_code, alt="The link as a QR code")
    return join(scene_head("Scan to begin", link.assignment.title), picture)


def _input(caption: str, name: str, value: object, **more: object) -> Markup:
    return field(caption, name, "input", value=value, data_rps_field=name, dir="auto", **more)


def _area(caption: str, name: str, text: str, limit: int) -> Markup:
    # A browser drops a line break that comes first in a textarea.
    area = tag("textarea", "\n", text, data_rps_field=name, maxlength=limit, rows=2, dir="auto")
    return tag("label.field.whole-row", tag("span", caption), area)


def _select(caption: str, name: str, captions: Mapping[str, str], current: str) -> Markup:
    options = (
        tag("option", words, value=value, selected="" if value == current else None)
        for value, words in captions.items()
    )
    menu = tag("select", options, data_rps_field=name, aria_label=caption)
    return tag("label.field", tag("span", caption), menu)
