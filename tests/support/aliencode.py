"""Worlds, rules and tasks made by hand, so that no test depends on what a seed holds."""

from alienbench.worlds.aliencode.discovery.wording import report_prompt
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.guards import guard_named
from alienbench.worlds.aliencode.rules.records import rules_of
from alienbench.worlds.aliencode.rules.trees import Alteration, RuleCase, effect_named
from alienbench.worlds.aliencode.tasks import records
from support.common import world_named

MANUAL = Dialect()
_WORDS = dict.fromkeys(["id", "family", "reference", "template"], "")


def rule(text):
    """Read `SLOT effect`, or `SLOT guard: effect; guard: effect; effect`."""
    slot, _, written = text.partition(" ")
    cases = []
    for case in written.split("; "):
        guard, _, effect = case.rpartition(": ")
        cases.append(RuleCase(guard_named(slot, guard), effect_named(slot, effect)))
        assert cases[-1].effect and bool(cases[-1].guard) == bool(guard), case
    return Alteration(slot, tuple(cases))


def dialect(*rules):
    """A slot that is named alone follows the manual."""
    return Dialect(rule(text) for text in rules if " " in text.strip())


def world_with(*rules, **fields):
    """Make a world with no task and no example. A slot that is named alone is a decoy."""
    stored = rules_of(dialect(*rules), [text.split()[0] for text in rules])
    prompt = report_prompt([each.slot for each in stored])
    own = {"rules": stored, "examples": (), "report_prompt": prompt}
    return world_named("aliencode:manual").model_copy(update=own | fields)


def function_task(*cases, function="f", naive=""):
    """Each case is the arguments, and then the result."""
    stored = [
        records.Case(arguments=tuple(map(records.to_json, given)), expected=records.to_json(result))
        for *given, result in cases
    ]
    return records.FunctionTask(
        **_WORDS,
        form="function",
        prompt=naive,
        naive=naive,
        rules=(),
        function=function,
        cases=stored,
    )


def gap_task(program, output, naive=""):
    return records.GapTask(
        **_WORDS, form="gap", prompt=program, naive=naive, rules=(), program=program, output=output
    )


def prediction_task(program, world):
    return records.PredictionTask(
        **_WORDS,
        form="prediction",
        prompt=program,
        naive=f"OUTPUT:\n{world_with().run(program).text}",
        rules=(),
        program=program,
        output=world.run(program).text,
    )


def first_of(world, form):
    return next(task for task in world.tasks if task.form == form)


def tiny_worlds(split="", count=8):
    return [world_named(f"aliencode-tiny{split}:{seed}") for seed in range(count)]
