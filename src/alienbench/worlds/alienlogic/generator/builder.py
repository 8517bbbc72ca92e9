"""From a seed to a verified world."""

from collections.abc import Sequence
from random import Random

from alienbench.core.errors import InputError
from alienbench.core.names import WorldName
from alienbench.core.seeding import stream
from alienbench.worlds.alienlogic.discovery.wording import write_prompts
from alienbench.worlds.alienlogic.generator.aimed_selection import AimedSelection
from alienbench.worlds.alienlogic.generator.drawing import draw_conditions, replacement
from alienbench.worlds.alienlogic.generator.examples import draw_examples
from alienbench.worlds.alienlogic.generator.quiz import draw_quiz
from alienbench.worlds.alienlogic.generator.selection import Pick, Selection
from alienbench.worlds.alienlogic.generator.solving import Solved, has_both_labels
from alienbench.worlds.alienlogic.kernel.certificates import Certificate
from alienbench.worlds.alienlogic.kernel.checker import Checker
from alienbench.worlds.alienlogic.kernel.conditions import Condition, Rulebook
from alienbench.worlds.alienlogic.kernel.proofs import Proof, write_proof
from alienbench.worlds.alienlogic.levels.config import (
    GENERATOR,
    NAMED_WORLDS,
    LevelConfig,
    config_of,
)
from alienbench.worlds.alienlogic.prover.prover import conditions_met
from alienbench.worlds.alienlogic.rules.grammar import all_conditions
from alienbench.worlds.alienlogic.rules.minimal_proofs import first, grid_of, isolating, pack
from alienbench.worlds.alienlogic.rules.records import LogicRule
from alienbench.worlds.alienlogic.rules.statements import statement
from alienbench.worlds.alienlogic.tasks.prompts import DECLINE, write_prompt
from alienbench.worlds.alienlogic.tasks.records import PROVABLE, UNPROVABLE, LogicTask
from alienbench.worlds.alienlogic.world import LogicWorld

_REPLACEMENTS = 40
_BY_CHANCE = 0.6
_CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"


def build(name: WorldName, pinned: Sequence[Condition] = ()) -> LogicWorld:
    seed, config = name.seed or "", config_of(name)
    fixed = NAMED_WORLDS[seed].conditions if seed in NAMED_WORLDS else ()
    kept = [*pinned, *(all_conditions()[each] for each in fixed)]
    for attempt in range(config.attempts):
        rng = stream(seed, name.series, attempt)
        conditions = draw_conditions(rng, config, kept)
        if conditions is None:
            continue
        picks = _select(rng, conditions, config, kept) if conditions else []
        if picks is not None:
            world = _assemble(name, rng, conditions, [pick.asked for pick in picks], config)
            if not world.verify():
                return world
    raise InputError(
        f"none of {config.attempts} draws with these rules met the guarantees of a world"
    )


def _select(
    rng: Random, conditions: list[Condition], config: LevelConfig, kept: Sequence[Condition]
) -> list[Pick] | None:
    """Return the theorems, or None on failure.

    A condition that matters to no theorem is replaced in `conditions`.
    """
    if config.aiming:
        return AimedSelection(rng, Rulebook(conditions), config).select(config.aiming)
    if not has_both_labels(rng, Rulebook(conditions), config):
        return None
    picks: list[Pick] = []
    for _ in range(_REPLACEMENTS):
        selection = Selection(rng, Rulebook(conditions), config)
        selection.keep(picks)
        # An aimed theorem hints at its label, so random ones are drawn first.
        if not selection.fill(round(_BY_CHANCE * config.sizes.theorems)):
            break
        idle = next((each for each in conditions if not selection.cover(each)), None)
        picks = selection.picks
        if idle is None:
            return picks if selection.fill(config.sizes.theorems) else None
        if idle in kept:
            break
        conditions.remove(idle)
        if not (other := replacement(rng, config, idle, conditions)):
            break
        conditions.append(other)
    return None


def _assemble(
    name: WorldName,
    rng: Random,
    conditions: list[Condition],
    asked: list[Solved],
    config: LevelConfig,
) -> LogicWorld:
    codes = ["".join(rng.choices(_CODE_LETTERS, k=5)) for _ in conditions]
    # In order of code, so that which of two refusals is shown says nothing of their kinds.
    coded = sorted(zip(conditions, codes, strict=True), key=lambda pair: pair[1])
    checker = Checker(coded, config.limits.shows_codes)
    rulebook = checker.rulebook
    rng.shuffle(asked)
    quiz = draw_quiz(rng, rulebook, name.level)
    return LogicWorld(
        name=str(name),
        generator=GENERATOR,
        manual=config.manual,
        examples=draw_examples(rng, checker, [each.theorem for each in asked], config),
        rules=tuple(_rule(condition, code, rulebook, config) for condition, code in coded),
        tasks=tuple(_task(each, f"t{n:02}", rulebook, config) for n, each in enumerate(asked, 1)),
        sizes=config.sizes,
        limits=config.limits,
        quiz=quiz,
        report_prompts=write_prompts([item.proof for item in quiz]),
    )


def _rule(condition: Condition, code: str, rulebook: Rulebook, config: LevelConfig) -> LogicRule:
    shortest = first(isolating(condition, rulebook, config.limits.lines))
    return LogicRule(
        id=condition.id,
        altered=True,
        statement=statement(condition),
        steps=condition.rules,
        guards=condition.guards,
        code=code,
        witness=write_proof(pack([grid_of(condition).proof_at(shortest)])),
    )


def _task(solved: Solved, task_id: str, rulebook: Rulebook, config: LevelConfig) -> LogicTask:
    answer, rules = solved.answer, solved.rules
    if isinstance(answer, Proof):
        rules = conditions_met(answer, rulebook, rules)
    return LogicTask(
        id=task_id,
        family=PROVABLE if isinstance(answer, Proof) else UNPROVABLE,
        prompt=write_prompt(solved.theorem),
        rules=tuple(sorted(rules)),
        reference=write_proof(answer) if isinstance(answer, Proof) else DECLINE,
        naive=write_proof(solved.naive),
        premises=tuple(map(str, solved.theorem.premises)),
        goal=str(solved.theorem.goal),
        certificate=answer if isinstance(answer, Certificate) else None,
        templates=config.templates(solved.sketch.forms),
    )
