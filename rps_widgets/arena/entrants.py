"""Turns what a teacher hands in into entrants, each with a name of its own."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from rps_widgets import bots
from rps_widgets.arena.records import Entrant
from rps_widgets.arena.submissions import SUFFIXES, read_cells, submissions_in
from rps_widgets.text import printable

MAX_ENTRANTS = 500
MAX_NAME_LENGTH = 100


def gather(*groups: object) -> list[list[Entrant]]:
    """Return the entrants of each group, with no name used twice among them all."""
    found = [list(entrants_in(group)) for group in groups]
    everyone = [entrant for group in found for entrant in group]
    if len(everyone) > MAX_ENTRANTS:
        raise ValueError(f"{len(everyone)} entrants are too many: the limit is {MAX_ENTRANTS}")
    named = iter(told_apart(everyone))
    return [[next(named) for _ in group] for group in found]


def entrants_in(given: object) -> Iterator[Entrant]:
    if isinstance(given, Entrant):
        yield given
    elif isinstance(given, str) and given.strip().lower() in bots.names():
        name = given.strip().lower()
        yield Entrant(name, origin=name, built_in=name)
    elif isinstance(given, str | os.PathLike):
        yield from map(from_file, files_at(Path(given).expanduser()))
    elif callable(given) or isinstance(given, bots.Bot):
        yield from_object(given)
    elif isinstance(given, Mapping):
        for name, bot in given.items():
            yield from (entrant._replace(name=tidy(str(name))) for entrant in entrants_in(bot))
    elif isinstance(given, Iterable):
        for one in given:
            yield from entrants_in(one)
    else:
        raise TypeError(f"{given!r:.60} is not a folder, a file, a bot's name, a function or a bot")


def files_at(path: Path) -> list[Path]:
    if path.is_dir():
        if files := submissions_in(path):
            return files
        raise ValueError(f"the folder {str(path)!r} holds no .py or .ipynb file")
    if not path.exists():
        raise FileNotFoundError(
            f"{str(path)!r} is no file, folder or built-in bot ({', '.join(bots.names())})"
        )
    if path.suffix.lower() not in SUFFIXES:
        raise ValueError(f"{str(path)!r} is not a .py or .ipynb file")
    return [path]


def from_file(path: Path) -> Entrant:
    entrant = Entrant(tidy(path.stem), tidy(path.name), folder=str(path.resolve().parent))
    try:
        return entrant._replace(cells=read_cells(path, entrant.origin))
    except ValueError as error:
        return entrant._replace(problem=f"{entrant.origin}: {error}")


def from_object(bot: object) -> Entrant:
    from rps_widgets.arena.worker.pickling import pickled  # a folder of files needs no cloudpickle

    name = tidy(getattr(bot, "__name__", type(bot).__name__))
    try:
        return Entrant(name, name, pickle_data=pickled(bot))
    except Exception as error:  # pickling runs the object's own code, which may raise anything
        problem = (
            f"{name}: it cannot be copied to a worker ({error}). "
            "It must not use a widget, an open file or a lock that was made outside it."
        )
        return Entrant(name, name, problem=printable(problem))


def tidy(name: str) -> str:
    # macOS stores "ë" as two characters, and people type it as one.
    return printable(unicodedata.normalize("NFC", name).strip())[:MAX_NAME_LENGTH]


def told_apart(entrants: list[Entrant]) -> Iterator[Entrant]:
    """Rename those that share a name: `ada.py` and `ada.ipynb`, or `play` and `play (2)`."""
    submitted = Counter(entrant.name for entrant in entrants if not entrant.built_in)
    taken: set[str] = set()
    for entrant in entrants:
        name = entrant.name
        if entrant.built_in and name in submitted:
            name = f"{name} (built-in)"
        elif entrant.folder and submitted[name] > 1:
            name = entrant.origin
        unique, number = name, 1
        while unique in taken:
            number += 1
            unique = f"{name} ({number})"
        taken.add(unique)
        yield entrant._replace(name=unique)
