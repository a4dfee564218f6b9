"""The page's scripts as one file, compressed once.

Voila's front end is JupyterLab's, in a hundred chunks that a browser asks for in waves. A chunk
only registers itself, and one that is registered already is not asked for. So we send those that
the page needs in advance, and any that we miss is fetched as usual.
"""

import gzip
import hashlib
from typing import Any

from tornado.web import RequestHandler


class Bundle:
    def __init__(self, chunks: list[str]) -> None:
        # Each chunk is wrapped in a function, so that its "use strict" affects no other.
        self.script = "".join(f"(() => {{{chunk}\n}})();\n" for chunk in chunks).encode()
        self.compressed = gzip.compress(self.script, compresslevel=6)
        self.path = f"/bundle/{hashlib.sha256(self.script).hexdigest()[:16]}.js"


class BundleHandler(RequestHandler):
    def initialize(self, bundle: Bundle) -> None:
        self._bundle = bundle

    def get(self) -> None:
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        # The file can be cached for ever, because its path holds a hash of its content.
        self.set_header("Cache-Control", "public, max-age=31536000, immutable")
        if "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.write(self._bundle.compressed)
        else:
            self.write(self._bundle.script)

    def compute_etag(self) -> Any:
        return None
