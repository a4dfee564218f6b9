"""Finds out which system's layout a download has, and reads each student's bot."""

import shutil
from pathlib import Path

from rps_widgets.common.text import printable
from rps_widgets.course.downloads.file_names import is_archive, is_script, restore_folder
from rps_widgets.course.downloads.hand_in import Download, HandIn, System
from rps_widgets.course.downloads.unpacking import LeftOut, copy_download, download_budget
from rps_widgets.course.starter import Handout, common_files, starter_code
from rps_widgets.course.systems import google_classroom, nbgrader, repositories, teams, workshop
from rps_widgets.course.systems.recognition import layout_of, read_students
from rps_widgets.course.systems.student_names import NameFinder
from rps_widgets.runner.entrants import finalized, one_entrant
from rps_widgets.runner.submissions.folders import SharedFolder, is_code, read_own_folder, visible
from rps_widgets.runner.submissions.submission import Starter

MAX_STUDENTS = 2000
MAX_WRAPPERS = 4
MAIN_STEMS = {"bot", "agent", "player", "rps", "main"}
TEACHER_SUFFIXES = (".csv", ".xlsx", ".toml", ".txt", ".md", ".ini", ".db")


def is_download(path: Path) -> bool:
    """Return whether it is an archive or a learning system's folder, and no plain folder."""
    for _ in range(MAX_WRAPPERS):
        if not path.is_dir():
            return is_archive(path)
        if has_a_systems_layout(path):
            return True
        if layout_of(path):  # its folders only look like repositories
            return False
        if google_classroom.recognises(path, NameFinder([], "")):
            return True
        if not (wrapper := _only_entry(path)):
            break
        path = wrapper
    return False


def has_a_systems_layout(root: Path) -> bool:
    """Return whether the entries have a learning system's names, unlike in a student's own zip."""
    layout = layout_of(root)
    if layout is repositories:
        return repositories.are_clones(root)
    return bool(layout) or _has_assignments(root)


def read_download(
    source: Path,
    workspace: Path,
    handout: Handout,
    assignment: str | None,
    gradebook: Path | None = None,
) -> Download:
    """Read a zip or a folder, which is left as it is. The hand-ins' files go into `workspace`.

    The gradebook tells which part of a file's name is a student's.
    """
    students = read_students(gradebook, "").students if gradebook else []
    finder = NameFinder([student.name for student in students], handout.title)
    root, left_out = class_folder(source, workspace / "download", finder)
    download = _sorted_by_student(root, workspace / "students", handout, assignment, finder)
    download.passed_over |= left_out
    if not download.hand_ins:
        seen = "".join(f"; {name}: {why}" for name, why in list(download.passed_over.items())[:5])
        raise ValueError(printable(f"{source.name!r} contains no hand-ins{seen}"))
    if len(download.hand_ins) > MAX_STUDENTS:
        raise ValueError(
            f"{len(download.hand_ins):,} hand-ins are too many: the limit is {MAX_STUDENTS:,}"
        )
    _read_bots(download.hand_ins, starter_code(handout, download.starter))
    workshop.read_signatures(download.hand_ins, finder)
    return download


def read_own_hand_in(bot: object, path: Path | None, workspace: Path, handout: Handout) -> HandIn:
    """Read the one bot that was given to `check`. `path` is None for a function or an object."""
    hand_in, starter = HandIn(System.PLAIN, "", ""), starter_code(handout)
    if not path or not path.exists() or (path.is_file() and is_code(path)):
        hand_in.bot = one_entrant(bot, starter)
        return hand_in
    hand_in.folder = workspace / (path.resolve().name or "bot")
    if path.is_dir():
        left_out = copy_download(path, hand_in.folder, download_budget())
        hand_in.doubts += (f"{name} was left out: {why}." for name, why in left_out.items())
    else:
        hand_in.folder.mkdir()
        shutil.copyfile(path, hand_in.folder / path.name)
    _read_bots([hand_in], starter)
    return hand_in


