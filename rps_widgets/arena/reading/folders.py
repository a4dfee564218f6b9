"""Tells the submissions in a folder from their helpers, data, tests and starter files."""

import re
import sys
from collections.abc import Container, Iterator
from pathlib import Path, PurePosixPath

from rps_widgets.arena.reading.candidates import Evidence
from rps_widgets.arena.reading.scopes import modules_imported
from rps_widgets.arena.reading.sources import SUFFIXES, UnreadableError, read_programs
from rps_widgets.arena.reading.submission import Found, entrant_of, examine, without_starter
from rps_widgets.arena.records import Entrant

MAX_FILES, MAX_FOLDER_MB = 2000, 200  # of what is copied for one entrant

TEST = re.compile(r"(test_.*|.*_test|tests?|conftest|setup)(\.py)?", re.IGNORECASE)
STARTER_FILES = {"RPS_game.py"}  # freeCodeCamp's opponents, which have a bot's shape
IGNORED = (".", "~$", "__pycache__", "__MACOSX", "node_modules", "site-packages")
LISTS_FOLDERS = re.compile(r"\b(r?glob|listdir|iterdir|scandir|walk)\(")


def read_class(folder: Path) -> tuple[list[Entrant], dict[str, str]]:
    """Read a folder in which each script, notebook and subfolder may be one student's.

    Return the entrants, and for everything else its name and why it is none.
    """
    shared, entrants, passed_over = SharedFolder(folder), [], {}
    for name in shared.names:
        if why := shared.why_no_entrant(name):
            passed_over[name] = why
        elif (folder / name).is_dir():
            entrants.append(read_own_folder(folder / name))
        else:
            entrants.append(shared.entrant(name))
    return entrants, passed_over


def read_file(path: Path) -> Entrant:
    return SharedFolder(path.parent).entrant(path.name)


def read_own_folder(folder: Path, starter: Container[str] = ()) -> Entrant:
    """Read one student's folder. `starter` has the paths in it that the course gave out."""
    name = folder.resolve().name
    try:
        files = _within_limits(folder, files_in(folder, PurePosixPath()))
        programs, errors = _programs(folder, [path for path in files if is_code(path)])
        own = (
            one
            for one in programs
            if str(one.program.written_by or one.program.path) not in starter
        )
        # A file that cannot be read may be the very one that holds the bot.
        if errors and all(one.choice.evidence < Evidence.SHAPE_AND_NAME for one in own):
            raise UnreadableError(errors[0])
    except UnreadableError as error:
        return Entrant(name, name, problem=f"{name}: {error}")
    entrant = entrant_of(name, without_starter(programs, starter))
    if errors and entrant.played:
        entrant = entrant._replace(
            played=f"{entrant.played}. Check what was left out: {errors[0].rstrip('.')}"
        )
    return entrant._replace(
        folder=str(folder.resolve()), files=(*map(str, files),), owns_folder=True
    )


def _programs(folder: Path, paths: list[PurePosixPath]) -> tuple[list[Found], list[str]]:
    """Read the files that could hold the bot, and say why each unreadable one is so."""
    paths = [path for path in paths if path.name not in STARTER_FILES]
    own = [path for path in paths if not any(map(TEST.fullmatch, path.parts))]
    own = own or [path for path in paths if path.stem.lower() == "test"]  # a beginner's only file
    programs: list[Found] = []
    errors: list[str] = []
    for path in own:
        try:
            programs += map(examine, read_programs(folder, path))
        except UnreadableError as error:
            errors.append(f"in {path}, {error}")
    if not programs and not errors:
        raise UnreadableError("the folder holds no script or notebook that could be a bot.")
    return programs, errors


