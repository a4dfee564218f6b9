"""Tournaments between bots: from a folder of submissions to standings."""
