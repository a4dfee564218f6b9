"""Builds HTML for scenes that would take too many widgets: a fight, a river, a hand of cards.

Anything that is not `Markup` is escaped, so a person's name cannot inject HTML.
"""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

from markupsafe import Markup, escape

from rps_widgets.common.assets import picture_class

SMALL = ".button.small"  # a button's classes
NOTHING = Markup()
CODE = re.compile(r"(?<![^\s(])`([^`\n]+)`(?![\w`])")


def join(*children: object) -> Markup:
    """Put text, markup and collections of them side by side. `None` and `False` are left out."""
    return NOTHING.join(
        join(*child)
        if isinstance(child, Iterable) and not isinstance(child, str)
        else escape(child)
        for child in children
        if child is not None and child is not False
    )


def tag(selector: str, *children: object, **attributes: object) -> Markup:
    """Return an element. Each class in the selector gets our prefix.

    >>> tag("p.note", "1 < 2", aria_hidden="true", title=None)
    Markup('<p class="rps-note" aria-hidden="true">1 &lt; 2</p>')
    """
    name, *classes = selector.split(".")
    css = " ".join(f"rps-{css_class}" for css_class in classes if css_class)
    pairs = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(value)}"'
        for key, value in {"class": css or None, **attributes}.items()
        if value is not None
    )
    end = "" if name in ("input", "img") else f"</{name}>"
    return Markup(f"<{name}{pairs}>{join(*children)}{end}")


def with_code(message: str) -> Markup:
    """Return a message in which what stands between backticks is code. All of it stays text.

    >>> with_code("Write `a < b`, not <b> or \\\\`a\\\\`.")
    Markup('Write <code class="rps-code">a &lt; b</code>, not &lt;b&gt; or `a`.')
    """
    parts = enumerate(part.replace("\\`", "`") for part in CODE.split(message))
    return join(tag("code.code", part) if index % 2 else part for index, part in parts)


def flag(state: object) -> str:
    """Return "true" or "false", for an ARIA attribute."""
    return "true" if state else "false"


def pic(name: str, alt: str = "", classes: str = "") -> Markup:
    """Return a picture by name. The screen must have sent it with `Bridge.add_styles`."""
    selector = f"span.pic.{picture_class(name)}{classes}"
    return tag(selector, role="img" if alt else None, aria_label=alt or None)


def press(
    click: str,
    *caption: object,
    classes: str = ".button",
    key: str | None = None,
    turn: int | str | None = None,
    **more: object,
) -> Markup:
    """Return a button that sends `click` to the screen. `key` is its hot key.

    With a `turn`, which is a number or a `moment`, the click is ignored if it arrives after that.
    """
    sends = click if turn is None else f"{click}@{turn}"
    attributes = {"type": "button", "data_rps_click": sends, "aria_keyshortcuts": key, **more}
    return tag(f"button{classes}", *caption, **attributes)


def primary(click: str, *caption: object, **more: Any) -> Markup:
    """Return a scene's main button, which is green. Enter presses it."""
    return press(click, *caption, classes=".button.primary", **more)


def tile(click: str, picture: str, is_selected: bool, *extras: object, **more: Any) -> Markup:
    """Return a large button that shows a picture, such as a hand, above that picture's name."""
    caption = pic(picture), tag("span", picture.rpartition("/")[2].capitalize()), extras
    return press(click, caption, classes=".hand", aria_pressed=flag(is_selected), **more)


def back_or_start() -> Markup:
    """Return the buttons of a game's introduction."""
    return tag("div.buttons", press("back", "Back", key="Escape"), primary("start", "Start"))


def moment(game_id: str, turn: int | str = "") -> str:
    """Name a turn of one game, or that whole game, for the `turn` of a button."""
    return f"{turn}/{game_id}"


def is_for_game(click: str, game_id: str) -> bool:
    """Return False if a click names another game, as one that a network cut has held up can.

    >>> [is_for_game(click, "k3f9") for click in ("go@7/k3f9", "go@7/x2ab", "hint")]
    [True, False, True]
    """
    return click.partition("@")[2].partition("/")[2] in ("", game_id)


def parse_click(click: str) -> tuple[str, str, str]:
    """Return the verb, the argument and the turn that a button has sent. Any may be empty.

    >>> parse_click("throw:rock@7/k3f9"), parse_click("hint")
    (('throw', 'rock', '7'), ('hint', '', ''))
    """
    words, _, when = click.partition("@")
    verb, _, argument = words.partition(":")
    return verb, argument, when.partition("/")[0]


def choices(verb: str, name: str, captions: Mapping[str, str], current: object) -> Markup:
    """Return a row of buttons of which one is selected. A click sends `verb:value`."""
    buttons = (
        press(f"{verb}:{value}", caption, aria_pressed=flag(value == str(current)))
        for value, caption in captions.items()
    )
    return tag("div.choices", buttons, role="group", aria_label=name)


def meter(
    name: str, value: int, maximum: int, before: int | None = None, classes: str = ""
) -> Markup:
    """Return a bar with its name and number, which slides from `before` to `value`."""
    start = value if before is None else before
    bar = tag("span.meter-fill", style=f"--from:{start / maximum:.0%};--to:{value / maximum:.0%}")
    return tag(
        f"div.meter{classes}",
        tag("span.meter-name", name),
        tag("span.meter-track", bar),
        tag("span.meter-value", value),
        role="meter",
        aria_label=name,
        aria_valuenow=value,
        aria_valuemin=0,
        aria_valuemax=maximum,
    )


def field(caption: str, name: str, element: str = "input", **attributes: object) -> Markup:
    """Return a captioned text field for a `form`."""
    return tag("label.field", tag("span", caption), tag(element, name=name, **attributes))


def form(name: str, *children: object, **attributes: object) -> Markup:
    """Return a form whose fields reach Python together, and only when it is sent.

    Text widgets would not do: their last keystrokes can arrive after the click, and
    what they hold, a password too, is saved with a notebook's widget state.
    """
    return tag("form.form", *children, data_rps_form=name, novalidate="", **attributes)


def grid(headings: Iterable[object], rows: Iterable[Iterable[object]], caption: str) -> Markup:
    """Return a table."""
    head = tag("tr", (tag("th", heading, scope="col") for heading in headings))
    body = (tag("tr", (tag("td", cell) for cell in row)) for row in rows)
    return tag("table.grid", tag("caption", caption), tag("thead", head), tag("tbody", body))


def panel(heading: str, *children: object) -> Markup:
    return tag("div.panel", tag("h2", heading), *children)


def legend(entries: Iterable[tuple[str, str, str]]) -> Markup:
    """Return a list in which each picture has a name and a line of explanation."""
    items = (
        tag("li", pic(picture), tag("span", tag("b", name), " ", line))
        for picture, name, line in entries
    )
    return tag("ul.legend", items)


def manual(heading: str, parts: Iterable[str]) -> Markup:
    """Return a game's rules. A part that is not markup is a paragraph."""
    paragraphs = (part if isinstance(part, Markup) else tag("p", part) for part in parts)
    return tag("div.manual", tag("h2", heading), paragraphs)


def day(timestamp: float) -> Markup:
    """Return a date, which the bridge rewrites for the viewer's time zone."""
    moment = datetime.fromtimestamp(timestamp, UTC)
    exact = moment.isoformat(timespec="seconds")
    return tag("time.unbroken", f"{moment:%d %b} UTC", datetime=exact)
