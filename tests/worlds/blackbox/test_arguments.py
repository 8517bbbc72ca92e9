"""An input as an argument, as a list of them, or as a file."""

import json

import pytest
from support.blackbox import recipe, script, wrapped

from alienbench import InputError, load_world

BRACKETS = ["printf", "<%s>"]


@pytest.mark.parametrize(
    "text", ["a  b", "$(echo x); `echo x` * ~", 'it\'s "so" \\', "{seed} {input}", "é\nb", ""]
)
def test_an_input_stays_data(tmp_path, text):
    def shown(*command):
        return wrapped(tmp_path, [*command]).probe(text).text

    assert shown(*BRACKETS, "{input}", "--x={input}") == f"<{text}><--x={text}>"
    assert shown(*script('printf "<%s>" "$1"; cat'), "sh", "{input}") == f"<{text}>"
    assert shown("sed", "$s/$/>/", "{file}") == f"{text}>"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("""a  'b c' "$d" * #e;\n""", "<a><b c><$d><*><#e;><end>"),
        ('["a b", ""]', "<a b><><end>"),
        ("[1]", "<[1]><end>"),
        ("", "<end>"),
        ("'a", "[no result: the program was not run: no closing quotation in the arguments]"),
        ("a\0", "[no result: the program was not run: an argument cannot hold a NUL]"),
        ("a" * 10**6, "[no result: the program was not run: arguments take up to 100,000 bytes]"),
    ],
    ids=range(7),
)
def test_arguments_are_split_and_not_expanded(tmp_path, text, shown):
    assert wrapped(tmp_path, [*BRACKETS, "{arguments}", "end"]).probe(text).text == shown


def test_a_file_has_the_suffix_that_the_command_gives(tmp_path):
    assert wrapped(tmp_path, ["grep", "-H", "a", "{file}.c"]).probe("a").text == "input.c:a"


def test_lists_of_arguments_that_are_spelt_differently_are_one_input(tmp_path):
    lines = [json.dumps(each) for each in (["a b", "c"], "'a b'  c", {"input": ["d"]}, "e")]
    keys = {"inputs": "in.jsonl", "command": [*BRACKETS, "{arguments}"]}
    world = load_world(recipe(tmp_path, lines, **keys))
    first, *spares = tasks = sorted(world.tasks, key=lambda task: task.output)
    assert [task.output for task in tasks] == ["<a b><c>", "<d>", "<e>"]
    assert world.unprobed([first], spares, ['"a b" "c"']) == spares[:1]
    assert "as its arguments" in first.prompt
    assert "as its arguments" in world.tool.description


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (script("echo {input}"), "must be a word of its own"),
        (["echo", "x{arguments}"], "must be a word of its own"),
        (script("{input}"), "a shell would run {input}"),
        (["env", "/bin/bash", "-ec", "{arguments}"], "a shell would run"),
        (["sh", "-c", "--", "{input}"], "a shell would run"),
        (["bash", "-c", "-o", "pipefail", "{input}"], "a shell would run"),
        (["{input}"], "the first word is the program"),
        (["cat", "{file}", "{input}"], "in one way"),
        (["cat"], 'is a list, which needs "{arguments}"'),
    ],
)
def test_a_mistake_is_named(tmp_path, command, message):
    with pytest.raises(InputError, match=message):
        wrapped(tmp_path, command, [["a"], ["b"]])


def test_a_variable_of_a_script_is_no_placeholder(tmp_path):
    assert wrapped(tmp_path, script("read input; echo ${input}!")).probe("a").text == "a!"
