"""Finds out which system a gradebook is from."""

from pathlib import Path

from rps_widgets.grading.gradebook.book import Gradebook


def read_gradebook(path: Path, title: str, column: str | None, assignment: str) -> Gradebook:
    return Gradebook(path, title, column, assignment)
