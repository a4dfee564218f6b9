"""The challenge's countdown, its card, and the text to share."""

from collections.abc import Sequence

from markupsafe import Markup

from rps_widgets.arcade.challenge import findings
from rps_widgets.arcade.challenge.findings import THROWS
from rps_widgets.arcade.challenge.results import GameResult, PastGames
from rps_widgets.common.markup import join, pic, press, primary, tag
from rps_widgets.games.classic.history import RESULTS, Round
from rps_widgets.hands import LOSS, TIE, WIN

EMOJI = {WIN: "🟩", TIE: "⬜", LOSS: "🟥"}
ROW = 10


def signed(score: int) -> str:
    return f"{score:+}".replace("-", "\N{MINUS SIGN}") if score else "0"


def result_of(rounds: Sequence[Round]) -> GameResult:
    outcomes = [played.outcome for played in rounds]
    return GameResult(outcomes.count(WIN), outcomes.count(LOSS))


def countdown(rounds: Sequence[Round], to_beat: int | None, results: PastGames) -> Markup:
    left = THROWS - len(rounds)
    marks = [tag(f"i.mark-{RESULTS[played.outcome]}") for played in rounds] + [tag("i")] * left
    goal = ""
    if to_beat is not None:
        goal = tag("b", f"The score to beat is {signed(to_beat)}.")
    elif results.best:
        goal = f"Your best is {signed(results.best.score)}."
    return tag(
        "div.countdown",
        tag("h1", tag("b", left), f" throw{'s' * (left != 1)} left against the champion"),
        tag("div.marks", marks, aria_hidden="true"),
        tag("p.soft", "Your score is wins minus losses. ", goal),
    )


def card(rounds: Sequence[Round], to_beat: int | None) -> Markup:
    result = result_of(rounds)
    throws = (
        tag(
            f"li.mark-{RESULTS[played.outcome]}",
            pic(str(played.human), f"{played.human}, a {RESULTS[played.outcome]}"),
        )
        for played in rounds
    )
    tied = THROWS - result.wins - result.losses
    return tag(
        "div.challenge-card",
        tag(
            "header",
            pic("trophy" if result.score > 0 else "eye"),
            tag(
                "div",
                tag("p.played-game", "Rock, paper, scissors"),
                tag("h1", headline(result.score)),
                tag("p", f"{result.wins} won · {tied} tied · {result.losses} lost"),
            ),
            tag("b.final-score", signed(result.score)),
        ),
        to_beat is not None and tag("p.versus", _versus(result.score, to_beat)),
        tag("ol", throws),
        tag("p.finding", findings.finding(rounds)),
        tag("p.luck", findings.luck(result.score)),
    )


def spoken_card(rounds: Sequence[Round], to_beat: int | None) -> str:
    """Return what a screen reader says when the card takes the place of the game."""
    score = result_of(rounds).score
    versus = "" if to_beat is None else f" {_versus(score, to_beat)}"
    verdict = f"{headline(score)}. Your score is {signed(score)}.{versus}"
    return f"{verdict} {findings.finding(rounds)} {findings.luck(score)}"


def headline(score: int) -> str:
    return "You beat the champion" if score > 0 else "The champion won" if score else "A dead heat"


def _versus(score: int, to_beat: int) -> str:
    how = "beat" if score > to_beat else "matched" if score == to_beat else "did not reach"
    return f"You {how} the link's score of {signed(to_beat)}."


def buttons(rounds: Sequence[Round]) -> Markup:
    score = result_of(rounds).score
    line = f"I scored {signed(score)} in {THROWS} throws of rock, paper, scissors against a bot"
    strip = [EMOJI[played.outcome] for played in rounds]
    rows = ("".join(strip[start : start + ROW]) for start in range(0, THROWS, ROW))
    text = "\n".join([f"{line} that reads you. Can you beat that?", *rows])
    share = primary("share", "Share", data_rps_share=text, data_rps_place=f"#challenge/{score}")
    return tag("div.buttons", share, press("again", "Play again"))


def to_copy(text: str) -> Markup:
    caption = tag("span", "This browser cannot share or copy it for you. Copy it from here:")
    return tag("label.field", caption, tag("textarea", text, readonly="", rows=6))


def history(results: PastGames) -> Markup:
    if not results.best:
        return join()
    games = (
        tag(
            "li",
            tag("b", signed(game.score)),
            tag("i.mark-win", style=f"flex-grow:{game.wins}"),
            tag("i.mark-tie", style=f"flex-grow:{THROWS - game.wins - game.losses}"),
            tag("i.mark-loss", style=f"flex-grow:{game.losses}"),
        )
        for game in results.recent
    )
    return tag(
        "section.past-games",
        tag("h2", "Your recent games", tag("small", f"Best: {signed(results.best.score)}")),
        tag("ol", games),
        tag("p.soft", results.trend()),
    )