class SharedFolder:
    """A folder in which several students' files lie side by side. Each is read when needed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.names = [path.name for path in visible(folder)]
        self._by_module = {
            name.removesuffix(".py"): name
            for name in self.names
            if name.removesuffix(".py") not in sys.stdlib_module_names
        }
        self._read: dict[str, list[Found] | UnreadableError] = {}
        self._users: dict[str, str] | None = None

    def entrant(self, name: str) -> Entrant:
        stem, programs = Path(name).stem, self._programs(name)
        try:
            if isinstance(programs, UnreadableError):
                raise programs
            if not programs:
                raise UnreadableError("it is a package's own file. Give the bot's file or folder.")
            paths = (path for one in self._needed_by(name) for path in self._files_of(one))
            files = _within_limits(self._folder, paths)
        except UnreadableError as error:
            return Entrant(stem, name, folder=str(self._folder), problem=f"{name}: {error}")
        entrant = entrant_of(stem, programs)
        return entrant._replace(folder=str(self._folder.resolve()), files=(*map(str, files),))

    def is_used(self, name: str) -> bool:
        """Return whether another file imports or names it."""
        return name in self._first_users()

    def why_no_entrant(self, name: str) -> str:
        user, evidence = self._first_users().get(name), self._evidence(name)
        if name in STARTER_FILES:
            return "it is a starter file"
        if user and evidence < Evidence.SHAPE_AND_NAME and self._is_a_helper(name):
            return f"{user} uses it"
        if (self._folder / name).is_dir():
            if not any(map(is_code, self._files_of(name))):
                return "the folder holds no .py or .ipynb file"
        elif not is_code(PurePosixPath(name)):
            return _why_unplayable(name)
        if TEST.fullmatch(name) and evidence < Evidence.SHAPE:
            return "it is a test"
        tried = [one for one in self._imported_by(name) if self._evidence(one) >= Evidence.SHAPE]
        if tried and evidence < Evidence.TWO_PARAMETERS and self._calls_something(name):
            return f"it only runs {tried[0]}"
        return ""

    def _is_a_helper(self, name: str) -> bool:
        """Return whether an imported file is not a classmate's bot that is only sparred with."""
        if self._evidence(name) < Evidence.NAMES_MOVES:
            return True
        importers = (one for one in self.names if name in self._imported_by(one))
        programs = (found for one in importers for found in self._readable(one))
        return any(Path(name).stem in found.modules_used() for found in programs)

    def _programs(self, name: str) -> list[Found] | UnreadableError:
        if name not in self._read:
            self._read[name] = []
            if is_code(PurePosixPath(name)) and (self._folder / name).is_file():
                try:
                    programs = read_programs(self._folder, PurePosixPath(name))
                    self._read[name] = [examine(program) for program in programs]
                except UnreadableError as error:
                    self._read[name] = error
        return self._read[name]

    def _readable(self, name: str) -> list[Found]:
        programs = self._programs(name)
        return [] if isinstance(programs, UnreadableError) else programs

    def _evidence(self, name: str) -> Evidence:
        return max((one.choice.evidence for one in self._readable(name)), default=Evidence.NONE)

    def _text(self, name: str) -> str:
        return "\n".join(cell.source for one in self._readable(name) for cell in one.program.cells)

    def _calls_something(self, name: str) -> bool:
        return bool(re.search(r"\w\(", self._text(name)))

    def _imported_by(self, name: str) -> list[str]:
        statements = (one for found in self._readable(name) for one in found.program.statements)
        modules = modules_imported(statements) & self._by_module.keys()
        return sorted({self._by_module[module] for module in modules} - {name})

    def _data_of(self, name: str) -> list[str]:
        """Return the files and folders without code whose names stand in a file's strings."""
        text = self._text(name)
        data = [one for one in self.names if not one.lower().endswith(SUFFIXES)]
        if not data or LISTS_FOLDERS.search(text):
            return [one for one in data if not any(map(is_code, self._files_of(one)))]
        # A name such as `table3.csv` may be put together, so its start is enough.
        starts = {one: re.split(r"(?<=.)[\d.]", one)[0] for one in data}
        named = [
            one for one in data if re.search(rf"""["'/]{re.escape(starts[one])}[\d.{{%/"']""", text)
        ]
        return [one for one in named if not any(map(is_code, self._files_of(one)))]

    def _needed_by(self, name: str) -> list[str]:
        needed = [name]
        for one in needed:
            needed += [n for n in (*self._imported_by(one), *self._data_of(one)) if n not in needed]
        return needed

    def _first_users(self) -> dict[str, str]:
        """Return, for each file that another imports or names whole, the first that does."""
        if self._users is None:
            self._users = {}
            for name in self.names:
                data = [one for one in self._data_of(name) if one in self._text(name)]
                for used in (*self._imported_by(name), *data):
                    self._users.setdefault(used, name)
        return self._users

    def _files_of(self, name: str) -> Iterator[PurePosixPath]:
        if (self._folder / name).is_dir():
            return files_in(self._folder, PurePosixPath(name))
        return iter([PurePosixPath(name)])


def _why_unplayable(name: str) -> str:
    if re.search(r"\.(py|ipynb)\.\w+$", name, re.IGNORECASE):
        return f"rename it to {name.rpartition('.')[0]} to have it played"
    if name.lower().endswith((".zip", ".rar", ".7z", ".tar", ".gz")):
        return "unpack it to have it played"
    return "it is no .py or .ipynb file"


def is_code(path: PurePosixPath) -> bool:
    return path.suffix.lower() in SUFFIXES and path.stem not in ("__init__", "__main__")


def visible(folder: Path) -> list[Path]:
    """Return what a folder holds, without hidden files, caches and Python environments."""
    return sorted(
        path
        for path in folder.iterdir()
        if not path.name.startswith(IGNORED)
        and (path.is_file() or (path.is_dir() and not (path / "pyvenv.cfg").exists()))
    )


def files_in(root: Path, below: PurePosixPath) -> Iterator[PurePosixPath]:
    for path in visible(root / below):
        if path.is_file():
            yield below / path.name
        elif not path.is_symlink():  # a link to a folder could lead in a circle
            yield from files_in(root, below / path.name)


def _within_limits(folder: Path, paths: Iterator[PurePosixPath]) -> list[PurePosixPath]:
    files, size = [], 0
    for path in paths:
        files.append(path)
        size += (folder / path).stat().st_size
        if len(files) > MAX_FILES or size > MAX_FOLDER_MB * 10**6:
            limit = f"{MAX_FILES:,} files or {MAX_FOLDER_MB} MB"
            raise UnreadableError(
                f"it comes with over {limit}. Leave out what the bot does not need."
            )
    return files
