"""Gathers the licence texts of all that the site redistributes, and refuses a package with none."""

import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from importlib.metadata import distributions
from pathlib import Path

KEPT = "notices"  # the folder of the texts that no package carries, with its index
NOTICE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
INTRODUCTION = "This site includes the following software, each under the terms below its name."
RULE = "=" * 32  # which fits a phone


@dataclass
class Package:
    name: str
    version: str
    folder: Path
    notices: list[Path]

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


def gather(work: Path) -> str:
    """Return the notices of what a build has put into `work`. Equal texts stand once."""
    titles = defaultdict(list)
    for package in (*_bundled_scripts(work), *_wheels(work / "packages")):
        own = [(path.relative_to(package.folder).as_posix(), path) for path in package.notices]
        texts = {subject: _text(path) for subject, path in (*own, *_listed(package, work / KEPT))}
        if not any(texts.values()):
            raise ValueError(f"{package} would ship without a licence text")
        for subject, text in texts.items():
            titles[text].append(f"{package}: {subject}")
    sections = ("\n".join((RULE, *names, RULE, "", text)) for text, names in titles.items())
    return "\n\n\n".join((INTRODUCTION, *sections)) + "\n"


def _bundled_scripts(work: Path) -> Iterator[Package]:
    """Yield the npm packages that have code in a bundle, as esbuild's metafiles list them."""
    folders = {
        match[0]
        for metafile in json.loads((work / "metafiles.json").read_bytes())
        for bundle in metafile["outputs"].values()
        for source in bundle["inputs"]
        if (match := re.match(r".*node_modules/(@[^/]+/)?[^/]+", source))
    }
    for folder in sorted(work / name for name in folders):
        about = json.loads((folder / "package.json").read_bytes())
        yield Package(about["name"], about["version"], folder, _notices(folder.iterdir()))


def _wheels(folder: Path) -> Iterator[Package]:
    """Yield the wheels. Their notices include those of the libraries that they have copied in."""
    for wheel in sorted(distributions(path=[str(folder)]), key=lambda wheel: wheel.name.lower()):
        files = (folder / path for path in wheel.files or ())
        yield Package(wheel.name, wheel.version, folder, _notices(files))


def _notices(paths: Iterable[Path]) -> list[Path]:
    texts = (path for path in paths if path.is_file() and path.suffix not in (".py", ".js"))
    return sorted(path for path in texts if NOTICE_FILE.search(path.name))


def _listed(package: Package, folder: Path) -> Iterator[tuple[str, Path]]:
    """Yield the subject and file of each notice that our index adds to the package's own."""
    for pattern, entry in tomllib.loads((folder / "index.toml").read_text("utf-8")).items():
        if not fnmatchcase(package.name, pattern):
            continue
        if entry.get("version", package.version) != package.version:
            raise ValueError(f"{package} may hold other libraries now: revise {KEPT}/index.toml")
        for notice in entry["notices"]:
            if not (path := next(folder.glob(notice["file"]), None)):
                raise ValueError(f"{package} would ship without the notice in {notice['file']}")
            yield notice["of"], path


def _text(path: Path) -> str:
    text = path.read_text("utf-8", errors="replace")
    if path.suffix in (".css", ".js"):  # its notice is its first comment
        text = text.partition("/*")[2].partition("*/")[0]
    return text.rstrip().lstrip("\n")
