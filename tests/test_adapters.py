"""Each test here fails when a library changes a private part that an adapter relies on.

`tests/dashboard/` does the same for the page, the kernels and the websocket, on a running server.
"""

import io
import pickle
import re
import sys
from importlib.metadata import version
from pathlib import Path
from random import Random

import cloudpickle
import numpy as np
import pytest

from rps_widgets.dashboard.adapters import voila_loader
from rps_widgets.dashboard.adapters.voila_routes import needed_routes
from rps_widgets.runner.loading import adapters

JUPYTER_DATA = Path(sys.prefix, "share/jupyter")
STATIC = JUPYTER_DATA / "voila/templates/base/static"


def scripts_in(folder):
    return "".join(path.read_text(encoding="utf-8") for path in folder.glob("*.js"))


def test_cloudpickle_rebuilds_a_function_through_the_name_that_we_replace():
    class Unpickler(pickle.Unpickler):
        def find_class(self, *name):
            if name == adapters.CLOUDPICKLE_FUNCTION_MAKER:
                return adapters.function_maker({"len": lambda _: "ours"})
            return super().find_class(*name)

    assert Unpickler(io.BytesIO(cloudpickle.dumps(lambda: len("")))).load()() == "ours"


def test_numpy_takes_a_new_generators_seed_from_where_we_say(monkeypatch):
    monkeypatch.setattr(np.random.bit_generator, "randbits", None)  # this puts it back afterwards
    draws = []
    for seed in (1, 1, 2):
        adapters.set_numpy_entropy(np.random, Random(seed).getrandbits)
        draws.append(np.random.default_rng().random())
    assert draws[0] == draws[1] != draws[2]


def test_voila_has_the_routes_that_we_pick(monkeypatch):
    monkeypatch.setitem(sys.modules, "rfc3987_syntax", None)  # it takes seconds to import
    from voila.app import Voila
    from voila.configuration import VoilaConfiguration

    app = Voila(notebook_path=__file__, server_url="/")
    app.voila_configuration, app.template_paths = VoilaConfiguration(), []
    app.identity_provider = app.identity_provider_class()
    voilas = app.init_handlers()
    socket, shutdown, _, status, *_ = needed_routes(voilas, object, object)
    assert socket[0] == f"{status[0]}/channels"
    assert shutdown[0] in [route[0] for route in voilas]


def test_voilas_loader_is_the_one_that_we_can_read():
    chunks = voila_loader.needed_chunks(STATIC, {})
    assert len(chunks) > 30
    assert chunks[-1].count(voila_loader.STUB) > 5


def test_voila_sets_the_global_that_we_watch():
    assert "window.jupyterapp=" in scripts_in(STATIC)


def test_only_voilas_manager_for_ipywidgets_7_needs_our_restoring():
    managers = JUPYTER_DATA / "voila/labextensions/@voila-dashboards"
    seven, eight = (scripts_in(managers / f"widgets-manager{major}/static") for major in (7, 8))
    assert "restoreWidgets(e){return Promise.resolve()}" in seven
    assert "async _loadFromKernel()" in seven
    assert "loadedModelsFromKernel" in seven
    assert "loadedModelsFromKernel" not in eight


@pytest.mark.skipif(version("ipywidgets").startswith("7."), reason="its manager does not poll")
def test_ipywidgets_needs_our_last_look():
    manager = scripts_in(JUPYTER_DATA / "labextensions/@jupyter-widgets/jupyterlab-manager/static")
    assert re.search(r"async get_model\(.{20,200}<2e3.{20,200}throw.{20,80}has_model\(", manager)
