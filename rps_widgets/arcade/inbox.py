"""Messages from the Contact page: one JSON object a line, in the host's data folder."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from rps_widgets.common.folders import data_folder
from rps_widgets.common.text import printable

VERSION = 1
MAX_BYTES = 20_000_000


class Field(NamedTuple):
    caption: str
    max_length: int


FIELDS = {
    "first_name": Field("First name", 60),
    "last_name": Field("Last name", 60),
    "email": Field("Email", 254),
    "message": Field("Message", 4000),
}

EMAIL = re.compile(r"[^@\s]+@[^@\s.]+(\.[^@\s.]+)+")


def path() -> Path:
    return data_folder() / "inbox.jsonl"


def has_reader() -> bool:
    """Return whether anyone can read the inbox. Binder throws its disk away after each visit."""
    on_binder = any(name.startswith("BINDER_") for name in os.environ)
    return not on_binder and os.environ.get("RPS_WIDGETS_INBOX", "").strip().lower() != "off"


def tidy(form: Mapping[str, str]) -> dict[str, str]:
    return {name: form.get(name, "").replace("\r\n", "\n").strip() for name in FIELDS}


def problems(letter: Mapping[str, str]) -> dict[str, str]:
    """Return what is wrong with each field that has something wrong."""
    found = {}
    for name, (caption, max_length) in FIELDS.items():
        if not letter[name]:
            found[name] = f"{caption} is empty."
        elif len(letter[name]) > max_length:
            found[name] = f"{caption} is too long: the limit is {max_length:,} characters."
        elif name == "email" and not EMAIL.fullmatch(letter[name]):
            found[name] = "Email should look like name@example.org."
    return found


def deliver(letter: Mapping[str, str]) -> None:
    """Add a letter to the inbox, or raise `OSError`."""
    record = {"version": VERSION, "sent": datetime.now(UTC).isoformat(timespec="seconds"), **letter}
    path().parent.mkdir(parents=True, exist_ok=True)
    with open(path(), "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        if file.tell() > MAX_BYTES:
            raise OSError(0, "the inbox is full")
        # One appending write, since visitors are separate processes. The line break comes
        # first, so that a line which a crash cut short cannot spoil this one.
        file.write(f"\n{json.dumps(record)}".encode())
        file.flush()
        os.fsync(file.fileno())


def printed() -> Iterator[str]:
    """Yield each letter, oldest first, as text that is safe in a terminal."""
    lines = path().read_bytes().splitlines() if path().exists() else []
    for number, line in enumerate(lines, start=1):
        if line.strip():
            try:
                yield _as_text(json.loads(line))
            except (ValueError, KeyError, TypeError, AttributeError):
                yield f"Line {number} is damaged: {printable(line.decode(errors='replace'))}"


def _as_text(letter: dict[str, str]) -> str:
    sender = printable("{sent}  {first_name} {last_name} <{email}>".format_map(letter))
    # The lines are indented, so that a message cannot imitate the header of another.
    return "\n    ".join([sender, *map(printable, letter["message"].split("\n"))])
