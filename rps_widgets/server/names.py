"""What people may call themselves, and which names look alike."""

import unicodedata
from functools import cache

import regex

from rps_widgets.common.text import INVISIBLE, is_ordinary
from rps_widgets.server.protocol import ServerError

MAX_LENGTH = 24
RESERVED, LABELS = ("you", "computer"), ("guest", "away", "left", "computer")
HAS_INVISIBLE = "a name cannot have invisible characters: delete it and type it again"

IGNORABLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# Some scripts and emoji need one of these after a character: a half-space, a joiner, a selector.
USEFUL_IGNORABLE = regex.compile(
    rf"(?<=[^\x00-\x7f])(?:{INVISIBLE.pattern}|\p{{Variation_Selector}})|\ufe0f\u20e3"
)
BLANK = regex.compile("[\u2800\ufffc\U0001d159]")  # these are symbols, and show nothing
VISIBLE = regex.compile(r"[^\p{Mark}\p{Separator}\p{Other}]|\p{Unassigned}")


def as_typed(typed: str) -> str:
    """Return a name with plain spaces, and with its accents composed."""
    name = " ".join(unicodedata.normalize("NFKC", typed).split())
    if not 1 <= len(name) <= MAX_LENGTH:
        raise ServerError(f"a name must have 1 to {MAX_LENGTH} characters: type one that fits")
    if not all(map(is_ordinary, name)):
        raise ServerError(HAS_INVISIBLE)
    return name


def new_name(typed: str) -> str:
    """Return a name for a newcomer, or refuse one that would mislead the others."""
    name = as_typed(typed)
    is_hiding = IGNORABLE.search(USEFUL_IGNORABLE.sub("", name)) or BLANK.search(name)
    if is_hiding or not VISIBLE.search(IGNORABLE.sub("", name)):
        raise ServerError(HAS_INVISIBLE)
    unnumbered = look_alike_keys(regex.sub(r" \d+$", "", name))
    labels = [regex.escape(_skeleton(label)) for label in LABELS]
    label = regex.compile(rf"\( ?({'|'.join(labels)})")  # the screens write these after a name
    has_label = any(map(label.search, look_alike_keys(name)))
    if has_label or unnumbered & set(map(_skeleton, RESERVED)):
        raise ServerError(f"{name!r} would be confusing in a game: choose another name")
    return name


def account_key(name: str) -> str:
    """Return the key that finds an account in any letter case. It is stored, so never change it."""
    return INVISIBLE.sub("", name).casefold()


def look_alike_keys(name: str) -> set[str]:
    """Return a name's keys. Two names look alike, in any letter case, if they share a key.

    There can be two, since a capital I looks like l and is also the capital of i.

    >>> bool(look_alike_keys("Bob") & look_alike_keys("\\u0412\\u043eb"))
    True
    """
    return {_skeleton(name.casefold()), _skeleton(_skeleton(name).casefold())}


def _skeleton(text: str) -> str:
    """Replace each character by its prototype, as Unicode Technical Standard 39 describes."""
    plain = " ".join(IGNORABLE.sub("", unicodedata.normalize("NFD", text)).split())
    return unicodedata.normalize("NFD", plain.translate(_prototypes()))


@cache
def _prototypes() -> dict[int, str]:
    # The data takes a moment to load, and only a newcomer needs it.
    from confusable_homoglyphs.confusables import confusables_data as pairs

    def rank(text: str) -> tuple[int, int, int]:
        """The library lists each pair both ways, so a prototype is what has most look-alikes."""
        return len(pairs[text]), len(text), -ord(text[0])

    best = {text: max([text, *(twin["c"] for twin in pairs[text])], key=rank) for text in pairs}
    # The library puts direction marks around right-to-left letters.
    bare = {text.strip("\u200e"): prototype.strip("\u200e") for text, prototype in best.items()}
    return {ord(text): prototype for text, prototype in bare.items() if len(text) == 1}
