"""Errors that any screen shows as they are."""


class DownloadError(Exception):
    """A part of the program that is fetched on demand, as on the static site, could not be."""
