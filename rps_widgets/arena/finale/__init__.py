"""A tournament's finale for the projector: the podium, and then a match."""
