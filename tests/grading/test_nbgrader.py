"""The round trip with the real nbgrader."""

import contextlib
import os
import shutil
import sys
import sysconfig

import pytest

from rps_widgets import grade
from tests.grading.files import ROCK, RUBRIC, notes
from tests.runner.files import PAPER, notebook, write


@pytest.fixture
def nbgrader(tmp_path, monkeypatch):
    """Return a function that runs what one of nbgrader's commands runs, without its slow start."""
    from nbgrader.auth import Authenticator
    from nbgrader.coursedir import CourseDirectory
    from nbgrader.exchange import default as exchange
    from traitlets.config import Config

    (tmp_path / "exchange").mkdir()
    # nbgrader runs `alembic` to set up its database.
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)

    def run(step, student=None):
        home = tmp_path / (student or "course")
        config = Config(
            Exchange={"root": str(tmp_path / "exchange"), "cache": str(home / "cache")},
            CourseDirectory={"root": str(home), "course_id": "games", "assignment_id": "ps1"},
        )
        home.mkdir(exist_ok=True)
        with contextlib.chdir(home), pytest.MonkeyPatch.context() as patch:
            # All students are one user here, and `collect` checks who owns each submission.
            for module in ("submit", "fetch_feedback"):
                patch.setattr(f"nbgrader.exchange.default.{module}.get_username", lambda: student)
            config.ExchangeCollect.check_owner = False
            parts = {"coursedir": CourseDirectory(config=config), "authenticator": Authenticator()}
            getattr(exchange, f"Exchange{step}")(config=config, **parts).start()

    return run


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader's exchange does not run on Windows")
def test_each_student_fetches_their_own_feedback(nbgrader, tmp_path):
    course = write(tmp_path / "course", {"release/ps1/hw.ipynb": notebook(""), "r.toml": RUBRIC})
    nbgrader("ReleaseAssignment")
    for student, code in {"ada": PAPER, "bob": ROCK}.items():
        write(tmp_path / student, {"ps1/hw.ipynb": notebook(code)})
        nbgrader("Submit", student)
    nbgrader("Collect")
    write(course, {"submitted/by-mail/ps1/hw.ipynb": notebook(PAPER)})

    marks = grade(course, rubric=course / "r.toml")
    marks.save(tmp_path / "marked")
    shutil.unpack_archive(tmp_path / "marked" / "feedback.zip", course)
    nbgrader("ReleaseFeedback")

    for student, points in {"ada": 2.5, "bob": 0}.items():
        nbgrader("FetchFeedback", student)
        (page,) = (tmp_path / student).glob("ps1/feedback/*/hw.html")
        assert f">{student}<" in page.read_text()
        assert f">{points} of 2.5 points<" in page.read_text()
    assert "nbgrader cannot hand this feedback back" in notes(marks)["by-mail"]
    assert (course / "by-mail.html").is_file()
