"""What the workshop asks before it shows code: who is there, and whether older code is theirs."""

import unicodedata
from collections.abc import Sequence

from markupsafe import Markup

from rps_widgets.common.markup import field, form, pic, press, tag
from rps_widgets.common.text import INVISIBLE, is_ordinary, sentence
from rps_widgets.course.signature import MAX_NAME_LENGTH
from rps_widgets.workshop.state import OlderCode, RefusalError

MAX_PROBLEM_LENGTH = 300


def checked_name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if not any(map(str.isalnum, name)):
        raise RefusalError("type your name first")
    if len(name) > MAX_NAME_LENGTH or not all(map(is_ordinary, name)):
        raise RefusalError(f"a name can have at most {MAX_NAME_LENGTH} characters of plain text")
    return name


def name_key(name: str) -> str:
    """Return what work is kept under, so that capitals and spaces do not matter.

    >>> name_key("Zoë  Quill") == name_key("zoëquill") != name_key("Zoe Quill")
    True
    """
    return "".join(INVISIBLE.sub("", unicodedata.normalize("NFKC", name)).casefold().split())


def name_form(title: str) -> Markup:
    return tag(
        "div.panel.entrance",
        pic("robot"),
        tag("h1", title, dir="auto"),
        form(
            "pupil",
            # A browser must not suggest the names of those who sat here before.
            field("Your name", "pupil", autocomplete="off", spellcheck="false", dir="auto"),
            tag("button.button.primary", "Start", type="submit"),
        ),
        tag(
            "p.soft",
            "Type your first and last name, the same each time. "
            "This browser keeps your code under it, and it goes into the file that you hand in.",
        ),
    )


def bad_link(problem: str) -> Markup:
    return tag(
        "div.panel.entrance",
        pic("robot"),
        tag("h1", "This link is broken"),
        tag("p.refusal", sentence(problem[:MAX_PROBLEM_LENGTH]), role="alert"),
        tag("p", "Copy the whole link again, or ask your teacher for a new one."),
        tag("p.soft", "The code that you have saved in this browser is still there."),
    )


def older_code_question(found: Sequence[OlderCode]) -> Markup:
    offers = (
        tag(
            "div.offer",
            tag("span", tag("b", older.title), f" ({older.lines} line{'s' * (older.lines != 1)})"),
            press(f"claim:{place}", "It is mine"),
        )
        for place, older in enumerate(found)
    )
    return tag(
        "div.panel.entrance",
        tag("h1", "Is this your code?"),
        tag("p", "This browser has code from earlier. Take it only if you wrote it."),
        offers,
        press("decline", "No, go on without it", key="Escape"),
    )
