"""The one widget with JavaScript of its own, for what ipywidgets cannot do."""

import anywidget
from ipywidgets import Box
from traitlets import Unicode

from rps_widgets.common import assets


class Script(anywidget.AnyWidget):
    """Runs the browser's half of a bridge. None of its traits changes after it is made.

    anywidget drops every later message to a widget that took two seconds to load, as one can on
    a slow machine. So all that changes is in the `Bridge`, which is a plain ipywidgets Box.
    """

    _css = assets.stylesheet("theme") + assets.stylesheet("screen")

    bridge_id = Unicode(help="The model that the script talks through.").tag(sync=True)

    def __init__(self, name: str, bridge: Box) -> None:
        self._esm = assets.text(f"widgets/{name}.min.js")  # `npm run bundle` makes it from `js/`
        super().__init__(bridge_id=bridge.model_id, layout=bridge.layout)
