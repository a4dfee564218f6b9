"""The widget whose browser half is the site's `web/file-drop.js`."""

from traitlets import Bool, Int, Unicode

from rps_widgets.workshop.site_widget import SiteWidget

MAX_BYTES = 200_000_000  # of a whole class


class FileDrop(SiteWidget):
    """A box to drop files on, or to click. It calls its `listeners`:

    - "files", with a list of names and contents, in which a name may occur twice;
    - "problem", with "too_large" or "unreadable".
    """

    _view_name = Unicode("FileDropView").tag(sync=True)

    caption = Unicode().tag(sync=True)
    hint = Unicode().tag(sync=True)
    multiple = Bool().tag(sync=True)
    max_bytes = Int(MAX_BYTES, help="Of all files of one drop together.").tag(sync=True)
