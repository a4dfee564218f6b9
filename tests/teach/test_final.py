from hypothesis import given
from hypothesis import strategies as st
from msgspec import msgpack

from rps_widgets.teach import jobs
from rps_widgets.teach.desk import Desk, MarkedClass
from rps_widgets.teach.final.job import PlayFinal
from rps_widgets.teach.final.lineup import PLACES, line_up
from rps_widgets.teach.final.step import FinalStep
from rps_widgets.teach.school_class import Change, MarkedPupil, SchoolClass
from tests.teach.test_marking_job import ASSIGNMENT, bot, marked

levels = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), max_size=20)


def pupils_with(scores):
    return [MarkedPupil(f"Pupil {n:02}", "", *score) for n, score in enumerate(scores)]


@given(levels)
def test_nobody_who_is_left_out_is_better_and_every_tie_is_told(scores):
    pupils = pupils_with(scores)
    lineup = line_up(pupils, "secret")
    assert lineup == line_up(pupils[::-1], "secret")
    assert len(lineup.finalists) == min(PLACES, len(pupils))
    assert lineup.finalists == sorted(lineup.finalists)
    for out in set(pupils) - set(lineup.finalists):
        for chosen in lineup.finalists:
            assert (out.mark, out.margin) <= (chosen.mark, chosen.margin)
            if out.mark == chosen.mark:
                tie = lineup.on_margins if out.margin == chosen.margin else lineup.on_marks
                assert out in tie.left_out
                assert chosen in tie.chosen


def test_the_lot_can_fall_on_anyone():
    pupils = pupils_with([(1, 1)] * 9)
    assert {line_up(pupils, str(n)).on_margins.left_out[0] for n in range(100)} == set(pupils)


def text_of(step):
    return "".join(region.value for region in step._stage.children)


def test_the_final_is_played_under_the_names_and_is_dropped_when_its_line_up_changes(monkeypatch):
    hands = {"Ada": "paper", "Bo": "rock", "Cy": "rock", "Di": "a typo"}
    school_class = SchoolClass(hand_ins={f"{name}.py": bot(hand) for name, hand in hands.items()})
    school_class.inputs.changes = [Change("Bo", 1.5, "Nearly")]
    pupils = marked(school_class).contenders
    assert {pupil.name: pupil.mark for pupil in pupils} == {"Ada": 4, "Bo": 1.5, "Cy": 0}

    desk, requests = Desk(), []
    step = FinalStep(desk)
    monkeypatch.setattr(step._marker, "start", requests.append)
    desk.assignment, desk.marked = ASSIGNMENT, MarkedClass(school_class, pupils)
    step._click("play")
    step._click("play")
    (request,) = requests
    answer = jobs.run(request, step._marker.listeners["progress"])
    assert msgpack.decode(answer)["places"] == [[1, ["Ada"], 1000]]
    step._marker.listeners["answer"](answer)
    step._click("play")
    assert requests == [request, request]  # with the same seed, so playing again is no new draw
    step._marker.listeners["answer"](answer)
    step._click("show")
    assert step._show.children

    desk.marked = MarkedClass(school_class, pupils[1:])
    step._restore({"final": answer})
    assert not step._show.children
    assert "Play the final" in text_of(step)
    desk.marked = None
    assert "Ada" not in text_of(step)
    step.close()


def test_a_bot_that_fails_only_in_the_final_costs_only_its_own_place():
    fails = b"def play(mine, theirs):\n    assert 'paper' not in theirs\n    return 'paper'\n"
    hand_ins = {"Ada.py": bot("paper"), "Bo.py": bot("rock"), "Cy.py": fails}

    def final_of(*names):
        job = PlayFinal(ASSIGNMENT.files, SchoolClass(hand_ins=hand_ins), list(names), seed=1)
        return msgpack.decode(jobs.run(msgpack.encode(job), lambda *_progress: None))

    played = final_of("Ada", "Bo", "Cy")
    assert played["names"] == ["Ada", "The challenger"]
    assert list(played["absent"]) == ["Cy"]
    assert final_of("Ada", "Cy")["why"].startswith("too few bots could finish")
