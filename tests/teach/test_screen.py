import pytest

from rps_widgets.teach.screen import Teach


@pytest.mark.parametrize("is_outdated", [False, True])
def test_a_refused_save_is_not_blamed_on_the_disk_if_another_tab_has_saved(is_outdated):
    page = Teach()
    storage = page._desk.storage
    storage.is_outdated = is_outdated
    storage.is_saved = False
    assert bool(page._warning) != is_outdated
    assert ("Open in another tab" in page._head.value) == is_outdated
    page.close()
