"""Tells the submissions in a folder from their helpers, data, tests and starter files."""

import re
import sys
from collections.abc import Iterator, Set
from functools import cache, cached_property, partial
from itertools import chain
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple

from rps_widgets.runner.records import MAX_CANDIDATES, Entrant
from rps_widgets.runner.submissions import notes
from rps_widgets.runner.submissions.candidates import Candidate, Evidence
from rps_widgets.runner.submissions.limited import OverLimitError, within_limits
from rps_widgets.runner.submissions.scopes import modules_imported
from rps_widgets.runner.submissions.sources import SUFFIXES, Program, UnreadableError, read_programs
from rps_widgets.runner.submissions.submission import Starter, read_bots

MAX_FILES, MAX_FOLDER_MB = 2000, 200  # the limits of one entrant's private copy

TEST = re.compile(r"(test_.*|.*_test|tests?|conftest|setup)(\.py)?", re.IGNORECASE)
STARTER_FILES = {"RPS_game.py"}  # freeCodeCamp's opponents, which have a bot's shape
GRADING_RECORD = "rps-grading.json"  # it holds the secret seed, and marks a folder of results
IGNORED = (".", "~$", "__pycache__", "__MACOSX", "node_modules", "site-packages", GRADING_RECORD)
LISTS_FOLDERS = re.compile(r"\b(r?glob|listdir|iterdir|scandir|walk)\(")
READ_ERRORS = (UnreadableError, OverLimitError, RecursionError, MemoryError)


def read_file(path: Path, starter: Starter = None) -> Entrant:
    return SharedFolder(path.parent, starter).entrant(path.name)


def read_own_folder(folder: Path, starter: Starter = None) -> Entrant:
    name = folder.resolve().name
    try:
        files = _within_size(folder, files_in(folder))
        entrant = within_limits(_read_folder, folder.resolve(), [*filter(is_code, files)], starter)
    except READ_ERRORS as error:
        return Entrant(name, name, problem=f"{name}: {notes.why_unread(error)}")
    return entrant._replace(
        name=name, folder=str(folder.resolve()), files=(*map(str, files),), owns_folder=True
    )


def _read_folder(folder: Path, paths: list[PurePosixPath], starter: Starter) -> Entrant:
    paths = [path for path in paths if path.name not in STARTER_FILES]
    own = [path for path in paths if not any(map(TEST.fullmatch, path.parts))]
    own = own or [path for path in paths if path.stem.lower() == "test"]  # a beginner's only file
    programs: list[Program] = []
    errors: list[str] = []
    for path in own:
        try:
            programs += read_programs(folder, path)
        except UnreadableError as error:
            errors.append(f"in {path}, {error}")
    if not programs:
        raise UnreadableError(errors[0] if errors else notes.NO_CODE)
    entrant, bots = read_bots(programs, starter)
    # A file that cannot be read may be the one that holds the bot.
    is_named = not entrant.is_starter and _evidence(bots) == Evidence.SHAPE_AND_NAME
    if errors and not is_named:
        raise UnreadableError(errors[0])
    return notes.with_unread(entrant, errors)


def _evidence(bots: list[Candidate]) -> Evidence:
    return max((bot.evidence for bot in bots), default=Evidence.NONE)


class FileFacts(NamedTuple):
    """What a file in a shared folder says about itself and the others."""

    entrant: Entrant
    evidence: Evidence = Evidence.NONE
    imports: Set[str] = frozenset()
    bot_imports: Set[str] = frozenset()  # without those that only a try-out needs
    data: Set[str] = frozenset()  # the files and folders that it may read
    named_data: Set[str] = frozenset()  # those of them that it names in full
    calls_something: bool = False


def _read_facts(folder: Path, name: str, data: list[str], starter: Starter) -> FileFacts:
    programs = read_programs(folder, PurePosixPath(name))
    entrant, bots = read_bots(programs, starter)
    text = "\n".join(cell.source for program in programs for cell in program.cells)
    if not LISTS_FOLDERS.search(text):
        # A name such as `table3.csv` may be built at run time, so its prefix is enough.
        starts = {file: re.escape(re.split(r"(?<=.)[\d.]", file)[0]) for file in data}
        data = [file for file in data if re.search(rf"""["'/]{starts[file]}[\d.{{%/"']""", text)]
    return FileFacts(
        entrant,
        _evidence(bots),
        modules_imported(node for program in programs for node in program.statements),
        {module for bot in bots[:MAX_CANDIDATES] for module in bot.modules},
        set(data),
        {file for file in data if file in text},
        bool(re.search(r"\w\(", text)),
    )


