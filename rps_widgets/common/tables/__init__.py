"""Reads the tables that people save from a spreadsheet, and writes cells into a copy."""
