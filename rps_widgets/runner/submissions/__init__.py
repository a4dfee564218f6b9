"""Finds the bots in a student's files by reading them. Nothing in this package runs them.

`folders` picks the files, `choice` the bots in them, and `slicing` the statements for each bot.
"""
