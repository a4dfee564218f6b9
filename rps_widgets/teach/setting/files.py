"""Reads an assignment from the files that a teacher has opened."""

from collections.abc import Mapping
from pathlib import Path

from rps_widgets.common.signals import temporary_folder
from rps_widgets.course.downloads.budget import Budget
from rps_widgets.course.downloads.unpacking import copy_download
from rps_widgets.grading.assignment import MAX_FILES_MB, RUBRIC_FILE, Assignment
from rps_widgets.runner.submissions.folders import MAX_FILES, files_in
from rps_widgets.teach.setting.edits import checked, new_id, with_keys


def opened(chosen: Mapping[str, bytes]) -> Assignment:
    """Read a zip, or a rubric that was chosen together with its files."""
    if sum(map(len, chosen.values())) > MAX_FILES_MB * 10**6:
        raise ValueError(f"an assignment's files can total at most {MAX_FILES_MB} MB")
    first, *others = chosen
    files = _unzipped(first, chosen[first]) if first.lower().endswith(".zip") else chosen
    rubrics = [name for name in files if name.lower().endswith(".toml")]
    rubrics = [name for name in rubrics if Path(name).name == RUBRIC_FILE] or rubrics
    if len(rubrics) != 1 or (others and files is not chosen):
        raise ValueError("choose one assignment: its zip, or its .toml file and all that it names")
    home = rubrics[0].removesuffix(Path(rubrics[0]).name)
    beside = {name.removeprefix(home): files[name] for name in files if name.startswith(home)}
    given = Assignment(beside | {RUBRIC_FILE: files[rubrics[0]]})
    assignment = checked(given)
    # Every teacher's file is called rubric.toml, so its name would make a poor id.
    return assignment if given.id.strip() else with_keys(assignment, id=new_id())


def _unzipped(name: str, content: bytes) -> dict[str, bytes]:
    with temporary_folder() as folder:
        archive, target = folder / Path(name).name, folder / "files"
        archive.write_bytes(content)
        copy_download(archive, target, Budget(MAX_FILES, MAX_FILES_MB))
        return {str(path): (target / path).read_bytes() for path in files_in(target)}
