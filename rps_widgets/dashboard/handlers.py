"""The dashboard's HTTP handlers: the page, the shutdown of its kernel, and error pages."""

from typing import Any

from jupyter_server.base.handlers import APIHandler, JupyterHandler
from markupsafe import escape
from tornado.web import HTTPError, RequestHandler

from rps_widgets.common import assets
from rps_widgets.dashboard.kernels import Kernels
from rps_widgets.dashboard.page import Page
from rps_widgets.dashboard.visits import Visit, Visits


def send_notice(handler: RequestHandler, status: int, template: str) -> None:
    handler.set_status(status)
    handler.set_header("Cache-Control", "no-store")
    page = handler.settings["voila_jinja2_env"].get_template(template).render()
    handler.finish(with_full_preview_url(handler, page))


def with_full_preview_url(handler: RequestHandler, page: str) -> str:
    """Chat apps need the picture's whole URL, and a page is rendered before it is asked for."""
    origin = escape(f"{handler.request.protocol}://{handler.request.host}")
    return page.replace(assets.PREVIEW_URL, f"{origin}{assets.PREVIEW_URL}")


class PlainErrors(RequestHandler):
    """Answers a bad request in one line, and logs only the server's own faults.

    Jupyter's handlers would render an error page that Voila cannot serve, and log each 404.
    """

    def write_error(self, status_code: int, **details: Any) -> None:
        RequestHandler.write_error(self, status_code)

    def log_exception(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        if not (isinstance(error, HTTPError) and error.status_code < 500):
            super().log_exception(kind, error, traceback)


class NotFoundHandler(RequestHandler):
    def prepare(self) -> None:
        send_notice(self, 404, "not_found.html")


class PageHandler(JupyterHandler):
    """Sends the page with a kernel of its own, unless the arcade is full.

    Only a few requests get a kernel before they have shown that they come from a browser. Any other
    first gets `enter.html`, whose script asks again with `?place=`. A link preview runs no script.
    """

    kernel_manager: Kernels
    _visit: Visit | None = None

    def initialize(self, page: Page) -> None:
        self._page = page

    @property
    def _visits(self) -> Visits:
        return self.kernel_manager.visits

    async def get(self) -> None:
        connection: Any = self.request.connection
        if connection.stream.closed():  # `on_connection_close` misses a hang-up as early as this
            return
        starting = self.kernel_manager.starting
        place = self.get_query_argument("place", None)
        if place is not None:
            self._visit = self._visits.admit_browser(former_kernel_id=place)
        elif not starting.locked():
            self._visit = self._visits.admit_unproven()

        if self._visit:
            async with starting:
                await self._send_page(self._visit)
        elif place is None and self._visits.has_room_for_a_browser():
            send_notice(self, 200, "enter.html")
        else:
            self._visits.expect_reload(self.get_cookie("_xsrf"))
            self.set_header("Retry-After", "30")
            send_notice(self, 503, "full.html")

    def on_connection_close(self) -> None:
        if self._visit and self._visit.served_at is None:
            self._visits.end(self._visit)

    async def _send_page(self, visit: Visit) -> None:
        if visit.ended:  # the client disconnected while it was queued
            return
        self.set_header("Cache-Control", "no-store")
        self.write(with_full_preview_url(self, self._page.head))
        self.flush()
        try:
            visit.kernel_id = await self.kernel_manager.launch()
            self.write(await self._page.rest(self.kernel_manager.get_kernel(visit.kernel_id)))
            self.kernel_manager.note_unattended(visit.kernel_id)
        except Exception:
            self._visits.end(visit)
            raise
        finally:
            self._visits.note_served(visit)


class ShutdownHandler(APIHandler):
    """Frees the kernel of a page that has gone. Voila's handler fails on a second request."""

    kernel_manager: Kernels

    def post(self, kernel_id: str) -> None:
        self.kernel_manager.visits.end_by_kernel(kernel_id)
        self.set_status(204)
