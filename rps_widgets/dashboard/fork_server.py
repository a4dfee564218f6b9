"""Imports all that a kernel needs, and then copies itself into a kernel for each visitor.

The copies share most of their memory. All that this process gets for a visitor is a lifeline: a
connection to the dashboard that only the copy reads. So no kernel inherits anything of another.
"""

import gc
import os
import signal
import socket
import threading
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection

import numpy.random
from ipykernel.kernelapp import IPKernelApp
from traitlets.config import Config

from rps_widgets import Arcade

# Each kernel would otherwise import these for itself.
LATE_IMPORTS = (
    "ipykernel.debugger",
    "IPython.core.completerlib",
    "IPython.core.debugger",
    "IPython.core.oinspect",
    "IPython.extensions.storemagic",
    "rps_widgets.bots.champion",
    "tornado.platform.asyncio",
)


class ForkedKernelApp(IPKernelApp):
    def parse_command_line(self, argv: object = None) -> None:
        """There is none. Only building the parser would cost each kernel 3 MB."""


def main() -> None:
    for name in LATE_IMPORTS:
        import_module(name)
    Arcade().close()  # this imports its parts, and reads its styles and pictures
    app = ForkedKernelApp.instance(
        config=Config(HistoryManager={"enabled": False}),  # all kernels would share its file
        extra_extensions=["ipywidgets"],  # it was imported with no kernel to register with
        parent_handle=1,  # a kernel watches its lifeline, and not its parent
        capture_fd_output=False,  # that takes two threads, and the page shows no output
    )
    # ipykernel 6 would warn in each kernel that it has no debugger.
    app.log.addFilter(lambda record: "debugpy_stream undefined" not in str(record.msg))
    gc.collect()
    gc.freeze()  # a kernel's collections would otherwise copy all the memory that it shares
    if lifeline := fork_on_request():
        run_kernel(app, lifeline)


def fork_on_request() -> Connection | None:
    """Return its lifeline in each copy. In the original, return when the dashboard has gone."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # a kernel that ends then leaves no zombie
    with socket.socket(fileno=os.dup(0)) as dashboard:
        while files := socket.recv_fds(dashboard, 1, 1)[1]:
            if os.fork() == 0:
                return Connection(files[0])
            os.close(files[0])
    with suppress(ChildProcessError):
        os.wait()  # with SIGCHLD ignored, this waits for every kernel
    return None


def run_kernel(app: IPKernelApp, lifeline: Connection) -> None:
    os.setsid()  # whatever the kernel starts can then be ended with it
    os.set_inheritable(lifeline.fileno(), False)
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)  # the standard input was the fork server's socket
    os.close(nothing)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    numpy.random.seed()  # Python does the same for `random` by itself
    try:
        lifeline.send(os.getpid())
        app.connection_file, folder, environment = lifeline.recv()
    except (EOFError, ConnectionError):  # the dashboard has gone
        return
    threading.Thread(target=end_with_dashboard, args=[lifeline], daemon=True).start()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    app.initialize()
    app.start()


def end_with_dashboard(lifeline: Connection) -> None:
    lifeline.poll(timeout=None)
    os.killpg(0, signal.SIGKILL)
