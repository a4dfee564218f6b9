"""Finds out whose layout a download has, and reads each student's bot."""

from pathlib import Path, PurePosixPath

from rps_widgets.common.text import printable
from rps_widgets.grading.downloads.file_names import code_name, is_archive, restore_folder
from rps_widgets.grading.downloads.hand_in import Download, HandIn, System
from rps_widgets.grading.downloads.unpacking import Unpacker
from rps_widgets.grading.rubric import Rubric
from rps_widgets.grading.starter import code_files, common_files, starter_code
from rps_widgets.grading.systems import nbgrader, plain, repositories
from rps_widgets.grading.systems.recognition import layout_of
from rps_widgets.runner.entrants import finished, one_entrant
from rps_widgets.runner.records import Entrant
from rps_widgets.runner.submissions.choice import USUAL_STEMS
from rps_widgets.runner.submissions.folders import SharedFolder, is_code, read_own_folder, visible

MAX_STUDENTS = 2000
MAX_WRAPPERS = 4
MAIN_STEMS = {*USUAL_STEMS, "main"}
TEACHERS_OWN = (".csv", ".xlsx", ".toml", ".txt", ".md", ".ini", ".db")


def read_download(
    source: Path, workspace: Path, rubric: Rubric, assignment: str | None
) -> Download:
    """Read a zip or a folder, which is left as it is. The hand-ins' files go into `workspace`."""
    unpacker = Unpacker()
    root, left_out = _unpacked(source, workspace / "download", unpacker)
    download = _sorted_by_student(root, workspace / "students", rubric, assignment)
    download.passed_over |= left_out
    if not download.hand_ins:
        seen = "".join(f"; {n}: {why}" for n, why in list(download.passed_over.items())[:5])
        raise ValueError(printable(f"{source.name!r} holds nothing that was handed in{seen}"))
    if len(download.hand_ins) > MAX_STUDENTS:
        raise ValueError(
            f"{len(download.hand_ins):,} hand-ins are too many: the limit is {MAX_STUDENTS:,}"
        )
    read_bots(download.hand_ins, given_files(rubric, download.starter))
    return download


def read_bots(hand_ins: list[HandIn], given: list[Path]) -> None:
    folders = {one: one.folder for one in hand_ins if one.folder}
    for hand_in, folder in folders.items():
        done, failed = restore_folder(folder)
        hand_in.notes += done
        hand_in.doubts += failed
    starter, common = starter_code(given), common_files(list(folders.values()))
    for (hand_in, folder), files in zip(folders.items(), common, strict=True):
        hand_in.bot, hand_in.common_files = read_own_folder(folder, starter), files
    for hand_in in hand_ins:
        hand_in.bot = finished(hand_in.bot)


def read_own_bot(bot: object, rubric: Rubric) -> Entrant:
    """Read what was given to `check`, if it is neither a folder nor an archive."""
    return one_entrant(bot, starter_code(given_files(rubric)))


def given_files(rubric: Rubric, starter: Path | None = None) -> list[Path]:
    """Return the scripts and notebooks that are known to come from the course."""
    opponents = [Path(one.folder, one.origin) for one in rubric.opponents.values() if one.cells]
    return opponents + [
        file for one in (rubric.starter, starter) if one for file in code_files(one)
    ]


def _unpacked(source: Path, target: Path, unpacker: Unpacker) -> tuple[Path, dict[str, str]]:
    """Return the folder that holds the class, which may lie within other folders or zips."""
    if not source.exists():
        raise FileNotFoundError(f"there is no file or folder {str(source)!r}")
    if source.is_dir():
        root = target / source.resolve().name
        left_out = unpacker.copy(source, root)
    else:
        root = target / source.stem
        left_out = unpacker.unzip(source, root)
    for depth in range(MAX_WRAPPERS):
        if not (wrapper := _only_entry(root)):
            break
        if is_archive(wrapper):
            inner = target.with_name(f"inner{depth}") / wrapper.stem
            left_out |= unpacker.unzip(wrapper, inner)
            wrapper = inner
        if _is_one_submission(wrapper):
            break
        root = wrapper
    return root, left_out


def _only_entry(root: Path) -> Path | None:
    """Return the one folder or zip in `root`, if nothing that was handed in lies beside it."""
    entries = [
        one for one in visible(root) if one.suffix.lower() not in TEACHERS_OWN or _holds_code(one)
    ]
    if len(entries) != 1 or not (entries[0].is_dir() or is_archive(entries[0])):
        return None
    return None if layout_of(root) or nbgrader.submitted_folder(root) else entries[0]


def _holds_code(file: Path) -> bool:
    return file.is_file() and is_code(PurePosixPath(code_name(file, may_guess=True)))


def _is_one_submission(folder: Path) -> bool:
    files = visible(folder)
    if layout_of(folder) not in (None, repositories) or any(map(is_archive, files)):
        return False
    shared = SharedFolder(folder)
    bots = [one for one in files if not shared.why_no_entrant(one.name)]
    scripts = [one for one in files if _holds_code(one)]
    is_misnamed = any(not is_code(PurePosixPath(one.name)) for one in scripts)
    has_main_file = any(one.stem.lower() in MAIN_STEMS for one in scripts) and len(scripts) <= 2
    return has_main_file or (len(bots) == 1 and bots[0].is_file() and not is_misnamed)


def _sorted_by_student(
    root: Path, target: Path, rubric: Rubric, assignment: str | None
) -> Download:
    if submitted := nbgrader.submitted_folder(root):
        return nbgrader.read(submitted, assignment, rubric.title, rubric.due)
    system, hand_ins = System.PLAIN, []
    if layout := layout_of(root):
        system, hand_ins = layout.SYSTEM, list(layout.hand_ins(root, target / "system"))
    # What is left may have been put in by the teacher, such as a bot that came by mail.
    rest = plain.read(root, target / "plain", starter_code(given_files(rubric)))
    return Download(system, hand_ins + rest.hand_ins, rest.passed_over)
