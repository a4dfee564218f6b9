"""The output folder changes whole or not at all, and loses nothing of the teacher's."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from rps_widgets.common.signals import STOP_SIGNALS
from rps_widgets.grading.output_folder import check_target, replace_results
from tests.runner.files import PAPER, write
from tests.support import ROOT

FILES = "marks.csv", "gradebook.csv", "feedback.zip", "summary.html"
OLD = dict.fromkeys(FILES, b"old")
NEW = {name: b"new" for name in FILES if name != "gradebook.csv"}


def contents(folder):
    """Return the first line of everything in a folder but the record, hidden or not."""
    others = (file for file in folder.iterdir() if file.name != "rps-grading.json")
    return {file.name: file.is_file() and file.read_bytes().split(b"\n")[0] for file in others}


def test_an_earlier_runs_gradebook_goes_and_the_teachers_files_stay(graded, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "out", {"notes.txt": "mine"}))
    graded({"ada.py": PAPER}, gradebook=b"Name,Grade\nada,\n").save(".")
    assert contents(Path()).keys() == {*FILES, "notes.txt"}
    graded({"bob.py": PAPER}).save(".")
    assert contents(Path()).keys() == {*NEW, "notes.txt"}


def test_the_teachers_own_gradebook_stays_until_its_name_is_needed(tmp_path, caplog):
    write(tmp_path, {"gradebook.csv": "mine", "gradebook-old-1.csv": "older"})
    before = contents(tmp_path)
    for _ in range(2):
        replace_results(tmp_path, NEW)
        assert (contents(tmp_path), caplog.text) == (before | NEW, "")
    replace_results(tmp_path, OLD)
    assert contents(tmp_path) == before | OLD | {"gradebook-old-2.csv": b"mine"}
    assert "gradebook-old-2.csv" in caplog.text


@pytest.mark.parametrize("name", ["gradebook", "marks"])
def test_a_result_that_the_teacher_has_edited_is_kept_under_another_name(tmp_path, caplog, name):
    replace_results(tmp_path, OLD)
    replace_results(write(tmp_path, {f"{name}.csv": "edited"}), NEW)
    assert contents(tmp_path) == NEW | {f"{name}-old-1.csv": b"edited"}
    assert f"{name}-old-1.csv" in caplog.text


def test_results_without_checksums_are_all_set_aside(tmp_path):
    replace_results(write(tmp_path, OLD), NEW)
    assert contents(tmp_path) == NEW | {name.replace(".", "-old-1."): b"old" for name in FILES}


@pytest.mark.parametrize(("step", "calls"), [((os, "fsync"), 4), ((Path, "replace"), 9)])
def test_a_failure_at_any_step_changes_nothing(tmp_path, monkeypatch, step, calls):
    replace_results(tmp_path, OLD)
    before, real = contents(write(tmp_path, {"marks.csv": "edited"})), getattr(*step)
    for failing in range(calls):
        counter = iter(range(100))

        def fail_once(*arguments, counter=counter, failing=failing):
            if next(counter) == failing:
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*arguments)

        monkeypatch.setattr(*step, fail_once)
        with pytest.raises(OSError, match=r"nothing was saved in .*: No space left"):
            replace_results(tmp_path, NEW)
        assert contents(tmp_path) == before


def test_a_failure_leaves_no_new_folder(tmp_path):
    with pytest.raises(OSError, match="nothing was saved"):
        replace_results(tmp_path / "a" / "b", NEW | {"x" * 300: b""})
    assert contents(tmp_path) == {}


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks an open file")
def test_a_file_that_is_open_is_named_and_nothing_changes(tmp_path):
    replace_results(tmp_path, OLD)
    with (tmp_path / "gradebook.csv").open(), pytest.raises(OSError, match=r"gradebook\.csv is op"):
        replace_results(tmp_path, NEW)
    assert contents(tmp_path) == OLD


def test_a_folder_with_a_results_name_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"'marks\.csv' is a folder"):
        check_target(write(tmp_path, {"marks.csv/mine.txt": ""}), [])


SIGNALLED = """
import pathlib, signal, sys
from rps_widgets.grading.output_folder import replace_results
signal.signal({0}, signal.default_int_handler if {0} == signal.SIGINT else signal.SIG_DFL)
replace = pathlib.Path.replace
pathlib.Path.replace = lambda *paths: (replace(*paths), signal.raise_signal({0}))
replace_results(pathlib.Path(sys.argv[1]), {1})
print("not stopped")
"""


@pytest.mark.parametrize("number", STOP_SIGNALS, ids=lambda number: signal.Signals(number).name)
def test_a_signal_waits_until_the_folder_is_whole(tmp_path, number):
    replace_results(tmp_path, OLD)
    arguments = [sys.executable, "-c", SIGNALLED.format(int(number), NEW), tmp_path]
    assert subprocess.run(arguments, cwd=ROOT, capture_output=True).stdout == b""
    assert contents(tmp_path) == NEW
