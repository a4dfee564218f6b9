"""Shows a fault's place in the student's own lines."""

import linecache
from collections.abc import Container, Sequence
from pathlib import Path, PurePosixPath

from rps_widgets.common.text import printable
from rps_widgets.runner.faults import Frame, is_cell
from rps_widgets.runner.records import Entrant

LINES_BEFORE, LINES_AFTER, MAX_LINE_LENGTH = 4, 2, 200


def traceback_text(frames: Sequence[Frame], bot: Entrant, private: Container[str]) -> str:
    """Return each call's line, and the lines around the last. `private` files are not quoted."""
    parts = []
    for place, frame in enumerate(frames, start=1):
        name = "your cell" if bot.pickle_data and is_cell(frame.file) else Path(frame.file).name
        function = f", in {frame.function}" if frame.function else ""
        parts.append(f"{name}, line {frame.line}{function}")
        before, after = (LINES_BEFORE, LINES_AFTER) if place == len(frames) else (0, 0)
        for number, line in enumerate(_source(frame.file, bot, private).split("\n"), start=1):
            if frame.line - before <= number <= frame.line + after and line.strip():
                arrow = "-->" if number == frame.line else "   "
                code = line.expandtabs(4)[:MAX_LINE_LENGTH]
                parts.append(f"{arrow} {number:>3}  {code}".rstrip())
    return "\n".join(map(printable, parts))


def _source(file: str, bot: Entrant, private: Container[str]) -> str:
    """Return a file's text. A submission can name any file, so only its own are looked at."""
    if bot.pickle_data:
        return "".join(linecache.getlines(file))
    for cell in bot.cells:
        if cell.label == file:
            return cell.source
    helpers = [
        path for path in bot.files if PurePosixPath(path).name == file and path not in private
    ]
    if len(helpers) == 1:
        return Path(bot.folder, helpers[0]).read_text(encoding="utf-8-sig", errors="replace")
    return dict(bot.written).get(file, "")
