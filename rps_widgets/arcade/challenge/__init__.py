"""Thirty throws against the champion, which end on a card to share."""
