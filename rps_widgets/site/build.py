"""`rps-widgets site`: fetches Pyodide and the wheels, packs the arcade, and writes the page."""

import hashlib
import json
import lzma
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from markupsafe import escape

from rps_widgets.common import assets
from rps_widgets.common.markup import tag
from rps_widgets.common.text import printable
from rps_widgets.grading.assignment import RUBRIC_FILE, gather
from rps_widgets.runner.portable import runtime
from rps_widgets.runner.portable.image import SCRIPTS
from rps_widgets.site import notices, target
from rps_widgets.workshop import assignment

WEB = Path(__file__).with_name("web")
SERVER_ONLY = ("classroom", "dashboard", "online", "server")
BUILD_ONLY = ("js", "web", "pins", "__pycache__", "preview.png", "stills")
# The service worker caches all other files at the first visit.
ON_DEMAND_ONLY = ("numpy.bin", "numpy-rest.bin", "teach.bin", "tables.bin")


def build_site(
    folder: Path, rubric: Path | None = None, url: str = "", manual: str = ""
) -> list[str]:
    """Write the site to `folder`, or raise `ValueError` and leave the folder as it was.

    `url` is where it will be published, and `manual` where the manual is, if anywhere.
    Return the names of the teacher's files that it holds.
    """
    target.check(folder)
    if url and not url.lower().startswith(("http://", "https://")):
        raise ValueError(f"the site's URL must begin with https:// or http://, unlike {url!r:.60}")
    homework = assignment.Homework.of(gather(rubric)).assignment
    python, scripts = runtime.fetch(), runtime.fetch(WEB, "the site's scripts")
    with TemporaryDirectory() as temporary:
        work = Path(shutil.copytree(WEB, Path(temporary, "work"), copy_function=shutil.copyfile))
        shutil.copytree(SCRIPTS, work / "portable", copy_function=shutil.copyfile)
        for download in (python, scripts):
            for part in ("node_modules", "packages"):
                shutil.copytree(download / part, work / part, dirs_exist_ok=True)
        ignore = shutil.ignore_patterns(*SERVER_ONLY, *BUILD_ONLY)
        package = shutil.copytree(assets.PACKAGE, work / "packages" / "rps_widgets", ignore=ignore)
        (package / assignment.FILE.relative_to(assets.PACKAGE)).write_bytes(homework.packed())
        (work / "METADATA").write_text(f"Version: {version('rps_widgets')}\n", encoding="utf-8")
        _pack(work)
        site = work / "site"
        _compress_start_files(work, site)
        _write_pages(work, site, _name_by_content(site), url, manual)
        target.replace(folder, site)
    return sorted({Path(path).name for path in homework.files.keys() - {RUBRIC_FILE}})


def _pack(work: Path) -> None:
    command = [runtime.deno(), "run", "--no-lock", "--allow-all", "--deny-net", "build.js"]
    env = runtime.deno_environment(work / "deno") | {"TMPDIR": str(work), "TEMP": str(work)}
    done = subprocess.run(command, cwd=work, env=env, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines() or ["no message"]
        cause = next((line for line in lines if "error" in line.lower()), lines[-1])
        raise ValueError(f"the site could not be packed ({printable(cause.strip())[:200]})")


def _compress_start_files(work: Path, site: Path) -> None:
    """Compress what the first round waits for, since few hosts would, and none as well as xz."""
    sources = {name: work / f"{name}.zip" for name in ("stdlib", "app", "games")}
    sources["runtime"] = work / "node_modules/pyodide/pyodide.asm.wasm"
    for name, source in sources.items():
        compressed = lzma.compress(source.read_bytes(), check=lzma.CHECK_CRC32)
        (site / f"{name}.bin").write_bytes(compressed)


def _name_by_content(site: Path) -> dict[str, Path]:
    """Put a hash into each file's name, so that no cache can mix the files of two builds."""
    return {
        path.name: path.rename(path.with_stem(f"{path.stem}-{_hash(path.read_bytes())}"))
        for path in sorted(site.iterdir())
    }


def _write_pages(work: Path, site: Path, files: dict[str, Path], url: str, manual: str) -> None:
    def text(name: str) -> str:
        return (work / name).read_text(encoding="utf-8")

    table = {name: {"url": path.name, "size": path.stat().st_size} for name, path in files.items()}
    styles = (*map(assets.stylesheet, ("theme", "screen", "page")), text("site.css"))
    picture = escape(f"{url.rstrip('/')}/preview.png" if url else "preview.png")
    shutil.copyfile(assets.PACKAGE / "res/preview.png", site / "preview.png")
    page = Template(text("index.html")).substitute(
        files=json.dumps(table),
        link_preview=assets.text("res/link_preview.html").replace(assets.PREVIEW_URL, picture),
        styles="".join((text("widgets.css"), *styles)),
        preview=text("preview.html"),
        manual_link=tag("a", "Manual", href=manual, target="_blank") if manual else "",
        script=text("page.min.js"),
    )
    copied = ("icon.png", "manifest.json")
    for name in copied:
        shutil.copyfile(work / name, site / name)
    plan = {
        "page": _hash(page.encode()),  # a browser installs the service worker anew if it differs
        "always": [
            *copied,
            *(path.name for name, path in files.items() if name not in ON_DEMAND_ONLY),
        ],
        "onDemand": [files[name].name for name in ON_DEMAND_ONLY],
    }
    worker = f"const BUILD = {json.dumps(plan)};\n{text('service-worker.js')}"
    (site / "index.html").write_text(page, encoding="utf-8")
    (site / "service-worker.js").write_text(worker, encoding="utf-8")
    # Few hosts name a text file's encoding, and a byte order mark tells the browser.
    (site / "licences.txt").write_text(notices.gather(work), encoding="utf-8-sig")


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]
