"""From a TOML file to a world, by running the command on a seeded sample of the inputs."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from alienbench.core.bounded import MB
from alienbench.core.errors import InputError
from alienbench.core.external import GuessableError
from alienbench.core.recipes import Recipe
from alienbench.core.seeding import stream
from alienbench.core.wording import clipped
from alienbench.core.world import MAX_FILE_BYTES, Rule
from alienbench.worlds.blackbox import predictions
from alienbench.worlds.blackbox.command import Behaviour, Command
from alienbench.worlds.blackbox.delivery import Delivery
from alienbench.worlds.blackbox.exams import AGREES, DIFFERS, UNSEEN
from alienbench.worlds.blackbox.inputs import read_inputs, read_prose
from alienbench.worlds.blackbox.needs import Secrets, missed_in, named_by, workspace_for
from alienbench.worlds.blackbox.predictions import Prediction
from alienbench.worlds.blackbox.recipe import MOST_TASKS, BlackboxRecipe
from alienbench.worlds.blackbox.workspace import Workspace
from alienbench.worlds.blackbox.world import BlackboxWorld, LeftOut, TrustedWorld, is_one_line

GENERATOR = 2
_SEED = "{seed}"
_RULE = "change"
_SAMPLE = 8  # if so many inputs all fault, or all log, it is the command's habit
_FAULTS_IN_A_SAMPLE = 3  # each may take the whole time limit
_ALIKE_TO_GIVE_UP = 120
_MANUAL_BYTES = 1 * MB
_DROP_LOGS = ". If those are in a log on standard error, set `stderr = false`"
_MORE_FILES = "A call has only the files that its words name: list any others under `files`"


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
        self.delivery = Delivery.of(self.keys.command)
        self.families = (DIFFERS, AGREES) if self.keys.documented else (UNSEEN,)
        self.inputs = read_inputs(self.folder / self.keys.inputs, self.delivery)
        stream(self.seed, "inputs").shuffle(self.inputs)
        self.seen: dict[str, dict[str, Behaviour]] = {"command": {}, "documented": {}}

    def _seeded(self, words: Iterable[str] | None) -> tuple[str, ...]:
        return tuple(word.replace(_SEED, self.seed) for word in words or ())

    def _command(self, words: tuple[str, ...], workspace: Workspace | None) -> Command:
        keys = self.keys
        return Command(words, str(self.folder), workspace, keys.timeout, keys.max_output, False)

    @cached_property
    def revealed(self) -> str:
        """What `reveal` prints. It gets no input of an agent, so it runs in the real folder."""
        if not (words := self._seeded(self.keys.reveal)):
            return ""
        command = self._command(words, None)
        did, again = command.on(""), command.on("")
        if did.fault or did.rejected or not did.output.strip():
            cause = did.fault or clipped(did.output, 300) or "printed nothing"
            raise self.recipe.error(f"`reveal` failed: {cause}")
        if did != again:
            raise self._unsteady("reveal", "", did, again)
        return did.output.strip()

    @cached_property
    def secrets(self) -> Secrets:
        reveal = self._seeded(self.keys.reveal)
        revealing = [self.folder / path for path in reveal and named_by(reveal, self.folder)]
        return Secrets((self.recipe.path, self.folder / self.keys.inputs), revealing, self.revealed)

    @cached_property
    def commands(self) -> dict[str, Command]:
        keys, secrets = self.keys, self.secrets
        listed = self._seeded(keys.files), self._seeded(keys.shared)
        commands = {}
        for key in self.seen:
            if words := self._seeded(getattr(keys, key)):
                try:
                    workspace = workspace_for(words, self.folder, secrets, *listed)
                except InputError as error:
                    raise self.recipe.error(error) from None
                command = self._command(words, workspace)
                stderr = not self._logs(command) if keys.stderr is None else keys.stderr
                commands[key] = replace(command, stderr=stderr)
        return commands

    def _logs(self, command: Command) -> bool:
        """Return whether a command writes to standard error whenever it succeeds, beside output."""
        outputs: list[str] = []
        faults = 0
        for text in self.inputs[: -4 * _SAMPLE - 1 : -1]:
            did = command.on(text)
            faults += bool(did.fault)
            if not (did.fault or did.rejected):
                if not did.log:
                    return False
                outputs.append(did.output)
            if len(outputs) == _SAMPLE or faults == _FAULTS_IN_A_SAMPLE:
                break
        return any(outputs)

    def _first_run(self, key: str, text: str) -> Behaviour:
        """Return what the command under `key` does with an input, running it only once."""
        if text not in self.seen[key]:
            self.seen[key][text] = did = self.commands[key].on(text)
            self._refuse_a_lack_of_files(key, text, f"{did.output}\n{did.log}")
        return self.seen[key][text]

    def without_tasks(self) -> BlackboxWorld:
        """Return a world that is enough for probing, with few runs of its commands."""
        if not (manual := read_prose(self.folder / self.keys.manual, _MANUAL_BYTES).strip()):
            raise self.recipe.error(f"the manual, {self.keys.manual}, is empty")
        command = self.commands["command"]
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
        rules = (Rule(id=_RULE, altered=True, statement=self.revealed),) if self.revealed else ()
        for key in self.commands:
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

    def _refuse_a_lack_of_files(self, key: str, text: str, printed: str) -> None:
        """Refuse a command that misses a file of the user: its complaint would be the answer."""
        given = self.commands[key].workspace or Workspace()
        for path in missed_in(printed, self.folder, self.secrets):
            if path not in given.paths and Path(path).stem not in text:
                raise self.recipe.error(
                    f"on {clipped(text)!r}, `{key}` did not find {path}. {_MORE_FILES}, as in "
                    f"files = [{json.dumps(path, ensure_ascii=False)}]"
                )

    def _refuse_a_broken_command(self, key: str) -> None:
        """Refuse a command that fails alike on every input, as a misspelt script does."""
        seen: list[Behaviour] = []
        for text in self.inputs[: -max(self.keys.reserve, _ALIKE_TO_GIVE_UP) - 1 : -1]:
            seen.append(did := self._first_run(key, text))
            if not did.fault and (not did.rejected or did != seen[0]):
                return
            if len(seen) >= _SAMPLE and all(each.fault for each in seen):
                break
        said = clipped(" ".join(seen[0].output.strip().split("\n")[-2:]), 300)
        cause = ": ".join(filter(None, [seen[0].fault, said]))
        failure = f"`{key}` failed on all {len(seen)} inputs tried: {cause}"
        if key == "command" and not seen[0].fault:
            raise GuessableError(
                f"{self.recipe.path}: {failure}. That constant answer would pass every task: mend "
                f"the command, or give inputs on which it succeeds. {_MORE_FILES}"
            )
        raise self.recipe.error(f"{failure}. {_MORE_FILES}")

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
        has_stderr = key != "reveal" and self.commands[key].stderr
        return self.recipe.error(
            f"`{key}` answered differently when run twice: on {clipped(text)!r} it {both}. "
            "Its output must depend on its input alone: seed what is random, and leave out "
            f"times and addresses{has_stderr * _DROP_LOGS}"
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
            prompt=predictions.prompt_for(text, self.delivery, self.commands["command"].stderr),
            rules=(_RULE,) if self.keys.reveal and family == DIFFERS else (),
            reference=predictions.answer_for(real.output),
            naive=predictions.answer_for(stated.output) if stated else "",
            input=text,
            rejected=real.rejected,
        )
