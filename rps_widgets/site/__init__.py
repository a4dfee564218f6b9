"""The arcade as a static site. `build.py` writes it, and `worker.py` runs in the browser."""
