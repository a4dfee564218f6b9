"""A link holds an assignment, and whoever made it may be a stranger."""

import pickle
import tomllib
import zlib
from base64 import urlsafe_b64encode
from random import Random

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps_widgets.common.toml_text import toml_text
from rps_widgets.grading.assignment import Assignment, default_assignment
from rps_widgets.workshop import link
from rps_widgets.workshop.screen import Workshop
from tests.screens import markup, tell, words

TASK = {"against": "cycle", "margin": 1, "points": 1}
TEXT = link.encode(default_assignment())


def with_checksum(content, version=1):
    body = f"{version}.{urlsafe_b64encode(zlib.compress(content)).decode().rstrip('=')}"
    return f"{body}.{zlib.crc32(body.encode()):08x}"


def link_to(files=None, **keys):
    rubric = toml_text({"task": [TASK], **keys}).encode()
    return with_checksum(msgspec.msgpack.encode({"rubric.toml": rubric, **(files or {})}))


@pytest.fixture
def screen():
    screen = Workshop(default_assignment())
    yield screen
    screen.close()


VALUES = st.recursive(
    st.text() | st.integers() | st.floats(allow_nan=False) | st.booleans() | st.datetimes(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@given(st.dictionaries(st.text(), VALUES, max_size=4))
def test_any_table_comes_back_from_its_toml(table):
    assert tomllib.loads(toml_text(table)) == table


def test_a_link_of_the_first_version_opens_for_ever():
    assignment = link.decode(
        "1.eNprXF1UmlSUmaxXkp-bc8QmM0XBVkGp3FiJiys6uiSxODs2lisxPTEzr7gEJJFcmZyT"
        "qsSVm1iUnpkHFDDkKsjPzCspBjMB4y0YZA.291588ab"
    )
    assert assignment.table == {"id": "w3", "task": [TASK]}


def test_a_link_outlasts_what_mail_does_to_it():
    for text in (TEXT, f"{TEXT}).", f"{TEXT[:70]}%20{TEXT[70:]}"):
        assert link.decode(text) == default_assignment()


def test_every_cut_and_every_changed_character_is_named():
    for end in range(len(TEXT)):
        with pytest.raises(ValueError, match="cut short"):
            link.decode(TEXT[:end])
        with pytest.raises(ValueError, match=r"damaged|cut short"):
            link.decode(TEXT[:end] + ("b" if TEXT[end] == "a" else "a") + TEXT[end + 1 :])


def test_an_assignment_too_large_for_a_link_gets_none():
    for content in (Random(1).randbytes(50_000), bytes(600_000)):
        with pytest.raises(ValueError, match="too large"):
            link.encode(Assignment(default_assignment().files | {"table.bin": content}))


BAD_LINKS = {
    "It is too large": "1." + "a" * 60_000,
    "It unpacks to over 500 kB": with_checksum(bytes(30_000_000)),
    "It holds no assignment": with_checksum(pickle.dumps(default_assignment())),
    "newer version": with_checksum(b"", version=2),
    "'../x.py' cannot be the name": link_to({"../x.py": b""}),
    "'/x.py' cannot be the name": link_to({"/x.py": b""}),
    "'a/b' cannot be the name": link_to({"a": b"", "a/b": b""}),
    "test_link.py', which is not among its files": link_to(starter="../test_link.py"),
    "'/bot.py', which is not among its files": link_to(task=[TASK | {"against": "/bot.py"}]),
    "'/me.png', which is not among its files": link_to(hands={"pictures": {"a": "/me.png"}}),
    "unknown field `secret`": link_to(secret=1),
    "cannot be used": link_to({"rubric.toml": b"a = " + b"[" * 9000}),
    "x.py": link_to({"x.py": b"-" * 90_000 + b"1"}, task=[TASK | {"against": "x.py"}]),
}


@pytest.mark.parametrize("cause", BAD_LINKS)
def test_a_bad_link_says_why_and_shows_no_other_homework(screen, cause):
    screen.visit(BAD_LINKS[cause])
    tell(screen, form="pupil", fields={"pupil": "Ada"})
    assert cause in words(screen)
    assert "Your name" not in words(screen)
    assert not screen._editor.pupil
    screen.visit(TEXT)
    assert "Your name" in words(screen)


def test_opening_a_link_runs_none_of_its_code_and_its_text_stays_text(screen, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')\ndef play(mine, theirs): return 'rock'"
    task = TASK | {"against": "<i>.py", "hint": "<i>"}
    files = {"<i>.py": code.encode()}
    screen.visit(link_to(files, title="<i>", description="<i>", starter="<i>.py", task=[task]))
    assert screen._editor.starter == code
    assert "<i>" not in markup(screen)
    assert not (tmp_path / "ran").exists()


def test_a_link_cannot_claim_the_work_on_the_sites_own_assignment(screen):
    own = screen._editor.assignment
    tell(screen, form="pupil", fields={"pupil": "Ada"})
    screen.visit(link_to(id=own))
    assert screen._editor.assignment != own
    assert not screen._editor.pupil
    screen.visit("")
    assert screen._editor.assignment == own
