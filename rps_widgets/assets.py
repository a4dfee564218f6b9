"""The pictures, stylesheets and scripts that ship inside the package."""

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


def picture_css(name: str) -> str:
    """Return a class and a variable for a picture, so that markup and styles need only name it."""
    url = f"data:image/svg+xml;base64,{b64encode(picture(name)).decode()}"
    ours = f"rps-pic-{name.replace('/', '-')}"
    return f":root {{ --{ours}: url({url}); }} .{ours} {{ background-image: var(--{ours}); }}"
