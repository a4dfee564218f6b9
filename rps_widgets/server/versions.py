"""An install leaves old libraries alone, so the server says which of them are unsafe."""

import sys
from importlib import metadata

from packaging.version import Version

# Older ones let a request stall the server (CVE-2025-67725) or fill its log (CVE-2025-47287).
SAFE_ON_A_NETWORK = {"tornado": "6.5.3"}
# Windows has only TCP between the dashboard and its kernels, and older ones cannot encrypt it.
SAFE_ON_WINDOWS = {"ipykernel": "7.3", "jupyter_client": "8.10", "jupyter_server": "2.21"}


def outdated(safe: dict[str, str]) -> dict[str, str]:
    """Return those of the libraries that are installed in a version below the safe one."""
    return {
        name: lowest
        for name, lowest in safe.items()
        if Version(metadata.version(name)) < Version(lowest)
    }


def upgrade_advice(has_kernels: bool) -> str | None:
    on_windows = SAFE_ON_WINDOWS if has_kernels and sys.platform == "win32" else {}
    libraries = outdated(SAFE_ON_A_NETWORK | on_windows)
    if not libraries:
        return None
    installed = ", ".join(f"{name} {metadata.version(name)}" for name in libraries)
    wanted = " ".join(f'"{name}>={lowest}"' for name, lowest in libraries.items())
    return (
        f"Warning: serving on {installed} is safe only while nobody else can connect. "
        f"Before you open this server to a network, run: pip install {wanted}"
    )
