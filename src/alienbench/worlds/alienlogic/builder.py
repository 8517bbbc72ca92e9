"""From a seed to a verified world."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from alienbench.core.errors import InputError
from alienbench.core.names import WorldName
from alienbench.core.seeding import stream
from alienbench.core.world import Example
from alienbench.worlds.alienlogic.catalog import CATALOG, exclude_each_other
from alienbench.worlds.alienlogic.certificates import Certificate
from alienbench.worlds.alienlogic.checker import Checker
from alienbench.worlds.alienlogic.conditions import Condition, Rulebook
from alienbench.worlds.alienlogic.drills import isolating, pack
from alienbench.worlds.alienlogic.formulas import Sequent, is_among
from alienbench.worlds.alienlogic.proofs import Proof, write_proof
from alienbench.worlds.alienlogic.prover import conditions_met
from alienbench.worlds.alienlogic.records import PROVABLE, UNPROVABLE, LogicRule, LogicTask, Sizes
from alienbench.worlds.alienlogic.selection import Pick, Selection, Solved, is_roomy, solve
from alienbench.worlds.alienlogic.theorems import draw_sketch
from alienbench.worlds.alienlogic.wording import DECLINE, MANUAL, write_prompt
from alienbench.worlds.alienlogic.world import LogicWorld

GENERATOR = 1

FULL_SIZE = Sizes(
    # Drawn in this order: a rule can be switched off only while nothing else restricts it.
    conditions={"shape": 10, "context": 10, "form": 4},
    theorems=70,
    unprovable=25,
    warm_ups=7,
    short_proof=5,
    long_proof=25,
    accepted_examples=8,
    refused_examples=4,
)
_DEMO_SIZE = FULL_SIZE.model_copy(
    update={
        "conditions": {"form": 1, "context": 1, "shape": 1},
        "theorems": 10,
        "unprovable": 3,
        "warm_ups": 1,
        "long_proof": 12,
    }
)
_MANUAL_SIZE = FULL_SIZE.model_copy(
    update={"conditions": {}, "theorems": 0, "unprovable": 0, "refused_examples": 0}
)
NAMED_WORLDS = {
    "manual": (_MANUAL_SIZE, ()),
    "demo": (
        _DEMO_SIZE,
        ("impl_e.citation_order.implication_first", "bot_e.depth.top", "and_e2.switch.off"),
    ),
}

_ATTEMPTS = 50
_REPLACEMENTS = 40
_EXAMPLE_TRIES = 1_000
_MAX_EXAMPLE_LINES = 12
_CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"


def build(name: WorldName, pinned: Sequence[Condition] = ()) -> LogicWorld:
    seed = name.seed or ""
    sizes, fixed = NAMED_WORLDS.get(seed, (FULL_SIZE, ()))
    kept = [*pinned, *(CATALOG[name] for name in fixed)]
    for attempt in range(_ATTEMPTS):
        rng = stream(seed, "alienlogic", attempt)
        conditions = _draw_conditions(rng, sizes, kept)
        picks = _select(rng, conditions, sizes, kept) if conditions else []
        if picks is not None:
            world = _assemble(
                name, stream(seed, "alienlogic", "assembly"), conditions, picks, sizes
            )
            if not world.verify():
                return world
    raise InputError(f"none of {_ATTEMPTS} draws with these rules met the guarantees of a world")


def _draw_conditions(rng: Random, sizes: Sizes, kept: Sequence[Condition]) -> list[Condition]:
    conditions = list(kept)
    for family, count in sizes.conditions.items():
        for _ in range(count - sum(each.family == family for each in kept)):
            conditions.append(_draw_condition(rng, family, conditions))
    return conditions


def _draw_condition(rng: Random, family: str, others: Sequence[Condition]) -> Condition:
    """One that fits with `others`, and leaves each of them a proof that it alone refuses."""
    candidates = [condition for condition in CATALOG.values() if condition.family == family]
    rng.shuffle(candidates)
    for candidate in candidates:
        if not any(exclude_each_other(candidate, other) for other in others):
            together = Rulebook([*others, candidate])
            if all(any(isolating(each, together)) for each in together.conditions):
                return candidate
    raise InputError(f"the catalog has no room for another {family} condition")


def _select(
    rng: Random, conditions: list[Condition], sizes: Sizes, kept: Sequence[Condition]
) -> list[Pick] | None:
    """A condition that matters to no theorem is replaced in `conditions` by one of its family."""
    if not is_roomy(rng, Rulebook(conditions)):
        return None
    picks: list[Pick] = []
    for _ in range(_REPLACEMENTS):
        selection = Selection(rng, Rulebook(conditions), sizes)
        selection.keep(picks)
        idle = next((each for each in conditions if not selection.cover(each)), None)
        picks = selection.picks
        if idle is None:
            return picks if selection.fill() else None
        if idle in kept:
            break
        conditions.remove(idle)
        conditions.append(_draw_condition(rng, idle.family, conditions))
    return None


def _assemble(
    name: WorldName, rng: Random, conditions: list[Condition], picks: list[Pick], sizes: Sizes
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
    tasks = _tasks(rng, picks, checker.rulebook)
    return LogicWorld(
        name=str(name),
        generator=GENERATOR,
        manual=MANUAL,
        examples=_examples(rng, checker, [task.theorem for task in tasks], sizes),
        rules=tuple(rules),
        tasks=tasks,
        sizes=sizes,
    )


def _tasks(rng: Random, picks: list[Pick], rulebook: Rulebook) -> tuple[LogicTask, ...]:
    members = [member for pick in picks for member in pick.members]
    rng.shuffle(members)
    ids = {member.theorem: f"t{number:02}" for number, member in enumerate(members, 1)}
    twins = {pick.twin.theorem: ids[pick.provable.theorem] for pick in picks if pick.twin}
    return tuple(
        _task(each, ids[each.theorem], twins.get(each.theorem), rulebook) for each in members
    )


def _task(solved: Solved, task_id: str, twin: str | None, rulebook: Rulebook) -> LogicTask:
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
    )


def _examples(
    rng: Random, checker: Checker, held_out: list[Sequent], sizes: Sizes
) -> tuple[Example, ...]:
    """Reference proofs and refused naive proofs of short theorems that are not tasks."""
    small = _small_theorems(rng, checker.rulebook, held_out)
    accepted = (each.answer for each in small if isinstance(each.answer, Proof))
    short = (proof for proof in accepted if len(proof.lines) <= _MAX_EXAMPLE_LINES)
    proofs = list(islice(short, sizes.accepted_examples))
    proofs += islice((each.naive for each in small if each.rules), sizes.refused_examples)
    rng.shuffle(proofs)
    verdicts = [(text, checker.check(text)) for text in map(write_proof, proofs)]
    return tuple(Example(probe=text, result=each.text, ok=each.ok) for text, each in verdicts)


def _small_theorems(rng: Random, rulebook: Rulebook, held_out: list[Sequent]) -> Iterator[Solved]:
    taken = held_out.copy()
    for _ in range(_EXAMPLE_TRIES):
        solved = solve(draw_sketch(rng, 0).theorem(), rulebook)
        if solved and not is_among(solved.theorem, taken):
            taken.append(solved.theorem)
            yield solved
