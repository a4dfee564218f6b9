"""The widget whose browser half is the site's `web/editor.js`."""

import msgspec
from traitlets import Int, Unicode

from rps_widgets.common.markup import with_code
from rps_widgets.workshop.assignment import MAX_CODE_LENGTH
from rps_widgets.workshop.messages import Request
from rps_widgets.workshop.site_widget import SiteWidget


class Editor(SiteWidget):
    """CodeMirror, the browser's copy of the code, and the connection to the bot's worker.

    It calls its `listeners`:

    - "opened", once a `pupil` is set, with whether the browser had their code, whether its
      storage is blocked, and the title and the number of lines of each older code on offer;
    - "run", at Ctrl+Enter;
    - "saved", with whether the browser could keep the code, each time that this changes;
    - "save_key", with the same, at Ctrl+S;
    - "erased", with whether the pupil's code is gone, also if another tab has erased it;
    - "returned", when the browser's Back button has brought the page back;
    - "too_long", when it has refused a change;
    - "started", when the bot's worker has taken up a request;
    - "answer", with a text from that worker;
    - "ended", with "timeout", "crash" or "download", when a request will get no more answers.
    """

    _view_name = Unicode("EditorView").tag(sync=True)

    code = Unicode(help="The text. Only the browser changes it.").tag(sync=True)
    pupil = Unicode(help="Whose text it is. Without a pupil, there is none.").tag(sync=True)
    assignment = Unicode(help="The id that the text is kept under.").tag(sync=True)
    title = Unicode(help="The assignment's title.").tag(sync=True)
    starter = Unicode(help="The text of a pupil who has none yet.").tag(sync=True)
    max_length = Int(MAX_CODE_LENGTH).tag(sync=True)

    def replace(self, code: str) -> None:
        """Change the whole text, in a step that Undo takes back."""
        self.send({"type": "replace", "code": code})

    def undo(self) -> None:
        self.send({"type": "undo"})

    def redo(self) -> None:
        self.send({"type": "redo"})

    def claim(self, place: int) -> None:
        """Take one of the older codes on offer, in a step that Undo takes back."""
        self.send({"type": "claim", "place": place})

    def erase(self) -> None:
        self.send({"type": "erase"})

    def mark_error(self, line: int, message: str) -> None:
        """Show a message under a line until the text changes. Line 0 shows none."""
        self.send({"type": "error", "line": line, "html": with_code(message)})

    def ask(self, request: Request) -> None:
        self._job += 1
        self.send({"type": "ask", "job": self._job, "text": msgspec.json.encode(request).decode()})
