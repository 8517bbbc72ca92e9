"""The guarantees that a world of this generator has by its level and its split."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from alienbench.core.world import Example
from alienbench.worlds.aliencode.language.interpreter import run
from alienbench.worlds.aliencode.language.lexicon import USUAL_NAME
from alienbench.worlds.aliencode.language.parser import KEYWORDS
from alienbench.worlds.aliencode.levels.config import LevelConfig
from alienbench.worlds.aliencode.levels.drawing import shown_slots, twin_dialects
from alienbench.worlds.aliencode.levels.pools import functions_of, split_of_program
from alienbench.worlds.aliencode.limits import Limits
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.grammar import WIDE
from alienbench.worlds.aliencode.rules.records import CodeRule
from alienbench.worlds.aliencode.rules.splits import split_of_effect
from alienbench.worlds.aliencode.tasks.programs import altered_cases, cases_met, template_of
from alienbench.worlds.aliencode.tasks.records import CodeTask, FunctionTask
from alienbench.worlds.aliencode.validation.task_checks import TWINS, Secrecy

MOST_SLOTS_SHOWN = 3
LEAST_SHARE_OF_CASES = 0.75
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


def secrecy_of(
    name: str, config: LevelConfig, dialect: Dialect, examples: Sequence[Example]
) -> Secrecy:
    shown = shown_slots(examples, dialect.lexicon)
    return Secrecy(
        twins=cache(lambda: twin_dialects(name, config, dialect, shown, TWINS)),
        known=frozenset(shown.union(rule.slot for rule in config.fixed)),
        least_hidden=config.least_hidden,
        least_hidden_in_a_gap=config.least_hidden_in_a_gap,
        needs_a_wide_rule=bool(config.keystones),
        limits=config.limits,
    )


def limit_problems(config: LevelConfig, limits: Limits) -> Iterator[str]:
    if limits != config.limits:
        yield "the limits on probes and answers are not those of this level"


def rule_problems(
    config: LevelConfig, rules: Sequence[CodeRule], dialect: Dialect
) -> Iterator[str]:
    if not config.is_hand_picked:
        altered = sum(rule.altered for rule in rules)
        if (altered, len(rules) - altered) != (config.altered, config.decoys):
            yield f"there are not {config.altered} altered rules and {config.decoys} decoys"
        for slot in config.keystones:
            if slot not in dialect:
                yield f"the keystone {slot} is not altered"
    if len({rule.slot for rule in rules}) < len(rules):
        yield "two rules are about one slot"
    split = config.grammar.split
    for rule in dialect:
        sides = {split_of_effect(step.family) for _, effect in rule.cases for step in effect.steps}
        if rule.slot not in config.manual.slots or (split and sides != {split}):
            yield f"the rule {rule.slot} is not of this level and split"


def example_problems(
    config: LevelConfig, examples: Sequence[Example], dialect: Dialect
) -> Iterator[str]:
    if len({example.probe for example in examples}) != config.examples:
        yield f"there are not {config.examples} worked examples"
    shown = shown_slots(examples, dialect.lexicon)
    if len(shown) > MOST_SLOTS_SHOWN or not shown.isdisjoint(WIDE):
        yield f"the worked examples are not quiet: they use {', '.join(sorted(shown))}"
    as_told = (run(each.probe, dialect.by_the_manual).text == each.result for each in examples)
    if config.altered and all(as_told):
        yield "no worked example shows that the manual is wrong"
    for number, example in enumerate(examples, 1):
        side = split_of_program(template_of(example.probe, dialect.lexicon))
        if config.grammar.split not in (None, side):
            yield f"worked example {number} is not of this split"


def exam_problems(
    config: LevelConfig, tasks: Sequence[CodeTask], dialect: Dialect
) -> Iterator[str]:
    wanted = {"function": config.functions, "prediction": config.predictions, "gap": config.gaps}
    if Counter(task.form for task in tasks) != +Counter(wanted):
        yield f"there are not {', '.join(f'{count} {form}s' for form, count in wanted.items())}"
    split = config.grammar.split
    functions = {template.name for template in functions_of(config.manual, split)}
    met: set[tuple[str, int]] = set()
    for task in tasks:
        if isinstance(task, FunctionTask):
            fits = task.template in functions
        else:
            template = template_of(task.program, dialect.lexicon)
            fits = task.template == template and split in (None, split_of_program(template))
            met |= cases_met(task, dialect)
        if not fits:
            yield f"{task.id}: the template {task.template} is not of this level and split"
    cases = altered_cases(dialect)
    if len(met.intersection(cases)) < LEAST_SHARE_OF_CASES * len(cases):
        yield f"predictions and gaps meet under {LEAST_SHARE_OF_CASES:.0%} of the rules' cases"
    if sum(not set(config.focus).isdisjoint(task.rules) for task in tasks) < config.focus_tasks:
        yield f"fewer than {config.focus_tasks} tasks need {' or '.join(config.focus)}"


def wording_problems(
    config: LevelConfig,
    manual: str,
    examples: Sequence[Example],
    rules: Sequence[CodeRule],
    tasks: Sequence[CodeTask],
    dialect: Dialect,
) -> Iterator[str]:
    programs = [example.probe for example in examples]
    for t in tasks:
        programs += [t.naive, t.reference] if isinstance(t, FunctionTask) else [t.program]
    code = _STRING.sub("", "\n".join(programs))
    used = _words(code) & {*KEYWORDS, *dialect.lexicon.operations}
    for word in sorted(used - _words(manual)):
        yield f"a task or a worked example needs {word}, which is not in the manual"
    texts = [manual, code, *(f"{r.id} {r.statement}" for r in rules), *(t.prompt for t in tasks)]
    if config.renames and (usual := USUAL_NAME.search("\n".join(texts))):
        yield f"the usual name {usual[0]} is shown"
    if not config.renames and dialect.lexicon.renamed:
        yield "only a hard world may rename operations"


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))
