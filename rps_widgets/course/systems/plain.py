"""In a plain folder each script, notebook, zip or subfolder is named after its student."""

from collections import Counter
from collections.abc import Iterator, Set
from pathlib import Path, PurePosixPath

from rps_widgets.course.downloads.file_names import archive_stem, code_name
from rps_widgets.course.downloads.hand_in import Download, HandIn, System
from rps_widgets.runner.submissions.folders import SharedFolder, visible
from rps_widgets.runner.submissions.submission import Starter

SYSTEM = System.PLAIN
# An archive is somebody's hand-in, though it may turn out to hold nothing to play.
ARCHIVE_SUFFIXES = (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz")


def read(root: Path, target: Path, starter: Starter, helpers: Set[str]) -> Download:
    """Read the loose scripts at once, since they may share helpers. The others get folders.

    `helpers` are the files that hand-ins outside this folder use.
    """
    renamed = dict(_restore_endings(root))
    shared, download = SharedFolder(root, starter), Download(SYSTEM, [])
    reasons = {name: shared.why_no_entrant(name) for name in shared.names}
    for name, why in reasons.items():
        file, is_used = root / name, name in shared.first_users and bool(why)
        if name in {PurePosixPath(helper).parts[0] for helper in helpers}:
            download.passed_over[name] = "a hand-in uses it"
        elif not is_used and file.suffix.lower() in ARCHIVE_SUFFIXES and file.is_file():
            (folder := target / name).mkdir(parents=True)
            file.rename(folder / name)
            download.hand_ins.append(HandIn(SYSTEM, name, archive_stem(name), folder))
        elif file.is_dir() and not is_used and not why.startswith("it is a test"):
            download.hand_ins.append(HandIn(SYSTEM, name, name, file))
        elif why:
            download.passed_over[name] = why
        else:
            download.hand_ins.append(hand_in := HandIn(SYSTEM, name, file.stem))
            hand_in.bot = shared.entrant(name)
            if name in renamed:
                hand_in.notes.append(f"{renamed[name]} was read as {name}.")
    _give_ids(download.hand_ins)
    return download


def _restore_endings(root: Path) -> Iterator[tuple[str, str]]:
    for file in filter(Path.is_file, visible(root)):
        name = code_name(file, may_guess=True)
        if not (root / name).exists():
            file.rename(root / name)
            yield name, file.name


def _give_ids(hand_ins: list[HandIn]) -> None:
    """Make each id the student's name, or the whole file name where two have one name."""
    names = Counter(hand_in.name.casefold() for hand_in in hand_ins)
    for hand_in in hand_ins:
        hand_in.id = hand_in.name if names[hand_in.name.casefold()] == 1 else hand_in.id
        hand_in.feedback_path = f"{hand_in.id}.html"
