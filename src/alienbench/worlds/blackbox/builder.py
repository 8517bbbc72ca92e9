"""From a TOML file to a world, by running the command on a seeded sample of the inputs."""

import json
import re
from collections import Counter
from collections.abc import Mapping

from alienbench.core.bounded import MB
from alienbench.core.external import GuessableError
from alienbench.core.recipes import Recipe
from alienbench.core.seeding import stream
from alienbench.core.wording import clipped
from alienbench.core.world import MAX_FILE_BYTES, Rule
from alienbench.worlds.blackbox import predictions
from alienbench.worlds.blackbox.command import Behaviour
from alienbench.worlds.blackbox.delivery import Delivery
from alienbench.worlds.blackbox.exams import AGREES, DIFFERS, UNSEEN
from alienbench.worlds.blackbox.inputs import read_inputs, read_prose
from alienbench.worlds.blackbox.predictions import Prediction
from alienbench.worlds.blackbox.programs import MORE_FILES, SEED, Programs
from alienbench.worlds.blackbox.recipe import MOST_TASKS, BlackboxRecipe
from alienbench.worlds.blackbox.world import BlackboxWorld, LeftOut, TrustedWorld, is_one_line

GENERATOR = 2
_RULE = "change"
_FAULTS_TO_GIVE_UP = 8  # if the first inputs all fail, it is the command that is broken
_ALIKE_TO_GIVE_UP = 120
_MANUAL_BYTES = 1 * MB


def is_seeded(recipe: Recipe) -> bool:
    keys = recipe.checked(BlackboxRecipe)
    return any(SEED in word for word in (*keys.command, *(keys.documented or ())))


class Builder:
    def __init__(self, recipe: Recipe, index: int = 0) -> None:
        self.recipe = recipe
        self.keys = recipe.checked(BlackboxRecipe)
        self.seed = str(self.keys.seed + index)
        self.folder = recipe.path.absolute().parent
        self.delivery = Delivery.of(self.keys.command)
        self.families = (DIFFERS, AGREES) if self.keys.documented else (UNSEEN,)
        self.inputs = read_inputs(self.folder / self.keys.inputs, self.delivery)
        stream(self.seed, "inputs").shuffle(self.inputs)
        self.programs = Programs(recipe, self.keys, self.seed, self.inputs)
        self.seen: dict[str, dict[str, Behaviour]] = {"command": {}, "documented": {}}

    def _first_run(self, key: str, text: str) -> Behaviour:
        """Return what the command under `key` does with an input, running it only once."""
        if text not in self.seen[key]:
            self.seen[key][text] = self.programs.run(key, text)
        return self.seen[key][text]

    def without_tasks(self) -> BlackboxWorld:
        """Return a world that is enough for probing, with few runs of its commands."""
        if not (manual := read_prose(self.folder / self.keys.manual, _MANUAL_BYTES).strip()):
            raise self.recipe.error(f"the manual, {self.keys.manual}, is empty")
        command = self.programs.commands["command"]
        label = re.sub(r"\W+", "-", self.recipe.path.stem)
        return TrustedWorld(
            name=f"blackbox-{label}:{self.seed}",
            generator=GENERATOR,
            manual=manual,
            examples=(),
            rules=(),
            tasks=(),
            command=command.words,
            folder=str(self.folder),
            timeout=self.keys.timeout,
            max_output=self.keys.max_output,
            families=self.families,
            inputs=len(self.inputs),
            one_line=all(map(is_one_line, self.inputs)),
            fixed=tuple(self.inputs[: self.keys.reserve]),
            left_out=(),
            workspace=command.workspace,
            stderr=command.stderr,
        )

    def world(self) -> BlackboxWorld:
        bare = self.without_tasks()
        revealed = self.programs.revealed
        rules = (Rule(id=_RULE, altered=True, statement=revealed),) if revealed else ()
        for key in self.programs.commands:
            self._refuse_a_broken_command(key)
        tasks: list[Prediction] = []
        left_out: list[LeftOut] = []
        sizes: Counter[str] = Counter()
        room = MAX_FILE_BYTES - len(json.dumps([bare.content(), *(r.statement for r in rules)]))
        for text in reversed(self.inputs):
            made = self._task(f"input-{len(tasks) + 1}", text)
            room -= len(json.dumps(made.model_dump()))
            if room < 0 or len(tasks) + len(left_out) == MOST_TASKS:
                raise self.recipe.error(
                    f"a world holds at most {MOST_TASKS:,} tasks and {MAX_FILE_BYTES:,} bytes: "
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
        logs = sum(bool(self.seen["command"][task.input].log) for task in tasks)
        update = {"rules": rules, "tasks": tuple(tasks), "left_out": tuple(left_out), "logs": logs}
        return bare.model_copy(update=update)

    def _refuse_a_broken_command(self, key: str) -> None:
        """Refuse a command that fails alike on every input, as a misspelt script does."""
        seen: list[Behaviour] = []
        for text in self.inputs[: -max(self.keys.reserve, _ALIKE_TO_GIVE_UP) - 1 : -1]:
            seen.append(did := self._first_run(key, text))
            if not did.fault and (not did.rejected or did != seen[0]):
                return
            if len(seen) >= _FAULTS_TO_GIVE_UP and all(each.fault for each in seen):
                break
        said = clipped(" ".join(seen[0].output.strip().split("\n")[-2:]), 300)
        cause = ": ".join(filter(None, [seen[0].fault, said]))
        failure = f"`{key}` failed on all {len(seen)} inputs tried: {cause}"
        if key == "command" and not seen[0].fault:
            raise GuessableError(
                f"{self.recipe.path}: {failure}. That constant answer would pass every task: mend "
                f"the command, or give inputs on which it succeeds. {MORE_FILES}"
            )
        raise self.recipe.error(f"{failure}. {MORE_FILES}")

    def _refuse_an_unsteady_command(self, key: str, seen: Mapping[str, Behaviour]) -> None:
        """Refuse a command whose output changes when each input is run again, in another order.

        That also reveals a clock or stored state. One difference refuses the whole world: on other
        inputs, two runs may agree by chance.
        """
        for text, first in reversed([*seen.items()]):
            second = self.programs.commands[key].on(text)
            if first != second and not (first.fault and second.fault):
                raise self.programs.unsteady(key, text, first, second)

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
            prompt=predictions.prompt_for(
                text, self.delivery, self.programs.commands["command"].stderr
            ),
            rules=(_RULE,) if self.keys.reveal and family == DIFFERS else (),
            reference=predictions.answer_for(real.output),
            naive=predictions.answer_for(stated.output) if stated else "",
            input=text,
            rejected=real.rejected,
        )
