"""A homework's tasks, read from a TOML file."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from textwrap import dedent
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from rps_widgets import bots
from rps_widgets.common.pictures import needs_no_file
from rps_widgets.common.text import printable
from rps_widgets.course.starter import Handout, default_starter
from rps_widgets.hands import Hands
from rps_widgets.runner.entrants import Gatherer, tidy
from rps_widgets.runner.records import Entrant, MatchSettings, Sandbox
from rps_widgets.runner.settings import checked_sandbox, make_settings
from rps_widgets.runner.snapshot import source_paths
from rps_widgets.runner.submissions.limited import reading_for

THROWS, MAX_PRINTS = 1000, 10
MAX_TASKS, MAX_RUBRIC_KB = 20, 100
MAX_TITLE_LENGTH, MAX_HINT_LENGTH, MAX_DESCRIPTION_LENGTH = 200, 2000, 5000
DEFAULT = Path(__file__).with_name("default_rubric.toml")


class WrittenTask(Struct, forbid_unknown_fields=True):
    against: str
    margin: float
    points: Annotated[float, Meta(ge=0, le=10_000)]
    partial_from: float | None = None
    hint: Annotated[str, Meta(max_length=MAX_HINT_LENGTH)] = ""
    title: Annotated[str, Meta(max_length=MAX_TITLE_LENGTH)] = ""

    def __post_init__(self) -> None:
        if self.partial_from is not None and self.partial_from >= self.margin:
            raise ValueError("`partial_from` must be less than `margin`")


class WrittenRubric(Struct, forbid_unknown_fields=True):
    task: Annotated[list[WrittenTask], Meta(min_length=1, max_length=MAX_TASKS)]
    title: str = "Bot homework"
    description: Annotated[str, Meta(max_length=MAX_DESCRIPTION_LENGTH)] = ""
    id: Annotated[str, Meta(max_length=MAX_TITLE_LENGTH)] = ""
    seed: int = 1
    hands: Literal[3, 5] | dict[str, Any] = 3
    time_limit: float | None = None
    starter: str | None = None
    due: Annotated[datetime, Meta(tz=True)] | None = None


class Task(NamedTuple):
    against: Entrant
    margin: float  # the minimum mean margin that earns all the points
    points: float
    partial_from: float | None = None
    hint: str = ""  # the workshop shows it on request
    title: str = ""  # the teacher's own words for the goal

    def share(self, margin: float) -> float:
        """Return the part of the points that a margin earns, from 0 to 1."""
        if self.partial_from is None:
            return float(margin >= self.margin)
        return min(1, max(0, (margin - self.partial_from) / (self.margin - self.partial_from)))


@dataclass(frozen=True)
class Rubric:
    title: str
    seed: int
    tasks: tuple[Task, ...]
    settings: MatchSettings
    starter: Path | None  # a file or a folder that every student was given
    due: datetime | None
    description: str
    id: str  # the workshop keeps pupils' work under it, so no edit of the rubric may change it

    @property
    def points(self) -> float:
        return round(sum(task.points for task in self.tasks), 6)

    @property
    def opponents(self) -> dict[str, Entrant]:
        return {task.against.name: task.against for task in self.tasks}

    @property
    def handout(self) -> Handout:
        opponents = [Path(bot.folder, bot.origin) for bot in self.opponents.values() if bot.cells]
        return Handout(
            self.title, self.due, opponents, self.starter, default_starter(self.settings.hands)
        )

    def confined(self, sandbox: Sandbox, private: Iterable[Path]) -> "Rubric":
        """Return the rubric for a run in which no bot may read `private` or an opponent's file."""
        paths = (*map(str, private), *source_paths(self.opponents.values()))
        settings = self.settings._replace(sandbox=checked_sandbox(sandbox), private_paths=paths)
        return replace(self, settings=settings)


def rubric_path(file: str | os.PathLike[str] | None) -> Path:
    return Path(file or DEFAULT).expanduser()


