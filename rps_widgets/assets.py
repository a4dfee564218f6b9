"""The pictures, stylesheets and scripts that ship inside the package."""

import re
from base64 import b64encode
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent


@cache
def picture(name: str) -> bytes:
    """Return the SVG of that name in `res/`."""
    return (PACKAGE / "res" / f"{name}.svg").read_bytes()


def text(*paths: str) -> str:
    """Return the package's files at `paths`, joined into one text."""
    return "\n".join((PACKAGE / path).read_text(encoding="utf-8") for path in paths)


def stylesheet(name: str) -> str:
    """Return a file of `css/` with its pictures inside it: a notebook has no address for them."""
    css = text(f"css/{name}.css")
    return re.sub(r"url\(\.\./res/(.+?)\.svg\)", lambda link: _inlined(link[1]), css)


def picture_css(name: str) -> str:
    """Return a rule that paints a picture, so that markup need only name it."""
    return f".rps-pic-{name.replace('/', '-')} {{ background-image: {_inlined(name)}; }}"


def _inlined(name: str) -> str:
    return f"url(data:image/svg+xml;base64,{b64encode(picture(name)).decode()})"
