import json
import os
import subprocess
import sys

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from tests.browser.hosts import PUBLIC_URL, write_notebook
from tests.browser.webkit import open_webkit
from tests.runner.files import write
from tests.support import PATIENCE, WITHOUT_NBGRADER, command, free_port, require, running, serve

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP school.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

expect.set_options(timeout=PATIENCE * 1000 / 3)


# Playwright keeps an event loop running while it is open, so it is opened for one file at a time.
@pytest.fixture(scope="module")
def browser():
    path = require(os.environ.get("CHROMIUM", "chromium"), "sudo apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="module")
def webkit(tmp_path_factory):
    with open_webkit(tmp_path_factory.mktemp("webkit")) as driver:
        yield driver


@pytest.fixture
def visitor(browser):
    """Return a function that opens a page in a browser of its own."""
    contexts = []

    def new_page(**options):
        # Without a graphics card, animations would take most of the tests' time.
        usual = {"viewport": {"width": 1280, "height": 900}, "reduced_motion": "reduce"}
        contexts.append(browser.new_context(**usual | options))
        contexts[-1].set_default_timeout(PATIENCE * 1000)
        return contexts[-1].new_page()

    yield new_page
    for context in contexts:
        for page in context.pages:
            page.goto("about:blank")  # leaving the page frees its kernel
        context.close()


@pytest.fixture
def page(visitor):
    return visitor()


@pytest.fixture(scope="session")
def dashboard(tmp_path_factory):
    with serve([command("rps-widgets")], tmp_path_factory.mktemp("dashboard")) as server:
        yield server


@pytest.fixture(scope="session")
def built_site(tmp_path_factory, worker_id):
    """The static site's folder, which is built once for all of pytest's processes."""
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent
    with FileLock(shared / "site.lock"):
        if not (site := shared / "site").exists():
            arguments = [command("rps-widgets"), "site", site, "--url", PUBLIC_URL]
            arguments += ["--manual", "manual/"]
            subprocess.run(arguments, env=os.environ | {"PATH": str(own)}, check=True)  # no Node.js
    return site


@pytest.fixture(scope="session")
def site(built_site, tmp_path_factory):
    port = free_port()
    arguments = [sys.executable, "-m", "http.server", str(port), "-b127.0.0.1", "-d", built_site]
    with running(arguments, port, tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture(scope="session")
def jupyter(tmp_path_factory):
    """JupyterLab, which also serves Notebook 7 and, as on Binder, Voila."""
    arguments = [
        command("jupyter-lab"),
        "--allow-root",
        "--ip=127.0.0.1",
        "--IdentityProvider.token=test",
        "--ServerApp.base_url=/user/ada/",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--LabApp.expose_app_in_browser=True",
        "--JupyterNotebookApp.expose_app_in_browser=True",
        *WITHOUT_NBGRADER,
    ]
    folder = tmp_path_factory.mktemp("jupyter")
    disabled = dict.fromkeys(["@jupyter/nbgrader", "@jupyter-notebook/lab-extension"], True)
    page_config = json.dumps({"disabledExtensions": disabled})
    write(folder, {".JUPYTER_CONFIG_DIR/labconfig/page_config.json": page_config})
    with serve(arguments, folder) as server:
        yield server


@pytest.fixture
def open_notebook(jupyter, page, tmp_path):
    """Return a function that writes cells to a notebook and opens it under `route`."""

    def open_cells(route, *cells):
        name = f"{tmp_path.name}.ipynb"
        write_notebook(jupyter.log.with_name(name), cells)
        page.goto(f"{jupyter.url}user/ada/{route}/{name}?token=test")
        return page

    return open_cells
