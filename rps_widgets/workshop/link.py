"""An assignment as the text that follows `#workshop/` in a link.

The text is `VERSION.CONTENT.CHECKSUM`. The content is `Assignment.packed` in URL-safe base64, and
the checksum is the CRC-32 of all before it. It comes last, so a link that is cut short lacks it.
"""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from zlib import crc32

from rps_widgets.grading.assignment import Assignment, unpacked

VERSION = 1
MAX_LINK_LENGTH = 60_000  # some browsers take little more
MAX_UNPACKED_KB = 500
WHOLE = re.compile(r"(?P<body>(?P<version>\d{1,3})\.(?P<content>[\w-]+))\.(?P<sum>[0-9a-f]{8})")
BEGINNING = re.compile(r"\d{0,3}(\.[\w-]*(\.[0-9a-f]{0,7})?)?")
TOO_LARGE = f"a link holds at most {MAX_LINK_LENGTH:,} characters and {MAX_UNPACKED_KB} kB of files"


def encode(assignment: Assignment) -> str:
    body = f"{VERSION}.{urlsafe_b64encode(assignment.packed()).decode().rstrip('=')}"
    text = f"{body}.{_checksum(body)}"
    try:
        decode(text)
    except ValueError:
        raise ValueError(f"this assignment is too large: {TOO_LARGE}") from None
    return text


def decode(text: str) -> Assignment:
    if len(text) > MAX_LINK_LENGTH:
        raise ValueError(f"it is too large: {TOO_LARGE}")
    # A mail program may break the line, or take a sentence's last mark for part of the link.
    text = re.sub(r"%20|%0[AD]|\s", "", text).rstrip(".,;:!?)/")
    parts = WHOLE.fullmatch(text)
    if not parts and BEGINNING.fullmatch(text):
        raise ValueError("it is cut short: its end is missing")
    if not parts or not text.isascii() or parts["sum"] != _checksum(parts["body"]):
        raise ValueError("it is damaged: a part of it is changed or missing")
    if int(parts["version"]) != VERSION:
        raise ValueError("it is from a newer version of this site: go online, and reload twice")
    return unpacked(urlsafe_b64decode(f"{parts['content']}=="), MAX_UNPACKED_KB * 1000)


def _checksum(body: str) -> str:
    return f"{crc32(body.encode()):08x}"
