def pytest_collectstart(collector):
    """Have nbval compare text alone. The notebooks are stored without their bulky HTML."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
