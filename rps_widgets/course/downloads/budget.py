"""Limits the unpacked size of a class's download, or of one student's archives."""

from dataclasses import dataclass

MB = 10**6
# Python reads an archive's list of files into memory, and that list compresses very well.
LISTING_BYTES_PER_FILE = 8000
# A .tar.gz has to be decompressed even where its files are left out, as an environment's are.
SKIPPED_BYTES_PER_BYTE = 3
SLOWEST_FILES_PER_SECOND, SLOWEST_MB_PER_SECOND = 200, 10


class UnpackError(ValueError):
    """One archive cannot be used. The message says why."""


class OversizedError(UnpackError):
    """An archive is too large by itself."""


class OverBudgetError(UnpackError):
    """An archive is too large together with those before it."""


@dataclass
class Quota:
    limit: int
    description: str
    used: int = 0

    def spend(self, amount: int) -> None:
        if amount > self.limit:
            raise OversizedError(f"it holds over {self.description}")
        self.used += amount
        if self.used > self.limit:
            raise OverBudgetError(f"the limit is {self.description} in all")


class Budget:
    """How much may still be unpacked. Files that are deleted later still count."""

    def __init__(self, max_files: int, max_megabytes: int) -> None:
        description = f"{max_files:,} files or {max_megabytes:,} MB"
        self.files = Quota(max_files, description)
        self.bytes = Quota(max_megabytes * MB, description)
        self.listing = Quota(max_files * LISTING_BYTES_PER_FILE, description)
        self.skipped = Quota(max_megabytes * MB * SKIPPED_BYTES_PER_BYTE, description)
        self.seconds_left = (
            max_files / SLOWEST_FILES_PER_SECOND + max_megabytes / SLOWEST_MB_PER_SECOND
        )
