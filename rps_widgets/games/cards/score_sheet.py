"""How a round ended, and the scores of all rounds."""

from markupsafe import Markup

from rps_widgets.common.markup import NOTHING, grid, join, pic, primary, tag
from rps_widgets.common.text import sentence
from rps_widgets.games.cards import faces, history, replay, words
from rps_widgets.games.cards.deck import in_order, points
from rps_widgets.games.cards.state import Play, RoundEnd, View


def headline(view: View, name: words.Namer) -> str:
    """Say how the game or the last round ended."""
    play = view.play
    if play.winners:
        alone = play.winners != (view.seat,) and len(play.winners) == 1
        return f"{' and '.join(map(name, play.winners))} win{'s' * alone}!"
    if not play.sheet:
        return "No round is finished yet"
    out = min(range(play.options.seats), key=lambda seat: play.sheet[-1][seat].points)
    if play.sheet[-1][out].points:
        return f"The stock ran out in round {len(play.sheet)}"
    return f"{name(out)} went out in round {len(play.sheet)}"


def draw(view: View, name: words.Namer, rounds: int) -> Markup:
    """Return the sheet, which shows how each of the last `rounds` rounds ended."""
    play = view.play
    first = len(play.sheet) - len(play.endings) + 1
    endings = list(enumerate(play.endings, start=first))[-rounds:]
    unseen, _ = history.split_at_deal(history.since_move_of(view.seat, play))
    is_a_win = bool(play.winners) and view.seat in (None, *play.winners)
    return tag(
        "div.panel.score-sheet",
        is_a_win and pic("trophy"),
        tag("h2", headline(view, name)),
        (replay.challenge(clash, name) for clash in history.clashes_in(unseen)),
        (_ending(number, ending, name) for number, ending in endings),
        view.seat in view.to_act
        and tag("p", tag("b", f"Round {len(play.sheet) + 1} is waiting for you.")),
        not play.winners and primary("scores", "Play on"),
        _totals(play, name),
        tag("small.soft", f"✓ laid the phase. {words.SCORING}"),
    )


def _ending(number: int, ending: RoundEnd, name: words.Namer) -> Markup:
    last_move = f"Round {number}'s last move: {name(ending.seat)} {words.deeds(ending.deeds)}"
    leftovers = (
        tag(
            "li",
            tag("bdi", name(seat), seat in ending.without_a_turn and tag("small", " had no turn")),
            tag("span.pile", map(faces.face, in_order(cards, False)), role="img", aria_label=held),
            tag("b", f"+{sum(map(points, cards))}"),
        )
        for seat, cards in enumerate(ending.leftovers)
        if (held := ", ".join(cards))
    )
    return join(
        tag("p", sentence(last_move)), tag("ul.leftovers", leftovers, aria_label="Leftover cards")
    )


def _totals(play: Play, name: words.Namer) -> Markup:
    seats = range(play.options.seats)
    rounds = [
        (number, *(f"{score.points}{' ✓' * score.laid}" for score in scores))
        for number, scores in enumerate(play.sheet, start=1)
    ]
    totals = [
        ("Points", *(tag("b", play.points(seat)) for seat in seats)),
        ("Phases", *(tag("b", f"{play.phase(seat)}/{play.options.phases}") for seat in seats)),
    ]
    names = (tag("bdi", name(seat)) for seat in seats)
    return grid(("Round", *names), rounds + totals, "Score sheet")


def side_panel(play: Play, name: words.Namer) -> Markup:
    """Return what a wide screen shows beside the table: who is at which phase, and the points."""

    def standing(phase: int) -> Markup:
        here = [seat for seat in range(play.options.seats) if play.phase(seat) == phase]
        badges = (tag("span", tag("bdi", name(seat)), f" · {play.points(seat)}") for seat in here)
        return tag("p.standing", badges) if here else NOTHING

    return tag(
        "aside.beside",
        tag("h3", "Phases and points"),
        faces.phases(play.options.phases, standing),
        tag("small.soft", f"{words.meanings('cycle', 'chain')} {words.NATURAL} {words.SCORING}"),
    )
