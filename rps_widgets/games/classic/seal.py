"""Proof that the computer picked before the click."""

import hashlib
import secrets
from dataclasses import dataclass, field

from rps_widgets.hands import Hand


@dataclass(frozen=True)
class Seal:
    """A pick and a random salt. Without the salt, three guesses would reveal a digest's pick."""

    pick: Hand
    salt: str = field(default_factory=lambda: secrets.token_hex(16))

    @property
    def text(self) -> str:
        """What is revealed after the throw, such as `rock:9f86…`."""
        return f"{self.pick}:{self.salt}"

    @property
    def digest(self) -> str:
        """What is shown before the throw."""
        return hashlib.sha256(self.text.encode()).hexdigest()
