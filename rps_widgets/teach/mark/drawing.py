"""The Mark step's files, buttons and questions."""

from collections.abc import Iterator, Mapping

from markupsafe import Markup

from rps_widgets.common.markup import NOTHING, SMALL, join, press, primary, tag, with_code
from rps_widgets.common.text import number, printable, sentence
from rps_widgets.grading.register import Concern
from rps_widgets.grading.summary import ALIKE, ALIKE_MEANS
from rps_widgets.teach.mark import words
from rps_widgets.teach.school_class import (
    Choose,
    Files,
    Obstacle,
    Overview,
    Refused,
    UnclearArchives,
    UnusableChange,
)

MAX_OPEN_FILES, MAX_BOTS_NAMED = 3, 5
QUIET = ".button.quiet"


def files(kept: Files, verb: str, owners: Mapping[str, str], is_open: bool = False) -> Markup:
    rows = (
        tag(
            "li",
            tag("span", printable(name), name in owners and f" ({owners[name]})"),
            press(f"{verb}:{name.encode().hex()}", "Remove", classes=QUIET, aria_label=label),
        )
        for name in kept
        for label in [f"Remove {printable(name)}"]
    )
    listing = tag("ul.kept-files", rows)
    if len(kept) <= MAX_OPEN_FILES:
        return listing if kept else NOTHING
    return tag(
        "details", tag("summary", f"{len(kept)} files"), listing, open="" if is_open else None
    )


def chosen(option: str, choice: str | None) -> Markup:
    again = press(f"rechoose:{option}", "Change", classes=QUIET, aria_label=f"Change the {option}")
    line = tag("li", tag("span", f"{option.capitalize()}: {choice}"), again)
    return tag("ul.kept-files", line) if choice else NOTHING


def buttons(can_mark: bool, has_marks: bool, is_stale: bool) -> Markup:
    is_done = has_marks and not is_stale
    mark = press if is_done or not can_mark else primary
    return tag(
        "div.buttons",
        mark("mark", "Mark", aria_disabled=None if can_mark else "true"),
        has_marks and (primary if is_done else press)("download", "Download marks"),
    )


def progress(done: int, total: int) -> Markup:
    said = f"Marked {done} of {total}" if total else "Reading the files…"
    bar = tag("progress", value=done if total else None, max=total or None, aria_label="Marking")
    return tag("div.panel", bar, tag("p", said), tag("p.soft", "Keep this page open."))


def stop_button() -> Markup:
    return tag("div.buttons", press("stop", "Stop"))


def notice(*children: object) -> Markup:
    return tag("div.mark-notice", *children, role="status")


def obstacle(answer: Obstacle) -> Markup:
    """Return why the marking has not gone through, and the ways on."""
    match answer:
        case Choose(option, choices) if choices:
            offered = (press(f"choose:{n}", printable(choice)) for n, choice in enumerate(choices))
            return notice(tag("h3", words.QUESTIONS[option]), tag("div.buttons", offered))
        case Choose():
            return notice(tag("p", words.NO_CHOICE))
        case UnclearArchives(entries):
            return _whose_archive(entries)
        case UnusableChange(_, name, points, comment):
            parts = [
                "" if points is None else f"{number(points)} points",
                comment and f"“{comment}”",
            ]
            return notice(
                tag("h3", f"Your change for {name} no longer fits"),
                tag("p", "You gave: ", ", ".join(filter(None, parts)) or "the tasks' mark"),
                tag("p", "Its hand-in, its pupil or the tasks' points are no longer the same."),
                tag("div.buttons", press("drop_change", "Drop this change, and mark")),
            )
        case Refused(why):
            return notice(tag("p", with_code(sentence(words.for_the_page(why)))))


def _whose_archive(entries: dict[str, list[str]]) -> Markup:
    """Ask about the first archive. The others follow in turn, unless one answer settles all."""
    name, bots = next(iter(entries.items()))
    named = ", ".join(bots[:MAX_BOTS_NAMED]) + ", …" * (len(bots) > MAX_BOTS_NAMED)
    others = ", ".join(list(entries)[1:])
    return notice(
        tag("h3", f"Whose work is {printable(name)}?"),
        tag("p", f"It seems to hold several bots: {printable(named)}."),
        bool(others) and tag("p.soft", f"The same question applies to {printable(others)}."),
        tag(
            "div.buttons",
            press(f"one_pupil:{name.encode().hex()}", "One pupil's"),
            press(f"a_class:{name.encode().hex()}", "Several pupils'"),
            bool(others) and press("all_pupils", f"One pupil's, for all {len(entries)} zips"),
        ),
    )


def headline(overview: Overview, is_saving: bool) -> Markup:
    return tag(
        "div.mark-headline",
        tag("h2", overview.headline),
        tag("p.soft", "Saving your change…" if is_saving else overview.read_as),
    )


def warnings(overview: Overview, overwrites: bool) -> Markup:
    return join(_warnings(overview, overwrites))


def _warnings(overview: Overview, overwrites: bool) -> Iterator[Markup]:
    for text in overview.remarks + overview.warnings:
        yield tag("p.mark-remark", words.for_the_page(text))
    if overwrites or any(Concern.KEPT in pupil.concerns for pupil in overview.pupils):
        caption = (
            "Keep the gradebook's own marks" if overwrites else "Replace the gradebook's marks"
        )
        yield tag("div.buttons", press("overwrite", caption, classes=SMALL))


def other_lists(overview: Overview) -> Markup:
    return join(
        tag(
            "details.mark-list",
            tag("summary", f"{heading} ({len(entries)})"),
            heading == ALIKE and tag("p.soft", ALIKE_MEANS),
            tag("ul", (tag("li", tag("b", name), why and f": {why}") for name, why in entries)),
        )
        for heading, entries in overview.lists.items()
    )


def footer(has_files: bool, has_marks: bool) -> Markup:
    return tag(
        "div.panel.mark-footer",
        tag("p.soft", has_marks and f"{words.IN_THE_ZIP} ", words.PRIVATE),
        (has_files or has_marks) and press("erase", "Erase this class", classes=SMALL),
    )
