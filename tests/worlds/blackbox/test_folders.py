"""Each call has a folder of its own, with copies of what it needs and nothing secret."""

import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.blackbox import carry_out, plan_of, recipe, script, wrapped, write_files

from alienbench import InputError, load_world, save_world

CHANGES = "It prints odd in capitals.\n"
LIST = "find . -type f | LC_ALL=C sort"


def test_no_call_sees_another_or_leaves_anything(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    write_files(tmp_path / "tool", data="old\n")
    world = wrapped(tmp_path / "tool", ["sh", "-s", "data"])
    writes = 'for f in data new ../up ~/rc "$TMPDIR/t"; do echo x >> $f; cat $f; done; pwd'
    writes += "; mkdir -p a/b; chmod 0 a"
    assert {world.probe(writes).text for _ in range(2)} == {"old\nx\nx\nx\nx\nx\n."}
    assert (tmp_path / "tool" / "data").read_text(encoding="utf-8") == "old\n"
    assert not [*scratch.iterdir(), *tmp_path.glob("tool/new"), *tmp_path.glob("up")]


@pytest.mark.parametrize(
    ("words", "copied"),
    [
        (["a b.txt"], ["a b.txt"]),
        (["./lib/../t.db", "--rules=lib/one"], ["lib/one", "t.db"]),
        (["lib/"], ["lib/deep/two", "lib/one"]),
        (["-ft.db"], ["t.db"]),
        (["open('a b.txt'); x <t.db"], ["a b.txt", "t.db"]),
        (["lib/one:t.db"], ["lib/one", "t.db"]),
        ([".", "..", "/", "/tmp", "/dev/stdin", "gone", "s/t.db/x/", ""], []),
    ],
)
def test_the_words_name_what_is_copied(tmp_path, words, copied):
    write_files(
        tmp_path, **dict.fromkeys(["a b.txt", "t.db", "lib/one", "lib/deep/two", "sh"], "x")
    )
    listed = wrapped(tmp_path, ["sh", "-s", "--", *words]).probe(LIST).text
    assert listed == ("\n".join(f"./{name}" for name in copied) or "[no output]")


@pytest.mark.parametrize(
    "word",
    ["link", "../data/t.db", "{tmp}/data/t.db", "--db={tmp}/data/t.db", "{tmp}/tool/in/t.db"],
)
def test_a_file_is_copied_wherever_its_path_leads(tmp_path, word):
    write_files(tmp_path, **{"data/t.db": "old\n", "tool/in/t.db": "old\n"})
    (tmp_path / "tool" / "link").symlink_to(tmp_path / "data" / "t.db")
    world = wrapped(tmp_path / "tool", ["sh", "-s", "--", word.format(tmp=tmp_path)])
    appends = 'echo new >> "${1#--db=}"; cat "${1#--db=}"'
    assert [world.probe(appends).text for _ in range(2)] == ["old\nnew"] * 2
    assert {path.read_bytes() for path in tmp_path.rglob("t.db")} == {b"old\n"}


@pytest.mark.parametrize(
    "command",
    [["../run"], ["sh", "../run"], ["../link"], ["sh", "-c", "cd /; echo new >> {t}; cat {t}"]],
)
def test_a_wrapper_script_works_on_the_copy(tmp_path, command):
    run = '#!/bin/sh\ncd "$(dirname "$0")"; echo new >> tool/t.db; cat tool/t.db'
    write_files(tmp_path, run=run, **{"tool/t.db": "old\n"})
    (tmp_path / "link").symlink_to("run")
    command = [word.format(t=tmp_path / "tool" / "t.db") for word in command]
    world = wrapped(tmp_path / "tool", command, files=["../tool/t.db"])
    assert [world.probe("").text for _ in range(2)] == ["old\nnew"] * 2
    assert (tmp_path / "tool" / "t.db").read_bytes() == b"old\n"


def test_a_path_in_a_uri_leads_to_the_copy(tmp_path):
    write_files(tmp_path, **{"data/t.db": ""})
    world = wrapped(tmp_path / "tool", ["echo", f"file:{tmp_path}/data/t.db?mode=rw"])
    assert world.probe("").text == "file:./../data/t.db?mode=rw"


def test_copies_and_parts_of_secrets_stay_out_too(tmp_path):
    other = 'manual = "a"\ninputs = "b"\ncommand = ["c"]'
    write_files(tmp_path, **{"notes/a.md": CHANGES, "other.toml": other, "settings.toml": "a = 1"})
    write_files(tmp_path, **{"in.bak": '"x"\n"y\\nz"\n'})
    world = wrapped(tmp_path, ["sh"], files=".", reveal=script("echo Changes:; cat notes/*.md"))
    assert world.probe(LIST).text == "./settings.toml\n./spec.md"


def test_a_command_gets_what_reveal_prints_only_if_the_user_lists_it(tmp_path):
    write_files(tmp_path, rule="s/a/b/")
    keys = {"command": ["sed", "-f", "rule"], "reveal": ["cat", "rule"]}
    with pytest.raises(InputError, match=r"names rule, .* list it under `files`"):
        wrapped(tmp_path, **keys)
    assert wrapped(tmp_path, files=["rule"], **keys).probe("a").text == "b"


def test_an_input_that_names_a_file_gets_no_copy_of_it(tmp_path):
    write_files(tmp_path, private="secret")
    seen = wrapped(tmp_path, ["cat", "{input}"], ["private"]).probe("private")
    assert "No such file" in seen.text


@pytest.mark.parametrize(
    "reveal", [["cat", "notes/changes.md"], ["./tell"], ["head", "-1", "notes/all.md"]]
)
def test_the_whole_folder_comes_without_what_gives_answers_away(tmp_path, reveal):
    notes = {"notes/changes.md": CHANGES, "tell": "#!/bin/sh\ncat notes/changes.md"}
    write_files(tmp_path, **notes, **{"notes/all.md": f"{CHANGES}And more.\n", "data": "x"})
    (tmp_path / "list").symlink_to("inputs.txt")
    keys = {"command": ["sed", "s/odd/ODD/"], "documented": ["cat"], "reveal": reveal}
    plan = plan_of(path := recipe(tmp_path, **keys), tmp_path / "runs" / "one")
    carry_out(plan)
    save_world(load_world(path), tmp_path / "saved.json")
    world = load_world(
        recipe(tmp_path, "ab", command=["sh", "-s"], files=".", reveal=reveal, documented=["cat"])
    )
    kept = {"./data", "./notes/all.md", "./spec.md", "./tell"} - {reveal[-1], f"./{reveal[-1]}"}
    assert set(world.probe(LIST).text.split()) == kept


def test_a_script_that_names_a_secret_does_not_get_it(tmp_path):
    write_files(tmp_path, **{"changes.md": CHANGES})
    command = script("cat changes.md in.jsonl tool.toml 2>&-; ls")
    assert wrapped(tmp_path, command, reveal=["cat", "changes.md"]).probe("").text == "[no output]"


def test_files_adds_what_the_words_do_not_name(tmp_path):
    tool = "import lib.shout, sys; print(lib.shout.shout(input()), open('a.csv').read())"
    write_files(tmp_path, **{"tool.py": tool, "lib/shout.py": "shout = str.upper", "a.csv": "!"})
    command = [sys.executable, "-S", "tool.py"]
    with pytest.raises(InputError, match=r'did not find lib.* files = \["lib"\]'):
        load_world(recipe(tmp_path, "a", command=command))
    assert wrapped(tmp_path, command, files=["lib", "*.csv"]).probe("a").text == "A !"


@pytest.mark.parametrize("keys", [{}, {"stderr": False}])
def test_a_complaint_about_a_file_that_was_not_copied_is_no_answer(tmp_path, keys):
    write_files(tmp_path, run="#!/bin/sh\nread x; [ $x = b ] && cat rare; echo is $x", rare="")
    with pytest.raises(InputError, match=r"on 'b', `command` did not find rare"):
        load_world(recipe(tmp_path, "abc", command=["./run"], **keys))
    asked_for = load_world(recipe(tmp_path, ["rare", "gone"], command=["ls", "{input}"]))
    assert len(asked_for.tasks) == 2


def test_what_is_too_large_to_copy_can_be_shared(tmp_path):
    write_files(tmp_path, **{"data/big": "start"})
    with (tmp_path / "data" / "big").open("r+b") as file:
        file.truncate(10**9)
    command = ["head", "-c", "5", "data/big"]
    with pytest.raises(InputError, match=r"with data/big, .* under `shared`"):
        wrapped(tmp_path, command)
    for shared in ("data", "data/big", ["data", "data/*"]):
        assert wrapped(tmp_path, command, shared=shared).probe("").text == "start"
    assert (tmp_path / "data" / "big").exists()


def test_a_program_that_is_installed_runs_where_it_is(tmp_path):
    write_files(tmp_path, **{"built/run": '#!/bin/sh\ncat "$0.txt"', "built/run.txt": "found"})
    assert wrapped(tmp_path / "tool", [str(tmp_path / "built" / "run")]).probe("").text == "found"
    (tmp_path / "tool" / "venv").symlink_to(sys.prefix)
    python = ["env", "venv/bin/python", "-c", "import pydantic; print('found')"]
    assert wrapped(tmp_path / "tool", python).probe("").text == "found"


def test_a_copied_program_can_be_run_from_many_threads(tmp_path):
    shutil.copy(shutil.which("cat"), tmp_path / "cat")
    world, texts = wrapped(tmp_path, ["./cat"]), [*map(str, range(200))]
    with ThreadPoolExecutor(8) as threads:
        assert [seen.text for seen in threads.map(world.probe, texts)] == texts


def test_a_saved_world_keeps_its_files_and_a_moved_one_its_fingerprint(tmp_path, monkeypatch):
    monkeypatch.setenv("ALIENBENCH_TRUST_COMMANDS", "1")
    write_files(tmp_path / "a", run="#!/bin/sh\nsed -f rule", rule="s/a/b/")
    world = load_world(recipe(tmp_path / "a", "ab", command=["./run"], files=["rule"]))
    save_world(world, tmp_path / "saved.json")
    assert load_world(tmp_path / "saved.json").probe("a").text == "b"
    moved = shutil.copytree(tmp_path / "a", tmp_path / "b")
    assert load_world(moved / "tool.toml").fingerprint == world.fingerprint


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"command": ["cat", "in.jsonl"]}, "no call may have in.jsonl"),
        ({"command": ["cat", "--from=./tool.toml"]}, "no call may have tool.toml"),
        ({"files": ["in.jsonl"]}, "no call may have in.jsonl"),
        ({"files": ["loop"]}, "files: there is no 'loop'"),
        ({"command": ["git", "-C", "tree", "tag"]}, "would write to its real repository"),
        ({"command": ["./crlf"]}, "with a Unix line end"),
        ({"command": ["./spec.md"]}, "Make it executable"),
        ({"command": ["sed s/a/b/"]}, "give each word apart"),
        ({"files": ["*.gone"]}, r"files: there is no '\*.gone'"),
        ({"files": [""]}, "files: there is no ''"),
        ({"files": [3]}, "files: write a list of quoted names"),
        ({"shared": ["."]}, "shared: . would show tool.toml"),
    ],
)
def test_a_mistake_is_named(tmp_path, keys, message):
    write_files(tmp_path, crlf="#!/bin/sh\r\ncat", **{"tree/.git": "gitdir: /somewhere"})
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(InputError, match=message):
        wrapped(tmp_path, **{"command": ["cat"]} | keys)
