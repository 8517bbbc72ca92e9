"""A rule report is graded by what its lines do, however they are spelled and dressed."""

import builtins
from random import Random

import pytest
from support.aliencode import MANUAL, rule, world_with
from support.common import world_named

from alienbench.worlds.aliencode.discovery import report, vocabulary, wording
from alienbench.worlds.aliencode.discovery.replies import said_in
from alienbench.worlds.aliencode.discovery.rivals import rivals_of
from alienbench.worlds.aliencode.language.slots import SLOTS
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.grammar import Grammar
from alienbench.worlds.aliencode.rules.named import named_rules


def dialect(*rules):
    """Each rule is written as `slot`, `slot name` or `slot name k`."""
    alterations = []
    for slot, *named in map(str.split, rules):
        if named:
            choices = named_rules(slot)[named[0]].items()
            alterations.append(next(r for k, r in choices if named[1:] in ([], [str(k)])))
    return Dialect(alterations)


def is_stated(rule, reply, *others):
    slot = rule.split()[0]
    return report.grade([slot], dialect(rule, *others), reply)[slot]


def is_right(text, true):
    said = said_in(f"{true.slot}: {text}")[true.slot]
    return report.is_right(said, true.slot, Dialect([true]))


@pytest.fixture(scope="module")
def demo():
    return world_named("aliencode:demo")


@pytest.mark.parametrize("slot", [slot for slot in SLOTS if slot != "function_integer"])
def test_each_named_rule_is_right_for_itself_and_for_no_other(slot):
    ends = ([*choices.values()] for choices in named_rules(slot).values())
    rules = [None, *dict.fromkeys(each for choices in ends for each in (choices[0], choices[-1]))]
    for claimed in rules:
        reply = wording.reply_of({slot: claimed.formula if claimed else SLOTS[slot].manual})
        said = said_in(reply)[slot]
        for true in rules:
            right = report.is_right(said, slot, MANUAL.changed(slot, true))
            assert right is (claimed is true), (reply, true and true.formula)


@pytest.mark.parametrize("slot", SLOTS)
def test_as_the_manual_is_right_for_a_decoy_only_and_unknown_never(slot):
    for true in [None, *(next(iter(each.values())) for each in named_rules(slot).values())]:
        world = MANUAL.changed(slot, true)
        assert report.grade([slot], world, f"{slot}: as the manual") == {slot: true is None}
        assert report.grade([slot], world, f"{slot}: unknown") == {slot: False}


@pytest.mark.parametrize("slot", SLOTS)
def test_a_drawn_rule_is_right_and_the_trees_one_edit_away_are_wrong(slot):
    grammar, rng = Grammar(cases=(0, 0.5, 0.5), delivered=3), Random(slot)
    true = grammar.draw(slot, rng)
    assert is_right(true.formula, true)
    rivals = [each for each in rivals_of(slot, Dialect([true]), grammar) if each]
    assert rivals
    tried = rng.sample(rivals, min(len(rivals), 10))
    assert not [each.formula for each in tried if is_right(each.formula, true)], true.formula


