"""Finds the bots in a student's files by reading them. Nothing in this package runs them.

`folders` picks the files, `choice` the bots in them, and `tryouts` the lines that only try a bot.
"""
