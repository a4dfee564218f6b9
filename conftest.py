import os
from tempfile import TemporaryDirectory


def pytest_configure(config):
    """Keep the notebooks and the manual's examples out of the user's own data folder."""
    folder = TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    os.environ["RPS_WIDGETS_DATA"] = folder.name


def pytest_collectstart(collector):
    """Have nbval compare text alone. The notebooks are stored without their bulky HTML."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
