import json
import sys

import pytest
from support.blackbox import CHANGED, INPUTS, recipe, script

from alienbench import InputError, load_world, save_world
from alienbench.worlds.loading import load_for_probing

FEW = INPUTS[8:12]
ONE_IS_RANDOM = 'read x; [ "$x" = "odd 9" ] && echo $$ || echo "$x"'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_people_save_them_give_the_same_world(tmp_path, encoding):
    clean = load_world(recipe(tmp_path / "clean", FEW))
    path = recipe(tmp_path / "mes données", [*reversed(FEW), "  ", FEW[0]])
    for file in path.parent.iterdir():
        text = "\n" + file.read_text(encoding="utf-8").replace("\n", "\r\n\r\n")
        file.write_bytes(text.encode(encoding))
    assert load_world(path.rename(path.with_name("my tool.toml"))).fingerprint == clean.fingerprint


def test_json_lines_carry_inputs_of_several_lines(tmp_path):
    lines = [json.dumps("a\nb"), json.dumps({"input": "c", "id": 1})]
    world = load_world(recipe(tmp_path, lines, inputs="in.jsonl", command=["cat"]))
    assert {task.output for task in world.tasks} == {"a\nb", "c"}
    assert world.probe("d\ne").text == "d\ne"


@pytest.mark.parametrize("name", ["in.json", "in.txt", "in.jsonl"])
@pytest.mark.parametrize("indent", [None, 0, 2])
def test_a_json_array_is_read_as_an_array(tmp_path, name, indent):
    array = json.dumps(["a=121", {"input": 'b="2",'}, "c\nd"], indent=indent)
    world = load_world(recipe(tmp_path, [array], inputs=name, command=["cat"]))
    assert {task.input for task in world.tasks} == {"a=121", 'b="2",', "c\nd"}


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["[", '"a",', '"b",', "]"], "not a valid one .*line"),
        (["['a',", " 'b',", " 'c']"], "not a valid one"),
        (['"a",', '"b",', '"c"'], "not a valid one"),
        (["[", "1,", "2", "]"], "item 1 must be a JSON string"),
        (['{"inputs": [', '"a"', "]}"], "is one JSON object"),
        (['"a"', '{"input": "b"}'], "looks like JSON Lines"),
    ],
)
def test_lines_that_may_be_json_are_refused(tmp_path, lines, cause):
    with pytest.raises(InputError, match=cause):
        load_world(recipe(tmp_path, lines, command=["cat"]))


@pytest.mark.parametrize("lines", [["[1]", "[2, 3]"], ['{"a": 1}', '{"b": 2}'], ['"a",', "b", "c"]])
def test_lines_for_a_program_that_reads_json_are_sent_as_they_stand(tmp_path, lines):
    world = load_world(recipe(tmp_path, lines, command=["cat"]))
    assert {task.input for task in world.tasks} == {*lines}


def test_a_python_set_is_printed_in_one_order(tmp_path):
    path = recipe(tmp_path, ["abcdefghijkl"], command=[sys.executable, "-Sc", "print({*input()})"])
    assert load_world(path).fingerprint == load_world(path).fingerprint


def test_where_inputs_are_lines_a_probe_is_one_line(tmp_path):
    world = load_for_probing(str(recipe(tmp_path)))
    assert not world.tasks
    assert not world.probe("odd 1\nodd 2").ran
    assert world.probe("odd 1\n").text == "ODD 1"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"comand": ["cat"]}, "did you mean 'command'"),
        ({"command": "python tool.py"}, "list of quoted words"),
        ({"command": ["cat"], "manual": "gone.md"}, "cannot read .*gone.md"),
        ({"command": ["cat"], "inputs": "in.jsonl"}, "line 1 is not valid JSON"),
        ({"command": ["cat", "gone"]}, "`command` failed on all 4 inputs tried: cat: gone"),
        (CHANGED | {"documented": ["false"]}, "`documented` failed .*exit status 1"),
        ({"command": ["cat"], "inputs": "in.json"}, "is not a JSON array"),
        ({"command": ["cat"], "inputs": "in.csv"}, "header and quotes"),
        ({"command": script("echo $$")}, "`command` answered differently"),
        ({"command": script(ONE_IS_RANDOM)}, "answered differently when run twice: on 'odd 9'"),
        (CHANGED | {"documented": script(ONE_IS_RANDOM)}, "`documented` answered differently"),
        (CHANGED | {"reveal": script("echo $$")}, "`reveal` answered differently"),
        (CHANGED | {"reveal": ["true"]}, "`reveal` failed: printed nothing"),
    ],
)
def test_a_mistake_is_named(tmp_path, keys, message):
    with pytest.raises(InputError, match=message):
        load_world(recipe(tmp_path, FEW, **keys))


def test_a_command_that_crashes_only_once_is_refused(tmp_path):
    once = script(f"[ -e {tmp_path}/ran ] || {{ touch {tmp_path}/ran; kill $$; }}; cat")
    with pytest.raises(InputError, match=r"it crashed .* and then gave"):
        load_world(recipe(tmp_path, FEW, command=once, stderr=True))


def test_an_empty_file_of_inputs_is_named(tmp_path):
    with pytest.raises(InputError, match="holds no inputs"):
        load_world(recipe(tmp_path, [" "]))


def test_faulty_inputs_are_left_out_and_named(tmp_path):
    tool = script(r"read x; case $x in 1) yes;; 2) kill $$;; 3) printf '\377';; esac")
    world = load_world(recipe(tmp_path, "12356", command=tool))
    assert {task.input for task in world.tasks} == {"5", "6"}
    for cause in ("printing more", "crashed", "not UTF-8"):
        assert cause in " ".join(world.remarks())
        assert cause in " ".join(world.verify())
    assert "crashed with signal SIGTERM" in world.probe("2").text


def test_a_large_file_is_run_only_as_far_as_the_reserve_needs(tmp_path):
    lines = [f"{'even' if n % 5 else 'odd'} {n}" for n in range(5000)]
    world = load_world(recipe(tmp_path, lines, reserve=12, **CHANGED))
    assert 12 <= len(world.tasks) < 100
    assert sum(task.family == "differs" for task in world.tasks) >= 4


def test_verify_finds_a_changed_command_in_a_world_file(tmp_path, monkeypatch):
    monkeypatch.setenv("ALIENBENCH_TRUST_COMMANDS", "1")
    (tmp_path / "rule").write_text("s/$/ one/", encoding="utf-8")
    built = load_world(recipe(tmp_path, map(str, range(98)), command=["sed", "-f", "rule"]))
    save_world(built, tmp_path / "world.json")
    world = load_world(tmp_path / "world.json")
    assert world.fingerprint == built.fingerprint
    assert world.verify() == []
    (tmp_path / "rule").write_text("s/$/ uno/", encoding="utf-8")
    assert "no longer hold" in world.verify()[0]
