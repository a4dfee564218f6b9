"""Makes downloads and rubrics, and reads what grading has saved."""

import io
import zipfile

RUBRIC = '[[task]]\nagainst = "constant"\nmargin = 900\npoints = 2.5\n'
SECRET = {"grading-secret": "0123456789abcdef" * 2}
ROCK = "def play(mine, theirs):\n    return 'rock'\n"


def tasks(*lines, head=""):
    """Return a rubric with one point for each pair of an opponent and a margin."""
    parts = (f'[[task]]\nagainst = "{name}"\nmargin = {line}\npoints = 1\n' for name, line in lines)
    return f"{head}\n{''.join(parts)}"


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def points(marks):
    return {row.id: row.points for row in marks.rows}


def notes(marks):
    return {row.id: row.note for row in marks.rows}


def feedback(marks, folder):
    marks.save(folder)
    with zipfile.ZipFile(folder / "feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}
