"""Whatever one student's archives and file names are, they cost only that student's mark."""

import gzip
import io
import os
import sys
import tarfile
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps_widgets import grade
from rps_widgets.course.downloads import file_names, unpacking
from rps_widgets.course.downloads.file_names import restore_folder
from rps_widgets.grading.rubric import read_rubric
from rps_widgets.runner.backends import limited_reading
from rps_widgets.runner.confined import allowance
from tests.grading.files import ROCK, RUBRIC, notes, points, zipped
from tests.runner.files import PAPER, write


def tarred(files, compress=gzip.compress):
    """Return a tar of these files. In place of its content, a file may have its header's fields."""
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, dict):
                for field, value in content.items():
                    setattr(info, field, value)
                archive.addfile(info)
            else:
                data = content.encode() if isinstance(content, str) else content
                info.size = len(data)
                archive.addfile(info, io.BytesIO(data))
    return compress(file.getvalue())


def restored(folder, files):
    """Return the doubts about a hand-in, and the files that unpacking has added to it."""
    _, failed = restore_folder(write(folder, files))
    found = {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}
    return failed, found - files.keys()


@pytest.fixture
def reader():
    with limited_reading(read_rubric(None).settings):
        yield


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(file_names, "MAX_FOLDER_MB", 1)
    monkeypatch.setattr(file_names, "MAX_FILES", 60)
    monkeypatch.setattr(unpacking, "MAX_DOWNLOAD_MB", 2)


def test_ten_students_archives_take_nothing_from_the_class(graded, small_limits):
    bomb = zipped({f"{n}.zip": zipped({"zeros": bytes(900_000)}) for n in range(51)})
    marks = graded({f"s{n}.zip": bomb for n in range(10)} | {"zoe.zip": zipped({"bot.py": PAPER})})
    assert points(marks) == {f"s{n}": None for n in range(10)} | {"zoe": 2.5}
    assert "inside s3.zip were not unpacked: the limit is 60 files or 1 MB" in notes(marks)["s3"]


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_archives_that_overrun_the_budget_together_go(tmp_path, small_limits, reader, pack):
    ending = "zip" if pack is zipped else "tgz"
    inner = {f"{n}.{ending}": pack({"zeros": bytes(400_000)}) for n in range(3)}
    failed, added = restored(tmp_path, {"hw.zip": zipped(inner | {"bot.py": PAPER})})
    assert added == {f"hw_zip/{name}" for name in (*inner, "bot.py")}
    assert [note[:26] for note in failed] == ["The archives inside hw.zip"]


def test_one_archive_of_too_much_data_leaves_the_bots_archive_alone(tmp_path, small_limits):
    inner = {"a.zip": zipped({"zeros": bytes(2 * 10**6)}), "b.zip": zipped({"bot.py": PAPER})}
    failed, added = restored(tmp_path, {"hw.zip": zipped(inner)})
    assert "hw_zip/b_zip/bot.py" in added
    assert failed == ["a.zip was not unpacked: it holds over 60 files or 1 MB, mostly in zeros."]


def test_a_tar_is_marked_as_a_zip_is_and_other_archives_are_named(graded):
    marks = graded(
        {
            "ada_1_10_hw.tar.gz": tarred({"./hw/bot.py": PAPER, "./hw/._bot.py": "\0"}),
            "bob_2_20_HW.TGZ": tarred({"hw.zip": zipped({"bot.py": PAPER})}),
            "cy_3_30_hw.tar.gz": tarred({"bot.py": ROCK}),
            "cy_3_31_hw-1.tar.gz": tarred({"bot.py": PAPER}, compress=bytes),
            "dee_4_40_hw.tar": tarred({"bot.py": PAPER}),
            "eve_5_50_hw.rar": "Rar!",
            "fay_6_60_hw.7z": "7z",
        }
    )
    assert points(marks) == dict.fromkeys("1234", 2.5) | {"5": None, "6": None}
    assert "hw.rar was not unpacked: only .zip, .tar and .tar.gz are supported" in notes(marks)["5"]
    assert "hw.7z was not unpacked" in notes(marks)["6"]


def test_a_tars_links_and_names_lead_nowhere(tmp_path):
    files = {
        "up": {"type": tarfile.SYMTYPE, "linkname": ".."},
        "up/through.py": ROCK,
        "hard.py": {"type": tarfile.LNKTYPE, "linkname": "up/through.py"},
        "../../out.py": ROCK,
        str(tmp_path / "absolute.py"): ROCK,
    }
    failed, added = restored(tmp_path, {"a/hw.tar.gz": tarred(files)})
    assert added == {"a/hw_tar/up/through.py"}
    whys = [note.rpartition(": ")[2] for note in failed]
    assert whys == ["it is a link."] * 2 + ["its path points outside the archive."] * 2


