"""Keeps a run's matches in its summary, so that changing a mark plays no bot again."""

import base64
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from rps_widgets.grading.rubric import Rubric
from rps_widgets.runner.interface import Report
from rps_widgets.runner.records import Entrant, Fixture
from rps_widgets.runner.seeds import fingerprint
from rps_widgets.runner.snapshot import Snapshot, files_of

STORED = re.compile(rb"\n<!-- Matches, version 1: ([\w+/=]+) -->")

MatchCache = dict[Fixture, Report]


def cache_names(bots: Sequence[Entrant], rubric: Rubric) -> Iterator[str]:
    """Yield a name for each bot, which changes with anything that its matches depend on."""
    opponents, settings = [_code(one) for one in rubric.opponents.values()], rubric.settings
    rules = rubric.seed, settings.hands, settings.time_limit, settings.sandbox, sorted(opponents)
    seen = Counter[str]()
    for bot in bots:
        name = f"{bot.name}/{fingerprint(_code(bot), rules)}"  # no opponent's name has a slash
        seen[name] += 1
        yield f"{name}/{seen[name]}"


def _code(bot: Entrant) -> str:
    digests = Snapshot(sorted(files_of(bot))).digests.values()
    cells = [(cell.source, cell.statements) for cell in bot.cells]
    return fingerprint(bot.built_in, bot.path, bot.bot, cells, sorted(bot.files), *digests)


def as_comment(cache: MatchCache) -> bytes:
    # Unlike msgspec, `json` can write the lone surrogates that a bot may print.
    text = json.dumps(msgspec.to_builtins([cache[one] for one in sorted(cache)]))
    packed = zlib.compress(text.encode(), level=1)
    return b"\n<!-- Matches, version 1: %s -->" % base64.b64encode(packed)


def read_cache(summary: Path) -> MatchCache:
    try:
        (stored,) = STORED.findall(summary.read_bytes())
        reports = msgspec.convert(
            json.loads(zlib.decompress(base64.b64decode(stored))), list[Report]
        )
    except (FileNotFoundError, ValueError, zlib.error, msgspec.DecodeError):
        raise ValueError(
            f"no matches were found in {str(summary)!r}: "
            f"keep the marks beside the {summary.name} that was saved with them"
        ) from None
    return {report.fixture: report for report in reports}
