"""The link that a teacher has last asked for."""

from dataclasses import dataclass

import segno

from rps_widgets.grading.assignment import Assignment


@dataclass
class SharedLink:
    assignment: Assignment  # as the form held it
    url: str
    is_copied: bool | None = None  # None until the browser has answered
    qr_code: str | None = None  # it takes a moment, so it is made once the link is copied


def qr_code(url: str) -> str:
    """Return a picture as a data URL, or "" if the link does not fit into one."""
    try:
        code = segno.make(url, micro=False, error="l")
    except segno.DataOverflowError:
        return ""
    return str(code.svg_data_uri(light="white", omitsize=True))
