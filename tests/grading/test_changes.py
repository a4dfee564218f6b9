"""No mark comes from a file that a bot, or anybody else, has changed during the run."""

import pytest

from rps_widgets import check, grade
from tests.grading.files import ROCK, notes, points, tasks
from tests.runner.files import PAPER, bot, write

RUBRIC = tasks(("rival.py", 900))


def vandal(file):
    return bot(
        "return 'paper' if done else 'rock'", f"done = open({str(file)!r}, 'a').write('\\n')"
    )


@pytest.fixture
def course(tmp_path):
    """Return a function that grades Ada, Adam, and a bot of Eve's among the teacher's files."""

    def run(eves_bot, **options):
        files = {"r.toml": RUBRIC, "rival.py": ROCK, "book.csv": "Name,Mark\nAda,\nAdam,\nEve,\n"}
        bots = {"class/ada/bot.py": PAPER, "class/adam/bot.py": PAPER, "class/eve/bot.py": eves_bot}
        write(tmp_path, files | bots)
        given = {"rubric": tmp_path / "r.toml", "gradebook": tmp_path / "book.csv"}
        return grade(tmp_path / "class", **given | options)

    return run


@pytest.mark.parametrize("file", ["class/ada/bot.py", "book.csv", "r.toml", "rival.py"])
def test_in_the_sandbox_a_bot_that_reads_the_teachers_files_fails_alone(course, tmp_path, file):
    marks = course(bot("return secret.read()", f"secret = open({str(tmp_path / file)!r})"))
    assert points(marks) == {"ada": 1, "adam": 1, "eve": 0}
    assert "--no-sandbox" in notes(marks)["eve"]


def test_a_refusal_that_the_bot_catches_is_noted_beside_its_lower_mark(course, tmp_path):
    reads = f"try: return open({str(tmp_path / 'book.csv')!r}) and 1\nexcept OSError: return 0"
    marks = course(bot(reads))
    assert points(marks)["eve"] == 0
    assert "book.csv', but was refused. A bot may not do that." in notes(marks)["eve"]


def test_a_changed_hand_in_gets_no_mark_and_its_twin_keeps_his(course, tmp_path):
    marks = course(vandal(tmp_path / "class/ada/bot.py"), sandbox=False)
    assert points(marks) == {"ada": None, "adam": 1, "eve": 1}
    assert notes(marks)["ada"] == "bot.py changed during the run: grade it again."
    marks.save(tmp_path / "out")
    assert "The sandbox was off" in (tmp_path / "out/summary.html").read_text("utf-8")


@pytest.mark.parametrize("file", ["book.csv", "r.toml", "rival.py"])
def test_a_change_to_the_teachers_files_stops_all_marks(course, tmp_path, file):
    with pytest.raises(ValueError, match=f"'{file}' changed during the run, so no marks"):
        course(vandal(tmp_path / file), sandbox=False)


def test_check_notices_a_changed_rubric(tmp_path):
    write(tmp_path, {"r.toml": RUBRIC, "rival.py": ROCK, "bot.py": vandal(tmp_path / "r.toml")})
    with pytest.raises(ValueError, match="changed during the run"):
        check(tmp_path / "bot.py", rubric=tmp_path / "r.toml", sandbox=False)