# A rule with guards; what states it; and what nearly does.
GUARDED = [
    (
        "SHATTER a_above_5: multiplies; manual",
        ["a * b if a > 5 else a + b", "a + b if a <= 5 else b * a", "a * b if a >= 6 else a + b"],
        [
            "a * b if a > 4 else a + b",
            "a * b if a > 6 else a + b",
            "a * b if b > 5 else a + b",
            "a * b",
        ],
    ),
    (
        "WEAVE a_above_10: adds; larger: multiplies; offset=1",
        ["a - b + 1 if a <= min(b, 10) else a * b if a < 11 else a + b"],
        [
            "a + b if a > 9 else a * b if a > b else a - b + 1",
            "a + b if a > 11 else a * b if a > b else a - b + 1",
            "a + b if a > 10 else a * b if a >= b else a - b + 1",
            "a * b if a > b else a + b if a > 10 else a - b + 1",
            "a + b if a > 10 else a - b + 1",
            "a + b if a > 10 else a * b if a > b else a - b",
        ],
    ),
    (
        "integer n_negative: offset=3; manual",
        ["n + 3 * (n < 0)"],
        ["n + 3 * (n <= 0)", "n + 3 * (n < -1)"],
    ),
    (
        "GAUGE long: offset=1; manual",
        ["len(s) + (len(s) >= 4)"],
        ["len(s) + (len(s) >= 3)", "len(s) + (len(s) >= 5)"],
    ),
    (
        "GAUGE in_loop: offset=1; in_function: scaled=2; manual",
        ["len(s) * (2 if in_function else 1) if not in_loop else len(s) + 1"],
        [
            "len(s) * 2 if in_function else len(s) + 1 if in_loop else len(s)",
            "len(s) + in_loop",
            "len(s)",
            "as the manual",
        ],
    ),
    ("GAUGE offset=1", ["len(s) + 1 if in_loop else 1 + len(s)"], ["len(s) + (not in_loop)"]),
    (
        "function_integer in_loop: negated; offset=2",
        ["-n if in_loop else n + 2", "-n if in_loop and in_function else n + 2"],
        ["n + 2", "-n if in_function else n + 2"],
    ),
    (
        "PLUCK str: offset=1; manual",
        [
            "s[i + isinstance(s, str)]",
            "s[i] if type(s) is not str else s[i + 1]",
            "s[i] if isinstance(s, (list, tuple)) else s[i + 1]",
        ],
        ["s[i + 1]", "s[i + isinstance(s, list)]"],
    ),
    (
        "UNDER a_odd: greater; manual",
        [
            "a > b if isinstance(a, int) and a % 2 == 1 else a < b",
            "a > b if type(a) is int and a & 1 else a < b",
        ],
        ["a > b if type(a) is int else a < b"],
    ),
    (
        "DELIVER int: offset=7; list: reversed; str: drops_last; manual",
        [
            "v + 7 if type(v) is int else v[::-1] if type(v) is list else v[:-1]",
            "v[:-1] if isinstance(v, str) else v[::-1] if isinstance(v, list) else v + 7",
            "(v[::-1] if type(v) == list else v[:-1]) if type(v) in (list, str) else 7 + v",
        ],
        [
            "v + 7",
            "v + 7 if type(v) is int else v[::-1]",
            "v + 7 if type(v) is int else v[::-1] if type(v) is list else v",
            "v + 7 if type(v) is int else v[::-1] if type(v) is str else v[:-1]",
        ],
    ),
    ("SWEEP odd_length: reversed; manual", ["reversed(s) if len(s) % 2 else list(s)"], ["s[::-1]"]),
    (
        "string long: drops_last; odd_length: reversed; manual",
        [],
        ["s[:-1] if len(s) > 3 else s[1:] + s[:1] if len(s) % 2 else s"],
    ),
    ("GAUGE long: offset=1; str: scaled=2; manual", [], ["len(s) + (len(s) > 3)"]),
    ("PARE adds, then_mirrored=10", ["10 - a - b"], ["10 - a + b", "a + b", "10 - a * b"]),
]


@pytest.mark.parametrize(("true", "right", "wrong"), GUARDED, ids=[each[0] for each in GUARDED])
def test_every_case_and_every_guard_must_be_stated(true, right, wrong):
    stated = [rule(true).formula, *right]
    assert [text for text in stated + wrong if is_right(text, rule(true))] == stated


