"""Voila, set up to serve our notebook and the tables, and nothing else."""

import asyncio
import errno
import logging
import os
import re
import shutil
import signal
import sys
import threading
import warnings
import webbrowser
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

from jupyter_server.auth import IdentityProvider, User
from jupyterlab_server.config import get_federated_extensions
from tornado.ioloop import IOLoop
from traitlets import default
from traitlets.config import Config
from voila.app import Voila
from voila.utils import get_page_config

from rps_widgets.dashboard import kernels
from rps_widgets.dashboard.adapters.voila_loader import needed_chunks
from rps_widgets.dashboard.adapters.voila_routes import Route, needed_routes
from rps_widgets.dashboard.bundle import Bundle, BundleHandler
from rps_widgets.dashboard.capacity import Capacity
from rps_widgets.dashboard.handlers import (
    NotFoundHandler,
    PageHandler,
    PlainErrors,
    ShutdownHandler,
)
from rps_widgets.dashboard.kernel_socket import KernelSocket
from rps_widgets.dashboard.page import render_page
from rps_widgets.dashboard.provisioner import ForkServer
from rps_widgets.online.app import TableServer, collect_garbage_rarely
from rps_widgets.server import event_loop, open_files
from rps_widgets.server.http_server import BoundedServer
from rps_widgets.server.limits import Limits

log = logging.getLogger("rps_widgets")

LOG_LEVEL = logging.WARNING  # at INFO, Voila logs every kernel that starts or ends

# The page's extensions, by the version of ipywidgets. Voila would go by the version of JupyterLab's
# extension instead, which on Colab does not match.
EXTENSIONS = {
    "7": ("anywidget", "@voila-dashboards/widgets-manager7"),
    "8": ("@jupyter-widgets/jupyterlab-manager", "anywidget", "@voila-dashboards/widgets-manager8"),
}

# The page has no formulas. Voila asks for MathJax all the same, and gets one that does nothing.
NO_MATHJAX = (
    "data:text/javascript,"
    "MathJax={Hub:{Config(){},Configured(){},Queue(){},Register:{StartupHook(){}}}}//"
)


def app_notebook() -> Path:
    """Return the copy of `notebooks/app.ipynb` that was installed with the package."""
    files = metadata.files("rps_widgets") or []
    return next(Path(str(file.locate())).resolve() for file in files if file.name == "app.ipynb")


class AnonymousIdentity(IdentityProvider):
    """Lets everybody in without a cookie, which a restarted server would log as invalid."""

    def get_user(self, handler: Any) -> User:
        return User("visitor")


