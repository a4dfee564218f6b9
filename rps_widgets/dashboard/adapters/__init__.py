"""All that the dashboard knows of Voila's private parts. `tests/test_adapters.py` checks each."""
