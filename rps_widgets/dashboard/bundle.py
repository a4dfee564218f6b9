"""The page's scripts as one file, compressed once.

Voila's front end is JupyterLab's, in a hundred chunks that a browser asks for in waves. A chunk
only registers itself, and one that is registered already is not asked for. So we send those that
the page needs in advance, and any that we miss is fetched as usual.
"""

import gzip
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import voila
from tornado.web import RequestHandler

EXTENSIONS = (
    "@jupyter-widgets/jupyterlab-manager",
    "anywidget",
    "@voila-dashboards/widgets-manager8",
)

# Voila loads these and our page never calls them, so each gets an empty stand-in. That rests on
# what Voila's own code imports, so under any other version nothing is left out.
CHECKED_WITH_VOILA = "0.5.13"
LEFT_OUT = re.compile(
    r"@lumino/datagrid|@jupyterlab/(codemirror|console|logconsole|mainmenu|notebook"
    r"|settingregistry|(codemirror|javascript|json|markedparser|mathjax|vega5)-extension)"
)
STAND_IN = (
    "(module) => (module.exports = {__esModule: true, default: [], jupyterHighlightStyle: {}})"
)

# How webpack's minified loader names a chunk, and a package with its chunks and its module.
CHUNK = re.compile(r"\.e\((\d+)\)")
PACKAGE = re.compile(r'\("([@\w/-]+)","[\d.]+",\(\(\)=>([^"]*?)\.then\(\(\(\)=>\(\)=>\w\((\d+)\)')


class Bundle:
    def __init__(self, static: Path, extensions: dict[str, Path]) -> None:
        """`static` is the folder of `voila.js`. `extensions` has each one's entry, by name."""
        chunks = [*_voilas_chunks(static), *_extensions_chunks(extensions)]
        # A function around each keeps its "use strict" to itself.
        self.script = "".join(f"(() => {{{chunk}\n}})();\n" for chunk in chunks).encode()
        self.compressed = gzip.compress(self.script, compresslevel=6)
        self.path = f"/bundle/{hashlib.sha256(self.script).hexdigest()[:16]}.js"


class BundleHandler(RequestHandler):
    def initialize(self, bundle: Bundle) -> None:
        self._bundle = bundle

    def get(self) -> None:
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        # Another bundle would have another path.
        self.set_header("Cache-Control", "public, max-age=31536000, immutable")
        if "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.write(self._bundle.compressed)
        else:
            self.write(self._bundle.script)

    def compute_etag(self) -> Any:
        return None


def _voilas_chunks(static: Path) -> Iterator[str]:
    loader = _read(static / "voila.js")
    start_up = loader.partition(".then(")[0]
    needed, unwanted, stand_ins = set(CHUNK.findall(start_up)), set[str](), []
    for name, chunks, module in PACKAGE.findall(loader):
        if LEFT_OUT.fullmatch(name) and voila.__version__ == CHECKED_WITH_VOILA:
            unwanted.update(CHUNK.findall(chunks))
            stand_ins.append(f"{module}: {STAND_IN}")
        else:
            needed.update(CHUNK.findall(chunks))
    yield from _existing(static / f"{chunk}.voila.js" for chunk in sorted(needed))
    skipped = json.dumps(sorted(map(int, unwanted - needed)))
    yield f"self.webpackChunk_JUPYTERLAB_CORE_OUTPUT.push([{skipped}, {{{', '.join(stand_ins)}}}])"


def _extensions_chunks(extensions: dict[str, Path]) -> Iterator[str]:
    for name, entry in extensions.items():
        numbers = ["[0-9]*"]
        if name.startswith("@voila"):  # it also carries spare copies of what the others share
            numbers = CHUNK.findall(
                _read(entry).partition('"./extension":')[2].partition("then")[0]
            )
        for number in numbers:
            yield from _existing(sorted(entry.parent.glob(f"{number}.*js")))


def _existing(files: Iterable[Path]) -> Iterator[str]:
    """Some chunks only stand for other packages, and have no file."""
    return (_read(file) for file in files if file.exists())


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8")
