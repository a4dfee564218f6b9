"""Proves that a sandbox holds before anybody else's code runs in it, with a bot that tries it."""

import os

from rps_widgets.common.signals import temporary_folder
from rps_widgets.runner.interface import Runner
from rps_widgets.runner.records import Cell, Entrant, Fixture, Sandbox

NO_SANDBOX = "To run it with all your rights instead, pass sandbox=False or --no-sandbox."
HELD = "all was refused"
# These reach past Python, since the audit hook would refuse them even where no sandbox does.
KERNEL_ATTEMPTS = """
    import ctypes, os, socket
    libc, path = ctypes.CDLL(None), os.fsencode(FILE)
    attempts = {
        "read a file": lambda: libc.open(path, os.O_RDONLY) >= 0,
        "change a file": lambda: libc.open(path, os.O_WRONLY) >= 0,
        "lock a file": lambda: libc.chmod(path, 0) == 0 and not os.stat(path).st_mode & 0o777,
        "open a socket": lambda: libc.socket(socket.AF_INET, socket.SOCK_DGRAM, 0) >= 0,
        "signal a program": lambda: libc.kill(PID, 0) == 0,
    }
"""
# Python is given no handle on Deno, so `deno-worker.js` tries Deno's own permissions as it starts.
# On the site, `bot-worker.js` tries the network.
PORTABLE_ATTEMPTS = """
    import os
    attempts = {"see a file": lambda: os.path.exists(FILE)}
"""
# It answers by failing to load, so that no throws are played.
SCRIPT = """
FILE, PID = {file!a}, {pid}
def succeeds(attempt):
    try:
        return attempt()
    except Exception:
        return False
def verdict():{attempts}
    done = [name for name, attempt in attempts.items() if succeeds(attempt)]
    raise RuntimeError("a test bot could " + ", ".join(done) if done else {held!r})
play = verdict()
"""
# A runner keeps a process for each name, and no entrant's name has a tab.
PROOF, OPPONENT = "\tproof", "\topponent"


class SandboxError(OSError):
    """There is no working sandbox. The message says what to do."""

    @classmethod
    def because(cls, cause: str) -> "SandboxError":
        return cls(f"Other people's code is not run without a sandbox.\n{cause}\n{NO_SANDBOX}")


def prove(runner: Runner, sandbox: Sandbox) -> None:
    """Raise `SandboxError` unless the runner keeps a bot from a file that is made for it here."""
    try:
        verdict = _verdict(runner, PORTABLE_ATTEMPTS if sandbox == "wasm" else KERNEL_ATTEMPTS)
    except (OSError, RuntimeError, ValueError) as error:
        verdict = str(error).strip()[-500:]
    if verdict == f"RuntimeError ({HELD})":
        return
    remedy = 'In the project folder, run: pip install ".[teach]"'
    if sandbox == "wasm":
        cause = f"The portable sandbox failed its test: {verdict}.\n{remedy} --force-reinstall"
    else:
        then = 'Then choose the portable one, with sandbox="wasm" or --sandbox wasm.'
        cause = f"Linux's sandbox failed its test: {verdict}.\n{remedy}\n{then}"
    raise SandboxError.because(cause)


def _verdict(runner: Runner, attempts: str) -> str:
    with temporary_folder() as folder:
        (file := folder / "gradebook.txt").touch()
        source = SCRIPT.format(file=str(file), pid=os.getpid(), attempts=attempts, held=HELD)
        cell = Cell("proof.py", source, statements=(0, 1, 2, 3))
        entrants = {
            PROOF: Entrant(PROOF, cell.label, cells=(cell,), bot="play", path=cell.label),
            OPPONENT: Entrant(OPPONENT, "constant", built_in="constant"),
        }
        (report,) = runner.play(entrants, [Fixture(PROOF, OPPONENT, 0)], lambda _: None)
    return report.causes[PROOF].cause if report.causes else "the test bot gave no answer"
