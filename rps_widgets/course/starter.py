"""Tells the code that the course gave out from the code that a student wrote."""

import ast
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeVar

from rps_widgets.course.downloads.file_names import files_below
from rps_widgets.hands import Hands
from rps_widgets.runner.seeds import fingerprint
from rps_widgets.runner.submissions import scopes
from rps_widgets.runner.submissions.candidates import Candidate
from rps_widgets.runner.submissions.folders import READ_ERRORS, is_code
from rps_widgets.runner.submissions.limited import within_limits
from rps_widgets.runner.submissions.sources import Program, UnreadableError, read_programs
from rps_widgets.runner.submissions.submission import Author, Starter
from rps_widgets.runner.submissions.tryouts import Tryouts

MIN_HOLDERS = 4
BINDING_STATEMENT = scopes.Definition | ast.Assign | ast.AnnAssign | ast.AugAssign
DEFAULT_STARTER = """\
def play(mine, theirs):
    # Both lists hold the hands thrown so far, the oldest first.
    # Return {choices}.
    print("Their last hands:", theirs[-3:])
    return {first!r}
"""

Item = TypeVar("Item", bound=Hashable)


class Handout(NamedTuple):
    """What the course gave out."""

    title: str = ""
    due: datetime | None = None
    opponents: Sequence[Path] = ()
    starter: Path | None = None  # a file or a folder
    workshop_starter: str = ""  # the code that the workshop shows if there is no `starter`


def default_starter(hands: Hands) -> str:
    *names, last = map(repr, hands.names)
    return DEFAULT_STARTER.format(choices=f"{', '.join(names)} or {last}", first=hands.names[0])


def held_by_most(holders: Counter[Item], students: int) -> set[Item]:
    """Return what over half of a class has, which is taken to come from the course."""
    return {
        item for item, count in holders.items() if count > students / 2 and count >= MIN_HOLDERS
    }


def given_files(handout: Handout, release: Path | None) -> Iterator[Path]:
    """Yield the code files that come from the course. `release` is nbgrader's starter folder."""
    for path in filter(None, [*handout.opponents, handout.starter, release]):
        yield from filter(is_code, files_below(path)) if path.is_dir() else [path]


def starter_code(handout: Handout, release: Path | None = None) -> Starter:
    starter = _keys_of(given_files(handout._replace(opponents=()), release))
    starter.update(map(_code_key, ast.parse(handout.workshop_starter).body))
    given = starter | _keys_of(handout.opponents)
    return partial(_author, starter, given) if given else None


def _keys_of(files: Iterable[Path]) -> set[str]:
    keys: set[str] = set()
    for file in files:
        with suppress(*READ_ERRORS):  # what cannot be read cannot be played either
            keys |= within_limits(_code_keys, file.resolve())
    return keys


def _author(starter: set[str], given: set[str], bot: Candidate, programs: list[Program]) -> Author:
    if not _is_given(given, bot, programs):
        return Author.STUDENT
    return Author.STARTER if _is_given(starter, bot, programs) else Author.OPPONENT


def _is_given(keys: set[str], bot: Candidate, programs: list[Program]) -> bool:
    """Return whether a bot, and all that it uses, is as the course gave it out."""

    def is_unchanged(program: Program) -> bool:
        return all(program.trees) and keys.issuperset(map(_code_key, program.statements))

    if not bot.name:
        return is_unchanged(bot.program)
    used = scopes.reachable([bot.made_from or bot.name], bot.program.uses)
    new = [statement for statement in bot.program.statements if _code_key(statement) not in keys]
    if any(used & _names_touched(statement, bot) for statement in new):
        return False
    return all(is_unchanged(program) for program in programs if program.path.stem in bot.modules)


def _names_touched(statement: ast.stmt, bot: Candidate) -> set[str]:
    """Return what a statement sets, or the data that it names, as a call of `train()` may."""
    nodes = list(scopes.top_level([statement]))
    names = scopes.names_set(nodes) | scopes.names_stored_into(nodes)
    if isinstance(statement, BINDING_STATEMENT):
        return names
    tryouts = Tryouts(bot.program, bot.name)
    return set() if tryouts.is_tryout(statement) else names | tryouts.data_named(statement)


def _code_key(statement: ast.stmt) -> str:
    """Return a hash of the statement that ignores its comments, docstrings and layout."""
    code = ast.dump(statement)
    for node in ast.walk(statement):
        if isinstance(node, scopes.Definition) and ast.get_docstring(node) is not None:
            code = code.replace(f"{ast.dump(node.body[0])}, ", "")
    return fingerprint(code)


def _code_keys(file: Path) -> set[str]:
    return set(map(_code_key, statements_in(file)))


def statements_in(file: Path) -> list[ast.stmt]:
    """Return the top-level statements of a script or a notebook, or none if it is unreadable."""
    try:
        programs = read_programs(file.parent, PurePosixPath(file.name))
    except UnreadableError:
        return []
    return [statement for program in programs for statement in program.statements]


def common_files(folders: Sequence[Path]) -> list[set[str]]:
    """Return, for each folder, the scripts that most of the class has too, if it also has others.

    They may be starter code. The teacher is only told, since no mark may depend on classmates.
    """
    contents: list[dict[str, str]] = [{} for _ in folders]
    for own, folder in zip(contents, folders, strict=True):
        with suppress(*READ_ERRORS):  # the error is reported when the bot is read
            own |= within_limits(_contents, folder.resolve())
    holders = Counter(content for own in contents for content in set(own.values()))
    common = held_by_most(holders, len(folders))
    return [
        {path for path in own if own[path] in common and not common.issuperset(own.values())}
        for own in contents
    ]


def _contents(folder: Path) -> dict[str, str]:
    # Whitespace is ignored, since Git and editors change the line ends.
    return {
        file.relative_to(folder).as_posix(): fingerprint(file.read_bytes().split())
        for file in filter(is_code, files_below(folder))
    }
