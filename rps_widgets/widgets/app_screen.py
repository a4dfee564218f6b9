"""A screen that needs more of the browser than clicks and keys."""

from typing import Any

from ipywidgets import Widget

from rps_widgets.widgets.app_bridge import AppBridge
from rps_widgets.widgets.parts import label, replace_children
from rps_widgets.widgets.screen import Screen

UNSAVED = "Not saved: this browser's storage is full or blocked. A reload will lose your progress."


class AppScreen(Screen):
    """A screen with forms, uploads, storage, a login or an address."""

    _bridge_class = AppBridge
    _bridge: AppBridge

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._warning: Widget | None = None
        self._listen("saved", self._warn_unless_saved, clears=False)

    def _warn_unless_saved(self, is_saved: bool) -> None:
        """Show a warning above the screen for as long as the browser refuses to store its work."""
        parts = [child for child in self.children if child is not self._warning]
        self._warning = None if is_saved else label(UNSAVED, "rps-unsaved")
        # It comes last, since a browser rebuilds all children after a new one. CSS puts it on top.
        replace_children(self, [*parts, self._warning] if self._warning else parts)
