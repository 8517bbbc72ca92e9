"""The guarantees that a world of this generator has by its level and its split."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from alienbench.core.names import Split, WorldName
from alienbench.worlds.alienlogic.kernel.checker import Checker
from alienbench.worlds.alienlogic.kernel.formulas import Sequent
from alienbench.worlds.alienlogic.kernel.reader import UnreadableError, read_proof
from alienbench.worlds.alienlogic.levels.config import MAX_EXAMPLE_LINES, LevelConfig, config_of
from alienbench.worlds.alienlogic.levels.splits import condition_split, theorem_split
from alienbench.worlds.alienlogic.rules.grammar import Stance, all_conditions, stance
from alienbench.worlds.alienlogic.rules.records import LogicRule
from alienbench.worlds.alienlogic.rules.statements import statement
from alienbench.worlds.alienlogic.tasks.forms import TEMPLATE_SPLITS
from alienbench.worlds.alienlogic.tasks.records import LogicExample, LogicTask
from alienbench.worlds.alienlogic.tasks.theorems import are_near_twins
from alienbench.worlds.alienlogic.validation.guarantees import Parts
from alienbench.worlds.alienlogic.validation.styles import passing_styles

_MANUAL = Checker()


def out_of_series(name: WorldName, world: Parts) -> Iterator[str]:
    """Yield each way in which a world departs from the level and split in its name."""
    config = config_of(name)
    if (world.sizes, world.limits, world.manual) != (config.sizes, config.limits, config.manual):
        yield f"its sizes, limits or manual are not those of {name}"
    yield from _conditions(world.rules, config)
    yield from _exam(world, config)
    for number, example in enumerate(world.examples, 1):
        if not _MANUAL.check(example.probe, max_lines=MAX_EXAMPLE_LINES).ok:
            yield f"example {number}: it is not a proof of at most {MAX_EXAMPLE_LINES} lines"
    if name.split:
        yield from _out_of_split(name.split, world.rules, world.tasks, world.examples)


def _conditions(rules: Sequence[LogicRule], config: LevelConfig) -> Iterator[str]:
    for rule in rules:
        if rule.condition != all_conditions().get(rule.id):
            yield f"condition {rule.id}: it is not the grammar's condition of that id"
        elif rule.statement != statement(rule.condition):
            yield f"condition {rule.id}: its statement is not that of its guards"
    stances = {stance(rule.condition) for rule in rules}
    if config.opposed and not stances >= {
        Stance(config.opposed[0], side) for side in (True, False)
    }:
        yield "no two conditions oppose each other"


def _exam(world: Parts, config: LevelConfig) -> Iterator[str]:
    provable = [task for task in world.tasks if task.provable]
    for one, other in product(provable, (task for task in world.tasks if not task.provable)):
        if are_near_twins(one.theorem, other.theorem):
            yield f"tasks {one.id} and {other.id} are near-twins with opposite labels"
    naive = [task.naive for task in provable if _MANUAL.check(task.naive).ok]
    proved = Counter(
        name for each in naive for name in passing_styles(each, world.checker.rulebook)
    )
    for name, count in proved.items():
        if count > (most := config.max_per_style):
            yield f"the style '{name}' proves {count} theorems, and may prove {most}"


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