def _read_bots(hand_ins: list[HandIn], starter: Starter) -> None:
    folders = {hand_in: hand_in.folder for hand_in in hand_ins if hand_in.folder}
    for hand_in, folder in folders.items():
        done, failed = restore_folder(folder)
        hand_in.notes += done
        hand_in.doubts += failed
    common = common_files(list(folders.values()))
    for (hand_in, folder), files in zip(folders.items(), common, strict=True):
        hand_in.bot, hand_in.common_files = read_own_folder(folder, starter), files
    for hand_in in hand_ins:
        hand_in.bot = finalized(hand_in.bot)


def class_folder(source: Path, target: Path, finder: NameFinder) -> tuple[Path, LeftOut]:
    """Return the folder that holds the class, which may lie within other folders or zips."""
    if not source.exists():
        raise FileNotFoundError(f"there is no file or folder {str(source)!r}")
    root = target / (source.resolve().name if source.is_dir() else source.stem)
    budget = download_budget()
    left_out = copy_download(source, root, budget)
    for depth in range(MAX_WRAPPERS):
        if not (wrapper := _only_entry(root)):
            break
        if is_archive(wrapper):
            inner = target.with_name(f"inner{depth}") / wrapper.stem
            left_out |= copy_download(wrapper, inner, budget)
            wrapper = inner
        if is_one_submission(wrapper, finder):
            break
        root = wrapper
    return root, left_out


def _only_entry(root: Path) -> Path | None:
    """Return the one folder or zip in `root`, if nothing that was handed in lies beside it."""
    entries = [
        entry
        for entry in visible(root)
        if entry.suffix.lower() not in TEACHER_SUFFIXES or is_script(entry)
    ]
    if len(entries) != 1 or not (entries[0].is_dir() or is_archive(entries[0])):
        return None
    return None if layout_of(root) or _has_assignments(root) else entries[0]


def _has_assignments(root: Path) -> bool:
    return bool(nbgrader.submitted_folder(root) or teams.submitted_folder(root))


def is_one_submission(folder: Path, finder: NameFinder) -> bool:
    """Return whether the only folder in a download is a student's, and not the whole class's."""
    if google_classroom.recognises(folder, finder) or finder.is_nameless(folder.name):
        return False
    files = visible(folder)
    if layout_of(folder) not in (None, repositories) or any(map(is_archive, files)):
        return False
    shared = SharedFolder(folder)
    bots = [file for file in files if not shared.why_no_entrant(file.name)]
    scripts = [file for file in files if is_script(file)]
    is_misnamed = not all(map(is_code, scripts))
    has_main_file = any(file.stem.lower() in MAIN_STEMS for file in scripts) and len(scripts) <= 2
    if has_main_file:
        return sum(map(Path.is_file, bots)) <= 1
    return len(bots) == 1 and bots[0].is_file() and not is_misnamed


def _sorted_by_student(
    root: Path, target: Path, handout: Handout, assignment: str | None, finder: NameFinder
) -> Download:
    if submitted := nbgrader.submitted_folder(root):
        remaining = _take_loose_work(root, target / "loose")
        download = nbgrader.read(submitted, assignment, handout.title, handout.due)
    elif submitted := teams.submitted_folder(root):
        remaining = _take_loose_work(root, target / "loose")
        download = teams.read(submitted, target / "system", assignment, handout.title)
    elif layout := layout_of(root):
        remaining = root
        download = Download(layout.SYSTEM, list(layout.hand_ins(root, target / "system")), {})
    else:
        return google_classroom.read(root, target / "rest", starter_code(handout), finder)
    # The remaining files may have been put in by the teacher, such as a bot that came by mail.
    rest = google_classroom.read(remaining, target / "rest", starter_code(handout), finder)
    download.hand_ins += rest.hand_ins
    download.passed_over |= rest.passed_over
    return download


def _take_loose_work(root: Path, folder: Path) -> Path:
    """Move the scripts and archives that lie beside a course's folders into one of their own."""
    folder.mkdir(parents=True)
    for file in visible(root):
        if (is_script(file) or is_archive(file)) and file.name != nbgrader.CONFIG:
            file.rename(folder / file.name)
    return folder
