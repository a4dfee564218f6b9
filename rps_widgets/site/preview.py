"""The first screen as plain HTML, drawn from its own widgets, to show while Python starts."""

from base64 import b64encode

from ipywidgets import HTML, Box, Button, DOMWidget, HBox, Image, Label, VBox
from markupsafe import Markup

from rps_widgets.common.markup import NOTHING, tag
from rps_widgets.widgets.bridge import Attributes, Bridge
from rps_widgets.widgets.screen import Screen

# The classes that ipywidgets' own views have.
CLASSES = {
    HBox: "widget-container widget-box widget-hbox",
    VBox: "widget-container widget-box widget-vbox",
    Button: "jupyter-button widget-button",
    Image: "widget-image",
    HTML: "widget-inline-hbox widget-html",
    Label: "widget-label",
}


def first_screen(screen: Screen) -> Markup:
    return _element(screen, {})


def _element(widget: DOMWidget, attributes: Attributes) -> Markup:
    if isinstance(widget, Bridge):
        return tag("style", map(Markup, widget.stylesheets.values()))
    if widget.layout.display == "none":
        return NOTHING
    own: dict[str, str] = {}
    if isinstance(widget, Screen):
        (bridge,) = (child for child in widget.children if isinstance(child, Bridge))
        attributes, own = bridge.steady_attributes, {"tabindex": "-1"}
    for name in widget._dom_classes:
        own |= attributes.get(f".{name}", {})
    own.pop("aria-pressed", None)  # a game that the tab has kept may be at another level
    usual = next(classes for kind, classes in CLASSES.items() if isinstance(widget, kind))
    own["class"] = " ".join(("jupyter-widgets", usual, *widget._dom_classes))

    if isinstance(widget, Box):
        return tag("div", (_element(child, attributes) for child in widget.children), **own)
    if isinstance(widget, Image):
        source = f"data:image/{widget.format};base64,{b64encode(widget.value).decode()}"
        return tag("img", src=source, alt="", **own)
    if isinstance(widget, Button):
        return tag("button", widget.description, **own)
    if isinstance(widget, HTML):
        content = tag("div", Markup(widget.value), **{"class": "widget-html-content"})
        return tag("div", content, **own)
    assert isinstance(widget, Label)  # the last kind in CLASSES
    return tag("div", widget.value, **own)
