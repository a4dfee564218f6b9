"""Serves the phone's page, `/join`, as one file with no kernel behind it."""

from base64 import b64encode
from functools import cache
from hashlib import sha256

from tornado.web import RequestHandler

from rps_widgets.common import assets
from rps_widgets.hands import NAMES

ROUTE = r"/(?i:join)(?:/[^/]*)?/?"


class JoinPage(RequestHandler):
    def get(self) -> None:
        page, policy = _page()
        self.set_header("Content-Security-Policy", policy)
        self.set_header("Cache-Control", "no-cache")
        self.set_header("Referrer-Policy", "no-referrer")
        self.finish(page)

    head = get


@cache
def _page() -> tuple[str, str]:
    """Return the page, and a policy under which it can run nothing but its own script."""
    pictures = "".join(map(assets.picture_css, (*NAMES[:3], "question", "trophy")))
    style = assets.stylesheet("theme") + assets.stylesheet("phone") + pictures
    script = assets.text("classroom/phone/phone.min.js")  # `npm run bundle` generates it
    page = (
        assets.text("classroom/phone/page.html")
        .replace("/* style */", style)
        .replace("/* script */", script)
    )
    digest = b64encode(sha256(script.encode()).digest()).decode()
    # Safari before 15.4 does not count a websocket to the page's own host as 'self'.
    sources = "style-src 'unsafe-inline'; img-src data:; connect-src 'self' ws: wss:"
    return page, f"default-src 'none'; script-src 'sha256-{digest}'; {sources}"