def with_a_false_size(method):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        archive.writestr("zeros", bytes(10**7))
        archive.getinfo("zeros").file_size = 10
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("hidden.tgz", lambda: tarred({".zeros": bytes(4 * 10**6), "bot.py": PAPER})),
        ("header.tgz", lambda: tarred({"a": {"pax_headers": {"comment": "x" * 10**7}}})),
        ("folders.tgz", lambda: tarred({f"{n}": {"type": tarfile.DIRTYPE} for n in range(1000)})),
        ("listing.zip", lambda: zipped({f".{n:01000}": "" for n in range(500)})),
        ("bzip2.zip", lambda: with_a_false_size(zipfile.ZIP_BZIP2)),
        ("cut.tgz", lambda: tarred({"bot.py": PAPER})[:-6]),
    ],
)
def test_a_refused_archive_costs_the_teachers_process_no_memory(
    tmp_path, small_limits, reader, name, make
):
    files = {name: make()}
    tracemalloc.start()
    failed, added = restored(tmp_path, files)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (len(failed), added) == (1, set())
    assert failed[0].startswith(f"{name} was not unpacked")
    assert peak < 5 * 10**6


def test_a_bomb_is_ended_and_the_next_student_is_marked(graded, monkeypatch):
    monkeypatch.setattr(allowance, "MAX_MEMORY_MB", 150)
    header = tarfile.TarInfo("a")
    header.type, header.size = tarfile.XHDTYPE, 10**9
    bomb = gzip.compress(header.tobuf()) + gzip.compress(bytes(10**7)) * 100
    files = {"al_1_10_a.tgz": bomb, "al_1_11_b.tgz": bomb, "bo_2_20_a.tgz": tarred({"a.py": PAPER})}
    marks = graded(files)
    assert points(marks) == {"1": None, "2": 2.5}
    assert "a.tgz was not unpacked: reading it took over 150 MB of memory" in notes(marks)["1"]
    assert "b.tgz was not unpacked: the archives before it have used up" in notes(marks)["1"]


def test_a_download_has_more_time_than_a_bot_has_for_loading(tmp_path, monkeypatch, reader):
    limits = []
    monkeypatch.setattr(allowance.Allowance, "exceeded", lambda self: None)
    monkeypatch.setattr(allowance.Allowance, "begin", lambda self, seconds: limits.append(seconds))
    write(tmp_path, {"all.zip": zipped({"bot.py": PAPER})})
    unpacking.unpack(tmp_path / "all.zip", tmp_path / "all", unpacking.download_budget())
    assert limits[-1] == 700


@given(st.sampled_from(["hw.zip", "hw.tar", "hw.tgz"]), st.integers(0, 2000), st.binary(max_size=4))
def test_a_damaged_archive_is_unpacked_or_named(tmp_path_factory, name, place, noise):
    pack = {"hw.zip": zipped, "hw.tgz": tarred, "hw.tar": lambda files: tarred(files, bytes)}[name]
    whole = pack({"bot.py": PAPER, "data/é.txt": "1"})
    place %= len(whole)
    damaged = whole[:place] + noise + whole[place + len(noise) :]
    failed, added = restored(tmp_path_factory.mktemp("hand-in"), {name: damaged})
    assert added or name in failed[0]


ODD_NAMES = [
    "a/" * 400 + "b",
    "é" * 200,
    "x" * 250,
    "(1).py",
    'a?"*.txt',
    "ab:c",
    "b. ",
    " ",
]


@pytest.mark.parametrize(
    ("prefix", "names"),
    [("x_{}_10_", ["..", "nul", "con-1.txt"]), ("X_{}_assignsubmission_file_", [".", ".."])],
    ids=["canvas", "moodle"],
)
def test_no_file_name_stops_the_class(graded, tmp_path, prefix, names):
    odd = dict.fromkeys([*ODD_NAMES, "nul", "d", "d/e", "f/g", "f"], "1")
    inner = odd | {"\udcff": "", "é\0": ""}
    own = zipped(odd | {"bot.py": PAPER, "in.tgz": tarred(inner)})
    files = {prefix.format(1) + name: "1" for name in (*ODD_NAMES, *names)}
    files |= {f"{prefix.format(2)}a.zip": own, f"{prefix.format(3)}a.py": PAPER}
    marks = graded(files)
    assert points(marks) == {"1": 0, "2": 2.5, "3": 2.5}
    marks.save(tmp_path / "out")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_no_file_name_in_a_folder_stops_the_class(tmp_path):
    files = {os.fsdecode(b"Zo\xeb.py"): PAPER, "x" * 255: PAPER, "al/" + "a/" * 600 + "b": ""}
    write(tmp_path, {"rubric.toml": RUBRIC})
    marks = grade(write(tmp_path / "class", files), rubric=tmp_path / "rubric.toml")
    marks.save(tmp_path / "out")
    assert points(marks) == {"Zo\ufffd": 2.5}
    assert "Files passed over: 2" in repr(marks)


def test_a_download_that_is_too_large_names_who_fills_it(graded, small_limits):
    files = {f"class/ada/data{n}": bytes(800_000) for n in range(3)} | {"class/bob/bot.py": PAPER}
    with pytest.raises(ValueError, match=r"over 100,000 files or 2 MB, mostly in class/ada$"):
        graded(files)