EQUIVALENTS = {
    "integer xor 27": ["27 ^ n", "n XOR 27", "(n | 27) - (n & 27)", "n ^ 27  # bitwise"],
    "integer offset -3": ["-3 + n", "n \u2212 3", "~(2 - n)"],
    "integer divided 2": ["n >> 1", "floor(n / 2)", "math.floor(n / 2)"],
    "integer odd_negated": ["n if n % 2 == 0 else -n", "n * (-1) ** (n mod 2)"],
    "integer last_digit_turned 3": ["n // 10 * 10 + (n % 10 + 3) % 10"],
    "float divided 2": ["0.5 * x", "x * .5"],
    "string reversed": ["reversed(s)", "''.join(reversed(s))", 'join(s[::-1], "")'],
    "string case_swapped": [
        "s.swapcase()",
        "''.join(c.lower() if 'A' <= c <= 'Z' else c.upper() for c in s)",
    ],
    "string first_to_end": ["s[1:] + s[0]"],
    "string shifted -1": [
        "shift(s, 25)",
        "''.join(chr(ord(c) + (25 if c in 'aA' else -1)) if c.isalpha() else c for c in s)",
    ],
    "boolean negated": ["NO if b else YES", "b == false", "!b"],
    "boolean sign": ["2 * b - 1", "[-1, 1][b]"],
    "assignment reversed": ["reversed(args)", "tuple(args[::-1])"],
    "SHATTER multiplies": ["b * a", "a \u00d7 b"],
    "SHATTER second_twice": ["2 * b + a", "sum([a, b, b])"],
    "WEAVE distance": ["max(a, b) - min(a, b)", "a - b if a > b else b - a"],
    "WEAVE stops_at_zero": ["max(a - b, 0)", "a - min(a, b)"],
    "PARE plus_both": ["(a + 1) * (b + 1) - 1"],
    "FRACTURE scaled 10": ["a / b * 10", "10 * (a / b)"],
    "COIL negated": ["-a ** b", "-pow(a, b)"],
    "RESIDUE shortfall": ["(b - a % b) % b"],
    "RESIDUE sign_of_first": ["a - b * int(a / b)"],
    "HALVE rounds_up": ["ceil(a / b)", "(a + b - 1) // b"],
    "HALVE rounds_to_nearest": ["floor(a / b + 0.5)"],
    "HALVE rounds_to_zero": ["int(a / b)", "trunc(a / b)"],
    "UNDER at_most": ["b >= a", "not a > b", "a < b or a == b", "a ≤ b", "a <= b <= b"],
    "AKIN number": ["1 if a == b else 0"],
    "BOND either": ["a if a else b", "a || b"],
    "BOND exactly_one": ["a != b", "a ^ b", "(a or b) and not (a and b)"],
    "RIFT second_only": ["b and not a"],
    "NEGATE keeps_truth": ["not not a", "True if a else False"],
    "STRAND": ["[*args]", "list(args)", "[x for x in args]", "args.copy()"],
    "STRAND reversed": ["reversed(args)", "list(reversed(args))", "[*args][::-1]"],
    "STRAND last_to_front": ["[args[-1], *args[:-1]]"],
    "KNOT count_last": ["(*args, len(args))", "tuple(args) + (len(args),)"],
    "PLUCK offset -1": ["s[-1 + i]", "S[I-1]", "s[(i - 1) % len(s)]", "j = i - 1; s[j]"],
    "PLUCK other_end": ["s[::-1][i]", "reversed(s)[i]", "s[~i]"],
    "CARVE reversed": ["reversed(s[lo:hi])"],
    "ANNEX": ["s.append(v)", "s += [v]", "s.insert(len(s), v)"],
    "ANNEX prepends": ["s.insert(0, v)", "s = [v] + s"],
    "ANNEX twice": ["s.extend([v, v])", "s.append(v); s.append(v)", "s += [v] * 2"],
    "ANNEX swapped": ["v.append(s)"],
    "EXPEL": ["s.pop()", "pop(s)"],
    "EXPEL first": ["s.pop(0)"],
    "EXPEL second_last": ["s.pop(-2)"],
    "EXPEL gives_length": ["s.pop(); len(s)", "s.pop(); return len(s)"],
    "IMPRINT offset -1": ["s[i - 1] = v"],
    "GAUGE distinct": ["len(set(s))"],
    "GAUGE scaled 2": ["len(s) << 1", "sum(2 for x in s)"],
    "NADIR runner_up": ["sorted(items)[1]"],
    "APEX position": ["items.index(max(items))", "max(range(len(items)), key=lambda i: items[i])"],
    "SOME_OF count": ["sum(1 for x in s if x)", "sum(map(bool, s))", "len(filter(None, s))"],
    "SOME_OF exactly_one": ["0 < count(s) < 2", "count(s) in (1,)"],
    "EVERY_OF not_all": ["any(not x for x in s)"],
    "ORDER descending": ["sorted(s, reverse=True)", "reversed(sorted(s))"],
    "ORDER distinct": ["sorted(set(s))"],
    "ORDER positions": ["sorted(range(len(s)), key=lambda i: s[i])"],
    "GATHER distinct": [
        "list(dict.fromkeys(s))",
        "[x for i, x in enumerate(s) if x not in list(s)[:i]]",
    ],
    "GATHER doubled": ["list(s) * 2", "[x for _ in range(2) for x in s]"],
    "FUSE reversed": ["''.join(map(str, reversed(args)))", "''.join(str(a) for a in args[::-1])"],
    "FUSE marked #": ["'#' + ''.join(args)  # a mark"],
    "EXTENT reversed": ["range(stop - 1, start - 1, -1)"],
    "EXTENT every_other": ["list(range(start, stop, 2))"],
    "INDEX offset 1": [
        "enumerate(s, 1)",
        "enumerate(s, start=1)",
        "[(i + 1, x) for (i, x) in enumerate(s)]",
    ],
    "INDEX swapped": ["[(s[i], i) for i in range(len(s))]"],
    "PAIR lists": ["map(list, zip(a, b))"],
    "STRAIN": ["list(filter(f, s))"],
    "STRAIN rejects": ["filter(lambda x: not f(x), s)"],
    "EMIT reversed": ["print(*args[::-1])", "print(' '.join(map(str, reversed(args))))"],
    "EMIT separator ;": ["print(*args, sep=';')"],
    "EMIT line_each": ["for a in args: print(a)", "[print(a) for a in args]"],
}
NEAR_MISSES = {
    "integer xor 27": ["n + 27", "abs(n) ^ 27", "(n ^ 27) % 128", "float(n ^ 27)", "127"],
    "integer": ["n // 2", "n // 2 rounded down", "n (mod 10)", "n - something", "n +"],
    "float negated": ["-abs(x)", "-int(x)"],
    "string case_swapped": ["s.upper()", "s[:1].lower() + s[1:].upper()"],
    "boolean number": ["b"],
    "SHATTER": ["b + a", "int(a + b)", "abs(a + b)", "a + b - 1", "as the manual, except for 0"],
    "WEAVE": ["b - a", "a - abs(b)", "a - b (but only if a is larger)"],
    "FRACTURE quotient": ["float(a // b)", "int(a / b)"],
    "RESIDUE": ["a % abs(b)", "abs(a) % b"],
    "HALVE rounds_to_nearest": ["round(a / b)"],
    "HALVE rounds_up": ["a // b + 1"],
    "UNDER at_most": ["a < b + 1", "b <= a", "int(a <= b)"],
    "BOND either": ["b or a"],
    "STRAND reversed": ["tuple(args[::-1])", "sorted(args, reverse=True)"],
    "KNOT reversed": ["args[::-1]"],
    "PLUCK offset -1": ["s[max(i - 1, 0)]", "s[1 - i]", "s.pop(i - 1)", "i - 1"],
    "CARVE offset -1": ["s[max(lo - 1, 0):hi - 1]", "list(s[lo - 1:hi - 1])"],
    "ANNEX prepends": ["[v] + s", "s.insert(0, v); s"],
    "EXPEL first": ["s[0]"],
    "GAUGE offset 1": ["len(set(s)) + 1", "len(s) + 1 if s else 0"],
    "ORDER descending": ["sorted(set(s), reverse=True)"],
    "EXTENT": ["range(stop)"],
    "INDEX": ["[[i, x] for i, x in enumerate(s)]"],
    "EMIT reversed": ["print(args[::-1])", "args[::-1]", "print(*args[::-1], sep='')"],
}


