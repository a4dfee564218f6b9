import json
import shutil
import subprocess
from urllib.parse import unquote

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.playing import (
    button,
    expect_round,
    open_game,
    ready,
    serious_violations,
    stall_while_the_bridge_loads,
)
from tests.support import ROOT, command, serve, wait_until


def visit(page, server):
    """Open the game, and return it with the process of this visit's kernel."""
    return open_game(page, server.url), server.kernel_of(page)


def test_the_page_is_compressed_and_asks_no_other_host(page, dashboard):
    urls, responses = [], []
    page.on("request", lambda request: urls.append(request.url))
    page.on("response", lambda response: responses.append(response))
    page.on("pageerror", lambda error: urls.append(f"error: {error}"))
    open_game(page, dashboard.url)
    assert page.title() == "Rock, Paper, Scissors"
    assert [url for url in urls if not url.startswith((dashboard.url, "blob:", "data:"))] == []
    assert [response.url for response in responses if not response.ok] == []
    for path in ("", "voila/static/voila.js"):
        (response,) = [response for response in responses if response.url == dashboard.url + path]
        assert response.headers["content-encoding"] == "gzip"
    (bundle,) = [response for response in responses if "/bundle/" in response.url]
    assert "immutable" in bundle.headers["cache-control"]
    assert len(responses) < 20  # Voila alone asks for a hundred


def test_a_device_that_stalls_while_the_widgets_arrive_gets_its_game(page, dashboard):
    stall_while_the_bridge_loads(page)
    game = open_game(page, dashboard.url)
    button(game, "Rock").click()
    expect_round(game, 1)


def test_it_listens_on_loopback_alone(dashboard):
    sockets = psutil.Process(dashboard.process.pid).net_connections()
    assert [s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN] == ["127.0.0.1"]


def test_a_port_that_was_asked_for_and_is_taken_is_an_error(dashboard):
    arguments = [command("rps-widgets"), "--no-browser", f"--port={dashboard.port}"]
    second = subprocess.run(arguments, capture_output=True, text=True, check=False)
    assert second.returncode == 1
    assert f"{dashboard.port} is already in use" in second.stderr


def test_exit_frees_the_kernel_and_offers_another_game(page, dashboard):
    game, kernel = visit(page, dashboard)
    button(game, "Rock").click()
    page.keyboard.press("x")
    wait_until(lambda: not kernel.is_running())
    expect(page.get_by_text("Goodbye!")).to_be_visible()
    expect(page.locator(".rps-move:visible")).to_have_count(0)
    assert serious_violations(page) == []
    button(page, "Play again").click()
    button(ready(page), "Rock").click()
    expect_round(game, 1)


class SlowGoodbye:
    """Holds back all that a kernel sends after its word of the Exit, as a slow line would."""

    def __init__(self, page):
        self._held = None
        page.route_web_socket("**/channels*", self._connect)

    def release(self):
        held, self._held = self._held, None
        for message in held:
            self._socket.send(message)

    def _connect(self, socket):
        self._socket = socket
        socket.connect_to_server().on_message(self._pass_on)

    def _pass_on(self, message):
        if self._held is not None:
            self._held.append(message)
            return
        self._socket.send(message)
        if '"type": "exit"' in str(message):
            self._held = []


def test_exit_keeps_the_kernel_until_the_goodbye_has_arrived(page, dashboard):
    line = SlowGoodbye(page)
    game, kernel = visit(page, dashboard)
    button(game, "Exit").click()
    expect(page.get_by_role("group", name="Goodbye!")).to_be_attached()
    assert button(page, "Play again").count() == 0
    line.release()
    expect(page.get_by_text("Goodbye!")).to_be_visible()
    expect(button(page, "Play again")).to_be_focused()
    wait_until(lambda: not kernel.is_running())


@pytest.mark.parametrize("run_before_unload", [True, False], ids=["desktop", "phone"])
def test_a_closed_tab_frees_its_kernel(page, dashboard, run_before_unload):
    _, kernel = visit(page, dashboard)
    with page.expect_event("close"):
        page.close(run_before_unload=run_before_unload)
    wait_until(lambda: not kernel.is_running())
    assert "Traceback" not in dashboard.log.read_text()


@pytest.mark.parametrize("path", ["nope", "a/b.png", "app.ipynb", "voila/files/app.ipynb"])
def test_an_unknown_address_is_a_404_with_a_link_home(page, dashboard, path):
    assert page.goto(dashboard.url + path).status == 404
    expect(page.get_by_role("link", name="Back to the game")).to_have_attribute("href", "/")
    assert serious_violations(page) == []


def test_a_dead_kernel_is_a_lost_connection(page, dashboard):
    _, kernel = visit(page, dashboard)
    kernel.kill()
    expect(page.get_by_text("Connection lost for good")).to_be_visible()
    button(page, "Reload").click()
    expect(page.get_by_text("Connection lost")).to_have_count(0)
    button(ready(page), "Rock").click()
    expect_round(ready(page), 1)


def test_a_server_that_goes_away_is_a_lost_connection_within_ten_seconds(page, tmp_path):
    # The user's folder and kernels must not matter either.
    (tmp_path / "voila.py").write_text("raise SystemExit('this must not run')")
    spec = tmp_path / "data/kernels/python3/kernel.json"
    spec.parent.mkdir(parents=True)
    spec.write_text(json.dumps({"argv": ["false"], "display_name": "Old", "language": "python"}))
    with serve([command("rps-widgets")], tmp_path, JUPYTER_PATH=str(tmp_path / "data")) as server:
        open_game(page, server.url)
        process, lost = psutil.Process(server.process.pid), page.get_by_text("Connection lost")
        process.suspend()  # as when the network drops: no answer at all, the slowest case
        try:
            expect(lost).to_be_visible(timeout=10_000)
        finally:
            process.resume()
        expect(lost).to_have_count(0)
    expect(lost).to_be_visible(timeout=10_000)
    expect(button(page, "Reload")).to_be_visible()


def test_plain_voila_serves_the_same_game(page, tmp_path):
    arguments = [command("voila"), str(ROOT / "notebooks/app.ipynb"), "--Voila.ip=127.0.0.1"]
    with serve(arguments, tmp_path) as server:
        game, kernel = visit(page, server)
        button(game, "Rock").click()
        expect_round(game, 1)
        button(game, "Exit").click()
        expect(button(page, "Play again")).to_be_visible()
        wait_until(lambda: not kernel.is_running())


def test_the_path_of_the_binder_link_opens_the_game(page, jupyter):
    guide = (ROOT / "docs/guides/hosting.md").read_text("utf-8")
    link = next(word for word in guide.split() if "mybinder.org/v2" in word)
    shutil.copytree(ROOT / "notebooks", jupyter.log.with_name("notebooks"))
    path = unquote(link.partition("?urlpath=")[2])
    game = open_game(page, f"{jupyter.url}user/ada/{path}?token=test")
    kernel = jupyter.kernel_of(page)
    button(game, "Rock").click()
    expect_round(game, 1)
    button(game, "Exit").click()
    expect(button(page, "Play again")).to_be_visible()
    wait_until(lambda: not kernel.is_running())
