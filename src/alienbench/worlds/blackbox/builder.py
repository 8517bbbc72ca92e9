"""From a TOML file to a world, by running the command on a seeded sample of the inputs."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import BeforeValidator, Field

from alienbench.core.bounded import MB
from alienbench.core.errors import InputError
from alienbench.core.recipes import Recipe, Seed
from alienbench.core.seeding import stream
from alienbench.core.wording import clipped
from alienbench.core.world import MAX_FILE_BYTES, MAX_FILE_VALUES, Frozen, Rule
from alienbench.worlds.blackbox import predictions
from alienbench.worlds.blackbox.command import Behaviour, Command
from alienbench.worlds.blackbox.exams import AGREES, DIFFERS, UNSEEN
from alienbench.worlds.blackbox.inputs import identity, read_inputs, read_prose
from alienbench.worlds.blackbox.predictions import Prediction
from alienbench.worlds.blackbox.world import BlackboxWorld, LeftOut, TrustedWorld

GENERATOR = 1
_SEED = "{seed}"
_RULE = "change"
_FAULTS_TO_GIVE_UP = 8  # if the first inputs all fail, it is the command that is broken
_MANUAL_BYTES = 1 * MB
_MOST_TASKS = MAX_FILE_VALUES // 15  # each takes fewer values than that in a world file


def _as_words(value: object) -> object:
    if not isinstance(value, list) or not value or not all(isinstance(w, str) for w in value):
        raise ValueError('write a list of quoted words, such as ["python", "tool.py"]')
    return value


def _as_file_name(value: object) -> object:
    if not isinstance(value, str):
        raise ValueError("write the name of a file, in quotes")
    return value


Words = Annotated[tuple[str, ...], BeforeValidator(_as_words)]
FileName = Annotated[str, BeforeValidator(_as_file_name)]


class BlackboxRecipe(Frozen):
    manual: FileName
    command: Words
    inputs: FileName
    documented: Words | None = None
    reveal: Words | None = None
    seed: Seed = 0
    timeout: float = Field(default=10.0, gt=0, le=86_400)
    max_output: int = Field(default=16_000, gt=0, le=100 * MB)
    reserve: int = Field(default=120, gt=0, le=_MOST_TASKS)


def for_trajectories(recipe: Recipe, count: int) -> list[BlackboxWorld]:
    keys = recipe.checked(BlackboxRecipe)
    if any(_SEED in word for word in (*keys.command, *(keys.documented or ()))):
        return [Builder(recipe, index).world() for index in range(count)]
    return [Builder(recipe).world()] * count


class Builder:
    def __init__(self, recipe: Recipe, index: int = 0) -> None:
        self.recipe = recipe
        self.keys = recipe.checked(BlackboxRecipe)
        self.seed = str(self.keys.seed + index)
        self.folder = recipe.path.absolute().parent
        given = {key: getattr(self.keys, key) for key in ("command", "documented", "reveal")}
        self.commands = {key: self._command(words) for key, words in given.items() if words}
        self.families = (DIFFERS, AGREES) if self.keys.documented else (UNSEEN,)
        self.inputs = read_inputs(self.folder / self.keys.inputs)
        stream(self.seed, "inputs").shuffle(self.inputs)
        self.seen: dict[str, dict[str, Behaviour]] = {key: {} for key in self.commands}

    def _command(self, words: Sequence[str]) -> Command:
        seeded = tuple(word.replace(_SEED, self.seed) for word in words)
        return Command(seeded, str(self.folder), self.keys.timeout, self.keys.max_output)

    def _first_run(self, key: str, text: str) -> Behaviour:
        """Return what the command under `key` does with an input, running it only once."""
        if text not in self.seen[key]:
            self.seen[key][text] = self.commands[key].on(text)
        return self.seen[key][text]

    def without_tasks(self) -> BlackboxWorld:
        """Return a world that is enough for probing, without running anything."""
        if not (manual := read_prose(self.folder / self.keys.manual, _MANUAL_BYTES).strip()):
            raise self.recipe.error(f"the manual, {self.keys.manual}, is empty")
        label = re.sub(r"\W+", "-", self.recipe.path.stem)
        return TrustedWorld(
            name=f"blackbox-{label}:{self.seed}",
            generator=GENERATOR,
            manual=manual,
            examples=(),
            rules=(),
            tasks=(),
            command=self.commands["command"].words,
            folder=str(self.folder),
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
        self._refuse_a_broken_command("command")
        if self.keys.documented:
            self._refuse_a_broken_command("documented")
        tasks: list[Prediction] = []
        left_out: list[LeftOut] = []
        sizes: Counter[str] = Counter()
        room = MAX_FILE_BYTES - len(json.dumps([bare.content(), *(r.statement for r in rules)]))
        for text in reversed(self.inputs):
            made = self._task(f"input-{len(tasks) + 1}", text)
            room -= len(json.dumps(made.model_dump()))
            if room < 0 or len(tasks) + len(left_out) == _MOST_TASKS:
                raise self.recipe.error(
                    f"a world holds at most {_MOST_TASKS:,} tasks and {MAX_FILE_BYTES:,} bytes: "
                    "give fewer or shorter inputs, or lower `reserve` or `max_output`"
                )
            if isinstance(made, LeftOut):
                left_out.append(made)
                continue
            tasks.append(made)
            sizes[made.family] += 1
            rarest = min(sizes[family] for family in self.families)
            if len(tasks) >= self.keys.reserve and 3 * rarest >= self.keys.reserve:
                break
        for key, seen in self.seen.items():
            self._refuse_an_unsteady_command(key, seen)
        if not tasks:
            raise self.recipe.error(f"no input can be a task: on the first, {left_out[0].cause}")
        update = {"rules": rules, "tasks": tuple(tasks), "left_out": tuple(left_out)}
        return bare.model_copy(update=update)

    def _refuse_a_broken_command(self, key: str) -> None:
        """Refuse a command that fails alike on every input, as a misspelt script does."""
        seen: list[Behaviour] = []
        for text in reversed(self.inputs):
            seen.append(did := self._first_run(key, text))
            if not did.fault and (not did.rejected or did != seen[0]):
                return
            if len(seen) >= _FAULTS_TO_GIVE_UP and all(each.fault for each in seen):
                break
        said = clipped(" ".join(seen[0].output.strip().split("\n")[-2:]), 300)
        cause = ": ".join(filter(None, [seen[0].fault, said]))
        raise self.recipe.error(f"`{key}` failed on all {len(seen)} inputs tried: {cause}")

    def _refuse_an_unsteady_command(self, key: str, seen: Mapping[str, Behaviour]) -> None:
        """Refuse a command whose output changes when each input is run again, in another order.

        That also reveals a clock or stored state. One difference refuses the whole world: on other
        inputs, two runs may agree by chance.
        """
        for text, first in reversed([*seen.items()]):
            second = self.commands[key].on(text)
            if first != second and not (first.fault and second.fault):
                raise self._unsteady(key, text, first, second)

    def _unsteady(self, key: str, text: str, *runs: Behaviour) -> InputError:
        both = ", and then ".join(did.fault or f"gave {clipped(did.output)!r}" for did in runs)
        return self.recipe.error(
            f"`{key}` answered differently when run twice: on {clipped(text)!r} it {both}. "
            "Its output must depend on its input alone: seed what is random, and leave out "
            "times and addresses"
        )

    def _task(self, task_id: str, text: str) -> Prediction | LeftOut:
        real = self._first_run("command", text)
        if real.fault:
            return LeftOut(input=text, cause=f"the command {real.fault}")
        stated = self._first_run("documented", text) if self.keys.documented else None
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
        did = self._first_run("reveal", "")
        if did.fault or did.rejected or not did.output.strip():
            cause = did.fault or clipped(did.output, 300) or "printed nothing"
            raise self.recipe.error(f"`reveal` failed: {cause}")
        return (Rule(id=_RULE, altered=True, statement=did.output.strip()),)
