"""A hand-in's code as text, which outlasts the folder that it was unpacked into."""

from rps_widgets.course.downloads.file_names import files_below
from rps_widgets.course.downloads.hand_in import HandIn
from rps_widgets.runner.snapshot import files_of

MAX_FILES, MAX_BYTES = 10, 400_000


def code_of(hand_in: HandIn) -> dict[str, str]:
    """Return the cells that were played, and then the hand-in's other scripts."""
    code = {cell.label: cell.source for cell in hand_in.bot.cells}
    files = files_below(hand_in.folder) if hand_in.folder else files_of(hand_in.bot)
    scripts = [file for file in files if file.suffix.lower() == ".py" and file.is_file()]
    for file in scripts[:MAX_FILES]:
        with file.open("rb") as content:
            text = content.read(MAX_BYTES).decode("utf-8-sig", errors="replace")
        if text not in code.values():
            code.setdefault(file.name, text)
    return code
