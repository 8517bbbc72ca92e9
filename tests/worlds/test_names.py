"""Names with a level, a split or a range of seeds."""

import pytest
from support.common import alienbench, summary_of

from alienbench import InputError, load_world
from alienbench.runs.storage.folder import slug
from alienbench.worlds.naming import parse_name, seed_range


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("aliencode-tiny:007", "aliencode-tiny:7"),
        ("alienlogic-test-tiny:7", "alienlogic-tiny-test:7"),
        ("aliencode-full:demo", "aliencode:demo"),
    ],
)
def test_a_world_has_one_name_however_it_is_typed(typed, name):
    world = load_world(typed)
    assert (world.name, world.fingerprint) == (name, load_world(name).fingerprint)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("aliencode-tinny:1", "did you mean 'tiny'"),
        ("aliencod-tiny:1", "did you mean 'aliencode'"),
        ("aliencode-:1", "unknown level or split ''"),
        ("aliencode-tiny-easy:1", "at most one level"),
        ("aliencode-train-test:1", "one split"),
        ("aliencode-hard-hard2:1", "at most one level"),
        ("aliencode-tiny:demo", "no level and no split"),
        ("aliencode-tiny:-1", "a whole number"),
        ("aliencode-tiny:1.5", "a whole number"),
        ("aliencode-tiny:1-5", "one world is needed"),
        ("blackbox-tiny:1", "TOML file"),
    ],
)
def test_a_wrong_name_is_told_its_fault(typed, cause):
    with pytest.raises(InputError, match=cause):
        load_world(typed)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["world", "new", "aliencode:9-1"], "ends before it begins"),
        (["world", "new", f"aliencode:0-{10**30}"], "at most"),
        (["run", "--world", "aliencode:0-999999"], "at most"),
        (["world", "new", "alienlogic-hard5:0-9"], "hard5"),
    ],
)
def test_a_wrong_range_is_refused_before_anything_is_written(command, cause, tmp_path):
    done = alienbench(*command, "--out", "out", cwd=tmp_path)
    assert (done.returncode, cause in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_a_resumed_run_keeps_the_fresh_seed_of_each_series(tmp_path):
    series = ["aliencode-tiny", "aliencode-tiny-test", "aliencode-tiny"]
    names = []
    for order in (series, sorted(series)):
        worlds = [word for each in order for word in ("--world", each)]
        study = ["--agent", "trusting", "--trajectories", 1, "--rounds", 0, "--jobs", 1]
        assert alienbench("run", *worlds, *study, "--out", tmp_path).returncode == 0
        names.append(sorted(row["world"] for row in summary_of(tmp_path)))
    assert names[0] == names[1]
    assert sorted(name.partition(":")[0] for name in set(names[0])) == sorted(series)


@pytest.mark.parametrize("level", ["hard2", "hard3", "hard4"])
def test_the_top_levels_have_names_ranges_and_plain_file_names(level):
    name = parse_name(f"aliencode-test-{level}:7")
    assert (name.level, name.split, str(name)) == (level, "test", f"aliencode-{level}-test:7")
    assert list(seed_range(f"aliencode-test-{level}:7-7")) == [str(name)]
    assert slug(str(name)) == f"aliencode-{level}-test-7"
    assert slug(f"aliencode-{level}:7") == f"aliencode-{level}-7"


def test_other_names_with_a_digit_keep_the_files_that_stored_runs_have():
    for name in ("blackbox-hard2:0", "blackbox-tool2:0", "qwen-v2:7"):
        assert slug(name).startswith(f"{name.replace(':', '-')}_")


def test_different_names_have_different_files():
    names = ["a-tiny:1", "a:tiny-1", "a-tiny-1", "a:tiny", "a-tiny", "A-tiny:1", "a:1", "a-1"]
    assert len({slug(name).lower() for name in names}) == len(names)
