"""The table after each leg, and the podium."""

from markupsafe import Markup

from rps_widgets.common.markup import grid, join, panel, pic, primary, tag
from rps_widgets.games.regatta import words
from rps_widgets.games.regatta.difficulty import LEGS, LEVELS
from rps_widgets.games.regatta.rowing import standing_of, standings
from rps_widgets.games.regatta.state import View


def verdict(view: View) -> str:
    yours = standing_of(view.seat, view.boats)
    place = words.PLACES[yours.place]
    if view.leg == LEGS:
        return f"You finish {place}" if yours.place else "You win the regatta!"
    return f"You are {place}, {yours.behind:.1f} s behind" if yours.place else "You lead!"


def last_move(view: View) -> str:
    stroke = view.boat.finished_with
    return f"Your last reach. {words.report(stroke)}" if stroke else ""


def times(view: View) -> Markup:
    def row(seat: int) -> list[str]:
        boat = view.boats[seat]
        crew = tag("span.crew", pic(words.boat_picture(seat, boat)), words.CREWS[seat])
        return [crew, *(f"{time:.2f}" for time in boat.leg_times), tag("b", f"{boat.total:.2f}")]

    rows = (row(standing.seat) for standing in standings(view.boats))
    legs = (f"Leg {leg + 1}" for leg in range(view.leg))
    return grid(("Boat", *legs, "Total"), rows, f"Seconds after leg {view.leg}")


def interval(view: View) -> Markup:
    obstacles = LEVELS[view.difficulty].obstacles_in(view.leg)
    return join(
        tag("div.banner.short.pic-regatta-banner"),
        panel(
            verdict(view),
            tag("p", last_move(view)),
            times(view),
            tag("p.soft", f"Crews are rested and boats mended. {obstacles} obstacles lie ahead."),
            primary("next", f"Start leg {view.leg + 1}"),
        ),
    )


def podium(view: View) -> Markup:
    steps = (
        tag(
            f"li.step-{place}",
            pic(words.boat_picture(seat, view.boats[seat])),
            tag("p", tag("b", words.PLACES[place]), words.CREWS[seat]),
        )
        for seat, place, _ in standings(view.boats)[:3]
    )
    return panel(
        verdict(view),
        tag("ol.podium", steps, aria_label="Podium"),
        tag("p", last_move(view)),
        times(view),
        primary("restart", "Race again"),
    )
