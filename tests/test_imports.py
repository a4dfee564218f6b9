import re
import subprocess
import sys

import pytest

import rps_widgets
from tests.support import ROOT


def modules_after(code):
    script = f"import sys; {code}; print(*sys.modules)"
    return subprocess.check_output([sys.executable, "-c", script], text=True).split()


def test_the_rules_load_no_widget():
    assert "ipywidgets" not in modules_after("from rps_widgets import Player, Rps, bots")


def test_numpy_waits_for_the_champion():
    assert "numpy" not in modules_after("import rps_widgets; rps_widgets.RpsGame().play('rock')")


def test_the_arcade_loads_no_game_but_the_one_that_is_opened():
    loaded = modules_after("import rps_widgets; rps_widgets.Arcade('regatta')")
    assert {
        name.split(".")[2] for name in loaded if name.endswith(".game") and ".games." in name
    } == {"regatta"}


def test_no_page_of_the_arcade_loads_a_large_library_before_it_is_used():
    loaded = modules_after(
        "from rps_widgets.arcade.pages import all_pages; "
        "[page.build().close() for name, page in all_pages().items() if name != 'challenge']"
    )
    assert not {"matplotlib", "numpy", "pandas", "sqlalchemy"} & set(loaded)


def test_a_match_loads_no_widget():
    assert "ipywidgets" not in modules_after("import rps_widgets; rps_widgets.Match.start('cards')")


def test_every_name_that_the_manual_imports_is_public_and_no_other_is():
    pages = [*ROOT.glob("docs/**/*.md"), ROOT / "README.md", *ROOT.glob("notebooks/*.ipynb")]
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    imported = set(", ".join(re.findall(r"from rps_widgets import ([\w, ]+)", text)).split(", "))
    assert imported <= set(rps_widgets.__all__)
    for name in rps_widgets.__all__:
        assert getattr(rps_widgets, name).__doc__
        assert re.search(rf"`{name}\b", text)
    with pytest.raises(AttributeError, match="RPSGame"):
        _ = rps_widgets.RPSGame


def test_the_api_page_has_every_public_name():
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\.\. auto\w+:: (?:rps_widgets\.)?(\w+)", page, re.MULTILINE)
    assert set(rps_widgets.__all__) <= set(listed)
