"""The guarantees of every world, whichever generator built it. No prover is trusted here."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from alienbench.core.world import Example
from alienbench.worlds.alienlogic.discovery.wording import read_quiz
from alienbench.worlds.alienlogic.kernel.certificates import flaw, relied_on
from alienbench.worlds.alienlogic.kernel.checker import Checker
from alienbench.worlds.alienlogic.kernel.conditions import MANUAL_RULES
from alienbench.worlds.alienlogic.kernel.formulas import is_among
from alienbench.worlds.alienlogic.kernel.reader import read_proof
from alienbench.worlds.alienlogic.levels.sizes import Limits, Sizes
from alienbench.worlds.alienlogic.prover.tables import TruthTable
from alienbench.worlds.alienlogic.rules.grammar import family
from alienbench.worlds.alienlogic.rules.records import LogicRule
from alienbench.worlds.alienlogic.tasks.prompts import DECLINE, write_prompt
from alienbench.worlds.alienlogic.tasks.records import (
    PROVABLE,
    UNPROVABLE,
    LogicExample,
    LogicTask,
    QuizItem,
)

_MANUAL = Checker()


class Parts(NamedTuple):
    """The attributes of a `LogicWorld` that are checked. This package may not import that class."""

    manual: str
    examples: Sequence[LogicExample]
    rules: Sequence[LogicRule]
    tasks: Sequence[LogicTask]
    sizes: Sizes
    limits: Limits
    quiz: Sequence[QuizItem]
    report_prompts: Sequence[str]
    checker: Checker


def broken_guarantees(world: Parts) -> list[str]:
    tasks, checker = world.tasks, world.checker
    shown = [world.manual, *(task.prompt for task in tasks), *(e.probe for e in world.examples)]
    return [
        *_counts(world.sizes, world.rules, tasks, world.examples),
        *(f"condition {r.id}: {cause}" for r in world.rules for cause in _rule(r, world, shown)),
        *(f"task {task.id}: {cause}" for task in tasks for cause in _task(task, checker)),
        *_task_set(world.sizes, tasks, checker),
        *_examples(world.examples, tasks, checker),
        *_quiz(world),
    ]


def _counts(
    sizes: Sizes,
    rules: Sequence[LogicRule],
    tasks: Sequence[LogicTask],
    examples: Sequence[Example],
) -> Iterator[str]:
    families = Counter({rule.id: family(rule.condition) for rule in rules}.values())
    counts = [
        ("conditions", len(rules), sum(sizes.conditions.values())),
        *((f"{name} conditions", families[name], due) for name, due in sizes.conditions.items()),
        ("different codes", len({rule.code for rule in rules}), len(rules)),
        ("theorems", len(tasks), sizes.theorems),
        ("different task ids", len({task.id for task in tasks}), len(tasks)),
        ("unprovable theorems", sum(not task.provable for task in tasks), sizes.unprovable),
        ("accepted examples", sum(each.ok for each in examples), sizes.accepted_examples),
        ("refused examples", sum(not each.ok for each in examples), sizes.refused_examples),
    ]
    for what, count, due in counts:
        if count != due:
            yield f"there are {count} {what}, not {due}"


def _rule(rule: LogicRule, world: Parts, shown: Sequence[str]) -> Iterator[str]:
    if _refusing(rule.witness, world.checker, world.limits.lines) != {rule.id}:
        yield "its witness is not a probe that it alone refuses"
    if {item.accepted for item in world.quiz if item.condition == rule.id} != {True, False}:
        yield "the quiz lacks a refused or an accepted proof for it"
    if not any(rule.id in task.rules for task in world.tasks):
        yield "it matters to no theorem"
    if any(rule.id in text or rule.statement in text for text in shown):
        yield "a text that agents see gives it away"


def _task(task: LogicTask, checker: Checker) -> Iterator[str]:
    theorem, rulebook = task.theorem, checker.rulebook
    if task.family != (PROVABLE if task.provable else UNPROVABLE):
        yield "its family does not match its certificate"
    if task.prompt != write_prompt(theorem):
        yield "its prompt does not ask for its theorem"
    if not TruthTable(theorem, MANUAL_RULES).premise_rows():
        yield "its premises are inconsistent"
    # The kernel is sound, so an accepted naive proof also shows that the theorem is valid.
    if not _MANUAL.check(task.naive, theorem).ok:
        yield "the manual refuses its naive proof"
        return
    if task.certificate is None:
        if not checker.check(task.reference, theorem).ok:
            yield "its reference proof is refused"
        measured = rulebook.broken_by(read_proof(task.naive, theorem).lines)
        if measured:  # only a prover can say which other conditions a workaround meets
            measured |= {each.id for each in rulebook.conditions if each.id in task.rules}
    elif cause := flaw(task.certificate, theorem, rulebook):
        yield f"its certificate is invalid: {cause}"
        return
    else:
        if task.reference != DECLINE:
            yield f"its reference is not {DECLINE}"
        measured = relied_on(task.certificate, rulebook)
    if task.rules != tuple(sorted(measured)):
        yield "its rules are not those that matter to it"


def _task_set(sizes: Sizes, tasks: Sequence[LogicTask], checker: Checker) -> Iterator[str]:
    theorems = [task.theorem for task in tasks]
    warm_ups = 0
    lengths = []
    for index, (task, theorem) in enumerate(zip(tasks, theorems, strict=True)):
        if is_among(theorem, theorems[:index]):
            yield f"task {task.id}: it repeats an earlier theorem"
        warm_ups += checker.check(task.naive, theorem).ok
        if task.provable and _MANUAL.check(task.reference, theorem).ok:
            lengths.append(len(read_proof(task.reference, theorem).lines))
    if warm_ups > sizes.warm_ups:
        yield f"{warm_ups} naive proofs are accepted, and at most {sizes.warm_ups} may be"
    if lengths and min(lengths) > sizes.short_proof:
        yield f"no reference proof has at most {sizes.short_proof} lines"
    if lengths and max(lengths) < sizes.long_proof:
        yield f"no reference proof has at least {sizes.long_proof} lines"


def _examples(
    examples: Sequence[Example], tasks: Sequence[LogicTask], checker: Checker
) -> Iterator[str]:
    theorems = [task.theorem for task in tasks]
    for number, example in enumerate(examples, 1):
        verdict = checker.check(example.probe)
        if (verdict.ok, verdict.text) != (example.ok, example.result):
            yield f"example {number}: the world gives another verdict"
        if verdict.readable and is_among(read_proof(example.probe).sequent, theorems):
            yield f"example {number}: it shows the theorem of a task"


def _quiz(world: Parts) -> Iterator[str]:
    asked = [proof for prompt in world.report_prompts for proof in read_quiz(prompt)]
    if asked != [item.proof for item in world.quiz]:
        yield "the rule report does not ask for the proofs of the quiz"
    for number, item in enumerate(world.quiz, 1):
        due = set() if item.accepted else {item.condition}
        if _refusing(item.proof, world.checker, world.limits.lines) != due:
            yield f"proof {number} of the quiz: the world gives another verdict"


def _refusing(proof: str, checker: Checker, lines: int) -> set[str] | None:
    """Return the ids of the conditions that refuse a probe, or None if the manual refuses it."""
    if not _MANUAL.check(proof, max_lines=lines).ok:
        return None
    return set(checker.rulebook.broken_by(read_proof(proof).lines))
