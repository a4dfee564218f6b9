"""Makes an SVG of a hand's picture: an emoji, an image file, one of ours, or the name on a tile."""

import os
import re
import textwrap
import unicodedata
from base64 import b64encode
from pathlib import Path

from markupsafe import Markup

from rps_widgets.common import assets
from rps_widgets.common.markup import join, tag

MAX_PICTURE_KB, MAX_EMOJI_LENGTH = 1000, 12
OUR_PICTURES = ("rock", "paper", "scissors", "spock", "lizard", "well")
# These bytes stand near the start of a file of each type.
TYPES = {
    b"\x89PNG": "png",
    b"\xff\xd8\xff": "jpeg",
    b"GIF8": "gif",
    b"WEBP": "webp",
}
SVG_NAMESPACE = "http://www.w3.org/2000/svg"  # a browser shows no SVG that lacks it
GOLDEN_ANGLE = 137  # hues this far apart stay distinct however many there are
INK, TEXT_WIDTH, MAX_FONT_SIZE = "#3a2a35", 150, 64


def needs_no_file(picture: object) -> bool:
    """Return whether a picture is an emoji or the name of a built-in drawing."""
    return _is_emoji(picture) or (isinstance(picture, str) and picture.lower() in OUR_PICTURES)


def _is_emoji(text: object) -> bool:
    """Return whether it is a short run of symbols, which no file's name would be."""
    if not isinstance(text, str) or text.isascii() or len(text) > MAX_EMOJI_LENGTH:
        return False
    text = re.sub(".\ufe0f", "", text)  # that mark makes an emoji even of a letter
    return not any(char.isalpha() or char in "./\\" or char < " " for char in text)


def read_picture(hand: str, given: str | os.PathLike[str]) -> str:
    """Return an emoji or a drawing's name as it is, and an image file as a data URL."""
    if not isinstance(given, str | os.PathLike):
        raise TypeError(f"the picture of {hand!r} must be an emoji or a file, not {given!r:.60}")
    if isinstance(given, str) and (not given or needs_no_file(given.strip())):
        return given.strip()
    path, subject = Path(given).expanduser(), f"the picture of {hand!r}, {str(given)!r:.200},"
    if not os.path.isfile(path):  # noqa: PTH113, never raises
        drawings = f"The built-in drawings are {', '.join(OUR_PICTURES)}"
        raise ValueError(f"{subject} is not an emoji, and there is no such file. {drawings}")
    if path.stat().st_size > MAX_PICTURE_KB * 1000:
        raise ValueError(f"{subject} is over {MAX_PICTURE_KB:,} kB: shrink it to 300 pixels wide")
    data = path.read_bytes()
    svg = "svg+xml" if SVG_NAMESPACE.encode() in data else ""
    if not (kind := next((kind for mark, kind in TYPES.items() if mark in data[:12]), svg)):
        raise ValueError(f"{subject} is not a PNG, JPEG, GIF, WebP or SVG image")
    return f"data:image/{kind};base64,{b64encode(data).decode()}"


def as_svg(picture: str, name: str, number: int) -> bytes:
    if (drawing := (picture or name).lower()) in OUR_PICTURES:
        return assets.picture(drawing)
    disc = tag("circle", cx=100, cy=102, r=88, fill=f"hsl({40 + GOLDEN_ANGLE * number} 70% 85%)")
    if picture.startswith("data:"):  # within <image>, a browser runs no script of a user's SVG
        paper = tag("rect", x=4, y=4, width=192, height=192, rx=16, fill="#fff")
        content = join(paper, tag("image", href=picture, x=12, y=12, width=176, height=176))
    else:
        content = join(disc, _lines([picture], 110) if picture else _tile(name))
    svg = tag("svg", content, xmlns=SVG_NAMESPACE, viewBox="0 0 200 200", width=200)
    return svg.encode()


def _tile(name: str) -> Markup:
    lines = textwrap.wrap(name, 12) or [name]
    size = min(MAX_FONT_SIZE, TEXT_WIDTH / max(map(_width, lines)))
    return _lines(lines, size / len(lines) ** 0.3)


def _width(line: str) -> float:
    """Estimate the width of bold text, as a multiple of the font's size."""
    are_wide = (unicodedata.east_asian_width(char) in "WF" or char in "MWmw" for char in line)
    return sum(1.05 if is_wide else 0.68 for is_wide in are_wide)


def _lines(lines: list[str], size: float) -> Markup:
    top = 102 - size * (len(lines) - 1) / 2
    return tag(
        "g",
        (
            tag("text", line, x=100, y=round(top + size * n), dy=".35em")
            for n, line in enumerate(lines)
        ),
        style=f"font: bold {size:.0f}px sans-serif; text-anchor: middle; fill: {INK}",
    )
