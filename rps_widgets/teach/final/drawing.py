"""The page before the finale. It may be on the projector, so it shows no mark and no place."""

from collections.abc import Mapping

from markupsafe import Markup

from rps_widgets.common.markup import SMALL, join, pic, press, primary, tag
from rps_widgets.teach.final.lineup import Selection, Tie


def not_yet(why: str) -> Markup:
    to_marks = tag("a.button", "Go to Mark", href="#teach/mark", data_rps_click="mark")
    return _page("The final", tag("p", why), to_marks)


def finalists(lineup: Selection) -> Markup:
    names = (tag("li", tag("bdi", pupil.name)) for pupil in lineup.finalists)
    heading = f"The best {len(lineup.finalists)} play each other"
    return _page(heading, tag("ul.finalists", names, aria_label="Finalists"))


def for_the_teacher(lineup: Selection, absent: Mapping[str, str]) -> Markup:
    """`absent` says why a finalist's matches did not count."""
    reasons = [tag("p", tag("b", tag("bdi", name)), ": ", why) for name, why in absent.items()]
    heading = f"For you: {len(absent)} could not finish the final"
    again = press("play", "Play the final again", classes=SMALL)  # the computer may have been busy
    return join(_ties(lineup), bool(absent) and _folded(heading, [reasons, again]))


def play_button(problem: str) -> Markup:
    why = bool(problem) and tag("p.refusal", problem, role="alert")
    return tag("div.panel", why, primary("play", "Play the final"))


def progress(share: float) -> Markup:
    bar = tag("progress", value=f"{share:.2f}", aria_label="Matches played")
    return tag("div.panel", tag("p", "The bots are playing…"), bar)


def show_button() -> Markup:
    keys = "The matches are played. In the show, F fills the screen and Space goes on."
    return tag("div.panel", primary("show", "Show the final"), tag("p.soft", keys))


def leave_button() -> Markup:
    return tag("div.buttons", press("leave", "Back to the finalists", classes=".button.quiet"))


def _ties(lineup: Selection) -> Markup:
    if not (lineup.on_marks or lineup.on_margins):
        return Markup()
    by_margin = "Equal marks were settled by the bots' mean margin over the tasks."
    by_lot = "Equal marks with equal margins were settled by lot."
    parts = _tie(by_margin, lineup.on_marks), _tie(by_lot, lineup.on_margins)
    return _folded("For you: how a tie for the last places was settled", parts)


def _tie(how: str, tie: Tie | None) -> Markup:
    if not tie:
        return Markup()
    lists = (
        tag("p", tag("b", caption), ", ".join(pupil.name for pupil in pupils))
        for caption, pupils in zip(("In the final: ", "Left out: "), tie, strict=True)
    )
    return join(tag("p", how), lists)


def _folded(summary: str, content: object) -> Markup:
    return tag("details.for-teacher", tag("summary", summary), content)


def _page(heading: str, *parts: object) -> Markup:
    return tag("div.panel", pic("trophy"), tag("h2", heading), parts)
