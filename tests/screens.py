"""Look at a screen's widgets, and act on them with the messages that a browser sends."""

from ipywidgets import Button
from ipywidgets.widgets.widget import _instances


def live_widgets():
    return set(_instances)


def walk(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from walk(child)


def find_all(screen, css_class):
    return [widget for widget in walk(screen) if css_class in widget._dom_classes]


def find(screen, css_class):
    (widget,) = find_all(screen, css_class)
    return widget


def send(widget, **data):
    widget._handle_msg({"content": {"data": data}, "buffers": []})


def click(screen, name):
    send(find(screen, "rps-bridge"), method="custom", content={"click": name})


def press(screen, caption):
    (button,) = [w for w in walk(screen) if isinstance(w, Button) and w.description == caption]
    send(button, method="custom", content={"event": "click"})
