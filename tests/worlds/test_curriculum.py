import sqlite3
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial

import pytest

from alienbench import Curriculum, InputError

SERIES = "alienlogic-tiny-train"


def play(curriculum, seed, score=1.0, floor=0.0):
    curriculum.record(name := curriculum.name_at(seed), score, floor)
    return name


def test_it_climbs_each_level_in_turn_keeps_its_split_and_stays_at_the_top(tmp_path):
    curriculum = Curriculum("aliencode-test-easy", tmp_path / "new" / "c.db", "hard2", window=2)
    series = [play(curriculum, seed).partition(":")[0] for seed in range(10)]
    levels = ["-easy"] * 2 + [""] * 2 + ["-hard"] * 2 + ["-hard2"] * 4
    assert series == [f"aliencode{level}-test" for level in levels]


@pytest.mark.parametrize(
    ("score", "floor", "level"),
    [
        (0.6, 0.6, "tiny"),
        (1, 1, "tiny"),
        (0.64, 0.3, "tiny"),
        (0.65, 0.3, "easy"),
        (0.5, 0, "easy"),
    ],
)
def test_only_half_the_way_from_the_floor_to_a_full_score_moves_it(score, floor, level, tmp_path):
    curriculum = Curriculum(SERIES, tmp_path / "c.db", window=3)
    for seed in range(3):
        assert curriculum.level == "tiny"
        play(curriculum, seed, score, floor)
    assert curriculum.level == level


def test_a_world_counts_once_with_the_mean_of_its_episodes_and_old_worlds_drop_out(tmp_path):
    curriculum = Curriculum(SERIES, tmp_path / "c.db", window=2, gain=0.75)
    for seed, score in [(0, 0)] + [(1, 1)] * 9 + [(2, 0), (2, 0), (2, 1)]:
        play(curriculum, seed, score)
    assert curriculum.level == "tiny"
    play(curriculum, 2, 1)
    assert curriculum.level == "easy"


def test_a_seed_keeps_its_world_and_a_late_result_does_not_count_for_the_next_level(tmp_path):
    curriculum = Curriculum(SERIES, tmp_path / "c.db", window=1)
    early = curriculum.name_at(2**100)
    play(curriculum, 1)
    assert play(curriculum, 2**100) == early == f"{SERIES}:{2**100}"
    assert curriculum.name_at(2) == "alienlogic-easy-train:2"
    for other in ("alienlogic-easy-test:2", "alienlogic-easy-train:1"):
        with pytest.raises(InputError, match="has not given the world"):
            curriculum.record(other, 1, 0)
    with pytest.raises(InputError, match="from 0 to 1"):
        curriculum.record("alienlogic-easy-train:2", 100, 30)
    assert curriculum.level == "easy"


def test_processes_share_it_and_it_resumes(tmp_path):
    again = partial(Curriculum, SERIES, tmp_path / "c.db", window=20)
    with ProcessPoolExecutor(3) as pool:
        names = pool.map(again().name_at, range(19))
        list(pool.map(partial(again().record, score=1, floor=0), names))
    assert again().level == "tiny"
    play(again(), 19)
    assert (again().level, again(top="tiny").level) == ("easy", "tiny")


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"series": "aliencode-tiny:0-9"}, "starts from a series"),
        ({"series": "tool.toml"}, "starts from a series"),
        ({"series": "blackbox"}, "has no levels"),
        ({"top": "hardd"}, "did you mean 'hard'"),
        ({"series": "aliencode", "top": "easy"}, "is below"),
        ({"gain": 50}, "at most 1"),
        ({"gain": 0}, "above 0"),
        ({"window": 0}, "whole number from 1"),
    ],
)
def test_bad_settings_are_named(options, told):
    with pytest.raises(InputError, match=told):
        Curriculum(**{"series": SERIES, "path": "unused"} | options)


def test_another_file_is_refused_and_left_as_it_is(tmp_path):
    Curriculum("alienlogic-tiny-test", tmp_path / "test.db").name_at(0)
    (tmp_path / "notes").write_text("Not a database.", encoding="utf-8")
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE things (name)")
    for path in tmp_path.iterdir():
        before = path.read_bytes()
        with pytest.raises(InputError, match=path.name):
            Curriculum(SERIES, path).name_at(1)
        assert path.read_bytes() == before