class SharedFolder:
    """A folder in which several students' files lie side by side. Each is read when needed."""

    def __init__(self, folder: Path, starter: Starter = None) -> None:
        self._folder, self._starter = folder.resolve(), starter
        self.names = [path.name for path in visible(folder)]
        self._by_module = {name.removesuffix(".py"): name for name in self.names}
        self._facts = cache(self._read)
        self._files_of = partial(files_in, self._folder)

    def entrant(self, name: str) -> Entrant:
        entrant, needed = self._facts(name).entrant, [name]
        for file in needed:
            used = {*self._imported_by(file), *self._data(self._facts(file).data)}
            needed += sorted(used - {*needed})
        try:
            files = _within_size(self._folder, chain.from_iterable(map(self._files_of, needed)))
        except UnreadableError as error:
            files, entrant = [], Entrant("", name, problem=f"{name}: {error}")
        return entrant._replace(
            name=Path(name).stem, folder=str(self._folder), files=(*map(str, files),)
        )

    def why_no_entrant(self, name: str) -> str:
        user, evidence = self.first_users.get(name), self._facts(name).evidence
        if name in STARTER_FILES:
            return "it is a starter file"
        if user and evidence < Evidence.SHAPE_AND_NAME and self._is_a_helper(name):
            return f"{user} uses it"
        if (self._folder / name).is_dir():
            if not any(map(is_code, self._files_of(name))):
                return "the folder holds no .py or .ipynb file"
        elif not is_code(PurePath(name)):
            return notes.why_unplayable(name)
        if TEST.fullmatch(name) and evidence < Evidence.SHAPE:
            return "it is a test"
        tried = [
            file for file in self._imported_by(name) if self._facts(file).evidence >= Evidence.SHAPE
        ]
        if tried and evidence < Evidence.TWO_PARAMETERS and self._facts(name).calls_something:
            return f"it only runs {tried[0]}"
        return ""

    def _is_a_helper(self, name: str) -> bool:
        """Return whether an imported file is a helper, and not a classmate's bot in a try-out."""
        users = (user for user in self.names if Path(name).stem in self._facts(user).bot_imports)
        return self._facts(name).evidence < Evidence.TWO_PARAMETERS or bool({*users} - {name})

    def _read(self, name: str) -> FileFacts:
        why = "it only sets up a package. Choose the bot's own file or folder."
        if is_code(PurePath(name)) and (self._folder / name).is_file():
            data = [file for file in self.names if not file.lower().endswith(SUFFIXES)]
            try:
                return within_limits(_read_facts, self._folder, name, data, self._starter)
            except READ_ERRORS as error:
                why = notes.why_unread(error)
        return FileFacts(Entrant("", name, problem=f"{name}: {why}"))

    def _imported_by(self, name: str) -> list[str]:
        modules = (self._facts(name).imports - sys.stdlib_module_names) & self._by_module.keys()
        return sorted({self._by_module[module] for module in modules} - {name})

    def _data(self, names: Set[str]) -> list[str]:
        return [name for name in names if not any(map(is_code, self._files_of(name)))]

    @cached_property
    def first_users(self) -> dict[str, str]:
        """Map each file that others import or name in full to the first file that does so."""
        return {
            used: name
            for name in reversed(self.names)
            for used in (*self._imported_by(name), *self._data(self._facts(name).named_data))
        }


def is_code(path: PurePath) -> bool:
    return path.suffix.lower() in SUFFIXES and path.stem not in ("__init__", "__main__")


def visible(folder: Path) -> list[Path]:
    """Return what a folder holds, without links, hidden files, caches, environments and marks."""
    return sorted(
        path
        for path in folder.iterdir()
        if not path.name.startswith(IGNORED)
        and not path.is_symlink()  # it could lead to a classmate's file, or to the teacher's
        and (path.is_file() or (path.is_dir() and not _is_made_by_a_tool(path)))
    )


def _is_made_by_a_tool(folder: Path) -> bool:
    return any((folder / name).exists() for name in ("pyvenv.cfg", GRADING_RECORD))


def links_in(folder: Path) -> Iterator[Path]:
    """Yield the symbolic links at any depth, so that a teacher can be told what was left out."""
    yield from sorted(path for path in folder.glob("[!.]*") if path.is_symlink())
    for inner in filter(Path.is_dir, visible(folder)):
        yield from links_in(inner)


def files_in(root: Path, below: str = "") -> Iterator[PurePosixPath]:
    """Yield the visible files at or under `root / below`, as paths relative to `root`."""
    if (root / below).is_file():
        yield PurePosixPath(below)
    elif (root / below).is_dir():
        for path in visible(root / below):
            yield from files_in(root, path.relative_to(root).as_posix())


def _within_size(folder: Path, paths: Iterator[PurePosixPath]) -> list[PurePosixPath]:
    files, size = [], 0
    for path in paths:
        files.append(path)
        size += (folder / path).stat().st_size
        if len(files) > MAX_FILES or size > MAX_FOLDER_MB * 10**6:
            raise UnreadableError(notes.TOO_MANY.format(MAX_FILES, MAX_FOLDER_MB))
    return files
