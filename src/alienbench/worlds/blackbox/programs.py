"""The commands of a recipe, made ready to run for one seed."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from alienbench.core.errors import InputError
from alienbench.core.recipes import Recipe
from alienbench.core.wording import clipped
from alienbench.worlds.blackbox.command import Behaviour, Command
from alienbench.worlds.blackbox.mentions import missed_in, named_by
from alienbench.worlds.blackbox.needs import Secrets, workspace_for
from alienbench.worlds.blackbox.recipe import BlackboxRecipe
from alienbench.worlds.blackbox.workspace import Workspace

SEED = "{seed}"
MORE_FILES = "A call has only the files that its words name: list any others under `files`"
_LOGGING_RUNS = 8  # if so many that succeed all write to standard error, it is a log
_MOST_TRIES = 32
_MOST_FAULTS = 3  # each may take the whole time limit


class Programs:
    def __init__(
        self, recipe: Recipe, keys: BlackboxRecipe, seed: str, inputs: Sequence[str]
    ) -> None:
        self._recipe, self._keys, self._seed = recipe, keys, seed
        self._sample = inputs[: -_MOST_TRIES - 1 : -1]
        self._folder = recipe.path.absolute().parent

    @cached_property
    def revealed(self) -> str:
        """What `reveal` prints. It gets no input of an agent, so it runs in the real folder."""
        if not (words := self._seeded(self._keys.reveal)):
            return ""
        command = self._command(words, None)
        did, again = command.on(""), command.on("")
        if did.fault or did.rejected or not did.output.strip():
            cause = did.fault or clipped(" ".join(did.output.split()), 300) or "printed nothing"
            raise self._recipe.error(f"`reveal` failed: {cause}")
        if did != again:
            raise self.unsteady("reveal", "", did, again)
        return did.output.strip()

    @cached_property
    def commands(self) -> dict[str, Command]:
        """`command`, and `documented` if there is one."""
        keys, secrets, commands = self._keys, self._secrets, {}
        listed = self._seeded(keys.files), self._seeded(keys.shared)
        for key in ("command", "documented"):
            if words := self._seeded(getattr(keys, key)):
                try:
                    workspace = workspace_for(words, self._folder, secrets, *listed)
                except InputError as error:
                    raise self._recipe.error(error) from None
                command = self._command(words, workspace)
                stderr = not self._logs(key, command) if keys.stderr is None else keys.stderr
                commands[key] = replace(command, stderr=stderr)
        return commands

    def run(self, key: str, text: str, command: Command | None = None) -> Behaviour:
        """Run a command. Refuse one that misses a file, since its complaint would be the answer."""
        command = command or self.commands[key]
        did, given = command.on(text), command.workspace or Workspace()
        for path in missed_in(f"{did.output}\n{did.log}", self._folder):
            is_expected = path in given.paths or Path(path).stem in text
            if not (is_expected or self._secrets.hold(self._folder / path)):
                raise self._recipe.error(
                    f"on {clipped(text)!r}, `{key}` did not find {path}. {MORE_FILES}, as in "
                    f"files = [{json.dumps(path, ensure_ascii=False)}]"
                )
        return did

    def unsteady(self, key: str, text: str, *runs: Behaviour) -> InputError:
        both = ", and then ".join(did.fault or f"gave {clipped(did.output)!r}" for did in runs)
        has_stderr = key != "reveal" and self.commands[key].stderr
        advice = ". If those are in a log on standard error, set `stderr = false`" * has_stderr
        return self._recipe.error(
            f"`{key}` answered differently when run twice: on {clipped(text)!r} it {both}. "
            "Its output must depend on its input alone: seed what is random, and leave out "
            f"times and addresses{advice}"
        )

    @cached_property
    def _secrets(self) -> Secrets:
        reveal, folder = self._seeded(self._keys.reveal), self._folder
        revealing = [folder / path for path in reveal and named_by(reveal, folder)]
        return Secrets((self._recipe.path, folder / self._keys.inputs), revealing, self.revealed)

    def _seeded(self, words: Iterable[str] | None) -> tuple[str, ...]:
        return tuple(word.replace(SEED, self._seed) for word in words or ())

    def _command(self, words: tuple[str, ...], workspace: Workspace | None) -> Command:
        keys = self._keys
        return Command(words, str(self._folder), workspace, keys.timeout, keys.max_output, False)

    def _logs(self, key: str, command: Command) -> bool:
        """Return whether a command writes to standard error whenever it succeeds, beside output."""
        outputs: list[str] = []
        faults = 0
        for text in self._sample:
            did = self.run(key, text, command)
            faults += bool(did.fault)
            if not (did.fault or did.rejected):
                if not did.log:
                    return False
                outputs.append(did.output)
            if len(outputs) == _LOGGING_RUNS or faults == _MOST_FAULTS:
                break
        return any(outputs)
