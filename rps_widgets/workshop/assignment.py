"""An assignment as the workshop shows it, and the one that the site's build has written."""

from pathlib import Path, PurePosixPath
from typing import NamedTuple

from rps_widgets.common.signals import temporary_folder
from rps_widgets.course.starter import default_starter
from rps_widgets.grading.assignment import Assignment, unpacked
from rps_widgets.grading.rubric import Rubric
from rps_widgets.runner.submissions.sources import read_programs

FILE = Path(__file__).with_name("assignment.bin")  # it exists only in a built site
MAX_CODE_LENGTH = 200_000


class Homework(NamedTuple):
    assignment: Assignment
    rubric: Rubric  # only to be shown: its files are gone
    starter_code: str

    @classmethod
    def of(cls, assignment: Assignment) -> "Homework":
        """Read an assignment without running its code, or raise `ValueError`."""
        with temporary_folder() as folder:
            rubric = assignment.rubric(folder)
            hands, starter = rubric.settings.hands, rubric.starter
            return cls(assignment, rubric, _code_of(starter) if starter else default_starter(hands))


def of_the_site() -> Assignment:
    return unpacked(FILE.read_bytes())


def _code_of(file: Path) -> str:
    """Return a script's text, or a notebook's code cells one below the other."""
    try:
        program, *written = read_programs(file.parent, PurePosixPath(file.name))
    except ValueError as error:
        raise ValueError(f"in the starter {file.name!r}, {error}") from None
    code = "\n\n".join(cell.source for cell in program.cells)
    if written or len(code) > MAX_CODE_LENGTH:
        limit = f"at most {MAX_CODE_LENGTH:,} characters, with no %%writefile"
        raise ValueError(f"the starter {file.name!r} must be {limit}")
    return code
