"""Reads Voila's minified script loader, to find the chunks that our page is going to ask for."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

CHUNK_LIST = "webpackChunk_JUPYTERLAB_CORE_OUTPUT"  # the global with which a chunk registers

# Voila loads these packages and our page never calls them, so each gets an empty stub.
LEFT_OUT = re.compile(
    r"@lumino/datagrid|@jupyterlab/(codemirror|console|logconsole|mainmenu|notebook"
    r"|settingregistry|(codemirror|javascript|json|markedparser|mathjax|vega5)-extension)"
)
STUB = "(module) => (module.exports = {__esModule: true, default: [], jupyterHighlightStyle: {}})"

# How webpack's minified loader names a chunk, and a package with its chunks and its module.
CHUNK = re.compile(r"\.e\((\d+)\)")
PACKAGE = re.compile(r'\("([@\w/-]+)","[\d.]+",\(\(\)=>([^"]*?)\.then\(\(\(\)=>\(\)=>\w\((\d+)\)')


def needed_chunks(static: Path, extensions: dict[str, Path]) -> list[str]:
    """Return the scripts, given the folder of `voila.js` and each extension's entry, by name."""
    return [*_voilas_chunks(static), *_extensions_chunks(extensions)]


def _voilas_chunks(static: Path) -> Iterator[str]:
    loader = _read(static / "voila.js")
    start_up = loader.partition(".then(")[0]
    needed, unwanted, stubs = set(CHUNK.findall(start_up)), set[str](), []
    for name, chunks, module in PACKAGE.findall(loader):
        if LEFT_OUT.fullmatch(name):
            unwanted.update(CHUNK.findall(chunks))
            stubs.append(f"{module}: {STUB}")
        else:
            needed.update(CHUNK.findall(chunks))
    yield from _existing(static / f"{chunk}.voila.js" for chunk in sorted(needed))
    skipped = json.dumps(sorted(map(int, unwanted - needed)))
    yield f"self.{CHUNK_LIST}.push([{skipped}, {{{', '.join(stubs)}}}])"


def _extensions_chunks(extensions: dict[str, Path]) -> Iterator[str]:
    for name, entry in extensions.items():
        numbers = ["[0-9]*"]
        # Only its entry's chunks are taken, since the rest duplicate shared packages.
        if name.startswith("@voila"):
            numbers = CHUNK.findall(
                _read(entry).partition('"./extension":')[2].partition("then")[0]
            )
        for number in numbers:
            yield from _existing(sorted(entry.parent.glob(f"{number}.*js")))


def _existing(files: Iterable[Path]) -> Iterator[str]:
    """Read the files that exist. Some chunks only stand for other packages, and have none."""
    return (_read(file) for file in files if file.exists())


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8")
