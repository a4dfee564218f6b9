"""A download from the workshop has its pupil's name inside, whatever the file is called by now."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rps_widgets.course.downloads.hand_in import HandIn, System
from rps_widgets.course.signature import file_name, name_in
from rps_widgets.course.systems.google_classroom import NO_NAME, RENAME
from rps_widgets.course.systems.student_names import NameFinder, without_copy_number


def read_signatures(hand_ins: Sequence[HandIn], finder: NameFinder) -> None:
    """Name a hand-in by its signature, unless a learning system or the gradebook knows better."""
    for hand_in in hand_ins:
        bot = hand_in.bot
        files = (Path(bot.folder, file) for file in ([bot.path] if bot.path else bot.files))
        hand_in.signature = next(filter(None, map(name_in, files)), "")
    pages = Counter(_page(hand_in.signature or hand_in.id).casefold() for hand_in in hand_ins)
    ids = {hand_in.id.casefold() for hand_in in hand_ins}
    for hand_in in hand_ins:
        is_known = hand_in.system != System.PLAIN or finder.is_one_student(hand_in.name)
        if hand_in.signature and not is_known:
            is_alone = pages[_page(hand_in.signature).casefold()] == 1
            _name(hand_in, finder, is_alone, is_id_free=hand_in.signature.casefold() not in ids)


def _name(hand_in: HandIn, finder: NameFinder, is_alone: bool, is_id_free: bool) -> None:
    name, stem = hand_in.signature, without_copy_number(hand_in.name)
    hand_in.name = name
    hand_in.doubts = [doubt for doubt in hand_in.doubts if doubt != NO_NAME]
    hand_in.if_unmatched = f"The name inside it, {name!r}, is not in the gradebook. {RENAME}"
    if not is_alone and not finder.students:
        hand_in.doubts.append("Another hand-in has the same name: keep only the one that counts.")
    # Any other file name stays as the id, since it may be a login or a classmate's name.
    if finder.is_nameless(stem) or f"{stem}.py" == file_name(name):
        hand_in.signature = ""  # there is nothing that it could disagree with
        if is_alone and is_id_free:
            hand_in.id, hand_in.feedback_path = name, _page(name)


def _page(name: str) -> str:
    return f"{file_name(name).removesuffix('-bot.py')}.html"
