"""What a world's name promises: its level and its split."""

from collections.abc import Iterator, Sequence

from alienbench.core.names import Split, WorldName
from alienbench.worlds.alienlogic.formulas import Sequent
from alienbench.worlds.alienlogic.levels import plan_for
from alienbench.worlds.alienlogic.reader import UnreadableError, read_proof
from alienbench.worlds.alienlogic.records import LogicExample, LogicRule, LogicTask, Sizes
from alienbench.worlds.alienlogic.schemas import TEMPLATE_SPLITS
from alienbench.worlds.alienlogic.splits import condition_split, theorem_split


def out_of_series(
    name: WorldName,
    sizes: Sizes,
    rules: Sequence[LogicRule],
    tasks: Sequence[LogicTask],
    examples: Sequence[LogicExample],
    manual: str,
) -> Iterator[str]:
    """The other guarantees hold a world to its sizes, and this holds the sizes to the level."""
    plan = plan_for(name)
    if sizes != plan.sizes:
        yield f"its sizes are not those of {name}"
    if len(manual) > len(plan.manual):
        yield f"its manual has more than {len(plan.manual):,} characters"
    for number, example in enumerate(examples, 1):
        if plan.max_example_length and len(example.probe) > plan.max_example_length:
            yield f"example {number}: it has more than {plan.max_example_length} characters"
    if name.split:
        yield from _out_of_split(name.split, rules, tasks, examples)


def _out_of_split(
    split: Split,
    rules: Sequence[LogicRule],
    tasks: Sequence[LogicTask],
    examples: Sequence[LogicExample],
) -> Iterator[str]:
    for rule in rules:
        if condition_split(rule.id) is not split:
            yield f"condition {rule.id}: it is not a {split} condition"
    for task in tasks:
        for cause in _theorem(split, task.theorem, task.templates):
            yield f"task {task.id}: {cause}"
    for number, example in enumerate(examples, 1):
        try:
            causes = list(_theorem(split, read_proof(example.probe).sequent, example.templates))
        except UnreadableError:
            causes = ["it shows no theorem"]
        yield from (f"example {number}: {cause}" for cause in causes)


def _theorem(split: Split, theorem: Sequent, templates: Sequence[str]) -> Iterator[str]:
    if not templates:
        yield "it records no template"
    for template in templates:
        if TEMPLATE_SPLITS.get(template) is not split:
            yield f"{template} is not a {split} template"
    if theorem_split(theorem) is not split:
        yield f"its theorem is not a {split} theorem"
