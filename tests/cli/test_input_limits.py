"""Past a stated limit: exit 2, one line, and nothing written."""

import json
import os

import pytest
from support.common import alienbench

from alienbench.core.world import fingerprint_of

PICKS = 'kind = "aliencode"\nrules = ["EMIT.manual"]\n'
TOOL = 'command = ["cat"]\nmanual = "spec.md"\n'
BOX = f'{TOOL}inputs = "in.txt"\n'


def assert_refused(folder, cause, *command):
    before = {*folder.iterdir()}
    done = alienbench(*command, cwd=folder)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, cause in line, {*folder.iterdir()}) == (2, True, before), line


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{PICKS}seed = {'9' * 5000}", "at most 80 digits"),
        (f"{PICKS}seed = 0x{'f' * 5000}", "at most 80 digits"),
        (f"{BOX}seed = {'9' * 81}", "at most 80 digits"),
        (f"version = 0x{'f' * 5000}", "newer version"),
        (f"kind = 0x{'f' * 5000}", "a quoted word"),
        (f"{PICKS}{'a.' * 30_000}a = 1", "at most 200 dots"),
        (PICKS + "".join(f"a.b{n} = 1\n" for n in range(30_000)), "64,000 bytes"),
        (f"a = {'[' * 9000}{']' * 9000}", "nested too deeply"),
        (f'{TOOL}inputs = "a\\u0000b"', "NUL"),
        (f'{TOOL}inputs = "{"a" * 5000}"', "too long"),
        (f'{TOOL}inputs = "/dev/zero"', "8,000,000 bytes"),
        (f'{TOOL}inputs = "many.txt"', "500,000 lines"),
        (f'{TOOL}inputs = "deep.json"', "not a JSON array"),
        (BOX.replace("spec.md", "/dev/zero"), "1,000,000 bytes"),
        (BOX.replace("cat", "c\\u0000t"), "cannot run"),
        (f"{BOX}max_output = {10**12}", "max_output"),
        (f"{BOX}timeout = 1e300", "timeout"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_toml_file(tmp_path, text, cause):
    files = {"w.toml": text, "spec.md": "A manual.", "in.txt": "a", "many.txt": "a\n" * 500_001}
    for name, content in (files | {"deep.json": "[" * 99_999}).items():
        (tmp_path / name).write_text(content, encoding="utf-8")
    assert_refused(tmp_path, cause, "run", "--world", "w.toml", "--out", "run")


def test_a_world_file(tmp_path):
    path = tmp_path / "w.json"
    head = {"format": "alienbench-world", "version": 2, "kind": "aliencode"}
    content = {"name": f"aliencode:{'9' * 5000}"}
    named = head | {"world": content, "fingerprint": fingerprint_of(content)}
    path.write_text(json.dumps(named), encoding="utf-8")
    assert_refused(tmp_path, "at most 500 characters", "world", "show", path)
    for depth in range(850, 1000, 3):  # at some depth, a file can be parsed but not hashed
        nested = f'{{"a": {"[" * depth}{"]" * depth}}}'
        path.write_text(f'{json.dumps(head)[:-1]}, "world": {nested}}}', encoding="utf-8")
        assert_refused(tmp_path, "damaged", "world", "show", path)
    path.write_text(json.dumps(head | {"world": {"tasks": [{}] * 200_000}}), encoding="utf-8")
    assert_refused(tmp_path, "300,000 JSON values", "world", "show", path)
    os.truncate(path, 10**10)
    assert_refused(tmp_path, "32,000,000 bytes", "world", "show", path)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["world", "new", f"aliencode:{'9' * 5000}"], "at most 80 digits"),
        (["world", "new", "aliencode" + "-full" * 5000], "at most 500 characters"),
        (["world", "show", "x" * 5000], "at most 500 characters"),
        (["export", "aliencode:demo", "--out", "x" * 5000], "too long"),
        (["play", "aliencode:demo", "--name", "x" * 5000], "at most 500 characters"),
        (["play", "aliencode:0-9999"], "one world"),
        (["probe", "aliencode:demo", "/dev/zero"], "4,000,000 bytes"),
    ],
)
def test_the_command_line(tmp_path, command, cause):
    assert_refused(tmp_path, cause, *command)


def test_too_many_jobs(tmp_path):
    done = alienbench("world", "new", "aliencode:1-2", "--jobs", 10**9, cwd=tmp_path)
    assert (done.returncode, "1024" in done.stderr, [*tmp_path.iterdir()]) == (2, True, [])
