"""A rubric with the files that it names, in the one form that a link, a zip and a site all hold."""

import os
import tomllib
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from rps_widgets import bots
from rps_widgets.common.pictures import needs_no_file
from rps_widgets.common.toml_text import toml_text
from rps_widgets.course.downloads.file_names import files_below
from rps_widgets.grading.rubric import Rubric, WrittenRubric, read_rubric, rubric_path
from rps_widgets.runner.submissions.folders import MAX_FILES, is_code

RUBRIC_FILE = "rubric.toml"
MAX_FILES_MB, MAX_PATH_LENGTH = 5, 200


@dataclass(frozen=True)
class Assignment:
    """It may come from a stranger's link, so its rubric can name only the files it holds."""

    files: dict[str, bytes]  # by relative path with forward slashes; one is RUBRIC_FILE

    def __post_init__(self) -> None:
        if RUBRIC_FILE not in self.files:
            raise ValueError(f"it holds no {RUBRIC_FILE}")
        if len(self.files) > MAX_FILES or self.size > MAX_FILES_MB * 10**6:
            raise ValueError(
                f"an assignment can have at most {MAX_FILES:,} files and {MAX_FILES_MB} MB"
            )
        for name in self.files:
            is_inside = {"", ".", ".."}.isdisjoint(name.split("/")) and not {*"\\:\0"} & {*name}
            is_in_a_file = any(str(parent) in self.files for parent in PurePosixPath(name).parents)
            if not is_inside or is_in_a_file or len(name.encode()) > MAX_PATH_LENGTH:
                raise ValueError(f"{name!r:.60} cannot be the name of an assignment's file")

    @classmethod
    def of(cls, table: Mapping[str, object], files: Mapping[str, bytes]) -> "Assignment":
        return cls({**files, RUBRIC_FILE: toml_text(table).encode()})

    @property
    def size(self) -> int:
        return sum(len(name) + len(content) for name, content in self.files.items())

    @property
    def table(self) -> dict[str, Any]:
        """A copy of what the rubric says, unchecked: a teacher may be half way through an edit."""
        return tomllib.loads(self.files[RUBRIC_FILE].decode("utf-8-sig"))

    @property
    def id(self) -> str:
        return str(self.table.get("id", ""))

    @property
    def title(self) -> str:
        return str(self.table.get("title", WrittenRubric([]).title))

    def write(self, folder: Path) -> Path:
        """Write the files, and return the rubric's path, which `grade` and `check` take."""
        try:
            msgspec.convert(self.table, WrittenRubric)
        except UnicodeError:
            raise ValueError("the rubric is not UTF-8: save it as UTF-8") from None
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise ValueError(f"the rubric cannot be used: {error}") from None
        own = {path for name in map(PurePosixPath, self.files) for path in (name, *name.parents)}
        for holder, key in _places_of_paths(self.table):
            if PurePosixPath(_path_at(holder, key)) not in own:
                raise ValueError(
                    f"the rubric names {holder[key]!r:.60}, which is not among its files"
                )
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return folder / RUBRIC_FILE

    def rubric(self, folder: Path) -> Rubric:
        """Write the files, and read them as the commands do. This runs none of their code."""
        return read_rubric(self.write(folder))

    def packed(self) -> bytes:
        return zlib.compress(msgspec.msgpack.encode(self.files), level=9)


def unpacked(packed: bytes, max_bytes: int = 2 * MAX_FILES_MB * 10**6) -> Assignment:
    """Undo `Assignment.packed`. It never unpacks more than `max_bytes`."""
    try:
        content = zlib.decompressobj().decompress(packed, max_bytes + 1)
        if len(content) > max_bytes:
            raise ValueError(f"it unpacks to over {max_bytes // 1000:,} kB")
        return Assignment(msgspec.msgpack.decode(content, type=dict[str, bytes]))
    except (zlib.error, msgspec.DecodeError):
        raise ValueError("it holds no assignment") from None


def default_assignment() -> Assignment:
    return gather(None)


def gather(file: Path | None) -> Assignment:
    """Collect a rubric and what it names, without its comments and the paths of this computer."""
    rubric, path = read_rubric(file), rubric_path(file)
    table = tomllib.loads(path.read_text(encoding="utf-8-sig")) | {"id": rubric.id}
    home = path.parent.resolve()
    outside: dict[Path, str] = {}
    sources: dict[str, Path] = {}

    def include(folder: Path, name: str) -> str:
        if folder.is_relative_to(home):
            place = (folder.relative_to(home) / name).as_posix()
        else:
            place = f"{outside.setdefault(folder, f'outside-{len(outside) + 1}')}/{name}"
        sources[place] = folder / name
        return place

    for opponent in rubric.opponents.values():
        for name in opponent.files:
            include(Path(opponent.folder), name)
    for holder, key in _places_of_paths(table):
        named = home / _path_at(holder, key)
        named = _only_file(named) if holder is table else named
        holder[key] = include(named.parent.resolve(), named.name)
    if sum(map(os.path.getsize, sources.values())) > MAX_FILES_MB * 10**6:
        raise ValueError(f"the rubric's starter and opponents are over {MAX_FILES_MB} MB")
    return Assignment.of(table, {name: source.read_bytes() for name, source in sources.items()})


def _places_of_paths(table: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str]]:
    """Yield each table and key at which a rubric names a file."""
    if table.get("starter"):
        yield table, "starter"
    for task in table["task"]:
        if task["against"].strip().lower() not in bots.names():
            yield task, "against"
    match table:
        case {"hands": {"pictures": dict(pictures)}}:
            yield from ((pictures, hand) for hand in pictures if not needs_no_file(pictures[hand]))


def _path_at(holder: dict[str, Any], key: str) -> str:
    return str(holder[key]).strip()


def _only_file(starter: Path) -> Path:
    files = list(files_below(starter)) if starter.is_dir() else [starter]
    if len(files) != 1 or not is_code(files[0]):
        raise ValueError("the workshop edits one file: name one .py or .ipynb file as `starter`")
    return files[0]
