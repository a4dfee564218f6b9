"""What a room's players and its clock do. Each function is a job for the store."""

import itertools
from contextlib import suppress

from sqlalchemy import bindparam, insert, select, update

from rps_widgets.classroom import protocol
from rps_widgets.classroom.champions import CHAMPION
from rps_widgets.classroom.format import format_named
from rps_widgets.classroom.server import repository
from rps_widgets.classroom.views import Progress
from rps_widgets.server.accounts import User
from rps_widgets.server.clocks import AFTER_AN_OUTAGE
from rps_widgets.server.names import look_alike_keys
from rps_widgets.server.protocol import ServerError
from rps_widgets.server.schema import room_players, rooms, users
from rps_widgets.server.store import JobContext

REMOVED = "the host has removed you, or you have left this room: the host can bring you back"

# These statements are built once, because building one takes longer than running it.
_ROOM = rooms.c.id == bindparam("room")
_IN_ROOM = room_players.c.room_id == bindparam("room")
_USER = room_players.c.user_id == bindparam("user")
_COUNT_THROW = (
    update(rooms)
    .where(_ROOM, rooms.c.round == bindparam("number"), rooms.c.status == "playing")
    .values(awaited=rooms.c.awaited - bindparam("throws"))
    .returning(rooms.c.awaited, rooms.c.options)
)
_HAS_YET_TO_THROW = _USER & room_players.c.asked & room_players.c.hand.is_(None)
_SEAL = update(room_players).where(_IN_ROOM, _HAS_YET_TO_THROW)
_COUNT_ARRIVAL = (
    update(rooms)
    .where(rooms.c.code == bindparam("wanted"))
    .values(arrivals=rooms.c.arrivals + 1)
    .returning(rooms)
)
_SEAT = select(room_players).where(_IN_ROOM, _USER)
_NAMESAKE = select(room_players).where(_IN_ROOM, room_players.c.name_key == bindparam("key"))
_ADD_PLAYER = insert(room_players)


def join(context: JobContext, user: User, code: str) -> str | None:
    """Take a place, or find one's own again. Return the room, or None if no room has that code."""
    if not (room := context.db.execute(_COUNT_ARRIVAL, {"wanted": code}).first()):
        return None
    seat = context.db.execute(_SEAT, {"room": room.id, "user": user.id}).first()
    if seat and seat.removed:
        raise ServerError(REMOVED)
    if seat:
        repository.change(context, room.id, arrivals=room.arrivals - 1)
        if repository.progress(context, room.id).get(user.id, Progress()).has_left:
            _come_back(context, room.id, user.id)
        return str(room.id)
    format = format_named(repository.summary(room).options.format)
    is_too_late = room.status != "waiting" and not format.admits_latecomers
    refusals = {
        "the host cannot also play: join from another device": room.host_id == user.id,
        "that room has ended: ask the host for a new code": room.status == "over",
        f"that {format.title.lower()} has begun: watch, and join the next one": is_too_late,
        "that room is locked: ask the host to unlock it": room.locked,
    }
    for refusal in filter(refusals.get, refusals):
        raise ServerError(refusal)
    if room.arrivals > context.limits.room_players:
        _free_a_place(context, room.id)
    name, key = _free_name(context, room.id, user.name, room.arrivals)
    row = {"room_id": room.id, "user_id": user.id, "arrival": room.arrivals}
    context.db.execute(_ADD_PLAYER, row | {"name": name, "name_key": key})
    context.announce("host", room.id)
    return str(room.id)


def leave(context: JobContext, user: User, request: protocol.LeaveRoom) -> None:
    """Stop being waited for. A player's results stay, since they count for others too."""
    seat = context.db.execute(_SEAT, {"room": request.room, "user": user.id}).first()
    if not seat or seat.removed or not (room := repository.lock(context, request.room)):
        return
    if room.row.status == "waiting":
        repository.erase_player(context, room, user.id)
    elif room.row.status != "over" and not room.state.entries[user.id].has_played:
        repository.remove_player(context, room, user.id)
    else:  # after the end too, so that the next game keeps no seat for them
        room.state.entries[user.id].has_left = True
        repository.save_players(context, room)


def _come_back(context: JobContext, room_id: str, player: int) -> None:
    if room := repository.lock(context, room_id):
        room.state.entries[player].has_left = False
        repository.save_players(context, room)


