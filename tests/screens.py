"""Look at a screen's widgets, and act on them with the messages that a browser sends."""

import re

from ipywidgets import HTML, Button, Widget
from ipywidgets.widgets import widget as widget_module
from markupsafe import Markup


def live_widgets():
    # ipywidgets 7 keeps them on the class.
    return set(widget_module._instances if hasattr(widget_module, "_instances") else Widget.widgets)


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
    tell(screen, click=name)


def press(screen, caption):
    (button,) = [w for w in walk(screen) if isinstance(w, Button) and w.description == caption]
    send(button, method="custom", content={"event": "click"})


def markup(screen):
    return "".join(widget.value for widget in walk(screen) if isinstance(widget, HTML))


def words(screen):
    return Markup(markup(screen).replace("<", " <")).striptags()


def toast(screen):
    return screen._toast.value


def clicks(screen):
    """Return what the buttons in a screen's markup would send."""
    return re.findall(r'data-rps-click="([^"]*)"', markup(screen))


def push(screen, name):
    """Click the one button in the markup that sends `name`, whatever turn it is tied to."""
    (found,) = {click for click in clicks(screen) if click.partition("@")[0] == name}
    click(screen, found)


def tell(screen, buffers=(), **content):
    message = {"content": {"data": {"method": "custom", "content": content}}, "buffers": buffers}
    screen._bridge._handle_msg(message)


def overhear(screen):
    """Return a list that collects the bridge's messages to the browser."""
    messages = []
    screen._bridge.send = messages.append
    return messages
