"""A world that a constant or an echo would pass is refused."""

import gymnasium
import pytest
from support.blackbox import recipe
from support.common import alienbench

from alienbench import InputError, load_world, save_world

GREP = ["grep", "-i", "ab"]


def lines(matching):
    return [f"{'ab' if n < matching else 'no'} {n}" for n in range(20)]


@pytest.mark.parametrize(
    ("matching", "keys", "message"),
    [
        (9, {}, "the constant answer '[exit status 1]' would pass 55% of an exam: remove inputs"),
        (11, {}, "echoing the input would pass 55% of an exam: remove inputs"),
        (0, {}, "That constant answer would pass every task"),
        (10, {"command": ["true"]}, "'[no output]' would pass 100%"),
        (4, {"documented": ["grep", "[02468]$"]}, "'[exit status 1]' would pass 80%"),
    ],
)
def test_verify_exits_1_and_nothing_is_measured(tmp_path, matching, keys, message):
    path, out = recipe(tmp_path, lines(matching), **{"command": GREP} | keys), tmp_path / "out"
    verified = alienbench("world", "verify", path)
    assert (verified.returncode, message in verified.stdout) == (1, True), verified.stdout
    refused = alienbench("run", "--world", path, "--out", out)
    assert (refused.returncode, message in refused.stderr, out.exists()) == (2, True, False)


def test_every_way_to_use_it_refuses(tmp_path, monkeypatch):
    monkeypatch.setenv("ALIENBENCH_TRUST_COMMANDS", "1")
    save_world(load_world(recipe(tmp_path, "abcd", command=["cat"])), path := tmp_path / "w.json")
    for verb in (["world", "new"], ["export"], ["play"], ["run", "--world"]):
        refused = alienbench(*verb, path, "--out", tmp_path / "out")
        assert (refused.returncode, "echoing the input" in refused.stderr) == (2, True)
    with pytest.raises(InputError, match="echoing the input"):
        budget = {"rounds": 1, "probes": 1, "tasks": 1}
        gymnasium.make("alienbench.adapters.gymnasium:AlienBench-v0", world=path, **budget).reset()


def test_half_of_an_exam_is_not_most_of_it(tmp_path):
    assert load_world(recipe(tmp_path, lines(10), command=GREP)).why_guessable() is None
    rare = recipe(tmp_path, lines(2), command=["sed", "s/ab/AB/"], documented=["cat"])
    assert load_world(rare).why_guessable() is None
