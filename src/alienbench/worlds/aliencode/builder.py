"""A seed to a world: draw rules, then tasks, and start again if a guarantee cannot be met."""

from collections.abc import Sequence
from itertools import islice

from alienbench.core.errors import InputError
from alienbench.core.names import WorldName
from alienbench.core.seeding import stream
from alienbench.core.world import Example
from alienbench.worlds.aliencode import instances
from alienbench.worlds.aliencode.coinage import draw_lexicon
from alienbench.worlds.aliencode.dialect import Dialect
from alienbench.worlds.aliencode.guarantees import leaks
from alienbench.worlds.aliencode.language.lexicon import USUAL
from alienbench.worlds.aliencode.rules import dialect_of, draw_rules
from alienbench.worlds.aliencode.selection import select_tasks
from alienbench.worlds.aliencode.shapes import Shape, shape_of
from alienbench.worlds.aliencode.tasks.records import CodeTask
from alienbench.worlds.aliencode.world import CodeWorld

# Raise this with any change that makes a seed give another world.
GENERATOR = 1
_ATTEMPTS = 200


def build(name: WorldName, picked: Shape | None = None) -> CodeWorld:
    shape = picked or shape_of(name)
    lexicon = draw_lexicon(stream(str(name), "names")) if shape.is_hard else USUAL
    manual = lexicon.spell(shape.stock.manual.text)
    for attempt in range(_ATTEMPTS):
        draw = f"{name}/{attempt}"
        rules = draw_rules(shape, stream(draw, "rules"), lexicon)
        dialect = dialect_of(rules, lexicon)
        tasks = select_tasks(dialect, shape, draw)
        if tasks is None:
            continue
        examples = _examples(shape, tasks, dialect, draw)
        if len(examples) < shape.examples or any(leaks(manual, tasks, examples, dialect)):
            continue
        stream(draw, "order").shuffle(tasks)
        numbered = (
            task.model_copy(
                update={"id": f"task-{n:02}", "rules": tuple(map(lexicon.name, task.rules))}
            )
            for n, task in enumerate(tasks, 1)
        )
        return CodeWorld(
            name=str(name),
            generator=GENERATOR,
            manual=manual,
            examples=examples,
            rules=rules,
            tasks=tuple(numbered),
            names=lexicon.renamed,
        )
    raise InputError(f"none of {_ATTEMPTS} draws with these rules met the guarantees of a world")


def _examples(
    shape: Shape, tasks: Sequence[CodeTask], dialect: Dialect, draw: str
) -> tuple[Example, ...]:
    rng = stream(draw, "examples")
    used = {task.template for task in tasks}
    spare = [template for template in shape.stock.programs if template.name not in used]
    rng.shuffle(spare)
    examples = (instances.example(template, dialect, rng) for template in spare)
    return tuple(islice(filter(None, examples), shape.examples))
