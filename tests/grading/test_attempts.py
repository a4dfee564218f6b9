"""Blackboard's and Brightspace's downloads have every attempt, and the last with code counts."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps_widgets.course.systems import brightspace
from tests.grading.files import ROCK, feedback, notes, points, zipped
from tests.grading.test_gradebook import open_book, with_mark
from tests.runner.files import PAPER

BLACKBOARD = (
    "Last Name,First Name,Username,Student ID,Total [Total Pts: up to 9 Score] |1,"
    "Bot homework [Total Pts: 2.5 Score] |2\n"
    "Quill,Ada,20260001.0,,,@\nMarsh,Ben,b_marsh,20260001,,@\nReed,Cy,marsh,,,\n"
)
BRIGHTSPACE = (
    "OrgDefinedId,Username,Last Name,First Name,"
    "Bot homework Points Grade <Numeric MaxPoints:2.5 Weight:10>,End-of-Line Indicator\n"
    "#2,#aquill,Quill,Ada,@,#\n#1,#bm1,Marsh,Ben,,#\n#3,#bm2,Marsh,Ben,@,#\n"
)


def test_blackboard(graded, tmp_path):
    files = {
        "HW_1_20260001_attempt_2026-10-01-20-30-10_first.py": PAPER,
        "HW_1_20260001_attempt_2026-10-02-08-00-00_my_bot.py": ROCK,
        "HW_1_b_marsh_attempt_2026-10-01-20-30-10_bot.py": ROCK,
        "HW_1_b_marsh_attempt_2026-10-01-20-30-10.txt": "Name: Ben Marsh (b_marsh)\r\n",
    }
    marks = graded(files, gradebook=with_mark(BLACKBOARD, "Needs Grading"))
    assert notes(marks) == {
        "20260001": "The attempt of 2026-10-02-08-00-00 replaces that of 2026-10-01-20-30-10.",
        "b_marsh": "",
        "marsh": "Nothing was handed in.",
    }
    assert "Read as Blackboard's download and Blackboard's gradebook." in repr(marks)
    marks.save(tmp_path / "out")
    assert (tmp_path / "out/gradebook.csv").read_bytes() == with_mark(BLACKBOARD, "0")


@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace_with_and_without_folders(graded, tmp_path, joint):
    files = {
        f"1-9 - Ada Quill - Sep 30, 2026 926 PM{joint}old.py": ROCK,
        f"1-9 - Ada Quill - Oct 1, 2026 126 PM{joint}my - bot.py": PAPER,
        f"1-9 - Ada Quill - Oct 1, 2026 1230 PM{joint}bot.py": ROCK,
        f"2-9 - bm2 Ben Marsh - Oct 1, 2026 1030 AM{joint}bot.py": PAPER,
        "index.html": "<p>",
    }
    marks = graded(files, gradebook=with_mark(BRIGHTSPACE, ""))
    assert repr(marks).splitlines()[1:] == [
        "Nothing handed in: 1",
        "A later attempt replaces an earlier one: 1",
    ]
    pages = feedback(marks, tmp_path / "out")
    assert f"1-9 - Ada Quill - Oct 1, 2026 126 PM{joint}feedback.html" in pages
    assert (tmp_path / "out/gradebook.csv").read_bytes() == with_mark(BRIGHTSPACE, "2.5")


def test_blackboards_usernames_are_not_guessed(graded):
    book = BLACKBOARD.replace("b_marsh", "s_1").replace("marsh", "1").encode()
    files = {f"HW_s_{n}_attempt_2026-10-01-20-30-10_bot.py": PAPER for n in (1, 2)}
    marks = graded(files, gradebook=book)
    assert (points(marks)["1"], points(marks)["s_1"]) == (None, None)
    assert "not known without Blackboard's .txt receipt" in notes(marks)["HW_s_1"]
    marks = graded(files | {"HW_al_attempt_2026-10-01-20-30-10_bot.py": ROCK}, gradebook=book)
    assert (points(marks)["1"], points(marks)["s_1"]) == (None, 2.5)


@pytest.mark.parametrize(
    "name", ["1-{} - Al - Oct 1, 2026 926 PM/bot.py", "{}_al_attempt_2026-10-01-20-30-10_bot.py"]
)
def test_another_assignment_is_no_later_attempt(graded, name):
    with pytest.raises(ValueError, match="mixes the assignments '2', '3'"):
        graded({name.format(2): PAPER, name.format(3): ROCK})


def test_attempts_in_an_unknown_order_are_not_marked(graded):
    times = {"1-9 - Al - 1 marraskuuta 2026 0926": PAPER, "1-9 - Al - 2 mai 2026 0926": ROCK}
    files = {f"{name}/bot.py": bot for name, bot in times.items()}
    marks = graded(files | {"2-9 - Bo - 2 mai 2026 0926/bot.py": PAPER})
    assert points(marks) == {"1": None, "2": 2.5}
    assert "keep only the last attempt" in notes(marks)["1"]


@pytest.mark.parametrize(
    "attempt",
    [
        "1-9 - Al - Oct {}, 2026 926 PM/",
        "1-9 - Al- Oct {}, 2026 926 PM - ",
        "HW_1_attempt_2026-10-0{}-20-30-10_",
    ],
)
@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ({"report.txt": "I tried.", "bot.zip": zipped({"a.png": ""})}, 0),
        ({"move.txt": "paper"}, 2.5),
        ({"new": PAPER}, 2.5),
        ({"bot.rar": "Rar!"}, None),
    ],
)
def test_only_a_later_upload_that_may_hold_code_replaces_the_bot(graded, attempt, later, expected):
    reader = "def play(mine, theirs):\n    return open('move.txt').read()"
    first = (
        {"bot.py": reader, "move.txt": "rock"}
        if "move.txt" in later
        else {"bot.zip": zipped({"bot.py": ROCK})}
    )
    uploads = enumerate([first, later], 1)
    marks = graded({attempt.format(day) + name: own[name] for day, own in uploads for name in own})
    assert points(marks) == {"1": expected}


def test_brightspace_with_the_schools_id_before_the_name(graded):
    files = {
        "3-9 - N01 - Ann-Lee Fox- Sep 24, 2026 926 PM - my - bot.py": PAPER,
        "3-9 - N01 - Ann-Lee Fox- Sep 24, 2026 930 PM - report.txt": "I tried.",
        "4-9 - N02 - Ben Marsh - Sep 24, 2026 926 PM/bot.py": ROCK,
    }
    assert [row[1:3] for row in graded(files).rows] == [("Ann-Lee Fox", 2.5), ("Ben Marsh", 0)]
    book = b"OrgDefinedId,Bot homework Points Grade\n#N01,\n#N02,\n#3,\n"
    marks = graded(files, gradebook=book)
    assert points(marks) == {"N01": 2.5, "N02": 0, "3": None}
    assert notes(marks)["N01"].startswith("No code came with Sep 24, 2026 930 PM")


@pytest.mark.parametrize(
    "text",
    [
        "Sept. 4, 2026 9:26 p.m.",
        "September 4, 2026 926\u202fPM",
        "4 septembre 2026 21 h 26",
        "4. September 2026 2126",
        "4 de septiembre de 2026 21_26",
        "4 settembre 2026 21.26",
        "2026-09-04 2126",
    ],
)
def test_brightspaces_time_is_read_in_other_spellings(text):
    written = brightspace.ENTRY.fullmatch(f"1-9 - Al - {text} - bot.py")["time"]
    assert brightspace._time(written) == datetime(2026, 9, 4, 21, 26)


@pytest.mark.parametrize(
    "months",
    [
        "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
        "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
        "ene feb marzo abr mayo jun jul ago sept oct nov dic",
        "jan feb mrt apr mei jun jul aug sep okt nov dec",
        "gen feb mar apr mag giu lug ago set ott nov dic",
    ],
)
def test_brightspaces_months_are_read_in_other_languages(months):
    times = [brightspace._time(f"1 {month} 2026 0926") for month in months.split()]
    assert [time.month for time in times] == list(range(1, 13))


@given(st.datetimes(datetime(2000, 1, 1), datetime(2099, 1, 1)), st.sampled_from(["", ":", "_"]))
def test_brightspaces_time_is_read_back(time, colon):
    text = f"{time:%b} {time.day}, {time.year} {int(f'{time:%I}')}{colon}{time:%M %p}"
    assert brightspace._time(text) == time.replace(second=0, microsecond=0)


@pytest.mark.parametrize("text", [BLACKBOARD, BRIGHTSPACE])
def test_the_heading_tells_the_maximum_and_no_other_column_is_taken(tmp_path, text):
    assert open_book(tmp_path, text).max_points == 2.5
    with pytest.raises(ValueError, match=r"The choices are 'Quiz [^']*': pick one"):
        open_book(tmp_path, text.replace("Bot homework", "Quiz"))
