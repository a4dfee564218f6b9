"""Small widgets that carry the CSS classes of our stylesheets, and a way to free them."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from ipywidgets import HTML, Box, Button, DOMWidget, HBox, Image, Label, VBox, Widget

from rps_widgets.common import assets

W = TypeVar("W", bound=DOMWidget)


def styled(widget: W, *classes: str) -> W:
    for name in classes:
        widget.add_class(name)
    return widget


def label(text: str, *classes: str) -> Label:
    return styled(Label(text), *classes)


def row(children: Sequence[Widget], *classes: str) -> HBox:
    return styled(HBox(children), *classes)


def column(children: Sequence[Widget], *classes: str) -> VBox:
    return styled(VBox(children), *classes)


def html(markup: str, *classes: str) -> HTML:
    return styled(HTML(markup), *classes)


def image(picture: str | bytes, *classes: str) -> Image:
    """Return one of our pictures by its name, or any SVG."""
    svg = assets.picture(picture) if isinstance(picture, str) else picture
    return styled(Image(value=svg, format="svg+xml"), *classes)


def button(text: str, on_click: Callable[[], None], *classes: str) -> Button:
    widget = styled(Button(description=text), "rps-button", *classes)
    widget.on_click(lambda _button: on_click())
    return widget


def free(widget: Widget) -> None:
    """Close a widget and all that it holds.

    `close()` alone leaves its children, layout and style in ipywidgets' registry for ever.
    """
    helpers = [getattr(widget, name) for name in ("layout", "style") if widget.has_trait(name)]
    children = getattr(widget, "children", ())
    Widget.close(widget)
    for part in (*children, *helpers):
        free(part)


def replace_children(box: Box, children: Sequence[Widget]) -> None:
    """Give a box new children, and free those that it no longer holds."""
    dropped = [child for child in box.children if child not in children]
    box.children = children
    for child in dropped:
        free(child)
