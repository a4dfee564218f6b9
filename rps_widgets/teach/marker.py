"""The widget whose browser half is the site's `web/marker.js`."""

from traitlets import Unicode

from rps_widgets.workshop.site_widget import SiteWidget


class Marker(SiteWidget):
    """The connection to the marker's worker, which calls `jobs.run(request, on_progress)`.

    There, `grade` and `tournament` give each hand-in a worker of its own. The widget draws nothing,
    and need not be shown. It calls its `listeners`:

    - "progress", with the arguments of `on_progress`, which must be fit for JSON;
    - "answer", with the bytes that the job returned;
    - "ended", with "crash" or "download", when the job will get no answer;
    - "unfit", with a sentence for the teacher, if this browser cannot mark. That comes unasked,
      soon after the widget is made, and again in place of each job's answer.
    """

    _model_name = Unicode("MarkerModel").tag(sync=True)
    _model_module = Unicode("rps_widgets").tag(sync=True)
    _view_name = Unicode("DOMWidgetView").tag(sync=True)

    def start(self, request: bytes) -> None:
        """Start a job, in place of any that is running."""
        self._job += 1
        self.send({"type": "start", "job": self._job}, [request])
