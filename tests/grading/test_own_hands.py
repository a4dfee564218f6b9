"""A rubric may have hands and stakes of its own."""

import re
import zipfile

import pytest

from rps_widgets import check, grade
from tests.runner.files import bot, write
from tests.support import ROOT

(RUBRIC,) = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/hands.md").read_text("utf-8"), re.DOTALL)
FILES = {
    "r.toml": RUBRIC,
    "grass.png": b"\x89PNG",
    "class/ada.py": bot("return ['water', 'fire', 'grass'][len(mine) % 3]"),
    "class/bob.py": bot("return 'Grass'"),
}


def test_the_manuals_rubric_marks_by_the_margin_in_points(tmp_path):
    write(tmp_path, FILES)
    assert "Margin 1333 in" in repr(check(tmp_path / "class/ada.py", rubric=tmp_path / "r.toml"))
    marks = grade(tmp_path / "class", rubric=tmp_path / "r.toml")
    assert [row.points for row in marks.rows] == [10, 0]
    marks.save(tmp_path / "out")
    page = zipfile.ZipFile(tmp_path / "out/feedback.zip").read("bob.html").decode()
    assert "points won minus points conceded" in page
    assert (page.count("background-image"), 'aria-label="against fire"' in page) == (3, True)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('grass = "water"', 'grass = "fire"', "'fire' and 'grass' cannot beat each other"),
        ("pays =", "stakes =", "no table 'stakes'"),
        ("grass.png", "lost.png", "no such file"),
        ("1200", "2001", "must be from -2000 to 2000"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(tmp_path, old, new, cause):
    write(tmp_path, FILES | {"r.toml": RUBRIC.replace(old, new)})
    with pytest.raises(ValueError, match=f"the rubric 'r.toml' cannot be used: .*{cause}"):
        check(tmp_path / "class/ada.py", rubric=tmp_path / "r.toml")