def _free_a_place(context: JobContext, room: str) -> None:
    """Drop the newest player who is away and has never thrown, so that ghosts fill no room."""
    staying = select(room_players.c.user_id).filter_by(room_id=room, removed=False, hand=None)
    away = context.db.scalars(staying.join(users).where(~users.c.present)).all()
    full = repository.lock(context, room) if away else None
    ghosts = [player for player in away if full and not full.state.entries[player].has_played]
    if not (full and ghosts):
        maximum = context.limits.room_players
        raise ServerError(f"a room holds {maximum:,} players: ask the host to free a place")
    ghost = max(ghosts)
    # A player who has been paired is part of another's results, and so cannot vanish.
    is_paired = full.state.entries[ghost].last or any(ghost in pair for pair in full.state.pairs)
    (repository.remove_player if is_paired else repository.erase_player)(context, full, ghost)
    repository.change(context, room, arrivals=rooms.c.arrivals + 1)


def _free_name(context: JobContext, room: str, name: str, arrival: int) -> tuple[str, str]:
    """Number a name that looks like another in the room, so that each stands for one player."""
    # After a few tries the numbers jump, so that a hall full of one name costs few queries.
    numbers = itertools.chain(range(2, 10), itertools.count(arrival))
    for candidate in itertools.chain([name], (f"{name} ({n})" for n in numbers)):
        key = min(look_alike_keys(candidate))
        namesake = context.db.execute(_NAMESAKE, {"room": room, "key": key}).first()
        if namesake and namesake.removed:
            raise ServerError("a player of that name was removed or has left: ask the host")
        if not namesake and key not in look_alike_keys(CHAMPION):
            break
    return candidate, key


def throw(context: JobContext, user: User, request: protocol.ThrowHand) -> str | None:
    """Seal a throw, or return why not. Raising would undo the others' throws in this commit."""
    who = {"room": request.room, "user": user.id}
    when = {"room": request.room, "number": request.round}
    if not (counted := context.db.execute(_COUNT_THROW, when | {"throws": 1}).first()):
        return _refusal(context, user, request)
    hand = repository.game_in(counted.options).find(request.hand)
    seal = {"hand": hand, "thrown_at": context.now, "reaction_ms": request.reaction_ms}
    if hand is None or not context.db.execute(_SEAL, who | seal).rowcount:
        context.db.execute(_COUNT_THROW, when | {"throws": -1})
        return _refusal(context, user, request)
    context.announce("host", request.room)
    context.announce("thrower", str(user.id))
    if counted.awaited <= 0 and (room := repository.lock(context, request.room)):
        repository.finish_round_if_ready(context, room)
    return None


def stop_waiting(context: JobContext, player: int) -> None:
    """A player has lost their connection. If they missed the last round, nobody waits for them."""
    unthrown = select(rooms.c.id, rooms.c.round).join(room_players).where(_HAS_YET_TO_THROW)
    for id, number in context.db.execute(unthrown, {"user": player}).all():
        with suppress(repository.DamagedRoomError):  # its clock will stop it
            last = repository.progress(context, id).get(player, Progress()).last
            when = {"room": id, "number": number, "throws": 1}
            counted = last and last.missed and context.db.execute(_COUNT_THROW, when).first()
            if counted and counted.awaited <= 0 and (room := repository.lock(context, id)):
                repository.finish_round_if_ready(context, room)


def _refusal(context: JobContext, user: User, request: protocol.ThrowHand) -> str | None:
    """Return why a throw was not taken, or None if it had been and only the reply was lost."""
    room = context.db.execute(select(rooms).filter_by(id=request.room)).first()
    seat = context.db.execute(_SEAT, {"room": request.room, "user": user.id}).first()
    if not (room and seat) or seat.removed:
        return REMOVED if seat else "you have no place in that room: join it first"
    game = repository.game_in(room.options)
    if (hand := game.find(request.hand)) is None:
        return f"{request.hand!r:.60} is not a hand here: choose one of {', '.join(game.names)}"
    is_open, is_over = room.round == request.round, room.status == "over"
    if is_open and seat.hand is not None:
        return None if seat.hand == hand else "you have already thrown: wait for the result"
    for stored in repository.throws(context, room.id, request.round):
        seen = stored.reveal
        if stored.player == seat.name and seen.hand == game.names[hand] and not seen.missed:
            return None
    cause = "you have no throw in this round" if is_open else "that round has ended"
    advice = "join another room" if is_over else "throw when you are next asked"
    return f"{repository.NOT_PLAYING.get(room.status, cause)}: {advice}"


def time_out(context: JobContext, id: str, deadline: float) -> None:
    # If the deadline has changed, the last throw or another server has ended that round.
    try:
        if room := repository.lock(context, id, deadline=deadline):
            repository.finish_round(context, room)
    except repository.DamagedRoomError:  # its clock stops, or it would be tried again for ever
        repository.set_status(context, id, "paused", paused_with=0)


def restart_clock(context: JobContext, id: str, deadline: float) -> None:
    if room := repository.lock(context, id, status="playing"):
        seconds = AFTER_AN_OUTAGE + room.state.options.clock
        repository.change(context, id, deadline=context.now + seconds)
