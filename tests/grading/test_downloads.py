"""Each system's download, with what students really hand in."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps_widgets import grade
from rps_widgets.course.downloads import file_names, unpacking
from rps_widgets.course.systems import canvas
from tests.grading.files import ROCK, RUBRIC, feedback, notes, points, zipped
from tests.runner.files import PAPER, notebook, write

WITH_HELPER = "from tools import MOVE\ndef play(mine, theirs):\n    return MOVE\n"


def test_canvas(graded, tmp_path):
    marks = graded(
        {
            "doejane_1_10_bot-2.py": WITH_HELPER,
            "doejane_1_11_tools-1.py": "MOVE = open('move.txt').read()",
            "doejane_1_12_move-1.txt": "paper",
            "doejane_LATE_2_20_my_3_bot.py.txt": ROCK,
            "李明_3_31_bot-1.py": PAPER,
            "李明_3_30_bot.py": ROCK,
            "van_dyke_4_40_work.zip": zipped({"work/inner.zip": zipped({"a/bot.py": PAPER})}),
            "linker_5_link.html": "<a href='elsewhere'>",
            "bare_6_60_bot": PAPER,
            "broken_7_70_bot.zip": "no zip",
            "LATE_anon_a1B2c_80_hw.ipynb": notebook(PAPER),
            "__MACOSX/._doejane_1_10_bot-2.py": "\0",
            "by mail.py": PAPER,
        }
    )
    assert {row[:4] for row in marks.rows} == {
        ("1", "doejane", 2.5, False),
        ("2", "doejane", 0, True),
        ("3", "李明", 2.5, False),
        ("4", "van_dyke", 2.5, False),
        ("5", "linker", None, False),
        ("6", "bare", 2.5, False),
        ("7", "broken", None, False),
        ("anon_a1B2c", "anon_a1B2c", 2.5, True),
        ("by mail", "by mail", 2.5, False),
    }
    assert "bot.py was left out, since a newer version" in notes(marks)["3"]
    assert "link entry" in notes(marks)["5"]
    assert "bot.zip was not unpacked: it is damaged, or is not a zip file" in notes(marks)["7"]
    pages = feedback(marks, tmp_path / "out")
    assert {"doejane_1_12_feedback.html", "doejane_LATE_2_20_feedback.html"} < pages.keys()


@given(
    st.from_regex(r"[a-zéß李]{1,8}(_[a-z]{1,5})?", fullmatch=True),
    st.booleans(),
    st.integers(1, 10**9),
    st.integers(1, 10**9),
    st.from_regex(r"[a-zA-Z0-9_ -]{1,12}\.py", fullmatch=True),
)
def test_a_canvas_name_is_read_back(name, late, user, file_id, file):
    parts = canvas.FILE.fullmatch(f"{name}{'_LATE' * late}_{user}_{file_id}_{file}")
    assert (parts["name"], bool(parts["late"]), parts["id"]) == (name, late, str(user))
    assert (parts["file_id"], parts["file"]) == (str(file_id), file)


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle_with_and_without_folders(graded, tmp_path, joint):
    marks = graded(
        {
            f"Zoë Ito_7_assignsubmission_file{joint}my_bot.py": WITH_HELPER,
            f"Zoë Ito_7_assignsubmission_file{joint}tools (1).py": "MOVE = 'paper'",
            f"Zoë Ito_8_assignsubmission_file{joint}bot.py": ROCK,
            f"Al Li_9_assignsubmission_onlinetext{joint}onlinetext.html": "<p>rock</p>",
        }
    )
    assert {row[:3] for row in marks.rows} == {
        ("7", "Zoë Ito", 2.5),
        ("8", "Zoë Ito", 0),
        ("9", "Al Li", None),
    }
    # This is how Moodle reads a zip of feedback.
    folders = [name.split("/")[0].split("_") for name in feedback(marks, tmp_path / "out")]
    assert sorted(parts[1:3] for parts in folders) == [[n, "assignsubmission"] for n in "789"]


def test_github_classroom_plays_the_students_file_and_not_the_starter(graded):
    starter = {"README.md": "Write a bot.", "bot.py": ROCK, "tests/test_bot.py": "import bot"}
    files = {f"hw-1-u-{n}/{name}": text for n in "abcd" for name, text in starter.items()}
    files |= {f"hw-1-me/{name}": text for name, text in (starter | {"mine.py": PAPER}).items()}
    files |= {"hw-1-me/.git/HEAD": "ref", "hw-1-you/.github/x.yml": "", "hw-1-you/bot.py": PAPER}
    marks = graded({f"clones/{name}": text for name, text in files.items()})
    assert points(marks) == {"me": 2.5, "you": 2.5} | {f"u-{n}": 0 for n in "abcd"}


def test_a_single_repository_is_named_by_the_folder_that_it_was_cloned_into(graded):
    assert points(graded({"hw-submissions/hw-ann-lee/bot.py": PAPER})) == {"ann-lee": 2.5}


def test_nbgrader(graded, tmp_path):
    files = {
        "course/submitted/ada/rps/hw.ipynb": notebook(PAPER),
        "course/submitted/ada/rps/timestamp.txt": "2030-01-02 00:00:01.000000 UTC",
        "course/submitted/bob/rps/hw.ipynb": notebook(ROCK),
        "course/submitted/bob/rps/timestamp.txt": "2030-01-01 23:59:59.500000 UTC",
        "course/submitted/cy/other/hw.ipynb": notebook(PAPER),
        "course/release/rps/hw.ipynb": notebook(ROCK),
    }
    with pytest.raises(ValueError, match="'other', 'rps': pick one with --assignment"):
        graded(files)
    marks = graded(files, f"due = 2030-01-02T01:00:00+01:00\n{RUBRIC}", assignment="rps")
    assert [row[:4] for row in marks.rows] == [
        ("ada", "ada", 2.5, True),
        ("bob", "bob", None, False),
    ]
    pages = feedback(marks, tmp_path / "out")
    assert {"feedback/ada/rps/hw.html", "feedback/ada/rps/timestamp.txt"} < pages.keys()
    assert "it has no rps" in (tmp_path / "out" / "summary.html").read_text()


def test_a_plain_folder_is_left_as_it_was_and_gives_what_its_zip_gives(graded, tmp_path):
    files = {
        "ada.py": WITH_HELPER,
        "tools.py": "MOVE = 'paper'",
        "bob.PY.txt": PAPER,
        "cy": PAPER,
        "dee.zip": zipped({"dee/bot.py": PAPER}),
        "eve/bot.py": ROCK,
        "fay/essay.pdf": "%PDF",
        "gus.py": ROCK,
        "gus.ipynb": notebook(PAPER),
        "hal/one.py": ROCK,
        "hal/two.py": PAPER,
        "ivy.rar": "Rar!",
        "jo.py": "print('to do')",
    }
    folder = write(tmp_path / "class", files)
    before = sorted(folder.rglob("*"))
    marks = graded({"class.zip": zipped({f"class/{n}": text for n, text in files.items()})})
    assert points(marks) == dict.fromkeys(["ada", "bob", "cy", "dee", "gus.ipynb", "hal"], 2.5) | {
        **dict.fromkeys(["eve", "gus.py", "jo"], 0),
        **dict.fromkeys(["fay", "ivy"], None),
    }
    assert grade(folder, rubric=tmp_path / "rubric.toml").rows == marks.rows
    assert sorted(folder.rglob("*")) == before


def test_one_students_folder_is_no_wrapper(graded):
    assert points(graded({"ada/bot.py": WITH_HELPER, "ada/tools.py": "MOVE = 1"})) == {"ada": 2.5}


def test_a_zip_from_a_mac_keeps_its_accents(tmp_path):
    name = unicodedata.normalize("NFD", "Zoë.py").encode()
    content = zipped({"x" * len(name): PAPER}).replace(b"x" * len(name), name)
    write(tmp_path, {"mac.zip": content, "rubric.toml": RUBRIC})
    assert points(grade(tmp_path / "mac.zip", rubric=tmp_path / "rubric.toml")) == {"Zoë": 2.5}


def test_unpacking_stays_in_its_folder(graded, tmp_path):
    outside = tmp_path / "outside.py"
    names = [str(outside), f"../../../../../../..{outside}", "..\\up.py", "C:/drive.py"]
    own = zipped(dict.fromkeys(names, ROCK) | {"bot.py": PAPER})
    marks = graded({"ada.zip": own, "bob.py": ROCK, f"../..{outside}": ROCK})
    assert points(marks) == {"ada": 2.5, "bob": 0}
    assert notes(marks)["ada"].count("its path points outside the archive") == 4
    assert "Files passed over: 1" in repr(marks)
    assert not outside.exists()


def test_a_link_to_a_classmates_bot_is_not_followed(tmp_path):
    write(tmp_path, {"class/ada/bot.py": PAPER, "class/bob/notes.md": "", "rubric.toml": RUBRIC})
    (tmp_path / "class/bob/bot.py").symlink_to("../ada/bot.py")
    marks = grade(tmp_path / "class", rubric=tmp_path / "rubric.toml")
    assert points(marks) == {"ada": 2.5, "bob": None}


def test_a_students_huge_or_deep_zip_costs_only_that_student(graded, monkeypatch):
    monkeypatch.setattr(file_names, "MAX_FOLDER_MB", 1)
    deep = zipped({"bot.py": PAPER})
    for _ in range(3):
        deep = zipped({"again.zip": deep})
    huge = zipped({"bot.py": PAPER, "zeros": bytes(2 * 10**6)})
    marks = graded({"ada.zip": huge, "bob.zip": deep, "cy.py": PAPER})
    assert points(marks) == {"ada": None, "bob": None, "cy": 2.5}
    assert "over 2,000 files or 1 MB" in notes(marks)["ada"]
    assert "inside 3 other" in notes(marks)["bob"]


def test_a_download_that_cannot_be_used_is_refused_with_the_cause(graded, tmp_path, monkeypatch):
    with pytest.raises(ValueError, match=r"contains no hand-ins; essay\.pdf"):
        graded({"essay.pdf": "%PDF"})
    with pytest.raises(ValueError, match=r"'rubric\.toml' cannot be unpacked: it is damaged"):
        grade(tmp_path / "rubric.toml")
    monkeypatch.setattr(unpacking, "MAX_DOWNLOAD_FILES", 1)
    with pytest.raises(ValueError, match="holds over 1 files"):
        graded({"ada.py": PAPER, "bob.py": PAPER})


def test_what_most_have_is_never_set_aside_or_played_in_silence(graded):
    files = {f"{name}/bot.py": PAPER for name in "abcde"} | {"a/first_try.py": ROCK}
    files |= {"b/mine.py": f"{ROCK}# é".encode("cp1252"), "c/mine.txt": ROCK}
    marks = graded(files)
    assert notes(marks)["a"].startswith(
        "Most of the class has an identical bot.py. If it is starter"
    )
    assert (points(marks)["b"], "not UTF-8" in notes(marks)["b"]) == (2.5, True)
    assert notes(marks)["c"].startswith("mine.txt looks like a script")


@pytest.mark.parametrize(
    "files",
    [
        {"ada_2026_12_a.py": PAPER, "bob_2026_11_a.py": PAPER, "cy/test.py": PAPER},
        {"ada/hw/timestamp.txt": "", "ada/hw/bot.py": PAPER, "bob/a.py": PAPER, "cy.py": PAPER},
    ],
)
def test_a_plain_folder_is_not_taken_for_a_systems(graded, files):
    assert list(points(graded(files)).values()) == [2.5] * 3


def test_a_lone_zip_is_a_students_and_a_cut_one_stops_nobody_else(graded):
    own = zipped({"bot.py": WITH_HELPER, "tools.py": "MOVE = 1"})
    assert points(graded({"ada.zip": own})) == {"ada": 2.5}
    assert points(graded({"ada.zip": own, "bob.zip": own[20:]})) == {"ada": 2.5, "bob": None}
