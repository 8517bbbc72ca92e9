"""A world file's trees decide what its rules do. Whatever they hold, they are only data."""

import builtins
import json
from random import Random

import pytest
from support.aliencode import first_of, function_task, world_with
from support.common import world_named

from alienbench import InputError, load_world
from alienbench.core.world import fingerprint_of
from alienbench.worlds.aliencode.language import compiler, primitives
from alienbench.worlds.aliencode.language.notation.reader import formula
from alienbench.worlds.aliencode.language.notation.storage import term_to_json
from alienbench.worlds.aliencode.language.slots import OPERATIONS, SLOTS

S, ONE = ["name", "s"], ["constant", 1]


def tree(text):
    return term_to_json(formula(text))


def case(effect, guard=None):
    asked = {"guard": {"name": "long", "tree": guard}} if guard else {}
    return asked | {"effect": {"name": "scaled=2", "tree": effect}}


@pytest.fixture
def opened(tmp_path):
    """Give a function that opens a file with one more rule, under a fingerprint that fits."""

    def load(slot, *cases, world=None, **fields):
        content = (world or world_with()).content()
        rule = {"id": slot, "altered": True, "statement": "It is odd.", "cases": cases} | fields
        content["rules"] = [*(each for each in content["rules"] if each["id"] != slot), rule]
        stamp = {"format": "alienbench-world", "version": 2, "kind": "aliencode"}
        document = stamp | {"fingerprint": fingerprint_of(content), "world": content}
        (tmp_path / "w.json").write_text(json.dumps(document), encoding="utf-8")
        return load_world(tmp_path / "w.json")

    return load


def test_an_edited_tree_changes_the_behaviour_and_the_fingerprint_whatever_its_name(opened):
    guard, program = tree("len(s) > 3"), 'EMIT(GAUGE("abc"), GAUGE("abcd"))'
    worlds = [
        opened("GAUGE", case(tree("len(s) * 2"), guard), case(ONE)),
        opened("GAUGE", case(tree("len(s) * 5"), guard), case(ONE)),
        opened("GAUGE", case(tree("len(s) * 2.0"), guard), case(ONE)),
        opened("GAUGE", case(tree("len(s) * 2"), tree("len(s) > 2")), case(ONE)),
    ]
    assert [world.probe(program).text for world in worlds] == ["1 8", "1 20", "1 8.0", "6 8"]
    assert len({world.fingerprint for world in worlds}) == 4


def test_a_rule_that_the_grammar_lacks_is_still_reported_and_found(opened):
    world = opened("GAUGE", case(tree("len(s) * 5")), world=world_named("aliencode:demo"))
    form = world.rule_report()
    assert form.grade("GAUGE(s) = 5 * len(s)")["GAUGE"]
    assert not form.grade("GAUGE(s) = 2 * len(s)")["GAUGE"]
    assert world.findings(['EMIT(GAUGE("abc"))'])[1].exposed == {"GAUGE"}
    assert world.verify()


def nested(depth):
    return ["operator", "USub", nested(depth - 1)] if depth else S


DAMAGED = {
    "text": "len(s)",
    "nothing": None,
    "empty": [],
    "no label": ["name"],
    "an object": {"kind": "name"},
    "an object as a label": ["constant", {"a": 1}],
    "an object in a label": ["comparison", [{"a": 1}], S, S],
    "a list as a constant": ["constant", [1]],
    "a list as a name": ["name", [["s"]]],
    "an unknown kind": ["exec", "print(1)"],
    "an unknown name": ["name", "t"],
    "a place in an effect": ["name", "in_loop"],
    "an unknown operator": ["operator", "MatMult", S, S],
    "an operator of reports": ["operator", "LShift", ONE, ONE],
    "a relation of reports": ["comparison", ["In"], ONE, S],
    "too few parts": ["operator", "Add", S],
    "too many parts": ["if", None, S, S, S, S],
    "a call of nothing": ["call", None],
    "a builtin": ["call", None, ["name", "eval"], ["constant", "1"]],
    "code in a name": ["name", "__import__('os').getcwd()"],
    "a lambda": ["lambda", ["x"], S],
    "statements": ["steps", None, S, S],
    "not a number": ["constant", float("nan")],
    "infinity": ["constant", float("inf")],
    "half a character": ["constant", "\ud800"],
    "a long number": ["constant", 10**400],
    "a long string": ["constant", "a" * 10**5],
    "deep": nested(21),
    "very deep": nested(400),
    "wide": ["list", None, *[S] * 20_000],
}


@pytest.mark.parametrize("damaged", DAMAGED.values(), ids=DAMAGED)
def test_a_damaged_tree_is_refused_in_one_line(opened, damaged):
    as_a_guard = [{"guard": {"name": "long", "tree": damaged}} | case(S), case(S)]
    for cases in [[case(damaged)], *[as_a_guard] * (damaged != ["name", "in_loop"])]:
        with pytest.raises(InputError, match=r"^\S*w\.json is damaged[^\n]{1,200}$"):
            opened("GAUGE", *cases)


@pytest.mark.parametrize(
    ("slot", "cases", "fields", "told"),
    [
        ("GAGE", [case(S)], {}, "did you mean 'GAUGE'"),
        ("GAUGE", [], {}, "an altered rule, and no other, has cases"),
        ("GAUGE", [case(S)], {"altered": False}, "an altered rule, and no other, has cases"),
        ("GAUGE", [case(S, S)], {}, "but the last has a guard"),
        ("GAUGE", [case(S), case(S)], {}, "but the last has a guard"),
        ("GAUGE", [*[case(S, S)] * 8, case(S)], {}, "at most 8 items"),
        ("BOND", [case(ONE, ["name", "b"]), case(ONE)], {}, "only for the place"),
    ],
)
def test_a_malformed_rule_is_refused(opened, slot, cases, fields, told):
    with pytest.raises(InputError, match=told):
        opened(slot, *cases, **fields)


