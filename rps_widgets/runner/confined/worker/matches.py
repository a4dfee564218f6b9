"""The matches that one worker is playing in step, each with a fresh copy of its entrant."""

import gc
import os
import sys
from collections.abc import Sized
from types import GeneratorType
from typing import Any

from rps_widgets.runner.confined.worker.audit_hook import (
    WAY_OUT,
    refusal_in,
    refusals,
    take_caught_refusal,
)
from rps_widgets.runner.confined.worker.pauses import without_pauses
from rps_widgets.runner.loading import formats, side_effects
from rps_widgets.runner.loading.formats import MoveGenerator
from rps_widgets.runner.loading.loader import Loaded, load
from rps_widgets.runner.loading.prints import Prints, output
from rps_widgets.runner.loading.seeding import shared_chance
from rps_widgets.runner.records import GIVEN_UP, Entrant, MatchSettings, Printed

Answer = bytes | dict[str, Any]


class Matches:
    def __init__(self, entrant: Entrant, settings: MatchSettings, folder: str) -> None:
        self._entrant, self._settings, self._folder = entrant, settings, folder
        self._home, self._recursion_limit = os.getcwd(), sys.getrecursionlimit()
        self._idle = formats.idle()
        next(self._idle)
        self._loaded: list[Loaded | None] = []
        self._generators: list[MoveGenerator] = []
        self._prints: list[Prints] = []
        self._done: Sized = ()  # it has an item for each match that has had its turn
        self._round = self._given_up = 0
        self._drew_while_loading = False

    def load(self, seeds: list[int]) -> Answer:
        self._loaded, self._round, self._given_up = [], 0, 0
        self._prints, self._done = [], self._loaded
        self._drew_while_loading, faults = False, []
        shared_chance.seed(seeds[0])
        for index, seed in enumerate(seeds):
            self._drew_while_loading |= shared_chance.seed_entropy(seed)
            if self._settings.max_prints:
                self._capture_prints()
            try:
                with without_pauses():
                    self._loaded.append(load(self._entrant, self._settings, seed, self._folder))
            except BaseException as error:  # a bot may raise KeyboardInterrupt or SystemExit too
                self._loaded.append(None)
                faults.append(self._fault(index, error))
            if side_effects.happened and len(seeds) > 1:
                break
        self._generators = [bot.generator if bot else self._idle for bot in self._loaded]
        if len(seeds) > 1:  # from here on, a draw would be one that all the matches share
            self._drew_while_loading |= shared_chance.seed_entropy(0)
        return self._answer([0] * len(seeds), faults)

    def step(self, others: bytes) -> Answer:
        """Tell each bot its opponent's last hand, and return each bot's next."""
        generators = self._generators
        if (given_up := others.count(GIVEN_UP)) != self._given_up:
            self._given_up = given_up
            generators[:] = (
                self._idle if hand == GIVEN_UP else generator
                for generator, hand in zip(generators, others, strict=True)
            )
        self._round += 1
        send: Any = GeneratorType.send  # `map` then plays all the matches in one loop in C
        moves = map(send, generators, others) if self._round > 1 else map(next, generators)
        hands: list[int] = []
        self._done, faults = hands, []
        while len(hands) < len(generators):
            try:
                hands.extend(moves)  # after an error it has kept the earlier hands, and goes on
            except BaseException as error:
                faults.append(self._fault(len(hands), error))
                generators[len(hands)] = self._idle
                hands.append(0)
        # The slower check of the random generators is made in rounds 1, 2, 4, 8 and so on.
        is_due = not self._round & (self._round - 1)
        if faults or (
            len(hands) > 1 and (side_effects.happened or (is_due and self._shares_state))
        ):
            return self._answer(hands, faults)
        return bytes(hands)

    def finish(self) -> Answer:
        drew = self._drew_while_loading or shared_chance.was_used
        used_chance = [
            index for index, bot in enumerate(self._loaded) if bot and (drew or bot.used_chance())
        ]
        answer = self._answer([0] * len(self._loaded), [])
        self._loaded, self._generators = [], []
        os.chdir(self._home)
        gc.collect()  # a bot's globals and functions hold each other, and may be large
        return answer | {
            "used_chance": used_chance,
            "has_side_effects": side_effects.happened,
            "remark": f"{answer['remark']} {take_caught_refusal()}".strip(),
            "prints": self.last_prints(),
        }

    def last_prints(self) -> list[list[Printed]]:
        return [prints.kept for prints in self._prints]

    def _capture_prints(self) -> None:
        self._prints.append(Prints(lambda: self._round, self._settings.max_prints))
        output.remove_log_handlers()
        output.listener = self._write
        sys.stdout, sys.stderr = output.new_stream(), output.new_stream()

    def _write(self, text: str) -> None:
        """Give the text to the match whose turn it is."""
        if len(self._done) < len(self._prints):
            self._prints[len(self._done)].write(text)

    @property
    def _shares_state(self) -> bool:
        """Whether the bot uses something that all the matches in this process share."""
        return side_effects.happened or shared_chance.was_used

    def _answer(self, hands: list[int], faults: list[tuple[int, object]]) -> dict[str, Any]:
        sys.setrecursionlimit(max(self._recursion_limit, sys.getrecursionlimit()))
        remark = max((str(bot.remarks) for bot in self._loaded if bot), key=len, default="")
        return {
            "hands": hands,
            "faults": faults,
            "shares_state": self._shares_state,
            "remark": remark,
        }

    def _fault(self, index: int, error: BaseException) -> tuple[int, object]:
        sys.setrecursionlimit(max(self._recursion_limit, sys.getrecursionlimit()))
        loaded = self._loaded[index] or Loaded(self._idle, lambda: False)
        fault = loaded.fault(error, self._settings.hands.names)
        if (
            self._settings.sandbox
            and self._folder
            and (refusal := refusal_in(loaded.cause_of(error)))
        ):
            fault = fault._replace(cause=refusal, hint=WAY_OUT)
            refusals.clear()
        return index, fault
