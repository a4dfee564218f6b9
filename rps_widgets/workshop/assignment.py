"""A rubric with all that it names, as one file that the site's build writes and a browser reads."""

import pickle
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from rps_widgets.course.downloads.file_names import files_below
from rps_widgets.course.starter import default_starter
from rps_widgets.grading.rubric import Rubric
from rps_widgets.runner.records import Entrant
from rps_widgets.runner.submissions.folders import is_code
from rps_widgets.runner.submissions.sources import read_programs

FILE = Path(__file__).with_name("assignment.pickle")  # it exists only in a built site
FOLDER = "/assignment"  # where the bot's worker unpacks the files
MAX_CODE_LENGTH, MAX_FILES_MB = 200_000, 5


class Assignment(NamedTuple):
    rubric: Rubric  # it names no path of the teacher's
    starter_code: str
    files: dict[str, bytes]  # the starter and the teacher's opponents, by path
    starter_path: str

    def unpack(self) -> Rubric:
        """Write the files, and return the rubric that names them."""
        for path, content in self.files.items():
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_bytes(content)
        return replace(self.rubric, starter=Path(self.starter_path) if self.starter_path else None)


def load() -> Assignment:
    assignment: Assignment = pickle.loads(FILE.read_bytes())
    return assignment


def pack(rubric: Rubric) -> Assignment:
    sources: dict[str, Path] = {}
    opponents: dict[str, Entrant] = {}
    for number, (name, opponent) in enumerate(rubric.opponents.items()):
        folder = f"{FOLDER}/{number}" if opponent.folder else ""
        sources |= {f"{folder}/{file}": Path(opponent.folder, file) for file in opponent.files}
        opponents[name] = opponent._replace(folder=folder, candidates=())
    code, starter_path = default_starter(rubric.settings.hands), ""
    if rubric.starter:
        file = _only_file(rubric.starter)
        code, starter_path = _code_of(file), f"{FOLDER}/{file.name}"
        sources[starter_path] = file
    if sum(file.stat().st_size for file in sources.values()) > MAX_FILES_MB * 10**6:
        raise ValueError(f"the rubric's starter and opponents are over {MAX_FILES_MB} MB")
    tasks = tuple(task._replace(against=opponents[task.against.name]) for task in rubric.tasks)
    files = {path: file.read_bytes() for path, file in sources.items()}
    return Assignment(
        replace(rubric, tasks=tasks, starter=None, due=None), code, files, starter_path
    )


def _only_file(starter: Path) -> Path:
    files = list(files_below(starter)) if starter.is_dir() else [starter]
    if len(files) != 1 or not is_code(files[0]):
        raise ValueError("the workshop edits one file: name one .py or .ipynb file as `starter`")
    return files[0]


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
