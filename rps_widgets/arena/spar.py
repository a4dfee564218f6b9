"""`spar()`: one short match in the caller's own process, for finding a bot's mistakes."""

import os
from itertools import starmap
from threading import Event
from types import TracebackType
from typing import TYPE_CHECKING, Any

from rps_widgets.bots.moves import NotAMoveError
from rps_widgets.common.lead_chart import Leads, lead_chart
from rps_widgets.common.markup import join, tag, with_code
from rps_widgets.common.text import printable
from rps_widgets.hands import LOSS, TIE, WIN, Hands
from rps_widgets.runner.auditions import AUDITION_SEEDS, best_candidate, unwatched
from rps_widgets.runner.entrants import code_fingerprint, one_entrant, tidy
from rps_widgets.runner.faults import diagnose, is_library
from rps_widgets.runner.in_process import InProcessRunner
from rps_widgets.runner.interface import pairs
from rps_widgets.runner.records import Entrant, Fixture, MatchSettings, UnplayableError
from rps_widgets.runner.report_html import in_cell, throws_strip
from rps_widgets.runner.seeds import Seeds
from rps_widgets.runner.settings import checked_seed, make_settings
from rps_widgets.runner.submissions.limited import reading_for
from rps_widgets.runner.submissions.notes import which_played
from rps_widgets.runner.tryouts import is_called_by_a_helper, is_in_a_submission, no_result

if TYPE_CHECKING:
    from rps_widgets.arena.finale.screen import Finale

THROWS_SHOWN, MOVES_IN_AN_ERROR = 60, 5
AUDITION_THROWS = 1000  # as in a tournament, so that both choose the same bot


class PracticeMatch:
    """A finished practice match. A notebook shows its throws as pictures, and plots the lead."""

    def __init__(
        self,
        throws: list[tuple[int, int]],
        names: tuple[str, str],
        seed: int,
        hands: Hands,
        note: str,
    ) -> None:
        self._throws, self._hands = throws, hands
        self._name, self._opponent = names
        self._gains = [hands.gains[own][other] for own, other in throws]
        self.moves = [(hands.names[own], hands.names[other]) for own, other in throws]
        """Your move and the opponent's, in each round."""
        self.margin = sum(self._gains)
        """Points won less points conceded: wins minus losses, unless a hand pays more."""
        self.seed, self._note = seed, note

    def __repr__(self) -> str:
        return f"{self._score}\n{self._note}".strip()

    def show(self, **kwargs: Any) -> "Finale":
        """Return a widget that plays the match back. Make it the last line of a notebook's cell."""
        from rps_widgets.arena.finale.program import FinaleProgram
        from rps_widgets.arena.finale.screen import Finale  # a script needs no widgets

        names = self._name, self._opponent
        return Finale(
            FinaleProgram([], "A practice match", names, self._throws, self._hands), **kwargs
        )

    @property
    def _score(self) -> str:
        outcomes = list(starmap(self._hands.outcome, self._throws))
        won, tied, lost = map(outcomes.count, (WIN, TIE, LOSS))
        margin = f", a margin of {self.margin} points" * bool(self._hands.stakes)
        results = f"Won {won}, tied {tied} and lost {lost}"
        return f"{results} against {self._opponent}{margin} (seed {self.seed})"

    def _repr_html_(self) -> str:
        shown = "The throws" if len(self._throws) <= THROWS_SHOWN else "The last throws"
        strip = throws_strip(self._throws, THROWS_SHOWN, self._opponent, self._hands)
        return in_cell(
            join(
                tag("p.report-score", self._score),
                self._note and tag("p", with_code(self._note)),
                tag("figure", tag("figcaption", shown), strip),
                tag("figure", tag("figcaption", "Your lead"), lead_chart(Leads(self._gains))),
            ),
            self._hands,
        )


def spar(
    bot: object,
    opponent: object,
    *,
    throws: int = 30,
    hands: int | Hands = 3,
    seed: int | None = None,
) -> PracticeMatch:
    """Play one match here, with no time limit: prints show, errors raise and `%debug` works.

    Each side is a function, a class, an object, a file or a built-in bot's name.

    >>> spar(lambda mine, theirs: "paper", "constant", throws=5, seed=1)
    Won 5, tied 0 and lost 0 against constant (seed 1)
    """
    __tracebackhide__ = True  # IPython then leaves this frame out
    if is_called_by_a_helper():
        return no_result(PracticeMatch)
    if seed is None and is_in_a_submission():  # a mark must be the same in every run
        seed = 0
    settings, seed = make_settings(hands, throws, None), checked_seed(seed)
    with reading_for(settings.hands.names):
        sides = {"bot": _described(bot, settings), "opponent": _described(opponent, settings)}
    # These are the seeds of the first match that a rubric with this seed plays.
    runner = InProcessRunner(settings, Seeds(seed, is_grading=True), Event())
    (report,) = runner.play(sides, [Fixture("bot", "opponent", 0)], lambda _: None)
    played = pairs(report.throws)
    if runner.last_error:
        raise _with_story(runner.last_error, played, sides["opponent"].name, settings.hands)
    note = printable(f"{which_played(sides['bot'])} {report.remarks['bot']}".strip())
    names = sides["bot"].name, sides["opponent"].name
    return PracticeMatch(played, names, seed, settings.hands, note)


def _described(bot: object, settings: MatchSettings) -> Entrant:
    """Return a side's name and fingerprint. An object is not copied, since it plays here."""
    if isinstance(bot, str | os.PathLike):
        if (entrant := one_entrant(bot)).problem:
            raise ValueError(entrant.problem)
        quiet = settings._replace(throws=AUDITION_THROWS, max_prints=1)
        runner = InProcessRunner(quiet, AUDITION_SEEDS, Event())
        return best_candidate(entrant, quiet, unwatched(runner))
    if not (callable(bot) or hasattr(bot, "choose") or hasattr(bot, "move")):
        raise TypeError(f"{bot!r:.60} is not a bot: pass the function itself, without brackets")
    name = tidy(getattr(bot, "__name__", type(bot).__name__))
    return Entrant(name, name, original=bot, fingerprint=code_fingerprint(bot))


def _with_story(
    error: BaseException, played: list[tuple[int, int]], opponent: str, hands: Hands
) -> BaseException:
    """Return the error without our own frames, and with the round and the moves before it."""
    if isinstance(error, RuntimeError) and isinstance(error.__cause__, StopIteration):
        error = error.__cause__  # our generator wrapped what the bot raised
    hint = "" if isinstance(error, NotAMoveError) else diagnose(error, hands.names).hint
    error.__suppress_context__ |= isinstance(error, NotAMoveError)  # ours was a failed look-up
    if isinstance(error, UnplayableError):
        error, hint = ValueError(error.args[0]), error.args[1]
    error.add_note(f"That was in round {len(played) + 1} against {opponent}. {hint}".strip())
    for name, side in (("mine", 0), ("theirs", 1)) if played else ():
        moves = ", ".join(repr(hands.names[throw[side]]) for throw in played[-MOVES_IN_AN_ERROR:])
        error.add_note(f"{name} = [{'..., ' * (len(played) > MOVES_IN_AN_ERROR)}{moves}]")
    return error.with_traceback(_from_the_bots_code(error.__traceback__))


def _from_the_bots_code(traceback: TracebackType | None) -> TracebackType | None:
    while traceback and is_library(traceback.tb_frame.f_code.co_filename):
        traceback = traceback.tb_next
    return traceback
