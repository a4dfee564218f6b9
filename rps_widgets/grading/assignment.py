"""A rubric with the files that it names, in the one form that a link, a zip and a site all hold."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from rps_widgets.grading.rubric import DEFAULT, Rubric, WrittenRubric, read_rubric

RUBRIC_FILE = "rubric.toml"


@dataclass(frozen=True)
class Assignment:
    files: dict[str, bytes]  # by relative path with forward slashes; one is RUBRIC_FILE

    @property
    def written(self) -> WrittenRubric:
        return msgspec.toml.decode(self.files[RUBRIC_FILE], type=WrittenRubric)

    @property
    def id(self) -> str:
        return self.written.id

    @property
    def title(self) -> str:
        return self.written.title

    def write(self, folder: Path) -> Path:
        """Write the files, and return the rubric's path, which `grade` and `check` take."""
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return folder / RUBRIC_FILE

    def rubric(self, folder: Path) -> Rubric:
        """Write the files, and read them as the commands do. This runs none of their code."""
        return read_rubric(self.write(folder))


def default_assignment() -> Assignment:
    return Assignment({RUBRIC_FILE: f'id = "{DEFAULT.stem}"\n'.encode() + DEFAULT.read_bytes()})
