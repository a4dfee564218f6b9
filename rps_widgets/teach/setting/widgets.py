"""The two widgets that the Set step needs beside markup."""

from collections.abc import Mapping

from ipywidgets import DOMWidget
from traitlets import Int, Unicode

from rps_widgets.grading.assignment import MAX_FILES_MB
from rps_widgets.workshop.assignment import MAX_CODE_LENGTH
from rps_widgets.workshop.screen import TEACHER
from rps_widgets.workshop.site_widget import SiteWidget


class CodeBox(DOMWidget):
    """The workshop's editor alone, for one of the teacher's files. See `web/editor.js`."""

    _view_name = Unicode("CodeBoxView").tag(sync=True)
    _view_module = Unicode("rps_widgets").tag(sync=True)

    code = Unicode(help="The text. After the start, only the browser changes it.").tag(sync=True)
    label = Unicode(help="Its name for a screen reader.").tag(sync=True)
    max_length = Int(MAX_CODE_LENGTH).tag(sync=True)


class LiveForm(SiteWidget):
    """An invisible child that watches its screen's fields. See `web/live-form.js`.

    It calls its `listeners`:

    - "typed", at each keystroke, with the field's `data-rps-field`, its text and its drawing;
    - "files", with a list of names and contents;
    - "copied", with whether the text given to `copy` has reached the clipboard.
    """

    _view_name = Unicode("LiveFormView").tag(sync=True)

    site = Unicode(help="The page's URL up to the #. The browser sets it.").tag(sync=True)
    max_bytes = Int(MAX_FILES_MB * 10**6, help="Of the chosen files together.").tag(sync=True)

    def fill(self, texts: Mapping[str, str]) -> None:
        """Change some fields in place. A new drawing would take the focus from the teacher."""
        self.send({"type": "fill", "texts": dict(texts)})

    def copy(self, text: str) -> None:
        """Answer a click on a `data-rps-copy` button."""
        self.send({"type": "copy", "text": text})

    def erase_trial(self, assignment_id: str) -> None:
        """Erase the teacher's own solution, which the workshop keeps as it does a pupil's."""
        self.send({"type": "erase", "work": {"pupil": TEACHER, "assignment": assignment_id}})