def cases(table):
    return [(rule, text) for rule, texts in table.items() for text in texts]


@pytest.mark.parametrize(("rule", "text"), cases(EQUIVALENTS))
def test_an_equivalent_spelling_is_right(rule, text):
    assert is_stated(rule, f"{rule.split()[0]}: {text}")


@pytest.mark.parametrize(("rule", "text"), cases(NEAR_MISSES))
def test_a_near_miss_is_wrong(rule, text):
    assert not is_stated(rule, f"{rule.split()[0]}: {text}")


@pytest.mark.parametrize(
    "line",
    [
        "COIL(a, b) = {}",
        "coil: {}",
        "- `COIL(a, b)` = `{}`",
        "* **COIL**: {}.",
        "12. **COIL(a, b):** **{}**",
        "**COIL(a,b) = {}**",
        "- `COIL(a, b) = {}`",
        "- `COIL(a, b) = {}` since probe 4 showed it",
        "| COIL(a, b) | `{}` |",
        "| `COIL` | {} | seen twice |",
        "> COIL -> {}",
        "COIL - {}",
        "COIL: COIL(a, b) = {}",
        "COIL = {}  # if I am right (see above)",
        "COIL = {} (checked twice)",
        "COIL = {} — from round 2",
        "COIL = {} // checked twice",
        "COIL = {} - checked twice",
        "COIL = `{}` - confirmed",
        "COIL: `{}`, from the last probe",
        "Here it is:\n```python\nCOIL(a, b) = {}\n```\nCOIL: this one was hard\nCOIL(2, 3) = 9",
    ],
)
def test_dress_changes_no_verdict(line):
    assert is_stated("COIL swapped", line.format("b ** a"))
    assert not is_stated("COIL swapped", line.format("a ** b"))
    assert is_stated("COIL", line.format("As the manual"))
    assert not is_stated("COIL", line.format("b ** a"))


