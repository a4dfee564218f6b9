"""The runtime's download and cache, with pip and Deno themselves and a registry of our own."""

import base64
import hashlib
import io
import json
import os
import subprocess
import sys
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit
from zipfile import ZipFile

import psutil
import pytest

from rps_widgets.runner.portable import cache, runtime
from tests.support import ROOT, wait_until

SCRIPT, WHEEL = "/dice/-/dice-1.0.0.tgz", "/coin-2.0-py3-none-any.whl"
FILES = ("node_modules/dice/index.js", "packages/coin.py")


def script(text):
    files = {"package.json": b'{"name": "dice", "version": "1.0.0"}', "index.js": text}
    with tarfile.open(fileobj=(stored := io.BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return stored.getvalue()


def wheel(text):
    with ZipFile(stored := io.BytesIO(), "w") as archive:
        archive.writestr("coin.py", text)
        about = "Metadata-Version: 2.1\nName: coin\nVersion: 2.0\n"
        archive.writestr("coin-2.0.dist-info/METADATA", about)
        archive.writestr("coin-2.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    return stored.getvalue()


def integrity(content):
    return f"sha512-{base64.b64encode(hashlib.sha512(content).digest()).decode()}"


class Answer(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        path = urlsplit(self.path).path  # a proxy is asked for a whole address
        if path == WHEEL:
            self.server.flowing.wait()
        self.send_response(200 if path in self.server.files else 404)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(self.server.files.get(path, b""))


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """It is both npm's registry and pip's index, and the only one that is configured."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Answer)
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.asked, server.flowing = [], threading.Event()
    server.flowing.set()
    server.files = {SCRIPT: script(b"pinned"), WHEEL: wheel(b"pinned")}
    server.files["/simple/coin/"] = f'<a href="{WHEEL}">coin</a>'.encode()
    version = {"version": "1.0.0", "dist": {"tarball": server.url + SCRIPT}}
    about = {"name": "dice", "dist-tags": {}, "versions": {"1.0.0": version}}
    server.files["/dice"] = json.dumps(about).encode()
    for name in list(os.environ):
        if name.lower().startswith(("npm_", "pip_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    (tmp_path / ".npmrc").write_text(f"registry={server.url}/")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.setenv("HTTPS_PROXY", server.url)  # so that no request can reach a real registry
    monkeypatch.setenv("PIP_INDEX_URL", f"{server.url}/simple")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("RPS_WIDGETS_CACHE", str(tmp_path / "Zoë's cache"))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield server
    server.flowing.set()
    unplug(server)


def unplug(server):
    server.shutdown()
    server.server_close()


@pytest.fixture
def pins(tmp_path, registry):
    lock = {
        "version": "5",
        "specifiers": {"npm:dice@1.0.0": "1.0.0"},
        "npm": {"dice@1.0.0": {"integrity": integrity(registry.files[SCRIPT])}},
        "workspace": {"packageJson": {"dependencies": ["npm:dice@1.0.0"]}},
    }
    (folder := tmp_path / "pins").mkdir()
    (folder / "deno.lock").write_text(json.dumps(lock))
    (folder / "package.json").write_text('{"dependencies": {"dice": "1.0.0"}}')
    digest = hashlib.sha256(registry.files[WHEEL]).hexdigest()
    (folder / "requirements.txt").write_text(f"coin==2.0 --hash=sha256:{digest}\n")
    return folder


def is_pinned(folder):
    return all((folder / name).read_text() == "pinned" for name in FILES)


def kept():
    return [path for path in cache.root().iterdir() if path.is_dir()]


def test_several_at_once_fetch_it_once_and_it_then_serves_offline(pins, registry):
    with ThreadPoolExecutor() as pool:
        (folder,) = set(pool.map(runtime.fetch, [pins] * 3))
    assert (registry.asked.count(SCRIPT), registry.asked.count(WHEEL)) == (1, 1)
    unplug(registry)
    assert runtime.fetch(pins) == folder
    assert is_pinned(folder)


def test_a_damaged_cache_is_fetched_again_and_never_used(pins, registry):
    folder = runtime.fetch(pins)
    (folder / FILES[0]).write_text("pinneD")
    assert is_pinned(runtime.fetch(pins))
    assert kept() == [folder]
    (folder / FILES[1]).unlink()
    unplug(registry)
    with pytest.raises(runtime.SetupError, match="needs the network"):
        runtime.fetch(pins)


@pytest.mark.parametrize("manifest", [b"", b"{}", b"[1]", b'{"a": "', b"\xff"])
def test_a_damaged_manifest_is_a_damaged_cache(manifest, tmp_path, monkeypatch):
    monkeypatch.setenv("RPS_WIDGETS_CACHE", str(tmp_path))
    folder = cache.folder("key", lambda folder: (folder / "old").touch())
    (folder / cache.MANIFEST).write_bytes(manifest)
    cache.folder("key", lambda folder: (folder / "new").touch())
    assert {path.name for path in folder.iterdir()} == {"new", cache.MANIFEST}


def test_a_fetch_that_was_killed_does_no_harm(pins, registry):
    registry.flowing.clear()
    code = f"from {runtime.__name__} import *; fetch(Path(sys.argv[1]))"
    with subprocess.Popen([sys.executable, "-c", code, pins]) as program:
        wait_until(lambda: WHEEL in registry.asked)
        for process in (parent := psutil.Process(program.pid), *parent.children(recursive=True)):
            process.kill()
    registry.flowing.set()
    folder = runtime.fetch(pins)
    assert is_pinned(folder)
    assert kept() == [folder]


@pytest.mark.parametrize(("path", "pack"), [(SCRIPT, script), (WHEEL, wheel)])
def test_a_download_with_another_hash_is_not_kept(pins, registry, path, pack):
    registry.files[path] = pack(b"changed")
    with pytest.raises(runtime.SetupError, match="has the wrong checksum"):
        runtime.fetch(pins)
    assert kept() == []


def test_without_the_network_it_says_so_with_the_cause(pins, registry):
    unplug(registry)
    with pytest.raises(runtime.SetupError, match=r"needs the network .*refused.*\)$"):
        runtime.fetch(pins)
    assert kept() == []


def test_it_goes_through_the_proxy_whatever_pip_may_install(pins, registry, monkeypatch, tmp_path):
    (tmp_path / "constraints.txt").write_text("coin==1.0")
    monkeypatch.setenv("PIP_CONSTRAINT", str(tmp_path / "constraints.txt"))
    monkeypatch.setenv("PIP_USER", "1")
    monkeypatch.setenv("HTTP_PROXY", registry.url)
    assert is_pinned(runtime.fetch(pins))
    assert {registry.url + SCRIPT, registry.url + WHEEL} <= set(registry.asked)


def test_a_cache_that_cannot_be_written_names_the_way_out(pins, monkeypatch):
    monkeypatch.setenv("RPS_WIDGETS_CACHE", str(pins / "deno.lock"))
    with pytest.raises(runtime.SetupError, match="Set RPS_WIDGETS_CACHE"):
        runtime.fetch(pins)


def test_without_the_extra_it_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "deno", None)
    with pytest.raises(runtime.SetupError, match=r'pip install "\.\[teach\]"'):
        runtime.fetch()


@pytest.mark.parametrize("folder", [runtime.PINS, ROOT / "rps_widgets/site/web"])
def test_the_pins_have_hashes_and_leave_the_addresses_to_the_user(folder):
    lock = (folder / "deno.lock").read_text()
    assert all("integrity" in entry for entry in json.loads(lock)["npm"].values())
    assert "://" not in lock
