"""How much a class's download, or one student's archives, may be unpacked to."""

from dataclasses import dataclass

MB = 10**6
# Python reads an archive's list of files into memory, and that list compresses very well.
LISTING_BYTES_A_FILE = 8000
# A .tar.gz has to be decompressed even where its files are left out, as an environment's are.
SKIPPED_BYTES_A_BYTE = 3


class UnpackError(ValueError):
    """One archive cannot be used. The message says why."""


class TooLargeError(UnpackError):
    """An archive would be too large even as the only one."""


class OverBudgetError(UnpackError):
    """An archive is too large together with those before it."""


@dataclass
class Quota:
    limit: int
    words: str
    used: int = 0

    def spend(self, amount: int) -> None:
        if amount > self.limit:
            raise TooLargeError(f"it holds over {self.words}")
        self.used += amount
        if self.used > self.limit:
            raise OverBudgetError(f"the limit is {self.words} in all")


class Budget:
    """Nothing is given back when files are removed, so it limits the time spent too."""

    def __init__(self, max_files: int, max_megabytes: int) -> None:
        words = f"{max_files:,} files or {max_megabytes:,} MB"
        self.files = Quota(max_files, words)
        self.bytes = Quota(max_megabytes * MB, words)
        self.listing = Quota(max_files * LISTING_BYTES_A_FILE, words)
        self.skipped = Quota(max_megabytes * MB * SKIPPED_BYTES_A_BYTE, words)
