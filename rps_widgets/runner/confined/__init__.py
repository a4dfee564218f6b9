"""The back end that gives each entrant a confined process of its own."""
