"""Matches as plain HTML, which needs no widget, no script and no other file."""

import zlib
from collections.abc import Sequence
from functools import cache

from markupsafe import Markup

from rps_widgets.common import assets
from rps_widgets.common.markup import join, pic, tag
from rps_widgets.hands import FIVE, LOSS, TIE, WIN, Hands

Throws = Sequence[tuple[int, int]]

RESULTS = {WIN: "won", TIE: "tied", LOSS: "lost"}
# Nothing is loaded or run, whatever a student's text may hold.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def throws_strip(throws: Throws, count: int, opponent: str, hands: Hands) -> Markup:
    """Return the last throws as pictures, the bot's hand above the opponent's."""
    rounds = list(enumerate(throws, start=1))[-count:]
    pictures = _pictures(hands)
    items = (
        tag(
            f"li.report-{RESULTS[hands.outcome(own, other)]}",
            tag("small", number),
            pic(pictures[own], hands.spoken(own)),
            pic(pictures[other], f"against {hands.spoken(other)}"),
            tag("small", RESULTS[hands.outcome(own, other)]),
        )
        for number, (own, other) in rounds
    )
    return join(
        tag("ol.report-throws", items),
        tag("p.report-note", f"Your hand is above, and {opponent}'s below."),
    )


def in_cell(body: Markup, hands: Hands = FIVE) -> str:
    # The last two classes keep MathJax from typesetting a text with dollar signs in it.
    return str(
        tag("div", _style(body, hands), body, class_="rps-report tex2jax_ignore mathjax_ignore")
    )


def as_page(title: str, subtitle: str, body: Markup, hands: Hands = FIVE) -> str:
    head = Markup(
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        '<meta http-equiv="Content-Security-Policy" content="{}">'
    ).format(POLICY)
    main = tag("main.report", tag("h1", title, tag("small", subtitle)), body)
    page = tag(
        "html.report-page",
        tag("head", head, tag("title", f"{title}: {subtitle}"), _style(body, hands)),
        tag("body", main),
        lang="en",
    )
    # Canvas hands a page back under the name of the student's own script.
    return (
        f"<!doctype html><!-- This is a web page. To read it, give it the ending .html -->\n{page}"
    )


def _pictures(hands: Hands) -> list[str]:
    """Name each hand's picture by its content, since one notebook may show several games."""
    return [f"{zlib.crc32(hands.picture(hand)):08x}" for hand in range(len(hands))]


def pictures_css(body: str, hands: Hands) -> str:
    used = ((hand, name) for hand, name in enumerate(_pictures(hands)) if f"pic-{name}" in body)
    return "".join(assets.picture_css(name, hands.picture(hand)) for hand, name in used)


def _style(body: Markup, hands: Hands) -> Markup:
    return tag("style", Markup(_stylesheet() + pictures_css(body, hands)))


@cache
def _stylesheet() -> str:
    return "".join(map(assets.stylesheet, ("theme", "report", "lead_chart")))
