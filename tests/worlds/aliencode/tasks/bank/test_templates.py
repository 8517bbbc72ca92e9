"""The bank's solutions agree with its oracles, and it has the balance that the builder needs."""

import re
from collections import Counter
from copy import deepcopy

import pytest
from support.aliencode import MANUAL

from alienbench.core.seeding import stream
from alienbench.worlds.aliencode.language.interpreter import LoadedProgram
from alienbench.worlds.aliencode.language.machine import Machine
from alienbench.worlds.aliencode.tasks.bank import FUNCTIONS, SHORT_FUNCTIONS

# fmt: off
OPERATIONS = {
    "SHATTER", "WEAVE", "PARE", "FRACTURE", "COIL", "RESIDUE", "HALVE", "AKIN", "APART", "OVER",
    "UNDER", "ATOP", "BENEATH", "BOND", "RIFT", "NEGATE", "STRAND", "KNOT", "PLUCK", "CARVE",
    "ANNEX", "EXPEL", "IMPRINT", "GAUGE", "NADIR", "APEX", "SOME_OF", "EVERY_OF", "ORDER", "GATHER",
    "FUSE", "EXTENT", "INDEX", "PAIR", "STRAIN",
}
# fmt: on
OTHER_FEATURES = {
    "integer": r"(?<![\w.])\d+(?![\d.])",
    "float": r"\d\.\d",
    "string": '"',
    "boolean": r"\b(YES|NO)\b",
    "multiple assignment": r"SET \w+,",
}

ALL_FUNCTIONS = FUNCTIONS + SHORT_FUNCTIONS
each_function = pytest.mark.parametrize(
    "template", ALL_FUNCTIONS, ids=lambda template: template.name
)


def without_text(source):
    return re.sub(r'"[^"]*"', '""', source)


def features(source):
    code = without_text(source)
    others = {name for name, pattern in OTHER_FEATURES.items() if re.search(pattern, code)}
    return others | (set(re.findall(r"\w+", code)) & OPERATIONS)


def argument_counts(source, operation):
    """How many arguments each call of the operation has; an empty call counts as one."""
    counts, open_calls = [], []
    for token in re.findall(r"\w*\(|[,)]", without_text(source)):
        if token == ")":
            opening, count = open_calls.pop()
            if opening == f"{operation}(":
                counts.append(count)
        elif token != ",":
            open_calls.append([token, 1])
        elif open_calls:
            open_calls[-1][1] += 1
    return counts


def is_same(a, b):
    if type(a) is not type(b):
        return False
    if isinstance(a, list | tuple):
        return len(a) == len(b) and all(map(is_same, a, b))
    return a == b


def is_plain(value):
    if isinstance(value, list | tuple):
        return all(map(is_plain, value))
    if isinstance(value, str):
        return value.isascii() and "`" not in value
    return isinstance(value, int | float)


def first_solution(template):
    return template.solution_for(next(template.choices()))


def hidden_inputs(template, draws):
    rng = stream("bank", template.name)
    return [*template.edges, *(template.draw(rng) for _ in range(draws))]


SOLUTIONS = [first_solution(template) for template in FUNCTIONS]


@each_function
def test_solution_agrees_with_oracle(template):
    inputs = hidden_inputs(template, 10)
    untouched = deepcopy(inputs)
    for parameters in template.choices():
        loaded = LoadedProgram(template.solution_for(parameters), MANUAL, Machine())
        loaded.start()
        for arguments in inputs:
            expected = template.oracle(*arguments, **parameters)
            delivered = loaded.call(template.name, deepcopy(arguments))
            assert is_same(delivered, expected), (parameters, arguments, delivered, expected)
            assert is_plain((arguments, expected))
    assert inputs == untouched


@each_function
def test_inputs_defeat_constants_and_echoes(template):
    inputs = hidden_inputs(template, 200)
    assert len(template.edges) >= 2
    assert len(set(map(repr, inputs))) >= 40
    for parameters in template.choices():
        results = [template.oracle(*arguments, **parameters) for arguments in inputs]
        assert max(Counter(map(repr, results)).values()) <= 0.8 * len(inputs), parameters
        for column in zip(*inputs, strict=True):
            assert sum(map(is_same, column, results)) <= 0.8 * len(inputs), parameters


