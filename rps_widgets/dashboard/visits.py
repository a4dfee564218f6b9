"""Who has a place in the arcade. Each visit costs a kernel, so their number is limited."""

import time
from collections.abc import Callable
from dataclasses import dataclass

# At most this many visits may be waiting without proof of a browser. A link preview asks for the
# page too, but never connects to its kernel.
MAX_UNPROVEN = 3
LOADING_SECONDS = 10  # a page has this long to connect before it can be evicted
RELOAD_SECONDS = 15  # a full arcade keeps a place this long for a tab that is reloading


@dataclass(eq=False)
class Visit:
    proven: bool  # our script asked for the page, so a browser is behind it
    kernel_id: str | None = None  # None while the kernel starts
    served_at: float | None = None
    browser: str | None = None  # a cookie's value, which is known once the page has connected
    connected: bool = False  # it stays true while the network is away
    ended: bool = False
    kept_until: float = 0


class Visits:
    def __init__(
        self,
        capacity: int,
        end_kernel: Callable[[str], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._capacity, self._end_kernel, self._clock = capacity, end_kernel, clock
        self._visits: list[Visit] = []  # oldest first

    def admit_unproven(self) -> Visit | None:
        """Give a place to whatever asked for the page, if that keeps nobody else out."""
        waiting = [visit for visit in self._waiting() if not visit.proven]
        return self._add(proven=False) if len(waiting) < MAX_UNPROVEN else None

    def admit_browser(self, former_kernel_id: str) -> Visit | None:
        """Give a place to a browser: the one that its tab had, a free one or an unused one."""
        if former := self._of_kernel(former_kernel_id):
            self._evict(former)
        elif self._is_full() and (unused := self._unused()):
            self._evict(unused)
        return self._add(proven=True)

    def has_room_for_a_browser(self) -> bool:
        return not self._is_full() or self._unused() is not None

    def expect_reload(self, browser: str | None) -> None:
        """Reserve a refused browser's places, since a reload asks before the old page closes."""
        for visit in self._visits:
            if browser and visit.browser == browser and not visit.ended:
                visit.kept_until = self._clock() + RELOAD_SECONDS

    def note_served(self, visit: Visit) -> None:
        visit.served_at = self._clock()
        if visit.ended and visit.kernel_id:  # the visit ended while its kernel was starting
            self._end_kernel(visit.kernel_id)

    def note_connected(self, kernel_id: str, browser: str | None) -> None:
        if visit := self._of_kernel(kernel_id):
            visit.connected, visit.browser = True, browser

    def end(self, visit: Visit) -> None:
        if not visit.ended and visit.kernel_id and visit.served_at is not None:
            self._end_kernel(visit.kernel_id)
        visit.ended = True

    def end_by_kernel(self, kernel_id: str) -> None:
        if visit := self._of_kernel(kernel_id):
            self.end(visit)

    def _add(self, proven: bool) -> Visit | None:
        if self._is_full():
            return None
        self._visits.append(Visit(proven))
        return self._visits[-1]

    def _evict(self, visit: Visit) -> None:
        self.end(visit)
        self._visits.remove(visit)

    def _current(self) -> list[Visit]:
        now = self._clock()
        self._visits = [
            visit for visit in self._visits if not visit.ended or now < visit.kept_until
        ]
        return self._visits

    def _waiting(self) -> list[Visit]:
        return [visit for visit in self._current() if not visit.connected]

    def _is_full(self) -> bool:
        return len(self._current()) >= self._capacity

    def _of_kernel(self, kernel_id: str) -> Visit | None:
        return next((visit for visit in self._visits if visit.kernel_id == kernel_id), None)

    def _unused(self) -> Visit | None:
        """Return the visit that is least likely to have a person behind it, if any may go."""
        long_ago = self._clock() - LOADING_SECONDS
        waiting = self._waiting()
        unproven = [visit for visit in waiting if not visit.proven]
        overdue = [
            visit for visit in waiting if visit.served_at is not None and visit.served_at < long_ago
        ]
        return next(iter(unproven + overdue), None)