class Dashboard(Voila):  # type: ignore[misc]  # Voila has no types
    tables: TableServer
    capacity: Capacity
    fork_server: ForkServer | None
    port: int

    @default("config_file_paths")
    def _config_file_paths_default(self) -> list[str]:
        return []  # Voila would run a `voila.py` that happens to lie in the current folder

    def init_settings(self) -> dict[str, Any]:
        settings: dict[str, Any] = super().init_settings()
        return settings | {
            "compress_response": True,
            "websocket_compression_options": {},
            "default_handler_class": NotFoundHandler,
            # Requests are not logged, so that visitors' bad requests do not fill the host's log.
            "log_function": lambda _handler: None,
        }

    def init_handlers(self) -> list[Any]:
        """Return the routes that our page needs. Any other path is a 404."""
        routes = needed_routes(super().init_handlers(), KernelSocket, ShutdownHandler)
        page = IOLoop.current().run_sync(lambda: render_page(self, self.page_config()))
        routes.append(("/", PageHandler, {"page": page}))
        routes.append((re.escape(self.bundle.path), BundleHandler, {"bundle": self.bundle}))
        return [*self.tables.routes(), *map(with_plain_errors, routes)]

    def listen(self) -> None:
        """Serve until told to stop. Voila's own method has no limits on its connections."""
        self.ioloop = IOLoop.current()
        # Ctrl-C stops the loop as SIGTERM does, since its exception could cut a launch in two.
        signal.signal(signal.SIGINT, signal.getsignal(signal.SIGTERM))
        try:
            self._bind(BoundedServer(self.app, self.capacity.http_connections))
            self.ioloop.add_callback(self.tables.start, self.ip, self.port)
            print(f"The arcade is open at {self.own_address}/", flush=True)
            # The browser is opened on a thread, because a text-mode browser would block.
            if self.open_browser:
                threading.Thread(target=webbrowser.open, args=[self.own_address]).start()
            self.ioloop.start()
        finally:
            self.stop()

    def _bind(self, server: BoundedServer) -> None:
        for port in self.random_ports(self.port, self.port_retries + 1):
            try:
                server.listen(port, self.ip, backlog=1024)
            except OSError as error:
                if error.errno not in (errno.EADDRINUSE, errno.EACCES) or not self.port_retries:
                    raise
            else:
                self.port = port
                return
        raise OSError(f"no port near {self.port} is free")

    @cached_property
    def extensions(self) -> dict[str, Any]:
        installed = get_federated_extensions(self.labextensions_path)
        major = metadata.version("ipywidgets").partition(".")[0]
        return {name: installed[name] for name in EXTENSIONS[major]}

    @cached_property
    def bundle(self) -> Bundle:
        static = next(path for path in map(Path, self.static_paths) if (path / "voila.js").exists())
        entries = {
            name: Path(extension["ext_path"], extension["jupyterlab"]["_build"]["load"])
            for name, extension in self.extensions.items()
        }
        return Bundle(needed_chunks(static, entries))

    def page_config(self) -> dict[str, Any]:
        config: dict[str, Any] = get_page_config(
            self.base_url, self.app.settings, self.log, self.voila_configuration
        )
        return config | {
            "bundle": self.bundle.path,
            "federated_extensions": [
                {"name": name, **extension["jupyterlab"]["_build"]}
                for name, extension in self.extensions.items()
            ],
            "jupyterLabTheme": self.voila_configuration.theme,
            "fullMathjaxUrl": NO_MATHJAX,
            "mathjaxConfig": "",
        }

    @property
    def own_address(self) -> str:
        host = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(self.ip, str(self.ip))
        host = f"[{host}]" if ":" in host else host
        return f"http://{host}:{self.port}"

    def stop(self) -> None:
        """Kill the kernels, and then remove their files.

        Voila's method removes the files first, so a kernel that is starting falls back to TCP.
        """
        self.ioloop.run_sync(self.kernel_manager.kill_all)
        if self.fork_server:
            self.fork_server.stop()
        self.tables.stop()
        shutil.rmtree(self.connection_dir)


def with_plain_errors(route: Route) -> Route:
    path, handler, *options = route
    return path, type(handler.__name__, (PlainErrors, handler), {}), *options


def fitting_capacity(max_visitors: int) -> Capacity:
    """Return what the dashboard can really hold, and warn if that is less than was asked for."""
    wanted = Capacity(max_visitors)
    capacity = wanted.within(open_files.reserve(wanted.files))
    if capacity.visitors < max_visitors:
        log.warning(
            "This system's limit on open files leaves room for %d visitors, not %d. "
            "Raise it with `ulimit -n`.",
            capacity.visitors,
            max_visitors,
        )
    return capacity


def is_worth_logging(record: logging.LogRecord) -> bool:
    """Return False for pyzmq's warning about a message that arrived after its tab closed."""
    return not str(record.msg).startswith("Got events for closed stream")


def settings() -> Config:
    config = kernels.settings()
    config.Voila.identity_provider_class = AnonymousIdentity
    config.Application.log_level = LOG_LEVEL
    config.VoilaConfiguration.template = "rps"
    return config


def serve(
    ip: str,
    port: int,
    open_browser: bool,
    find_free_port: bool,
    database: str | None,
    max_visitors: int,
) -> None:
    """Serve the dashboard until the process is told to stop."""
    # A new jupyter_events finds fault with an old jupyter_server, but the two work together.
    warnings.filterwarnings("ignore", "The `version` property of an event schema")
    # With ipykernel 6, the server and each kernel would warn about a debugger that nobody uses.
    os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"
    dashboard = Dashboard(config=settings(), ip=ip, port=port, open_browser=open_browser)
    if not find_free_port:
        dashboard.port_retries = 0
    dashboard.initialize([str(app_notebook())])
    asyncio.set_event_loop(event_loop.new())
    dashboard.capacity = fitting_capacity(max_visitors)
    dashboard.tables = TableServer(
        database, Limits(connections=dashboard.capacity.table_connections)
    )
    # Windows cannot fork, and on macOS the system's own libraries can crash after a fork.
    dashboard.fork_server = ForkServer() if sys.platform == "linux" else None
    logging.getLogger("tornado.general").addFilter(is_worth_logging)
    collect_garbage_rarely()
    dashboard.start()
