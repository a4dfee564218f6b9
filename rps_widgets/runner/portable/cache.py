"""Keeps downloads in the user's cache. A folder there is used only if it is intact."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import mkdtemp

import msgspec
from platformdirs import user_cache_path

MANIFEST = "manifest.json"  # each file's hash


def root() -> Path:
    """Return the user's cache folder, or the one that `RPS_WIDGETS_CACHE` names."""
    chosen = os.environ.get("RPS_WIDGETS_CACHE")
    return Path(chosen or user_cache_path("rps_widgets", appauthor=False)).absolute()


def folder(key: str, fill: Callable[[Path], None]) -> Path:
    """Return the folder for `key`. If it is missing or damaged, `fill` first writes a new one."""
    target = root() / hashlib.sha256(key.encode()).hexdigest()[:16]
    if not _is_intact(target):
        from filelock import FileLock  # it comes with Deno, in the extra

        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if not _is_intact(target):  # another program may have filled it while we waited
                _replace(target, fill)
    return target


def _replace(target: Path, fill: Callable[[Path], None]) -> None:
    unfinished = target.with_suffix(".part")
    unfinished.mkdir(exist_ok=True)
    # The name is new, because the download of a program that was killed may still be writing.
    fresh = Path(mkdtemp(dir=unfinished), "new")
    try:
        fresh.mkdir()
        fill(fresh)
        names = [path.relative_to(fresh).as_posix() for path in fresh.rglob("*") if path.is_file()]
        (fresh / MANIFEST).write_bytes(msgspec.json.encode(_hashes(fresh, names)))
        if target.exists():
            target.rename(fresh.with_name("damaged"))
        fresh.rename(target)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)


def _is_intact(target: Path) -> bool:
    try:
        manifest = msgspec.json.decode((target / MANIFEST).read_bytes(), type=dict[str, str])
        return bool(manifest) and _hashes(target, manifest) == manifest
    except (OSError, ValueError):
        return False


def _hashes(base: Path, names: Iterable[str]) -> dict[str, str]:
    return {name: hashlib.sha256((base / name).read_bytes()).hexdigest() for name in names}
