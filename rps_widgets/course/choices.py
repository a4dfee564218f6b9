"""What a download or a gradebook leaves open, and only the teacher can settle."""

from collections.abc import Sequence
from typing import Literal

Option = Literal["column", "assignment"]


class ChoiceError(ValueError):
    """The message names the option to give. A page offers the `choices` instead."""

    def __init__(self, problem: str, option: Option, choices: Sequence[str]) -> None:
        super().__init__(f"{problem}: pick one with --{option}, or with {option}= in Python")
        self.option, self.choices = option, list(choices)
