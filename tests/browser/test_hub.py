"""The arcade on a JupyterHub, as on Binder."""

import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.playing import arrive, button, expect_round, open_page, ready
from tests.dashboard.kernel_client import get
from tests.support import ROOT, WITHOUT_NBGRADER, command, free_port, require, serve, wait_until

HUB_CONFIG = """
c.JupyterHub.ip = "127.0.0.1"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{hub_port}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{proxy_port}"
c.ConfigurableHTTPProxy.command = [{proxy!r}]
c.JupyterHub.authenticator_class = "dummy"
c.Authenticator.allow_all = True
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {home!r}
c.Spawner.cmd = [{server!r}, "--allow-root", *{flags!r}]
c.Spawner.environment = {{"PYTHONPATH": {kernel!r}}}
c.Spawner.http_timeout = 120
"""


@pytest.fixture
def hub(tmp_path):
    """A JupyterHub, which is what Binder runs, with the ipykernel of Binder's image."""
    proxy = require(str(ROOT / "node_modules/.bin/configurable-http-proxy"), "npm install")
    home, kernel = tmp_path / "home", tmp_path / "kernel"
    shutil.copytree(ROOT / "notebooks", home / "notebooks")
    install = ["pip", "install", "-q", "--no-deps", f"--target={kernel}", "ipykernel==7.0.1"]
    subprocess.run([sys.executable, "-m", "uv", *install, "nest_asyncio"], check=True)
    (tmp_path / "jupyterhub_config.py").write_text(
        HUB_CONFIG.format(
            hub_port=free_port(),
            proxy_port=free_port(),
            proxy=proxy,
            home=str(home),
            server=command("jupyterhub-singleuser"),
            flags=WITHOUT_NBGRADER,
            kernel=str(kernel),
        )
    )
    with serve([command("jupyterhub")], tmp_path, flags=()) as server:
        yield server


def test_on_a_hub_the_arena_ends_no_connection_is_lost_and_no_link_is_offered(hub, page):
    checks = []
    page.on(
        "response", lambda reply: "no_track_activity" in reply.url and checks.append(reply.status)
    )
    wait_until(lambda: get(f"{hub.url}hub/login")[0] == 200)
    page.goto(f"{hub.url}hub/user-redirect/voila/render/notebooks/app.ipynb")
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill("any")
    page.keyboard.press("Enter")
    button(ready(page), "Rock").click()
    expect_round(ready(page), 1)
    kernel = hub.kernel_of(page)
    assert kernel.environ()["PYTHONPATH"].endswith("kernel")

    open_page(page, "Bot arena")
    for caption in ("None", "constant", "cycle", "Run"):
        button(page, caption).click()
    expect(page.locator(".rps-status")).to_contain_text("First place", timeout=90_000)

    open_page(page, "Play online")
    button(arrive(page, None, "Ada"), "Open a table").click()
    expect(button(page, "Add the computer")).to_be_visible()
    expect(page.get_by_label("Link to this table")).to_be_hidden()
    assert set(checks) == {200}
    expect(page.get_by_text("Connection lost")).to_have_count(0)
    page.goto("about:blank")
    wait_until(lambda: not kernel.is_running())
