"""The uses of Voila's and Jupyter's private parts. `tests/test_adapters.py` checks them."""
