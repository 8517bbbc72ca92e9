"""From a seed to a verified world."""

from collections.abc import Sequence
from random import Random

from alienbench.core.errors import InputError
from alienbench.core.names import WorldName
from alienbench.core.seeding import stream
from alienbench.worlds.alienlogic.aimed_selection import AimedSelection
from alienbench.worlds.alienlogic.catalog import CATALOG, exclude_each_other
from alienbench.worlds.alienlogic.certificates import Certificate
from alienbench.worlds.alienlogic.checker import Checker
from alienbench.worlds.alienlogic.conditions import Condition, Rulebook
from alienbench.worlds.alienlogic.drills import isolating, pack
from alienbench.worlds.alienlogic.examples import draw_examples
from alienbench.worlds.alienlogic.levels import NAMED_WORLDS, Plan, plan_for
from alienbench.worlds.alienlogic.proofs import Proof, write_proof
from alienbench.worlds.alienlogic.prover import conditions_met
from alienbench.worlds.alienlogic.records import PROVABLE, UNPROVABLE, LogicRule, LogicTask
from alienbench.worlds.alienlogic.selection import Pick, Selection, Solved, is_roomy
from alienbench.worlds.alienlogic.wording import DECLINE, write_prompt
from alienbench.worlds.alienlogic.world import LogicWorld

GENERATOR = 1

_REPLACEMENTS = 40
_CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"


def build(name: WorldName, pinned: Sequence[Condition] = ()) -> LogicWorld:
    seed, plan = name.seed or "", plan_for(name)
    fixed = NAMED_WORLDS[seed].conditions if seed in NAMED_WORLDS else ()
    kept = [*pinned, *(CATALOG[each] for each in fixed)]
    for attempt in range(plan.attempts):
        rng = stream(seed, name.series, attempt)
        conditions = _draw_conditions(rng, plan, kept)
        if conditions is None:
            continue
        picks = _select(rng, conditions, plan, kept) if conditions else []
        if picks is not None:
            world = _assemble(name, stream(seed, name.series, "assembly"), conditions, picks, plan)
            if not world.verify():
                return world
    raise InputError(
        f"none of {plan.attempts} draws with these rules met the guarantees of a world"
    )


def _draw_conditions(rng: Random, plan: Plan, kept: Sequence[Condition]) -> list[Condition] | None:
    conditions = list(kept)
    for family, count in plan.sizes.conditions.items():
        for _ in range(count - sum(each.family == family for each in kept)):
            if not (condition := _draw_condition(rng, plan, family, conditions)):
                return None
            conditions.append(condition)
    return conditions


def _draw_condition(
    rng: Random, plan: Plan, family: str, others: Sequence[Condition]
) -> Condition | None:
    """One that fits with `others`, and leaves each of them a proof that it alone refuses."""
    candidates = plan.candidates(family)
    rng.shuffle(candidates)
    for candidate in candidates:
        if not any(exclude_each_other(candidate, other) for other in others):
            together = Rulebook([*others, candidate])
            if all(any(isolating(each, together)) for each in together.conditions):
                return candidate
    return None


def _select(
    rng: Random, conditions: list[Condition], plan: Plan, kept: Sequence[Condition]
) -> list[Pick] | None:
    """A condition that matters to no theorem is replaced in `conditions` by one of its family."""
    if plan.aiming:
        return AimedSelection(rng, Rulebook(conditions), plan).select(plan.aiming)
    if not is_roomy(rng, Rulebook(conditions), plan):
        return None
    picks: list[Pick] = []
    for _ in range(_REPLACEMENTS):
        selection = Selection(rng, Rulebook(conditions), plan)
        selection.keep(picks)
        idle = next((each for each in conditions if not selection.cover(each)), None)
        picks = selection.picks
        if idle is None:
            return picks if selection.fill() else None
        if idle in kept:
            break
        conditions.remove(idle)
        if not (other := _draw_condition(rng, plan, idle.family, conditions)):
            break
        conditions.append(other)
    return None


def _assemble(
    name: WorldName, rng: Random, conditions: list[Condition], picks: list[Pick], plan: Plan
) -> LogicWorld:
    codes = ["".join(rng.choices(_CODE_LETTERS, k=5)) for _ in conditions]
    # In order of code, so that which of two refusals is shown says nothing of their kinds.
    coded = sorted(zip(conditions, codes, strict=True), key=lambda pair: pair[1])
    checker = Checker(coded)
    rules = [
        LogicRule(
            id=condition.id,
            altered=True,
            statement=condition.statement,
            code=code,
            witness=write_proof(pack([next(isolating(condition, checker.rulebook))])),
        )
        for condition, code in coded
    ]
    tasks = _tasks(rng, picks, checker.rulebook, plan)
    return LogicWorld(
        name=str(name),
        generator=GENERATOR,
        manual=plan.manual,
        examples=draw_examples(rng, checker, [task.theorem for task in tasks], plan),
        rules=tuple(rules),
        tasks=tasks,
        sizes=plan.sizes,
    )


def _tasks(rng: Random, picks: list[Pick], rulebook: Rulebook, plan: Plan) -> tuple[LogicTask, ...]:
    members = [member for pick in picks for member in pick.members]
    rng.shuffle(members)
    ids = {member.theorem: f"t{number:02}" for number, member in enumerate(members, 1)}
    twins = {pick.twin.theorem: ids[pick.provable.theorem] for pick in picks if pick.twin}
    return tuple(
        _task(each, ids[each.theorem], twins.get(each.theorem), rulebook, plan) for each in members
    )


def _task(
    solved: Solved, task_id: str, twin: str | None, rulebook: Rulebook, plan: Plan
) -> LogicTask:
    answer = solved.answer
    rules = conditions_met(solved.naive, rulebook) if isinstance(answer, Proof) else solved.rules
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
        twin=twin,
        templates=plan.templates(solved.sketch.forms),
    )
