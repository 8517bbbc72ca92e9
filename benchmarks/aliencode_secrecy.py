"""What one world's references and rules are worth in another: in its twins, and in other seeds."""

import sys
from itertools import permutations
from statistics import mean

from alienbench import load_world
from alienbench.core.names import Level, WorldName
from alienbench.runs.executors import in_order, open_executor
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.language.printer import source_of
from alienbench.worlds.aliencode.tasks.grading import grade
from alienbench.worlds.aliencode.tasks.prompts import HOLE

SEEDS = {Level.TINY: 30}
# The builder has seen the first 20 twins, so only later ones are a test.
TWINS = slice(20, 40)
MOST_IN_TWINS, MOST_IN_OTHERS, MOST_SHARED_AT_HARD2 = 10, 5, 5
STEPS = 20_000  # four times what a reference may take


def passes(task, home, other):
    """Grade a reference elsewhere, in the names that hold there."""

    def renamed(source):
        tree = parse(source.replace(HOLE, "HOLE"), home.dialect.lexicon)
        return source_of(tree, other.dialect.lexicon).replace("HOLE", HOLE)

    field = "reference" if task.form == "function" else "program"
    task = task.model_copy(update={field: renamed(getattr(task, field))})
    return grade(task, task.reference, other.dialect, other.limits, STEPS).correct


def with_its_twins(name):
    world = load_world(name)
    twins = world.twins(TWINS.stop)[TWINS]
    return world, [100 * mean(passes(t, world, twin) for twin in twins) for t in world.tasks]


def trees(world):
    return {(rule.slot, rule.alteration.formula) for rule in world.rules if rule.altered}


def holds(level, executor) -> bool:
    series = WorldName("aliencode", None, level)
    names = [f"{series}:{seed}" for seed in range(SEEDS.get(level, 6))]
    worlds, shares = zip(*in_order(executor, with_its_twins, names), strict=True)
    in_twins = [share for each in shares for share in each]
    pairs = list(permutations(worlds, 2))
    in_others = 100 * mean(passes(t, home, other) for home, other in pairs for t in home.tasks)
    shared = 100 * mean(len(trees(a) & trees(b)) / len(trees(a)) for a, b in pairs)
    print(
        f"{series}, {len(worlds)} worlds: references pass in {mean(in_twins):.2f}% of twins (one "
        f"task in {max(in_twins):.0f}%) and {in_others:.2f}% of other seeds; {shared:.1f}% of two "
        "seeds' altered rules are the same",
        flush=True,
    )
    is_varied = level is not Level.HARD2 or shared <= MOST_SHARED_AT_HARD2
    return mean(in_twins) <= MOST_IN_TWINS and in_others <= MOST_IN_OTHERS and is_varied


if __name__ == "__main__":
    with open_executor(None, None) as executor:
        met = [holds(level, executor) for level in Level]
    sys.exit(not all(met))
