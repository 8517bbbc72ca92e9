"""Each name means what it meant in version 0.1.0, for stored worlds and recipes hold names."""

import json
from functools import cache

import pytest
from cases.named_rules.capture import RECORD, STEPS, digests, programs_for

from alienbench import InputError
from alienbench.worlds.aliencode.language.compiler import compile_program
from alienbench.worlds.aliencode.language.interpreter import attempt
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.named import rule_named

RECORDED = json.loads(RECORD.read_text(encoding="utf-8"))


@cache
def compiled_for(slot):
    return [compile_program(source) for source in programs_for(slot)]


def test_the_record_holds_every_variant_and_tells_them_apart():
    assert len({(slot, shown) for slot, _, _, shown, _ in RECORDED}) == len(RECORDED) == 348


@cache
def found_and_recorded(slot):
    found, recorded = {}, {}
    for _, name, parameters, *recorded[name] in (row for row in RECORDED if row[0] == slot):
        dialects = [Dialect([rule_named(slot, name, k)]) for k in parameters]
        runs = [
            attempt(each, dialect, STEPS) for dialect in dialects for each in compiled_for(slot)
        ]
        found[name] = digests(runs)
    return found, recorded


@pytest.mark.parametrize("part", [0, 1], ids=["outputs and errors", "steps"])
@pytest.mark.parametrize("slot", dict.fromkeys(row[0] for row in RECORDED))
def test_each_variant_runs_as_recorded_with_every_parameter(slot, part):
    found, recorded = found_and_recorded(slot)
    assert [name for name in recorded if found[name][part] != recorded[name][part]] == []


@pytest.mark.parametrize(
    ("named", "told"),
    [
        (("PLUK", "offset", 1), "unknown slot"),
        (("PLUCK", "ofset", 1), "unknown rule of PLUCK"),
        (("PLUCK", "offset", 9), "not a parameter"),
        (("PLUCK", "offset"), "not a parameter"),
    ],
)
def test_an_unknown_name_is_refused(named, told):
    with pytest.raises(InputError, match=told):
        rule_named(*named)
