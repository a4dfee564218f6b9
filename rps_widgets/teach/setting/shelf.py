"""The teacher's assignments in the browser's storage, with an entry for each file."""

from collections import defaultdict
from collections.abc import Callable

from rps_widgets.grading.assignment import Assignment
from rps_widgets.teach.desk import Desk
from rps_widgets.teach.storage import Entries, Storage

PREFIX = "set/"
LAST_OPEN = f"{PREFIX}open"


class Shelf:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self.kept: dict[str, Assignment] = {}  # by id

    def load(self, then: Callable[[Assignment | None], object]) -> None:
        """Call `then` with the assignment that was open last, if there is one."""

        def loaded(entries: Entries) -> None:
            last_open = entries.pop(LAST_OPEN, b"").decode()
            folders: dict[str, Entries] = defaultdict(dict)
            for key, content in entries.items():
                folder, _, name = key.removeprefix(PREFIX).partition("/")
                folders[folder][name] = content
            self.kept = {kept.id: kept for kept in map(Assignment, folders.values())}
            then(self.kept.get(last_open) or next(iter(self.kept.values()), None))

        self._storage.load(PREFIX, loaded)

    def keep(self, assignment: Assignment) -> None:
        """Save it as the open one. A keystroke saves only the file that it has changed."""
        before, folder = self.kept.get(assignment.id), _folder(assignment)
        same_names = before and before.files.keys() == assignment.files.keys()
        saved = before.files if before and same_names and self._storage.is_saved else {}
        entries = {
            folder + name: content
            for name, content in assignment.files.items()
            if saved.get(name) != content
        }
        self.kept[assignment.id] = assignment
        entries[LAST_OPEN] = assignment.id.encode()
        self._storage.save(entries, erase=[] if saved else [folder])

    def erase(self, assignment: Assignment) -> None:
        """Erase its class too, which nothing could reach afterwards."""
        self.kept.pop(assignment.id, None)
        self._storage.save({}, erase=[_folder(assignment), Desk.class_prefix(assignment)])


def _folder(assignment: Assignment) -> str:
    return f"{PREFIX}{assignment.id.encode().hex()}/"  # an id may have a slash of its own
