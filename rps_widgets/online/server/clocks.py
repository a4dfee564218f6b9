"""Turn clocks. A seat's clock runs only while another player is there to wait for it."""

from rps_widgets.online.server.hosted_table import HostedTable

AFTER_A_TIMEOUT = 10  # seconds, so that somebody who has stopped playing holds nobody up for long


def set_deadlines(table: HostedTable, now: float) -> float | None:
    """Start and stop the seats' clocks, and return the earliest deadline."""
    clock, to_act = table.seating.clock, table.to_act
    present = [player for player in table.players if player.is_here]
    for seat, player in table.people.items():
        if clock and seat in to_act and any(other is not player for other in present):
            seconds = min(clock, AFTER_A_TIMEOUT) if player.timed_out else clock
            player.deadline = player.deadline or now + seconds
        else:
            player.deadline = None
    return min(filter(None, (player.deadline for player in table.people.values())), default=None)


def move_for_the_late(table: HostedTable, now: float) -> None:
    """Let the computer play the turn of each seat whose clock has run out."""
    people = table.people
    late = [seat for seat, player in people.items() if player.deadline and player.deadline <= now]
    for seat in late:
        people[seat].timed_out = True
        table.play_one_turn_for(seat)
        people[seat].deadline = None