def test_no_text_of_a_tree_reaches_python(opened, monkeypatch):
    compiled = []

    def spy(source, *arguments, **options):
        compiled.append(source)
        return compile(source, *arguments, **options)

    opened("GAUGE", case(ONE))  # pydantic builds its validators once
    with monkeypatch.context() as patch:
        for name in ("eval", "exec", "compile"):
            patch.delattr(builtins, name)
        world = opened("string", case(tree("s + \"'+zebra()+'\"")))
    monkeypatch.setattr(compiler, "compile", spy, raising=False)
    assert world.run('SWEEP i IN EXTENT(9000): IDLE\nEMIT("a")').text == "a'+zebra()+'"
    assert len(compiled) == 2  # plain, and inlined
    assert "zebra" not in "".join(compiled)


def use_of(slot):
    """Write one line that puts a slot to use."""
    if slot in OPERATIONS:
        operands = {"s": "s", "items": "s", "args": "1, s", "f": "same"}
        return f"EMIT({slot}({', '.join(operands.get(n, '2') for n in SLOTS[slot].names)}))"
    statements = {"assignment": "SET a, b AS 1, s", "SWEEP": "SWEEP x IN s: EMIT(x)"}
    return statements.get(slot, 'EMIT(same(2), 2.5, "a", YES)')


def exercise(world, slot):
    start, line = "CRAFT same(x): DELIVER x\nSET s AS GATHER(EXTENT(3))", use_of(slot)
    texts = [world.probe(f"{start}\n{line}").text]
    long_run = f"{start}\nSWEEP i IN EXTENT(5100): IDLE\nCRAFT f():\n  {line}\n{line}\nf()"
    texts.append(world.run(long_run, max_steps=30_000).text)
    texts.append(world.grade(function_task((1, "no")), f"{start}\nCRAFT f(x):\n  {line}").reason)
    assert all(0 < len(text) < 10**6 for text in texts)
    return texts[0]


HOSTILE = [
    ("SWEEP", "1"),
    ("SWEEP", "None"),
    ("assignment", "1"),
    ("assignment", "args + args"),
    ("integer", "1 // 0"),
    ("integer", "[n]"),
    ("integer", "9 ** 9 ** 9"),
    ("boolean", "len"),
    ("string", "print(s)"),
    ("DELIVER", "v[0]"),
    ("BOND", "a[b]"),
    ("RIFT", "'a' * 10 ** 12"),
    ("GAUGE", "range(0, 10 ** 15)"),
    ("GAUGE", "append(s, s) or s == [s]"),
    ("GAUGE", "s(s)"),
    ("GAUGE", "len(s, s, s)"),
    ("EMIT", "args"),
    ("STRAIN", "f(f)"),
]


@pytest.mark.parametrize(("slot", "text"), HOSTILE)
def test_a_tree_that_makes_no_sense_ends_in_the_languages_own_errors(opened, slot, text):
    tiny = world_named("aliencode-tiny:0")
    tasks = tuple(first_of(tiny, form) for form in ("function", "prediction", "gap"))
    world = opened(slot, case(tree(text)), world=tiny.model_copy(update={"tasks": tasks}))
    exercise(world, slot)
    form = world.rule_report()
    form.grade(form.reference)
    assert isinstance(world.verify(), list)
    assert world.floors(world.tasks)
    assert len(world.findings([use_of(slot)])) == 2


@pytest.mark.parametrize(
    "text",
    [
        "len(join(range(0, 900), 'a' * 90000))",
        "[[y for y in range(0, 9999)] for x in range(0, 9999)]",
    ],
)
def test_all_the_work_of_a_tree_is_paid_for(opened, text):
    world = opened("GAUGE", case(tree(text)))
    assert "used up its 1,000,000 steps" in world.run("EMIT(GAUGE(1))").text


def random_formula(rng, names, depth):
    if not depth:
        return rng.choice([*names, *names, "0", "-1", "3", "1.5", "'a'", "None", "[]", "len"])
    function = rng.choice(sorted(primitives.FUNCTIONS))
    sign = rng.choice(["+", "-", "*", "/", "//", "%", "**", "^", "<", "==", "or", "and"])
    forms = [f"{function}({given})" for given in ("@", "@", "@, @", "@, @, @")]
    forms += [f"(@ {sign} @)", "(@)[@]", "(@)[@:@]", "(@, @)", "[@ for z in @]", "(@ if @ else @)"]
    first, *rest = rng.choice(forms).split("@")
    return first + "".join(random_formula(rng, names, rng.randrange(depth)) + each for each in rest)


@pytest.mark.parametrize("slot", SLOTS)
def test_any_tree_is_refused_or_runs(opened, slot):
    rng, ran = Random(slot), 0
    for _ in range(3):
        effect, guard = (tree(random_formula(rng, SLOTS[slot].names, 2)) for _ in range(2))
        cases = [case(effect, guard), case(tree(SLOTS[slot].manual))] if ran % 2 else [case(effect)]
        try:
            world = opened(slot, *cases)
        except InputError:
            continue
        exercise(world, slot)
        ran += 1
    assert ran
