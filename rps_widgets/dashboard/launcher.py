"""Voila, set up to serve our notebook and the tables, and nothing else."""

import re
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

from jupyterlab_server.config import get_federated_extensions
from tornado.ioloop import IOLoop
from tornado.web import RequestHandler
from traitlets import default
from traitlets.config import Config
from voila.app import Voila
from voila.tornado.handler import TornadoVoilaHandler
from voila.tornado.kernel_websocket_handler import VoilaKernelWebsocketHandler

from rps_widgets.dashboard import kernels
from rps_widgets.dashboard.bundle import EXTENSIONS, Bundle, BundleHandler
from rps_widgets.dashboard.kernels import KernelLine
from rps_widgets.online.server.app import TableServer, collect_garbage_rarely

# The page has no formulas. Voila asks for MathJax all the same, and gets one that does nothing.
NO_MATHJAX = (
    "data:text/javascript,"
    "MathJax={Hub:{Config(){},Configured(){},Queue(){},Register:{StartupHook(){}}}}//"
)


def app_notebook() -> Path:
    """Return the copy of `notebooks/app.ipynb` that was installed with the package."""
    files = metadata.files("rps_widgets") or []
    return next(Path(str(file.locate())).resolve() for file in files if file.name == "app.ipynb")


def refuse(handler: RequestHandler, status: int, template: str) -> None:
    handler.set_status(status)
    handler.finish(handler.settings["voila_jinja2_env"].get_template(template).render())


class NotFound(RequestHandler):
    def prepare(self) -> None:
        refuse(self, 404, "not_found.html")


class Door(TornadoVoilaHandler):  # type: ignore[misc]  # Voila has no types
    """The page, unless the arcade is full: each visitor costs a kernel."""

    arriving = 0  # visitors who are let in, and whose kernel is not started yet

    def should_use_rendered_notebook(self, *_about: object) -> bool:
        return bool(self.kernel_manager.warm)  # Voila would also wait for one that is yet to start

    async def get(self) -> None:
        if self.kernel_manager.in_use + Door.arriving >= self.settings["max_visitors"]:
            self.set_header("Retry-After", "30")
            refuse(self, 503, "full.html")
            return
        self.kernel_manager.wake()
        Door.arriving += 1
        try:
            pieces = self.get_generator()
            self.write(await anext(pieces))
        finally:
            Door.arriving -= 1
        async for piece in pieces:
            self.write(piece)
            self.flush()


class Dashboard(Voila):  # type: ignore[misc]
    tables: TableServer
    max_visitors: int

    @default("config_file_paths")
    def _config_file_paths_default(self) -> list[str]:
        return []  # Voila would run a `voila.py` that happens to lie in the current folder

    def init_settings(self) -> dict[str, Any]:
        return {
            **super().init_settings(),
            "compress_response": True,
            "websocket_compression_options": {},
            "default_handler_class": NotFound,
            "max_visitors": self.max_visitors,
        }

    def init_handlers(self) -> list[Any]:
        # Voila's last route takes every path. With the page at "/" alone, the rest are a 404.
        *routes, (_every_path, _handler, page) = super().init_handlers()
        routes = [route for route in routes if not re.search("/voila/(files|query)/", route[0])]
        routes = [(r[0], KernelLine) if r[1] is VoilaKernelWebsocketHandler else r for r in routes]
        scripts = re.escape(self.bundle.path), BundleHandler, {"bundle": self.bundle}
        return [self.tables.route(), scripts, *routes, ("/", Door, page)]

    @cached_property
    def bundle(self) -> Bundle:
        static = next(path for path in map(Path, self.static_paths) if (path / "voila.js").exists())
        installed = get_federated_extensions(self.labextensions_path)
        entries = {
            name: Path(one["ext_path"], one["jupyterlab"]["_build"]["load"])
            for name, one in installed.items()
            if name in EXTENSIONS
        }
        return Bundle(static, entries)

    def page_config(self, config: dict[str, Any], **_about: object) -> dict[str, Any]:
        return config | {
            "bundle": self.bundle.path,
            "fullMathjaxUrl": NO_MATHJAX,
            "mathjaxConfig": "",
        }

    @property
    def own_address(self) -> str:
        host = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(self.ip, str(self.ip))
        host = f"[{host}]" if ":" in host else host
        return f"http://{host}:{self.port}"

    def stop(self) -> None:
        self.tables.stop()
        super().stop()


def settings() -> Config:
    config = kernels.settings()
    config.VoilaConfiguration.template = "rps"
    config.VoilaConfiguration.allow_template_override = "NO"
    config.VoilaConfiguration.allow_theme_override = "NO"  # our page reads ?theme= by itself
    config.VoilaConfiguration.extension_allowlist = list(EXTENSIONS)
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
    dashboard = Dashboard(config=settings(), ip=ip, port=port, open_browser=open_browser)
    if not find_free_port:
        dashboard.port_retries = 0
    dashboard.initialize([str(app_notebook())])
    dashboard.tables, dashboard.max_visitors = TableServer(database), max_visitors
    dashboard.voila_configuration.page_config_hook = dashboard.page_config
    IOLoop.current().add_callback(dashboard.tables.start)
    collect_garbage_rarely()
    dashboard.start()
