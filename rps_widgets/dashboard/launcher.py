"""Voila, set up to serve our notebook and nothing else."""

from importlib import metadata
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from tornado.web import RequestHandler
from traitlets import default
from traitlets.config import Config
from voila.app import Voila

# A kernel whose tab vanished without a word is freed after this long without a message.
ABANDONED_SECONDS = 180


def app_notebook() -> Path:
    """Return the copy of `notebooks/app.ipynb` that was installed with the package."""
    files = metadata.files("rps_widgets") or []
    return next(Path(str(file.locate())).resolve() for file in files if file.name == "app.ipynb")


class OwnPython(KernelSpecManager):
    """Offers only this Python: a user's `python3` kernel may be one without our package."""

    @default("kernel_dirs")
    def _kernel_dirs_default(self) -> list[str]:
        return []


class NotFound(RequestHandler):
    def prepare(self) -> None:
        self.set_status(404)
        self.finish(self.settings["voila_jinja2_env"].get_template("not_found.html").render())


class Dashboard(Voila):  # type: ignore[misc]  # Voila has no types
    @default("config_file_paths")
    def _config_file_paths_default(self) -> list[str]:
        return []  # Voila would run a `voila.py` that happens to lie in the current folder

    def init_settings(self) -> dict[str, Any]:
        return {
            **super().init_settings(),
            "compress_response": True,
            "default_handler_class": NotFound,
        }

    def init_handlers(self) -> list[Any]:
        # Voila's last route takes every path. With the page at "/" alone, the rest are a 404.
        *routes, (_every_path, *page) = super().init_handlers()
        return [*(route for route in routes if "/voila/files/" not in route[0]), ("/", *page)]


def settings() -> Config:
    config = Config()
    config.VoilaConfiguration.template = "rps"
    config.VoilaConfiguration.allow_template_override = "NO"
    config.VoilaConfiguration.allow_theme_override = "NO"  # our page reads ?theme= by itself
    config.VoilaConfiguration.kernel_spec_manager_class = OwnPython
    config.MappingKernelManager.cull_idle_timeout = ABANDONED_SECONDS
    config.MappingKernelManager.cull_interval = ABANDONED_SECONDS // 6
    # A restarted kernel holds no game. Left dead, it makes the page say "Connection lost".
    config.KernelRestarter.restart_limit = 0
    return config


def serve(ip: str, port: int, open_browser: bool, find_free_port: bool) -> None:
    """Serve the dashboard until the process is told to stop."""
    dashboard = Dashboard(config=settings(), ip=ip, port=port, open_browser=open_browser)
    if not find_free_port:
        dashboard.port_retries = 0
    dashboard.initialize([str(app_notebook())])
    dashboard.start()
