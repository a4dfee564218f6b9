import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps_widgets.dashboard import visits
from rps_widgets.dashboard.capacity import Capacity


class Arcade:
    """`Visits` with a clock that the test moves, and a record of the kernels that run."""

    def __init__(self, capacity):
        self.now, self.kernels, self.started = 0, set(), 0
        self.visits = visits.Visits(capacity, self.kernels.remove, lambda: self.now)

    def serve(self, visit):
        if visit:
            self.started += 1
            visit.kernel_id = f"k{self.started}"
            self.kernels.add(visit.kernel_id)
            self.visits.note_served(visit)
            return visit.kernel_id
        return None

    def preview(self):
        return self.serve(self.visits.admit_unproven())

    def load(self, former="new"):
        return self.serve(self.visits.admit_browser(former))

    def play(self, browser, former="new"):
        if kernel_id := self.load(former):
            self.visits.note_connected(kernel_id, browser)
        return kernel_id


def test_previews_get_few_kernels_and_give_way_at_once():
    arcade = Arcade(capacity=4)
    assert [arcade.preview() for _ in range(70)].count(None) == 70 - visits.MAX_UNPROVEN
    players = {arcade.play(name) for name in "abcd"}
    assert arcade.kernels == players
    assert arcade.play("e") is None


def test_a_page_that_loads_is_given_its_time_and_then_gives_way():
    arcade = Arcade(capacity=1)
    arcade.load()
    assert not arcade.visits.has_room_for_a_browser()
    arcade.now += visits.LOADING_SECONDS + 1
    assert {arcade.play("ada")} == arcade.kernels
    arcade.now += 10_000
    assert arcade.play("bob") is None


@pytest.mark.parametrize("farewell_arrives", [True, False])
def test_a_reload_keeps_its_place_against_others_who_knock(farewell_arrives):
    arcade = Arcade(capacity=1)
    old = arcade.play("ada")
    arcade.visits.expect_reload("ada")
    if farewell_arrives:
        arcade.visits.end_by_kernel(old)
    assert arcade.play("bob") is arcade.preview() is None
    assert {arcade.play("ada", former=old)} == arcade.kernels


def test_a_place_is_kept_only_for_a_while_and_only_for_its_own_browser():
    arcade = Arcade(capacity=1)
    old = arcade.play("ada")
    arcade.visits.expect_reload("bob")
    arcade.visits.end_by_kernel(old)
    second = arcade.play("bob")
    arcade.visits.expect_reload("bob")
    arcade.visits.end_by_kernel(second)
    arcade.now += visits.RELOAD_SECONDS
    assert {arcade.play("eve")} == arcade.kernels


def test_a_request_that_hangs_up_loses_the_kernel_that_was_starting():
    arcade = Arcade(capacity=1)
    visit = arcade.visits.admit_browser("new")
    arcade.visits.end(visit)
    assert arcade.visits.has_room_for_a_browser()
    arcade.serve(visit)
    assert arcade.kernels == set()


STEPS = st.tuples(st.sampled_from(["preview", "load", "play", "leave", "wait"]), st.integers(1, 9))


@given(st.lists(STEPS, max_size=40))
def test_kernels_never_outnumber_places_and_no_player_is_put_out(steps):
    arcade, players = Arcade(capacity=3), set()
    for step, number in steps:
        if step == "leave":
            arcade.visits.expect_reload("ada")
            arcade.visits.end_by_kernel(f"k{number}")
            players.discard(f"k{number}")
        elif step == "play":
            players |= {arcade.play("ada")} - {None}
        elif step == "wait":
            arcade.now += number
        else:
            getattr(arcade, step)()
        assert players <= arcade.kernels
        assert len(arcade.kernels) <= 3


@given(st.integers(1, 300), st.integers(120, 10_000))
def test_a_capacity_fits_the_files_that_there_are(visitors, files):
    capacity = Capacity(visitors).within(files)
    assert capacity.files <= files
    assert 1 <= capacity.visitors <= min(visitors, capacity.table_connections)