def test_a_heading_names_the_operands():
    assert is_stated("WEAVE subtracts_swapped", "WEAVE(x, y) = y - x")
    assert is_stated("PLUCK swapped", "PLUCK(i, s) = s[i]")
    assert not is_stated("PLUCK", "PLUCK(i, s) = s[i]")
    assert is_stated("STRAND reversed", "STRAND(*xs) = xs[::-1]")
    assert is_stated("STRAND reversed", "STRAND(a, ...) = args[::-1]")


def test_a_line_about_one_form_of_call_does_not_replace_the_rule():
    reply = "EXTENT(start, stop) = range(start, stop + 1)\nEXTENT(n) = range(n + 1)"
    assert is_stated("EXTENT end_offset 1", reply)


@pytest.mark.parametrize(
    ("inside", "outside", "right"),
    [
        ("", "", {"as the manual", "same as integer", "n"}),
        ("", "offset 7", {"as the manual", "same as integer", "n + 7"}),
        ("xor 53", "offset 7", {"n ^ 53"}),
        ("offset 7", "", {"n + 7"}),
    ],
)
def test_integers_inside_functions_follow_the_outer_rule_unless_altered(inside, outside, right):
    for text in ("as the manual", "same as integer", "n", "n + 7", "n ^ 53"):
        rules = f"function_integer {inside}", f"integer {outside}"
        assert is_stated(rules[0], f"function_integer(n) = {text}", rules[1]) is (text in right)


def test_the_last_line_counts():
    assert is_stated("WEAVE adds", "WEAVE: a - b\nWEAVE: a + b")
    assert is_stated("WEAVE adds", "```\nWEAVE: a - b\n```\nA correction:\nWEAVE: a + b")
    for last in ("a - b", "unknown", "a +"):
        assert not is_stated("WEAVE adds", f"WEAVE: a + b\nWEAVE: {last}")


def test_reasoning_is_dropped():
    assert is_stated("WEAVE adds", "WEAVE: a + b\n<think>\nWEAVE: a - b\n</think>")
    assert not is_stated("WEAVE adds", "<think>\nWEAVE: a + b\n")


