import json
import os
from pathlib import Path

import pytest

from rps_widgets import Match, SaveError
from rps_widgets.engine import saves
from rps_widgets.engine.registry import game_names
from tests.engine.games import edited, turns

EXAMPLES = Path(__file__).parents[1] / "saves"


@pytest.fixture
def match():
    match = Match.start("campaign", seed=1)
    match.submit(0, "rock")
    return match


def load(folder, data):
    (folder / "save.json").write_bytes(data)
    return Match.load(folder / "save.json")


def known_part(new, old):
    """Return `new` without the fields that `old` lacks, at any depth."""
    if isinstance(old, dict):
        return {field: known_part(new[field], value) for field, value in old.items()}
    if isinstance(old, list):  # a record that is saved as a list gains its fields at the end
        return [known_part(*pair) for pair in zip(new, old, strict=False)]
    return new


def test_the_present_version_has_an_example_of_every_game():
    assert {path.stem for path in (EXAMPLES / str(saves.VERSION)).iterdir()} == set(game_names())


@pytest.mark.parametrize(
    "path", sorted(EXAMPLES.glob("*/*.json")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_every_stored_example_opens_whole_and_plays_to_the_end(path):
    match = Match.load(path)
    stored, saved_again = json.loads(path.read_text()), json.loads(match.to_json())
    assert stored.pop("version") == int(path.parent.name)
    stored.pop("game_version", None)
    assert known_part(saved_again, stored) == stored
    *_, end = turns(match)
    assert end.winners


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_save_that_went_through_notepad_opens(match, tmp_path, encoding):
    text = json.dumps(json.loads(match.to_json()), indent=2).replace("\n", "\r\n")
    assert load(tmp_path, f" {text}\r\n\r\n".encode(encoding)).to_json() == match.to_json()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"\x89PNG\r\n\xff", "not a saved game"),
        (b"dear diary", "not a saved game"),
        (b"[1]", "not a saved game"),
        (b'{"cells": []}', "not a saved game"),
        (b"[" * 100_000, "not a saved game"),
        (b"9" * 10_000, "not a saved game"),
        (b" " * (saves.MAX_BYTES + 1), "at most 200,000 bytes"),
    ],
    ids=range(9),
)
def test_a_file_that_is_no_save_is_refused_with_its_cause(tmp_path, data, cause):
    with pytest.raises(SaveError, match=f"^“save.json” .*{cause}"):
        load(tmp_path, data)


def test_a_save_that_is_cut_anywhere_says_so(match):
    data = match.to_json().encode()
    for end in range(1, len(data)):
        with pytest.raises(SaveError, match="cut short"):
            saves.decode(data[:end])


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda save: save.update(version=3, novelty=1), "newer version"),
        (lambda save: save.pop("version"), "no version"),
        (lambda save: save.update(game="chess"), "unknown game, 'chess'"),
        (lambda save: save.update(game="../classic"), "unknown game"),
        (lambda save: save.update(seats=["computer", "computer"]), "no human player"),
        (lambda save: save.update(seats=["person"]), "number of seats"),
        (lambda save: save["state"]["run"].update(health=900), "health can be at most 100$"),
        (lambda save: save["state"]["run"].update(opponent_health=900), "at most 80"),
        (lambda save: save["state"]["run"].update(floor="top"), "floor must be a whole number$"),
        (lambda save: save["state"]["run"].update(rules="mine"), "rules cannot be 'mine'$"),
        (lambda save: save["state"].pop("run"), "its run is missing$"),
        (lambda save: save["state"].update(run=7), "its run has the wrong form$"),
        (lambda save: save["state"]["run"].update(items=["coffee"]), "not earned"),
    ],
)
def test_an_impossible_save_is_refused_with_its_cause(match, tmp_path, edit, cause):
    with pytest.raises(SaveError, match=f"^“save.json” .*{cause}"):
        load(tmp_path, edited(match, edit))


def test_a_path_that_does_not_work_is_a_save_error(match, tmp_path):
    with pytest.raises(SaveError, match=r"cannot read .*No such file"):
        Match.load(tmp_path / "missing.json")
    with pytest.raises(SaveError, match=r"cannot write .*save\.json: ") as refusal:
        match.save(tmp_path / "missing" / "save.json")
    cause = refusal.value.__cause__  # each system has its own words for it
    assert isinstance(cause, FileNotFoundError)
    assert str(refusal.value).endswith(cause.strerror)
    with pytest.raises(SaveError, match="cannot write"):
        match.save(tmp_path)


def test_a_full_disk_leaves_the_old_save_and_no_litter(match, tmp_path, monkeypatch):
    path = tmp_path / "save.json"
    match.save(path)
    old = path.read_text()
    match.submit(0, "paper")

    def fail(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(SaveError, match="No space"):
        match.save(path)
    assert path.read_text() == old
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"game": "chess"}, "choose one of campaign"),
        ({"game": "campaign", "seed": 1.5}, "seed must be"),
        ({"game": "campaign", "seed": 2**64}, "seed must be"),
        ({"game": "campaign", "difficulty": "brutal"}, "'easy' or 'hard' or 'normal'"),
        ({"game": "campaign", "dificulty": "easy"}, "no such thing as 'dificulty'"),
    ],
)
def test_a_bad_start_names_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Match.start(**arguments)


def test_matches_without_a_seed_differ_and_options_ignore_case():
    first, second = (Match.start("campaign", difficulty=" Hard ") for _ in range(2))
    assert first.to_json() != second.to_json()
    assert first.view(0).run.difficulty == "hard"
