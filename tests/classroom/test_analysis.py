"""`analyse` on simulated groups whose play is known."""

import csv
import io
import random
import tracemalloc

import pandas as pd
import pytest

from rps_widgets import Hands, analyse
from rps_widgets.hands import FIVE
from tests.common.workbooks import FORMS
from tests.hand_sets import ELEMENTS, FIFTEEN, HEAVY

RPS = ("rock", "paper", "scissors")
HEADER = "round,player,group,hand,opponent_hand\n"


def room(throw, rounds=30, groups=2, names=RPS):
    """Return the CSV of groups of six, given each player's hand by round, group and seat."""
    rows = []
    for number in range(1, rounds + 1):
        for group in range(groups):
            hands = [names[throw(number, group, seat) % len(names)] for seat in range(6)]
            rows += [(number, f"p{group}{n}", group, hands[n], hands[n ^ 1]) for n in range(6)]
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return HEADER + file.getvalue()


@pytest.mark.parametrize(
    ("throw", "turns"),
    [
        (lambda number, group, seat: number, 1 / 3),
        (lambda number, group, seat: -number, -1 / 3),
        (lambda number, group, seat: (number + seat % 2) // 2, 1 / 6),  # half move on at a time
        (lambda number, group, seat: number if group else 0, 1 / 6),  # the mean over groups
        (lambda number, group, seat: number + seat, 0),  # always at the centre
        (lambda number, group, seat: number % 2 * (1 + seat % 2), 0),  # half turns
        (lambda number, group, seat: seat if number % 10 == 5 else number, 23 / 29 / 3),
    ],
)
def test_cycling_is_the_mean_of_each_groups_turns_a_round(throw, turns):
    assert analyse(room(throw)).cycling == pytest.approx(turns)


def test_towards_the_winning_hand_is_positive_in_any_game():
    towards_the_winner = room(lambda number, *_: -number, names=ELEMENTS.names)
    assert analyse(towards_the_winner, hands=ELEMENTS).cycling == pytest.approx(1 / 3)


def test_the_mix_its_course_and_the_responses():
    lesson = analyse(room(lambda number, group, seat: number if seat % 2 else 0))
    assert [estimate.share for estimate in lesson.mix.values()] == pytest.approx(
        [2 / 3, 1 / 6, 1 / 6]
    )
    assert lesson.time_course[2] == {"rock": 0.5, "paper": 0, "scissors": 0.5}
    assert {step: estimate.share for step, estimate in lesson.responses["tie"].items()} == {
        "same": 0.5,
        "up": 0.5,
        "down": 0,
    }


def test_an_interval_holds_although_groups_differ():
    rng, held = random.Random(1), 0
    for _ in range(200):
        favourites = [rng.randrange(3) for _ in range(8)]

        def throw(number, group, seat, favourites=favourites):
            return favourites[group] if rng.random() < 0.3 else rng.randrange(3)

        rock = analyse(room(throw, rounds=10, groups=8)).mix["rock"]
        held += rock.low <= 1 / 3 <= rock.high
    assert 182 <= held <= 199


def test_an_interval_holds_for_one_class_whose_players_copy_each_other():
    rng, held = random.Random(1), 0
    for _ in range(200):
        rows, hands = [], rng.choices(RPS, k=20)
        for number in range(30):
            seats = rng.sample(range(20), 20)
            met = {seat: hands[other] for seat, other in zip(seats, seats[::-1], strict=True)}
            rows += [f"{number},p{seat},1,{hands[seat]},{met[seat]}" for seat in seats]
            hands = [met[seat] if rng.random() < 0.7 else rng.choice(RPS) for seat in range(20)]
        rock = analyse(HEADER + "\n".join(rows)).mix["rock"]
        held += rock.low <= 1 / 3 <= rock.high
    assert held >= 180


def test_a_file_that_leaves_the_rules_open_gives_only_the_mix_and_says_so():
    with pytest.warns(UserWarning, match="who beats whom among 'rock, paper, rokc'"):
        lesson = analyse(f"{HEADER}1,ada,1,rock,paper\n2,ada,1,rokc,rock")
    assert (lesson.mix["rokc"].share, lesson.responses["tie"], lesson.cycling) == (0.5, {}, None)


def test_hands_that_contradict_the_results_are_refused():
    with pytest.raises(ValueError, match="it says loss, but in this game fire beats grass"):
        analyse("round,player,hand,opponent_hand,result\n1,ada,fire,grass,loss", hands=ELEMENTS)


def test_missed_throws_and_removed_players_are_left_out():
    rows = "1,ada,rock,paper,0,0\n2,ada,paper,rock,1,0\n3,ada,rock,rock,0,0\n1,eve,paper,rock,0,1"
    lesson = analyse(f"round,player,hand,opponent_hand,missed,removed\n{rows}")
    assert (lesson.mix["rock"].share, lesson.responses["loss"], lesson.cycling) == (1, {}, None)
    assert lesson._repr_png_().startswith(b"\x89PNG")


def test_a_file_as_a_spreadsheet_saves_it_gives_the_same(tmp_path):
    text = room(lambda number, group, seat: number * seat + group)
    header, *rows = text.title().replace(",", " ;").splitlines()
    (tmp_path / "a.csv").write_text("\r\n".join([header, *rows[::-1], ";;;"]), "utf-8-sig")
    assert analyse(tmp_path / "a.csv").responses == analyse(text).responses


def test_the_results_in_the_file_say_who_beats_whom():
    rows = "1,ada,'=a,b,win\n2,ada,c,b,loss\n3,ada,c,'=a,win\n2,bob,b,c,win"
    lesson = analyse(f"round,player,hand,opponent_hand,result\n{rows}")
    assert (list(lesson.mix), lesson.responses["win"]["up"].share) == (["=a", "b", "c"], 1)


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize(("hands", "plots"), [(HEAVY, 4), (FIFTEEN, 3)])
def test_it_shows_itself_as_plots(hands, plots):
    lesson = analyse(room(lambda number, _, seat: number * seat, names=hands.names), hands=hands)
    assert len(lesson.plot().axes) == plots
    assert list(lesson.plot().axes[0].lines[0].get_ydata()) == list(hands.equilibrium.values())


def test_no_axis_names_a_share_above_a_hundred_percent():
    plots = analyse(room(lambda number, *_: number)).plot().axes[:3]
    labels = [label.get_text() for axes in plots for label in axes.get_yticklabels()]
    assert max(int(text.removesuffix("%")) for text in labels if text) == 100


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("round,player,hand\n1,ada,rock", "no column 'opponent_hand'"),
        (HEADER, "no throw"),
        (f"{HEADER}99999999,ada,1,rock,rock", "players times rounds can be at most"),
        ("round,player,hand,opponent_hand,missed\n1,ada,rock,rock,ja", "missed must be 0 or 1"),
        (f"{HEADER}one,ada,1,rock,rock", "row 2 of the CSV: 'one' is not the number"),
        (f"{HEADER}1,ada,1,rock,rock\n1,ada,1,rock,rock", "row 3 .* 'ada' throws twice in round 1"),
        (f"{HEADER}1,ada,1,rock", "row 2 of the CSV: '' is not a move"),
        (f"{HEADER}1,ada,1,fire,water", "the hands 'fire, water': pass hands="),
        ("round,player,hand,opponent_hand,result\n1,ada,water,fire,win", "pass hands="),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        analyse(text)


@pytest.mark.parametrize("form", FORMS)
def test_a_file_in_any_of_excels_forms_gives_the_same(tmp_path, form):
    text = "round,player,hand,opponent_hand,result,missed\n"
    text += "1,Zoë,épée,arc,win,0\n2,Zoë,arc,écu,win,0\n3,Zoë,écu,épée,win,0\n4,Zoë,écu,arc,loss,1"
    (tmp_path / "room").write_bytes(FORMS[form](text))
    lesson = analyse(tmp_path / "room")
    assert (list(lesson.mix), lesson.mix) == (["épée", "arc", "écu"], analyse(text).mix)


HEAVY_ROOM = """round,player,hand,opponent_hand,result,points
1,ada,rock,scissors,win,2
1,bob,scissors,rock,loss,0
2,ada,paper,rock,win,1
3,ada,scissors,paper,win,1
"""


def test_the_points_show_the_stakes():
    assert analyse(HEAVY_ROOM).equilibrium == {"rock": 0.25, "paper": 0.5, "scissors": 0.25}


def test_no_equilibrium_is_guessed_while_a_hand_has_not_won():
    assert analyse(HEAVY_ROOM.replace("1,ada,rock,scissors,win,2\n", "")).equilibrium == {}


@pytest.mark.parametrize("hands", [3, Hands(HEAVY.beats, pays={"rock": 3})])
def test_hands_that_contradict_the_points_are_refused(hands):
    with pytest.raises(ValueError, match=r"row 2 .* points are 2, .* rock against scissors gets"):
        analyse(HEAVY_ROOM, hands=hands)


def test_a_file_with_two_stakes_for_one_hand_is_refused():
    with pytest.raises(ValueError, match="its points are"):
        analyse(f"{HEAVY_ROOM}4,ada,rock,scissors,win,1")


@pytest.mark.parametrize("hands", [None, 3])
@pytest.mark.parametrize("nothing", ["none", ""])
def test_a_missed_hand_is_left_out_whatever_it_says(hands, nothing):
    rows = f"1,ada,{nothing},rock,1,0\n1,bob,rock,{nothing},0,1\n2,bob,paper,rock,0,0"
    lesson = analyse(f"round,player,hand,opponent_hand,missed,opponent_missed\n{rows}", hands=hands)
    assert [own.share for own in lesson.mix.values()] == [0.5, 0.5, 0]
    assert not any(lesson.responses.values())


@pytest.mark.parametrize("hands", [None, HEAVY])
def test_letters_stand_for_the_classic_hands(hands):
    letters = HEAVY_ROOM.replace("rock", "R").replace("paper", "p").replace("scissors", "S", 1)
    lesson, expected = analyse(letters, hands=hands), analyse(HEAVY_ROOM)
    assert (lesson.mix, lesson.equilibrium) == (expected.mix, expected.equilibrium)


@pytest.mark.parametrize("index", [None, ["round", "player"]])
def test_a_dataframe_gives_the_same_as_its_file(index):
    frame = pd.read_csv(io.StringIO(HEAVY_ROOM), index_col=index, dtype={"points": float})
    lesson, expected = analyse(frame), analyse(HEAVY_ROOM)
    assert (lesson.responses, lesson.equilibrium) == (expected.responses, expected.equilibrium)


def test_names_that_differ_by_an_apostrophe_stay_two():
    assert "by 2 players" in repr(analyse(f"{HEADER}1,'=a,1,rock,rock\n1,=a,1,rock,rock"))


def test_of_several_rooms_one_must_be_chosen():
    header = "room,round,player,hand,opponent_hand\n"
    term = f"{header}AB,1,ada,rock,rock\n\ufeff{header}CD,1,bob,paper,rock"
    with pytest.raises(ValueError, match="the rooms 'AB', 'CD': choose one with room="):
        analyse(term)
    with pytest.raises(ValueError, match="no room 'EF': it has only 'AB', 'CD'"):
        analyse(term, room="EF")
    assert analyse(term, room="CD").mix["paper"].share == 1


def test_rooms_that_were_joined_without_their_names_are_noticed():
    rows = (
        f"{number},{name},rock,rock,2027-01-0{day}T09:0{number}:00.000+00:00\n"
        for day, name in ((1, "ada"), (2, "bob"))
        for number in (1, 2)
    )
    with pytest.raises(ValueError, match="several rooms, since round 1 goes on after round 2"):
        analyse("round,player,hand,opponent_hand,time\n" + "".join(rows))


def test_a_large_file_takes_little_more_memory_than_its_size(tmp_path):
    rest = "rock,paper,loss,0,2027-01-02T16:00:00.000+00:00,a classmate,900,0,0,0"
    rows = (f"{n // 60},🙂 player {n % 60},{rest}\n" for n in range(12_000))
    path = tmp_path / "room.csv"
    header = "round,player,hand,opponent_hand,result,points,time,opponent,ms,missed,removed,group\n"
    path.write_text(header + "".join(rows), "utf-8")
    analyse(path)  # so that imports do not count
    tracemalloc.start()
    analyse(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2 * path.stat().st_size


def test_joined_files_without_a_room_are_refused_even_if_no_name_repeats():
    with pytest.raises(
        ValueError, match=r"row 4 of the CSV comes from another file: .* column 'room'"
    ):
        analyse(f"{HEADER}1,ada,1,rock,rock\n{HEADER}1,bob,1,paper,rock")


def test_each_joined_file_is_read_by_its_own_headings():
    later = "player,round,opponent_hand,hand,room\nbob,1,rock,paper,CD"
    term = f"{HEADER}1,ada,1,rock,rock\n\ufeff{later}"
    with pytest.raises(ValueError, match="choose one with room="):
        analyse(term)
    assert analyse(term, room="CD").mix["paper"].share == 1


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_wider_file_may_follow_one_of_an_earlier_release(mark):
    earlier = f"{HEADER}1,ada,1,rock,rock\n"
    term = f"{earlier}{mark}{HEADER.strip()},player_id,room\n1,bob,1,paper,rock,7,CD\n"
    assert analyse(term, room="CD").mix["paper"].share == 1
    assert analyse(term, room="").mix["rock"].share == 1
    with pytest.raises(ValueError, match="row 5 has more cells than there are headings"):
        analyse(f"{term}1,Lee, Sam,1,rock,rock,8,CD", room="CD")


@pytest.mark.parametrize("blank", ["", "-", "absent"])
def test_a_missed_throw_is_no_hand_in_the_opponents_row_either(blank):
    rows = f"1,ada,R,{blank},0\n1,bob,{blank},R,1\n2,ada,S,S,0\n2,bob,S,S,0"
    lesson = analyse(f"round,player,hand,opponent_hand,missed\n{rows}")
    shares = {name: estimate.share for name, estimate in lesson.mix.items()}
    assert shares == {"rock": 1 / 3, "paper": 0, "scissors": 2 / 3}


def one_tie_in(game):
    return f'round,player,hand,opponent_hand,game\n1,ada,rock,rock,"{game}"\n'


@pytest.mark.parametrize(
    ("name", "game"),
    [("rock/paper/scissors, rock pays 2", HEAVY), ("rock/paper/scissors/spock/lizard", FIVE)],
)
def test_the_column_game_gives_what_no_throw_has_shown(name, game):
    assert analyse(one_tie_in(name)).equilibrium == game.equilibrium
    assert analyse(one_tie_in(name), hands=game).equilibrium == game.equilibrium
    with pytest.raises(ValueError, match=f"the CSV's game is '{name}', not"):
        analyse(one_tie_in(name), hands=3)


def test_a_game_with_some_of_the_five_hands_is_not_taken_for_them():
    with pytest.warns(UserWarning, match="who beats whom"):
        assert analyse(one_tie_in("rock/paper/scissors/spock")).equilibrium == {}


def test_two_games_are_never_analysed_as_one():
    with pytest.raises(
        ValueError, match="row 3 of the CSV: its game differs from 'rock/paper/scissors'"
    ):
        analyse(one_tie_in("rock/paper/scissors") + "1,bob,rock,rock,rock/paper/well")
