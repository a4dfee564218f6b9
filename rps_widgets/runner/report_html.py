"""Matches as plain HTML, which needs no widget, no script and no other file."""

from collections.abc import Sequence
from functools import cache

from markupsafe import Markup

from rps_widgets.common import assets
from rps_widgets.common.markup import join, pic, tag
from rps_widgets.hands import LOSS, NAMES, TIE, WIN, outcome, spoken

Throws = Sequence[tuple[int, int]]

RESULTS = {WIN: "won", TIE: "tied", LOSS: "lost"}
# Nothing is loaded or run, whatever a student's text may hold.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def throws_strip(throws: Throws, most: int, opponent: str) -> Markup:
    """Return the last throws as pictures, the bot's hand above the opponent's."""
    rounds = list(enumerate(throws, start=1))[-most:]
    items = (
        tag(
            f"li.report-{RESULTS[outcome(own, other)]}",
            tag("small", number),
            pic(NAMES[own], spoken(own)),
            pic(NAMES[other], f"against {spoken(other)}"),
            tag("small", RESULTS[outcome(own, other)]),
        )
        for number, (own, other) in rounds
    )
    return join(
        tag("ol.report-throws", items),
        tag("p.report-note", f"Your hand is above, and {opponent}'s below."),
    )


def in_cell(body: Markup) -> str:
    # The last two classes keep MathJax from typesetting a text with dollar signs in it.
    return str(tag("div", _style(body), body, class_="rps-report tex2jax_ignore mathjax_ignore"))


def as_page(title: str, subtitle: str, body: Markup) -> str:
    head = Markup(
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        '<meta http-equiv="Content-Security-Policy" content="{}">'
    ).format(POLICY)
    main = tag("main.report", tag("h1", title, tag("small", subtitle)), body)
    page = tag(
        "html.report-page",
        tag("head", head, tag("title", f"{title}: {subtitle}"), _style(body)),
        tag("body", main),
        lang="en",
    )
    # Canvas hands a page back under the name of the student's own script.
    return (
        f"<!doctype html><!-- This is a web page. To read it, give it the ending .html -->\n{page}"
    )


def _style(body: Markup) -> Markup:
    hands = (name for name in NAMES if f"rps-{assets.picture_class(name)}" in body)
    return tag("style", Markup(_stylesheet() + "".join(map(assets.picture_css, hands))))


@cache
def _stylesheet() -> str:
    return "".join(map(assets.stylesheet, ("theme", "report", "lead_chart")))
