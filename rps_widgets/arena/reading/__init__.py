"""Finds the bot in a student's files by reading them. Nothing in this package runs them.

`folders` picks the file, `choice` picks the function in it, and `slicing` picks the statements.
"""
