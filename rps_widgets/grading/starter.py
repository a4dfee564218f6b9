"""Tells the code that the course gave out from that that a student wrote."""

import ast
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TypeVar

from rps_widgets.runner.seeds import fingerprint
from rps_widgets.runner.submissions.candidates import Candidate
from rps_widgets.runner.submissions.folders import READ_ERRORS, files_in, is_code
from rps_widgets.runner.submissions.limited import within_limits
from rps_widgets.runner.submissions.scopes import Definition, reachable
from rps_widgets.runner.submissions.slicing import modules_used
from rps_widgets.runner.submissions.sources import Program, read_programs
from rps_widgets.runner.submissions.submission import Starter

LEAST_HOLDERS = 4
MAKES_A_NAME = Definition | ast.Assign | ast.AnnAssign | ast.AugAssign

Thing = TypeVar("Thing", bound=Hashable)


def held_by_most(holders: Counter[Thing], students: int) -> set[Thing]:
    """Return what over half of a class has, which is taken to come from the course."""
    return {
        one for one, count in holders.items() if count > students / 2 and count >= LEAST_HOLDERS
    }


def code_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return [path / file for file in files_in(path, PurePosixPath()) if is_code(file)]


def starter_code(given: Iterable[Path]) -> Starter:
    keys: set[str] = set()
    for file in given:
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
    parts = (one for one in bot.program.statements if isinstance(one, MAKES_A_NAME))
    if any(effects.sets(one) & used and _code_key(one) not in keys for one in parts):
        return False
    modules = modules_used(bot.program, bot.name)
    return all(is_unchanged(one) for one in programs if one.path.stem in modules)


def _code_key(statement: ast.stmt) -> str:
    """Return what is equal for equal code, whatever its comments and layout."""
    return fingerprint(ast.dump(statement))


def _code_keys(file: Path) -> set[str]:
    programs = read_programs(file.parent, PurePosixPath(file.name))
    return {_code_key(one) for program in programs for one in program.statements}


def common_files(folders: Sequence[Path]) -> list[set[str]]:
    """Return each folder's scripts that most folders have, unless it has no others.

    They may be starter code. The teacher is only told, since no mark may depend on classmates.
    """
    contents: list[dict[str, str]] = [{} for _ in folders]
    for own, folder in zip(contents, folders, strict=True):
        with suppress(*READ_ERRORS):  # reading its bot reports this
            own |= within_limits(_contents, folder.resolve())
    holders = Counter(content for own in contents for content in set(own.values()))
    common = held_by_most(holders, len(folders))
    return [
        {path for path in own if own[path] in common and not common.issuperset(own.values())}
        for own in contents
    ]


def _contents(folder: Path) -> dict[str, str]:
    # Git and editors change the line ends.
    return {
        file.relative_to(folder).as_posix(): fingerprint(file.read_bytes().split())
        for file in code_files(folder)
    }
