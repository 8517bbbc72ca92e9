"""From a TOML file to a world: run the command on a seeded reserve of the inputs."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt

from alienbench.core.recipes import Recipe
from alienbench.core.seeding import stream
from alienbench.core.wording import clipped
from alienbench.core.world import Frozen, Rule
from alienbench.worlds.blackbox import predictions
from alienbench.worlds.blackbox.command import Behaviour, Command
from alienbench.worlds.blackbox.exams import AGREES, DIFFERS, UNSEEN
from alienbench.worlds.blackbox.inputs import identity, read_inputs, read_prose
from alienbench.worlds.blackbox.predictions import Prediction
from alienbench.worlds.blackbox.world import BlackboxWorld, LeftOut

GENERATOR = 1
_SEED = "{seed}"
_RULE = "change"
_HOPELESS = 8  # faults on this many inputs from the start: the command is broken, not the inputs


def _as_words(value: object) -> object:
    if not isinstance(value, list) or not value or not all(isinstance(w, str) for w in value):
        raise ValueError('write a list of quoted words, such as ["python", "tool.py"]')
    return value


Words = Annotated[tuple[str, ...], BeforeValidator(_as_words)]


class Keys(Frozen):
    manual: str
    command: Words
    inputs: str
    documented: Words | None = None
    reveal: Words | None = None
    seed: NonNegativeInt = 0
    timeout: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 10.0
    max_output: PositiveInt = 16_000
    reserve: PositiveInt = 120


def for_trajectories(recipe: Recipe, count: int) -> list[BlackboxWorld]:
    keys = recipe.checked(Keys)
    if any(_SEED in word for word in (*keys.command, *(keys.documented or ()))):
        return [Builder(recipe, index).world() for index in range(count)]
    return [Builder(recipe).world()] * count


class Builder:
    def __init__(self, recipe: Recipe, index: int = 0) -> None:
        self.recipe = recipe
        self.keys = recipe.checked(Keys)
        self.seed = str(self.keys.seed + index)
        self.folder = recipe.path.absolute().parent
        self.real = self._command(self.keys.command)
        self.documented = self._command(self.keys.documented) if self.keys.documented else None
        self.families = (DIFFERS, AGREES) if self.documented else (UNSEEN,)
        self.inputs = read_inputs(self.folder / self.keys.inputs)
        stream(self.seed, "inputs").shuffle(self.inputs)

    def _command(self, words: Sequence[str]) -> Command:
        seeded = tuple(word.replace(_SEED, self.seed) for word in words)
        return Command(seeded, str(self.folder), self.keys.timeout, self.keys.max_output)

    def without_tasks(self) -> BlackboxWorld:
        """Enough for probing, and nothing is run to make it."""
        if not (manual := read_prose(self.folder / self.keys.manual).strip()):
            raise self.recipe.error(f"the manual, {self.keys.manual}, is empty")
        label = re.sub(r"\W+", "-", self.recipe.path.stem)
        return BlackboxWorld(
            name=f"blackbox-{label}:{self.seed}",
            generator=GENERATOR,
            manual=manual,
            examples=(),
            rules=(),
            tasks=(),
            command=self.real.words,
            folder=self.real.folder,
            timeout=self.keys.timeout,
            max_output=self.keys.max_output,
            families=self.families,
            inputs=len(self.inputs),
            one_line=not any("\n" in identity(text) for text in self.inputs),
            fixed=tuple(self.inputs[: self.keys.reserve]),
            left_out=(),
        )

    def world(self) -> BlackboxWorld:
        bare, rules = self.without_tasks(), self._rules()
        self._refuse_a_broken_command("command", self.real)
        if self.documented:
            self._refuse_a_broken_command("documented", self.documented)
        tasks: list[Prediction] = []
        left_out: list[LeftOut] = []
        sizes: Counter[str] = Counter()
        for text in reversed(self.inputs):
            made = self._task(f"input-{len(tasks) + 1}", text)
            if isinstance(made, LeftOut):
                left_out.append(made)
                continue
            tasks.append(made)
            sizes[made.family] += 1
            rarest = min(sizes[family] for family in self.families)
            if len(tasks) >= self.keys.reserve and 3 * rarest >= self.keys.reserve:
                break
        if not tasks:
            raise self.recipe.error(f"no input can be a task: on the first, {left_out[0].cause}")
        filled = {"rules": rules, "tasks": tuple(tasks), "left_out": tuple(left_out)}
        return bare.model_copy(update=filled)

    def _refuse_a_broken_command(self, key: str, command: Command) -> None:
        """A misspelt script makes its interpreter reject every input with the same message."""
        seen: list[Behaviour] = []
        for text in reversed(self.inputs):
            seen.append(did := command.on(text))
            if not did.fault and (not did.rejected or did != seen[0]):
                return
            if len(seen) >= _HOPELESS and all(each.fault for each in seen):
                break
        said = clipped(" ".join(seen[0].output.strip().split("\n")[-2:]), 300)
        cause = ": ".join(filter(None, [seen[0].fault, said]))
        raise self.recipe.error(f"`{key}` failed on all {len(seen)} inputs tried: {cause}")

    def _task(self, task_id: str, text: str) -> Prediction | LeftOut:
        real = _steady(self.real, text)
        stated = (
            _steady(self.documented, text, real) if self.documented and not real.fault else None
        )
        if real.fault:
            return LeftOut(input=text, cause=f"the command {real.fault}")
        if stated and stated.fault:
            return LeftOut(input=text, cause=f"`documented` {stated.fault}")
        if not predictions.can_be_answered(real.output):
            return LeftOut(input=text, cause="the output holds a tag that replies are stripped of")
        family = UNSEEN
        if stated:
            family = AGREES if predictions.same_output(real.output, stated.output) else DIFFERS
        return Prediction(
            id=task_id,
            family=family,
            prompt=predictions.prompt_for(text),
            rules=(_RULE,) if self.keys.reveal and family == DIFFERS else (),
            reference=predictions.answer_for(real.output),
            naive=predictions.answer_for(stated.output) if stated else "",
            input=text,
            rejected=real.rejected,
        )

    def _rules(self) -> tuple[Rule, ...]:
        if not self.keys.reveal:
            return ()
        did = self._command(self.keys.reveal).on("")
        if did.fault or did.rejected or not did.output.strip():
            cause = did.fault or clipped(did.output, 300) or "printed nothing"
            raise self.recipe.error(f"`reveal` failed: {cause}")
        return (Rule(id=_RULE, altered=True, statement=did.output.strip()),)


def _steady(command: Command, text: str, expected: Behaviour | None = None) -> Behaviour:
    """Run twice, unless the first run gives what is `expected`."""
    first = command.on(text)
    if first.fault or first == expected or command.on(text) == first:
        return first
    return Behaviour("", fault="answered differently when run twice")