def test_a_malformed_line_costs_only_that_line(demo):
    form = demo.rule_report()
    for broken in ("s[(i", "'open", "(" * 500, "s[i] + " * 900, "9 ** 9 ** 9"):
        reply = form.reference.replace("s[i + 1]", broken)
        assert [rule for rule, stated in form.grade(reply).items() if not stated] == ["PLUCK"]


def test_the_reference_the_naive_reply_and_guessing(demo):
    form = demo.rule_report()
    assert form.grade(form.reference) == {rule.id: True for rule in demo.rules}
    assert form.grade(form.naive) == {rule.id: not rule.altered for rule in demo.rules}
    assert form.grade(form.prompts[0]) == form.grade(form.naive)
    assert not any(form.grade("").values())
    assert 0.5 < form.guessing < 1  # half of the guesses at the one decoy, and little more


def test_the_prompt_depends_on_the_targets_alone(demo):
    targets = [rule.id for rule in demo.rules]
    (prompt,) = demo.rule_report().prompts
    assert (prompt,) == world_with(*targets).rule_report().prompts
    assert wording.targets_in(prompt) == targets
    assert all(f"`{name}" in prompt for name in vocabulary.primitives.FUNCTIONS)


@pytest.mark.parametrize(
    "text",
    [
        "9 ** 9 ** 9 ** 9",
        "1 << 10 ** 12",
        "round(5, -10 ** 12)",
        "'x' * 10 ** 12",
        "range(10 ** 30)",
        "join(range(9000), 'x' * 9000)",
        "[x for x in range(999) for y in range(999) for z in range(999)]",
        "g = lambda h: h(h); g(g)",
        "t = [s]; t.append(t); u = [s]; u.append(u); t == u",
        "t = [1]; [t.append(t.copy()) for x in range(99)]; str(t)",
        "-" * 150 + "1",
        "len(s)" + " + 0" * 90 + " + 1",
        "__import__('os')",
        "s.__class__",
        "[*s, key=1]",
        "'\\ud800'",
    ],
)
def test_a_costly_or_foreign_line_is_simply_wrong(text):
    assert not is_stated("GAUGE", f"GAUGE: {text}")


def random_expression(rng, depth):
    if not depth:
        return rng.choice(
            ["s", "i", "x", "0", "-1", "2", "99999", "1.5", "'a'", "None", "[]", "len"]
        )
    function = rng.choice(sorted(vocabulary.FUNCTIONS))
    operator = rng.choice(["+", "-", "*", "/", "//", "%", "**", "<<", ">>", "^", "<", "in", "or"])
    form = rng.choice(
        [
            *(f"{function}({given})" for given in ("@", "@, @", "@, @, @", "*@", "@, key=@")),
            *(f"(@ {operator} @)", f"@.{function}(@)", "@[@]", "@[@:@:@]", "(@, @)", "~@"),
            *("[@ for x in @ if @]", "(lambda x: @)", "(@ if @ else @)"),
        ]
    )
    first, *rest = form.split("@")
    return first + "".join(random_expression(rng, rng.randrange(depth)) + text for text in rest)


def test_any_text_gets_a_verdict_without_python_reading_it(demo, monkeypatch):
    form, rng = demo.rule_report(), Random(1)
    form.grade(form.reference)
    noise = [*"()[]*`'\"#|:=,.;\\ \n-\0é", "PLUCK", " for ", "```", "<think>", "lambda "]
    with monkeypatch.context() as patch:
        for name in ("eval", "exec", "compile"):
            patch.delattr(builtins, name)
        verdicts = []
        for _ in range(600):
            line = list(f"PLUCK(s, i) = x = i; {random_expression(rng, 4)}")
            for _ in range(rng.choice((0, 0, 1, 3))):
                line[rng.randrange(len(line))] = rng.choice(noise)
            verdicts.append(form.grade(f"GAUGE: 2 * len(s)\n{''.join(line)}"))
    assert all(verdict["GAUGE"] and not verdict["PLUCK"] for verdict in verdicts)
