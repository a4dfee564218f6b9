import subprocess
import sys

import pytest

import rps_widgets


def modules_after(code):
    script = f"import sys; {code}; print(*sys.modules)"
    return subprocess.check_output([sys.executable, "-c", script], text=True).split()


def test_the_rules_load_no_widget():
    assert "ipywidgets" not in modules_after("from rps_widgets import Player, Rps, bots")


def test_numpy_waits_for_the_champion():
    assert "numpy" not in modules_after("import rps_widgets; rps_widgets.RpsGame().play('rock')")


def test_every_public_name_exists_and_no_other():
    assert all(getattr(rps_widgets, name) for name in rps_widgets.__all__)
    with pytest.raises(AttributeError, match="RPSGame"):
        _ = rps_widgets.RPSGame
