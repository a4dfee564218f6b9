"""Makes the files that students hand in."""

import json
import textwrap

PAPER = "def play(mine, theirs):\n    return 'paper'\n"


def bot(body, head=""):
    """Return a file with `head` on line 1, and `body` from line 3 on."""
    return f"{head}\ndef play(mine, theirs):\n    " + body.replace("\n", "\n    ")


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": code}).encode()


def write(folder, files):
    """Write files, given by their paths within `folder`, and return the folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        data = textwrap.dedent(content).encode() if isinstance(content, str) else content
        (folder / name).write_bytes(data)
    return folder
