"""The pictures, stylesheets and scripts that ship inside the package.

A name such as "rock" is a file in the package's `res/` or `css/`. A name such as "regatta/crab"
is a file in that game's own `res/` or `css/`.
"""

import re
from base64 import b64encode
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Literal

PACKAGE = Path(__file__).parents[1]
PREVIEW_URL = "/voila/templates/rps/static/res/preview.png"  # as in `res/link_preview.html`

Kind = Literal["res", "css"]
SUFFIXES = {"res": ".svg", "css": ".css"}
CSS_PADDING = re.compile(r"/\*.*?\*/|^\s+", re.MULTILINE | re.DOTALL)  # comments and indentation
CSS_RULE = re.compile(r"([^{}]+)\{([^{}]*)\}")
LIGHT_DARK = re.compile(r"light-dark\(([^,()]+), ([^,()]+)\)")


@cache
def picture(name: str) -> bytes:
    """Return the SVG of that name."""
    return _path("res", name).read_bytes()


def text(path: str) -> str:
    return (PACKAGE / path).read_text(encoding="utf-8")


def stylesheet(name: str) -> str:
    """Return a stylesheet with its pictures inlined, since a notebook has no URL for them."""
    path = _path("css", name)
    css = CSS_PADDING.sub("", path.read_text(encoding="utf-8"))
    css = CSS_RULE.sub(_with_plain_colours, css)
    return re.sub(
        r"url\((\.\./res/.+?)\)", lambda link: _inlined((path.parent / link[1]).read_bytes()), css
    )


def _with_plain_colours(rule: re.Match[str]) -> str:
    """Repeat a rule's colours for browsers from before 2024, which lack `light-dark()`."""
    if not (colours := ";".join(filter(LIGHT_DARK.search, rule[2].split(";")))):
        return rule[0]
    light, dark = (f"{rule[1]}{{{LIGHT_DARK.sub(side, colours)}}}" for side in (r"\1", r"\2"))
    plain = f"{light} @media (prefers-color-scheme: dark) {{{dark}}}"
    return f"{rule[0]} @supports not (color: light-dark(red, red)) {{{plain}}}"


def picture_class(name: str) -> str:
    """Return the CSS class that paints a picture, without the prefix that `markup.tag` adds."""
    return f"pic-{name.replace('/', '-')}"


def picture_css(name: str, svg: bytes = b"") -> str:
    """Return a rule that paints a picture, so that markup need only name it."""
    return f".rps-{picture_class(name)} {{ background-image: {_inlined(svg or picture(name))}; }}"


def of_game(game: str, kind: Kind) -> list[str]:
    """Return the names of a game's own pictures or stylesheets, in alphabetical order."""
    paths = (_folder(game) / kind).glob(f"*{SUFFIXES[kind]}")
    return sorted(f"{game}/{path.stem}" for path in paths)


def _folder(game: str) -> Path:
    return Path(str(files(f"rps_widgets.games.{game}"))) if game else PACKAGE


def _path(kind: Kind, name: str) -> Path:
    game, _, stem = name.rpartition("/")
    return _folder(game) / kind / f"{stem}{SUFFIXES[kind]}"


def _inlined(svg: bytes) -> str:
    return f"url(data:image/svg+xml;base64,{b64encode(svg).decode()})"
