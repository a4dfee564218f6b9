"""Turn clocks. A seat's clock runs only while another player is there to wait for it."""

from rps_widgets.online.server.hosted_table import HostedTable

AFTER_A_TIMEOUT = 10  # seconds, so that somebody who has stopped playing holds nobody up for long


def set_deadlines(table: HostedTable, now: float) -> float | None:
    """Start and stop the seats' clocks, and return the earliest deadline."""
    clock, to_act = table.seating.clock, table.to_act
    present = [one for one in table.players if one.away_since is None]
    for seat, one in table.people.items():
        if clock and seat in to_act and any(other is not one for other in present):
            seconds = min(clock, AFTER_A_TIMEOUT) if one.timed_out else clock
            one.deadline = one.deadline or now + seconds
        else:
            one.deadline = None
    return min((one.deadline for one in table.people.values() if one.deadline), default=None)


def move_for_the_late(table: HostedTable, now: float) -> None:
    """Let the computer play the turn of each seat whose clock has run out."""
    late = {seat: one for seat, one in table.people.items() if one.deadline and one.deadline <= now}
    for seat, one in late.items():
        one.timed_out = True
        table.play_one_turn_for(seat)
        one.deadline = None
