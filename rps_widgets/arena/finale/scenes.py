"""The finale's two scenes as markup. The match uses the styles of the classroom's final."""

import math
import random
from collections.abc import Sequence

from markupsafe import Markup

from rps_widgets.arena.finale.program import FinaleProgram, PodiumPlace
from rps_widgets.common.lead_chart import Leads, lead_chart
from rps_widgets.common.markup import join, pic, tag
from rps_widgets.common.text import sentence

ORDINALS = {1: "first", 2: "second", 3: "third"}
NAMES_SHOWN, CONFETTI = 8, 50
FULL_SIZE_LETTERS, SMALLEST_SCALE = 14, 0.36


def headline(program: FinaleProgram, revealed: int) -> str:
    if not revealed:
        return "Who has won?"
    place = program.places[-revealed]
    if len(place.names) > 1:
        return f"{len(place.names):,} share {ORDINALS[place.rank]} place"
    return "We have a winner!" if place.rank == 1 else f"In {ORDINALS[place.rank]} place"


def podium(program: FinaleProgram, revealed: int) -> Markup:
    """Draw the places, of which the lowest `revealed` have their names."""
    newest = len(program.places) - revealed
    steps = (_step(place, n >= newest, n == newest) for n, place in enumerate(program.places))
    note = f"A score is {program.hands.margin_in_words} in an average match."
    return _scene(
        headline(program, revealed),
        tag("ol.finale-podium", steps, aria_label="Podium"),
        tag("p.soft", note),
        newest == 0 and _confetti(),
    )


def _step(place: PodiumPlace, is_revealed: bool, is_new: bool) -> Markup:
    holder = join(place.rank == 1 and pic("trophy"), _names(place.names))
    score = is_revealed and tag("span", f"{place.score:+z,.1f}")
    return tag(
        f"li.rank-{place.rank}{'.just-revealed' * is_new}",
        tag("div.holder", holder if is_revealed else pic("question", "Not revealed yet")),
        tag("p.plinth", tag("b", place.rank), score),
    )


def _names(names: Sequence[str]) -> Markup:
    """Draw names one below the other, and smaller the more there is to read."""
    lines = list(names[:NAMES_SHOWN])
    if len(names) > NAMES_SHOWN:
        lines[-1] = f"and {len(names) - NAMES_SHOWN + 1:,} more"
    letters = sum(max(len(line), FULL_SIZE_LETTERS) for line in lines)
    scale = max(SMALLEST_SCALE, math.sqrt(FULL_SIZE_LETTERS / letters))
    return tag("div.billing", (tag("bdi", line) for line in lines), style=f"--scale:{scale:.2f}")


def _confetti() -> Markup:
    rng = random.Random(0)
    pieces = (
        tag("i", style=f"--x:{rng.random():.2f};--wait:{rng.random():.2f};--hue:{47 * n}")
        for n in range(CONFETTI)
    )
    return tag("div.confetti", pieces, aria_hidden="true")


def match(program: FinaleProgram, played: int, pictures: Sequence[str], is_fast: bool) -> Markup:
    """Draw the match after `played` throws. `pictures` has a name for each hand."""
    total, scores = len(program.throws), program.scores(played)
    if played:
        hands = [
            pic(pictures[hand], program.hands.names[hand]) for hand in program.throws[played - 1]
        ]
    else:
        hands = [pic("question")] * 2
    gain = program.gains[played - 1] if played and not is_fast else 0
    lead = scores[0] - scores[1] if played == total else gain
    sides = (
        tag(f"div.finalist{'.ahead' * is_ahead}", _names([name]), hand, tag("b", f"{score:,}"))
        for name, hand, score, is_ahead in zip(
            program.names, hands, scores, (lead > 0, lead < 0), strict=True
        )
    )
    return _scene(
        program.title,
        tag(f"div.final{'.fast' * is_fast}", sides),
        tag("p.commentary", "Fast forward…" if is_fast else commentary(program, played)),
        lead_chart(Leads(program.gains[:played]), length=total, whose=f"{program.names[0]}'s"),
        tag("p.soft", _footnote(program, played)),
    )


def commentary(program: FinaleProgram, played: int) -> Markup:
    if not played:
        return join("Rock, paper, scissors…" if program.hands.is_built_in else "Ready…")
    if played < len(program.throws):
        return join(sentence(program.hands.verdict(*program.throws[played - 1])))
    first, second = program.scores(played)
    if first == second:
        return join("This match is a draw.")
    winner = program.names[second > first]
    return join(tag("bdi", winner), f" wins this match by {abs(first - second):,}.")


def _footnote(program: FinaleProgram, played: int) -> Markup:
    count = f"Throw {played:,} of {len(program.throws):,}"
    if played < len(program.throws) or sum(program.gains) > 0 or not program.places:
        return join(count)
    winner = tag("bdi", program.names[0])
    return join(count, ". ", winner, " keeps first place, since all matches count.")


def _scene(heading: str, *parts: object) -> Markup:
    # The last two classes keep MathJax from typesetting a name with dollar signs in it.
    return tag("div", tag("h1", heading), parts, class_="rps-show tex2jax_ignore mathjax_ignore")
