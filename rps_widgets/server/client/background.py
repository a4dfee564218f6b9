"""What a kernel runs beside its cells: an event loop, and perhaps a table server."""

import asyncio
import os
import subprocess
import sys
import threading
from functools import cache

# The dashboard sets this variable for its kernels. A browser cannot influence it.
DASHBOARDS_TABLES = "RPS_WIDGETS_TABLES"

# This holds the servers that we started, by address. A server stops if its pipe is closed.
_embedded: dict[str, subprocess.Popen[str]] = {}


@cache
def loop() -> asyncio.AbstractEventLoop:
    """Return an event loop on its own thread. The kernel's loop is blocked while a cell runs."""
    new_loop = asyncio.new_event_loop()
    threading.Thread(target=new_loop.run_forever, name="rps-online", daemon=True).start()
    return new_loop


def is_on_a_dashboard() -> bool:
    return bool(os.environ.get(DASHBOARDS_TABLES))


def local_server() -> str:
    """Return the address of the dashboard's table server, or else of one for this kernel."""
    if is_on_a_dashboard():
        return os.environ[DASHBOARDS_TABLES]
    running = [address for address, process in _embedded.items() if process.poll() is None]
    return running[0] if running else _start_server()


def _start_server() -> str:
    # With -P, a student's `random.py` in the notebook's folder is not imported by mistake.
    command = [sys.executable, "-P", "-m", "rps_widgets.online.app"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    assert process.stdout
    answer = process.stdout.readline().strip()
    if not answer.isdecimal():
        process.communicate()
        raise ConnectionError(f"the table server did not start: {answer or 'see the kernel log'}")
    address = f"http://127.0.0.1:{answer}"
    _embedded[address] = process
    return address
