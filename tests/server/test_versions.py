import sys
from importlib import metadata

import pytest

from rps_widgets.server.versions import upgrade_advice

NEW = {"tornado": "6.10", "ipykernel": "7.4", "jupyter_client": "8.10", "jupyter_server": "2.21.3"}


@pytest.mark.parametrize(
    ("platform", "has_kernels", "old", "wanted"),
    [
        ("win32", True, {}, None),
        ("linux", False, {"tornado": "6.4.1"}, '"tornado>=6.5.3"'),
        ("linux", True, {"jupyter_server": "2.14.1"}, None),
        ("win32", False, {"jupyter_server": "2.14.1"}, None),
        ("win32", True, {"jupyter_server": "2.14.1"}, '"jupyter_server>=2.21"'),
    ],
)
def test_the_server_names_only_what_is_unsafe(monkeypatch, platform, has_kernels, old, wanted):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        patch.setattr(metadata, "version", (NEW | old).get)
        advice = upgrade_advice(has_kernels)
    assert (advice and advice.partition("pip install ")[2]) == wanted
