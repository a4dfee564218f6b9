"""Every limit of size, rate and time, in one place."""

from typing import NamedTuple

MINUTE, DAY = 60, 24 * 3600


class Limits(NamedTuple):
    connections: int = 3000
    request_burst: int = 100  # for each connection
    requests_a_second: float = 50
    unread_bytes: int = 1_000_000  # a client that lets more pile up is dropped
    new_users_burst: int = 2000  # for the whole server
    new_users_a_second: float = 5
    # Sign-ups and `leave_room` are counted for each connection, since a school shares an address.
    sign_up_burst: int = 5
    sign_ups_a_second: float = 1 / 20
    waiting_passwords: int = 100
    spectators: int = 100
    room_players: int = 1200
    # Beyond any of these three, new rooms are refused. A played room is never deleted for space.
    rooms_a_host: int = 1000
    rooms: int = 20_000
    stored_throws: int = 10_000_000
    list_length: int = 100  # people, tables, leaders or past games in one answer

    # Seconds
    sign_in: float = 20  # a connection that has not signed in by then is closed
    sign_in_when_full: float = 2  # the same, if a newcomer needs its place
    sign_up_queue: float = 2  # a newcomer waits this long for their turn, and is then told "busy"
    login: float = 30 * DAY  # since its last use
    device: float = 365 * DAY  # for this long, others' wrong passwords do not lock a device out
    closed: float = DAY  # a closed table without results is cleared, this long after it was opened
    room: float = 14 * DAY  # a room without a round played is cleared, this long after opening
    absent: float = MINUTE  # the computer plays for a person who is away this long
    abandoned: float = 30 * MINUTE  # with all its players away this long, a table is cleared
    cleanup_interval: float = 5
    clock_interval: float = 0.25
    lobby_notice: float = 0.25  # changes within this time share one notice
