"""Names a run's matches, so that changing a mark plays no bot again."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rps_widgets.grading.rubric import Rubric
from rps_widgets.runner.interface import Report
from rps_widgets.runner.records import Entrant, Fixture
from rps_widgets.runner.seeds import fingerprint
from rps_widgets.runner.snapshot import Snapshot, files_of

MatchCache = dict[Fixture, Report]


def cache_names(bots: Sequence[Entrant], rubric: Rubric) -> Iterator[str]:
    """Yield a name for each bot, which changes with anything that its matches depend on."""
    opponents, settings = [_code(bot) for bot in rubric.opponents.values()], rubric.settings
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


def without_failed_bots(cache: MatchCache) -> MatchCache:
    """Give them another try, since the cause may have been a missing package or a busy computer."""
    failed = {
        report.fixture.first
        for report in cache.values()
        if report.faults or any(report.remarks.values())
    }
    return {fixture: report for fixture, report in cache.items() if fixture.first not in failed}


def bots_in(cache: MatchCache) -> set[str]:
    return {fixture.first for fixture in cache}