def test_statement_names_the_arguments_and_no_operation():
    for template in ALL_FUNCTIONS:
        signature = re.search(rf"^CRAFT {template.name}\((.*)\):", first_solution(template), re.M)
        statement = template.statement_for(next(template.choices()))
        assert set(re.findall(r"`(\w+)`", statement)) == set(signature[1].split(", ")), (
            template.name
        )
        assert not set(re.findall(r"\w+", statement)) & OPERATIONS, template.name


def test_parameters_do_not_change_what_a_solution_uses():
    for template in ALL_FUNCTIONS:
        assert (
            len({frozenset(features(template.solution_for(v))) for v in template.choices()}) == 1
        ), template.name


@pytest.mark.parametrize(("strict", "loose"), [("OVER", "ATOP"), ("UNDER", "BENEATH")])
def test_the_edges_of_a_short_function_tell_a_strict_comparison_from_a_loose_one(strict, loose):
    for template in (t for t in SHORT_FUNCTIONS if strict in t.solution):
        loaded = LoadedProgram(template.a_solution.replace(strict, loose), MANUAL, Machine())
        loaded.start()
        results = (loaded.call(template.name, deepcopy(edge)) for edge in template.edges)
        expected = (template.oracle(*edge, **next(template.choices())) for edge in template.edges)
        assert list(results) != list(expected), template.name


def test_solutions_only_define_functions():
    for solution in SOLUTIONS:
        assert all(line.startswith(("CRAFT ", " ")) for line in solution.splitlines())
        assert "EMIT" not in solution
        assert "CRAFT _" not in solution


def test_names_and_statements_are_unique():
    names = [template.name for template in ALL_FUNCTIONS]
    statements = [t.statement_for(parameters) for t in ALL_FUNCTIONS for parameters in t.choices()]
    assert len(set(names)) == len(names)
    assert len(set(statements)) == len(statements)


def test_functions_cover_every_kind_of_data_at_every_depth():
    kinds = Counter((template.data, template.depth) for template in FUNCTIONS)
    assert len(FUNCTIONS) >= 170
    assert len(kinds) == 9
    assert min(kinds.values()) >= 12
    assert sum(bool(template.parameters) for template in FUNCTIONS) > 0.4 * len(FUNCTIONS)


def test_many_steps_need_few_features():
    sizes = [len(features(first_solution(t))) for t in FUNCTIONS if t.depth == "step"]
    assert sum(size <= 3 for size in sizes) >= 45
    assert sum(size <= 2 for size in sizes) >= 25


def test_no_feature_is_rare_and_no_operation_dominates():
    uses = Counter(feature for solution in SOLUTIONS for feature in features(solution))
    assert not {feature for feature in (*OPERATIONS, *OTHER_FEATURES) if uses[feature] < 6}
    assert not {operation for operation in OPERATIONS if uses[operation] > 0.45 * len(FUNCTIONS)}


def test_enough_solutions_read_by_position():
    assert sum(bool(features(solution) & {"PLUCK", "CARVE"}) for solution in SOLUTIONS) >= 75
    assert sum("CARVE" in features(solution) for solution in SOLUTIONS) >= 20


@pytest.mark.parametrize("operation", ["STRAND", "KNOT"])
def test_solutions_build_short_and_long_sequences(operation):
    counts = [argument_counts(solution, operation) for solution in SOLUTIONS]
    assert sum(2 in calls for calls in counts) >= 6
    assert sum(max(calls, default=0) >= 3 for calls in counts) >= 6


@pytest.mark.parametrize("form", [r"SET \w+, \w+ AS", r"SET \w+, \w+, \w+ AS", r'[( ]"\w\w+"'])
def test_solutions_use_each_rarer_form(form):
    assert sum(bool(re.search(form, solution)) for solution in SOLUTIONS) >= 6