def read_rubric(file: str | os.PathLike[str] | None) -> Rubric:
    """Return the rubric in a file, or the default one."""
    path = rubric_path(file)
    try:
        if path.stat().st_size > MAX_RUBRIC_KB * 1000:
            raise ValueError(f"it is over {MAX_RUBRIC_KB} kB")
        text = path.read_text(encoding="utf-8-sig")
        return _resolved(msgspec.toml.decode(text, type=WrittenRubric), path)
    except UnicodeError:
        raise ValueError(f"the rubric {path.name!r} is not UTF-8: save it as UTF-8") from None
    except (ValueError, msgspec.DecodeError) as error:
        raise ValueError(printable(f"the rubric {path.name!r} cannot be used: {error}")) from None


def _resolved(written: WrittenRubric, file: Path) -> Rubric:
    folder = file.parent
    hands = _hands(written.hands, folder)
    settings = make_settings(hands, THROWS, written.time_limit)._replace(max_prints=MAX_PRINTS)
    _check_margins(written.task, THROWS * max(settings.hands.pays))
    given = [_opponent(task.against, folder) for task in written.task]
    different = list(dict.fromkeys(given))
    with reading_for(settings.hands.names):
        groups = Gatherer().gather(*different)
    opponents = {against: entrant for against, (entrant,) in zip(different, groups, strict=True)}
    for opponent in opponents.values():
        if opponent.problem:
            raise ValueError(opponent.problem)
        if len(names := sorted({candidate.bot for candidate in opponent.candidates})) > 1:
            hint = f"Say which is meant with a last line such as `bot = {names[0]}`."
            raise ValueError(f"{opponent.origin} holds the bots {', '.join(names)}. {hint}")
    starter = folder / written.starter if written.starter else None
    if starter and not starter.exists():
        raise ValueError(f"there is no starter {written.starter!r} beside it")
    return Rubric(
        title=tidy(written.title),
        seed=written.seed,
        tasks=tuple(map(_task, written.task, (opponents[against] for against in given))),
        settings=settings,
        starter=starter,
        due=written.due,
        description=_paragraphs(written.description),
        id=written.id.strip() or file.stem,
    )


def _task(written: WrittenTask, against: Entrant) -> Task:
    hint, title = _paragraphs(written.hint), printable(" ".join(written.title.split()))
    return Task(against, written.margin, written.points, written.partial_from, hint, title)


def _paragraphs(text: str) -> str:
    """Drop the margin that all lines share, so that code keeps its own indentation."""
    return dedent(text.expandtabs(4)).strip("\n").rstrip()


def _hands(written: int | dict[str, Any], folder: Path) -> int | Hands:
    """Read a table of who beats whom, in which `pays` and `pictures` may be tables themselves."""
    if isinstance(written, int):
        return written
    tables = {key: value for key, value in written.items() if isinstance(value, dict)}
    beats = {key: value for key, value in written.items() if key not in tables}
    if unknown := tables.keys() - {"beats", "pays", "pictures"}:
        raise ValueError(f"`hands` has no table {min(unknown)!r:.60}: write `pays` or `pictures`")
    pictures = {
        hand: picture if needs_no_file(picture) else folder / str(picture)
        for hand, picture in tables.get("pictures", {}).items()
    }
    return Hands(beats | tables.get("beats", {}), pays=tables.get("pays"), pictures=pictures)


def _check_margins(tasks: Iterable[WrittenTask], limit: int) -> None:
    for number, task in enumerate(tasks, start=1):
        for key, margin in {"margin": task.margin, "partial_from": task.partial_from or 0}.items():
            if not -limit <= margin <= limit:
                raise ValueError(f"`{key}` of task {number} must be from {-limit} to {limit}")


def _opponent(against: str, folder: Path) -> str | Path:
    if (name := against.strip().lower()) in bots.names():
        return name
    if not (path := folder / against.strip()).is_file():
        names = ", ".join(bots.names())
        raise ValueError(
            f"{against!r:.60} is neither a file beside it nor a built-in bot ({names})"
        )
    return path
