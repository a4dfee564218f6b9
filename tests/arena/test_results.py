import csv

import pytest

from rps_widgets import tournament
from rps_widgets.arena import plots

NASTY = ["=1+1", "<img src=x onerror=alert(1)>", "$\\bad{$", "a\x1b[2Jb"]


@pytest.fixture(scope="module")
def results():
    entrants = {
        "paper": lambda mine, theirs: "paper",
        "twin": lambda mine, theirs: "paper",
        "rock": "constant",
        "mirror": lambda mine, theirs: theirs[-1] if theirs else "scissors",
        "broken": lambda mine, theirs: None,
    }
    return tournament(entrants, throws=12, repeats=2, seed=1)


def test_the_score_is_the_mean_margin_and_equal_scores_share_a_rank(results):
    assert [(row.rank, row.name, row.score) for row in results.standings] == [
        (1, "paper", pytest.approx(11 / 3)),
        (1, "twin", pytest.approx(11 / 3)),
        (3, "mirror", pytest.approx(1 / 3, abs=1e-5)),
        (4, "rock", pytest.approx(-23 / 3)),
        (None, "broken", None),
    ]


def test_margins_and_moves_read_from_either_side(results):
    assert results.margin("paper", "rock") == -results.margin("rock", "paper") == 12
    assert results.head_to_head["mirror"]["rock"] == -1
    assert results.moves("mirror", "rock", 1)[:2] == [("scissors", "rock"), ("rock", "rock")]
    assert results.moves("rock", "mirror")[0] == ("rock", "scissors")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("papr", "rock"), r"nearest names are \['paper'"),
        (("paper", "broken"), "it returned None"),
        (("paper", "rock", 2), "from 0 to 1"),
    ],
)
def test_a_match_that_does_not_exist_says_why(results, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        results.moves(*arguments)


def test_the_dataframe_has_the_csvs_rows_and_columns(results):
    frame, rows = results.to_dataframe(), list(csv.DictReader(results.to_csv().splitlines()))
    assert list(frame.columns) == list(rows[0])
    assert list(frame["name"]) == [row["name"] for row in rows]
    assert (frame["vs rock"][0], rows[0]["vs rock"], rows[-1]["score"]) == (12, "12.00", "")


def test_the_plots_draw_the_results(results):
    ranking = results.plot_ranking().axes[0]
    names = [tick.get_text() for tick in ranking.get_yticklabels()]
    assert names == ["paper", "twin", "mirror", "rock"]
    assert results.plot_heat_map().axes[0].images[0].get_array()[0, 3] == 12
    assert list(results.plot_lead("rock", "paper").axes[0].lines[0].get_ydata())[-2:] == [-11, -12]


def test_names_stay_text(tmp_path):
    results = tournament({**dict.fromkeys(NASTY, "random"), "@<b>": lambda m, t: "<i>"}, throws=5)
    results.to_csv(tmp_path / "grades.csv")
    with (tmp_path / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert "'=1+1" in cells
    assert [cell for cell in cells if cell.startswith(("=", "@", "+"))] == []
    assert not any(tag in results._repr_html_() for tag in ("<img", "<i>", "@<b>"))
    assert "\x1b" not in repr(results)
    for plot in (results.plot_ranking(), results.plot_heat_map(), results.plot_lead(*NASTY[1:3])):
        assert plot._repr_png_().startswith(b"\x89PNG")


def test_a_bot_with_no_opponent_left_has_no_rank():
    results = tournament(["constant", lambda mine, theirs: None], throws=5)
    assert [row.rank for row in results.standings] == [None, None]
    assert "no opponent left" in repr(results)


def test_a_heat_map_of_hundreds_is_no_larger_than_one_of_forty():
    def size(count):
        names = [f"student{number}" for number in range(count)]
        figure = plots.heat_map({name: dict.fromkeys(names, 1.0) for name in names})
        assert len(figure.axes[0].get_yticklabels()) <= 40
        return list(figure.get_size_inches())

    assert size(300) == size(40)
