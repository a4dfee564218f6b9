"""The seeds that marks are given with. A bot that knew one could foresee its opponent's throws."""

import hmac
import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

SECRET_BYTES = 16


def secret_file() -> Path:
    from rps_widgets.common.folders import data_folder  # Pyodide has no platformdirs

    return data_folder() / "grading-secret"


def secret_seed(*purpose: str) -> int:
    """Return 128 bits that are always the same for this purpose, on this computer.

    Feedback shows some of an opponent's throws, so each assignment needs a seed of its own.
    """
    digest = hmac.digest(computers_secret(), ascii(purpose).encode(), "sha256")
    return int.from_bytes(digest[:SECRET_BYTES])


def computers_secret() -> bytes:
    """Return the secret in the data folder. The first call makes it."""
    file = secret_file()
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError), open(file, "xb", opener=_for_owner_only) as new:
            new.write(secrets.token_hex(SECRET_BYTES).encode())
        secret = file.read_bytes().strip()
    except OSError as error:
        raise type(error)(
            f"the secret seed cannot be kept in {str(file)!r}: {error.strerror}. "
            "Set RPS_WIDGETS_DATA to a folder that you can write to"
        ) from error
    if not re.fullmatch(rb"[0-9a-f]{%d}" % (2 * SECRET_BYTES), secret):
        raise ValueError(f"the secret seed in {str(file)!r} is damaged: delete that file")
    return secret


def _for_owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
