"""Tells the code that the course gave out from the code that a student wrote."""

import ast
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeVar

from rps_widgets.course.downloads.file_names import files_below
from rps_widgets.runner.seeds import fingerprint
from rps_widgets.runner.submissions.candidates import Candidate
from rps_widgets.runner.submissions.folders import READ_ERRORS, is_code
from rps_widgets.runner.submissions.limited import within_limits
from rps_widgets.runner.submissions.scopes import Definition, reachable
from rps_widgets.runner.submissions.slicing import modules_used
from rps_widgets.runner.submissions.sources import Program, UnreadableError, read_programs
from rps_widgets.runner.submissions.submission import Starter

MIN_HOLDERS = 4
BINDING_STATEMENT = Definition | ast.Assign | ast.AnnAssign | ast.AugAssign

Item = TypeVar("Item", bound=Hashable)


class Handout(NamedTuple):
    """What the course gave out."""

    title: str = ""
    due: datetime | None = None
    code: Sequence[Path] = ()  # files and folders


def held_by_most(holders: Counter[Item], students: int) -> set[Item]:
    """Return what over half of a class has, which is taken to come from the course."""
    return {one for one, count in holders.items() if count > students / 2 and count >= MIN_HOLDERS}


def given_files(handout: Handout, release: Path | None) -> Iterator[Path]:
    """Yield the code files that come from the course. `release` is nbgrader's starter folder."""
    for path in filter(None, [*handout.code, release]):
        yield from filter(is_code, files_below(path)) if path.is_dir() else [path]


def starter_code(handout: Handout, release: Path | None = None) -> Starter:
    keys: set[str] = set()
    for file in given_files(handout, release):
        with suppress(*READ_ERRORS):  # what cannot be read cannot be played either
            keys |= within_limits(_code_keys, file.resolve())
    return partial(_is_given, keys) if keys else None


def _is_given(keys: set[str], bot: Candidate, programs: list[Program]) -> bool:
    """Return whether a bot, and all that it uses, is as the course gave it out."""

    def is_unchanged(program: Program) -> bool:
        return all(program.trees) and keys.issuperset(map(_code_key, program.statements))

    if not bot.name:
        return is_unchanged(bot.program)
    effects = bot.program.effects
    used = reachable([bot.made_from or bot.name], effects.uses)
    parts = (one for one in bot.program.statements if isinstance(one, BINDING_STATEMENT))
    if any(effects.sets(one) & used and _code_key(one) not in keys for one in parts):
        return False
    modules = modules_used(bot.program, bot.name)
    return all(is_unchanged(one) for one in programs if one.path.stem in modules)


def _code_key(statement: ast.stmt) -> str:
    """Return a hash of the statement that ignores its comments and layout."""
    return fingerprint(ast.dump(statement))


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
