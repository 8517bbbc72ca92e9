"""A blackbox world. It stores its tasks' outputs, so only probing and verifying run anything."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Self

from alienbench.core import trust
from alienbench.core.errors import InputError, listed
from alienbench.core.external import ExternalWorld
from alienbench.core.wording import clipped, counted
from alienbench.core.world import Frozen, Grade, Observation, Result, Task, Tool, World
from alienbench.worlds.blackbox import exams, guessing, predictions
from alienbench.worlds.blackbox.command import Command
from alienbench.worlds.blackbox.delivery import Delivery
from alienbench.worlds.blackbox.needs import Secrets, workspace_for
from alienbench.worlds.blackbox.predictions import Prediction
from alienbench.worlds.blackbox.screen import as_read
from alienbench.worlds.blackbox.workspace import Workspace

TOOL = Tool("run_program", "input", "Run the real program.")
_DEFAULT_EXAMS, _DEFAULT_PROBES = 5, 48  # those of a run with no options
# Runs of generator 1 are exported and audited with the words that their agents were given.
_FIRST_WORDING = (
    "The output is what the program prints. If it rejects the input, the output ends with its "
    "error message and then the line `[exit status N]`."
)
# What a world of any generator takes from its recipe.
_FROM_THE_RECIPE = {"manual", "command", "timeout", "max_output", "families", "inputs", "fixed"}


class LeftOut(Frozen):
    input: str
    cause: str


class BlackboxWorld(ExternalWorld):
    """A blackbox as a world file gives it. Its command runs only with the user's permission."""

    kind: ClassVar[str] = "blackbox"
    _not_fingerprinted: ClassVar[frozenset[str]] = frozenset(
        {"name", "folder", "workspace", "logs"}
    )

    tasks: tuple[Prediction, ...]  # the pool from which every exam is dealt
    command: tuple[str, ...]
    folder: str
    timeout: float
    max_output: int
    families: tuple[str, ...]
    inputs: int  # how many the file holds
    one_line: bool  # whether every input is one line
    fixed: tuple[str, ...]
    left_out: tuple[LeftOut, ...]
    workspace: Workspace | None = None  # None: the files that the command's words name
    stderr: bool = False  # whether it is output also at status 0
    logs: int = 0  # the tasks whose standard error was dropped

    @property
    def tool(self) -> Tool:  # type: ignore[override]
        what = "one line" if self.one_line else "this text"
        description = f"Run the real program with {what} {Delivery.of(self.command).phrase}."
        output = predictions.what_is_output(self.stderr) if self.generator > 1 else _FIRST_WORDING
        return replace(TOOL, description=f"{description} {output}")

    @property
    def _program(self) -> Command:
        self._require_trust()
        return self._command

    @cached_property
    def _command(self) -> Command:
        files = self.workspace or workspace_for(self.command, Path(self.folder), Secrets())
        return Command(self.command, self.folder, files, self.timeout, self.max_output, self.stderr)

    def _require_trust(self) -> None:
        trust.require_trust(self.name, self.command, self.folder)

    def without_paths(self) -> Self:
        return self.model_copy(update={"folder": "."})

    def run(self, text: str) -> Result:
        did = self._program.on(text)
        if did.fault:
            return Result(False, f"[no result: the program {did.fault}]")
        return Result(not did.rejected, predictions.shown(did.output))

    def probe(self, text: str) -> Observation:
        # A program that reads line by line would take a whole file of inputs as one probe.
        if self.one_line and not is_one_line(text):
            return Observation("Not run: an input is one line.", ran=False, units=0)
        did = self._program.on(text)
        if did.fault:
            return Observation(f"[no result: the program {did.fault}]", ran=False, units=0)
        return Observation(predictions.shown(did.output), ran=True, units=1)

    def grade(self, task: Task, reply: str) -> Grade:
        return predictions.grade(_prediction(task).output, reply)

    def fixed_probes(self, count: int) -> Sequence[str]:
        return self.fixed[:count]

    def fresh_exams(self, count: int, size: int | None, probes: int) -> Sequence[Sequence[Task]]:
        size = size or exams.EXAM_SIZE
        try:
            # Every probe may take one input away, and no exam may run short once calls are paid.
            if len(self.tasks) < (needed := count * size + probes):
                raise exams.ShortageError(
                    f"{counted(needed, 'input')} are needed ({counted(count, 'exam')} of {size}, "
                    f"and {probes} for probes), and {len(self.tasks):,} can be used"
                )
            return exams.deal(self.tasks, self.families, count, size, self.fixed[:probes])
        except exams.ShortageError as shortage:
            raise InputError(f"{self.name}: {shortage}: {self._remedy()}") from None

    def _remedy(self) -> str:
        all_were_run = len(self.tasks) + len(self.left_out) == self.inputs
        more = "add inputs" if all_were_run else "raise `reserve` in the TOML file"
        remedy = f"{more}, or lower --tasks, --rounds or --probes"
        return ". ".join([remedy, *self._left_out_by_cause()])

    def unprobed(
        self, planned: Sequence[Task], spares: Sequence[Task], probes: Collection[str]
    ) -> Sequence[Task]:
        asked, spare = [*map(_prediction, planned)], [*map(_prediction, spares)]
        return exams.unprobed(asked, spare, probes, Delivery.of(self.command).identity)

    def floors(self, tasks: Sequence[Task]) -> dict[str, float]:
        return guessing.floors(self.tasks, [*map(_prediction, tasks)])

    def why_guessable(self) -> str | None:
        return self._why_guessable

    @cached_property
    def _why_guessable(self) -> str | None:
        return guessing.why_guessable(self.tasks)

    def remarks(self) -> list[str]:
        lines, tasks = self._left_out_by_cause(), counted(len(self.tasks), "task")
        if errors := Counter(task.output for task in self.tasks if task.rejected):
            lines.append(
                f"For {errors.total():,} of {tasks}, the output to predict ends with an exit "
                f"status, most often as {clipped(errors.most_common(1)[0][0], 100)!r}"
            )
        if self.logs:
            lines.append(
                f"For {self.logs:,} of {tasks}, standard error at status 0 is dropped as a log: "
                "`stderr = true` makes it part of the output"
            )
        copied = self.workspace.files if self.workspace else ()
        if outside := [path for path in copied if path.startswith("../")]:
            lines.append(f"Each call gets a copy of {listed(outside, 3)}, from another folder")
        if self.families == (exams.UNSEEN,):
            lines.append("There is no `documented` command, so trusting has no answers to give")
        return lines

    def _left_out_by_cause(self) -> list[str]:
        examples = {left.cause: left.input for left in reversed(self.left_out)}
        return [
            f"Left out of the tasks: {counted(count, 'input')}, such as "
            f"{clipped(examples[cause])!r}, on which {cause}"
            for cause, count in Counter(left.cause for left in self.left_out).items()
        ]

    def drift(self) -> str | None:
        for task in self.tasks:
            did = self._program.on(task.input)
            if did.fault or did.output != as_read(task.output):
                now = did.fault or f"gave {clipped(did.output)!r}, not {clipped(task.output)!r}"
                return f"on {clipped(task.input)!r} the command {now}"
        return None

    def resuming(self, stored: World) -> World:
        if stored.model_dump(include=_FROM_THE_RECIPE) != self.model_dump(include=_FROM_THE_RECIPE):
            return self
        here = {"folder": self.folder, "workspace": self.workspace}
        resumed = self.model_validate(stored.content() | here)
        if drift := resumed.drift():
            raise InputError(f"{self.name} no longer behaves as this run stored it: {drift}")
        return resumed

    def verify(self) -> list[str]:
        problems = self._left_out_by_cause()
        try:
            self.fresh_exams(_DEFAULT_EXAMS, None, _DEFAULT_PROBES)
        except InputError as shortage:
            problems = [str(shortage)]  # it names what was left out
        if guess := self.why_guessable():
            problems.append(guess)
        if drift := self.drift():
            problems.append(f"the stored outputs no longer hold: {drift}")
        return problems


class TrustedWorld(BlackboxWorld):
    """A blackbox from a TOML file that the user named. A subclass, as a file could set a field."""

    def _require_trust(self) -> None:
        pass


def is_one_line(text: str) -> bool:
    return "\n" not in Delivery.STDIN.identity(text)


def _prediction(task: Task) -> Prediction:
    if not isinstance(task, Prediction):
        raise TypeError(f"{task.id} is not a blackbox task")
    return task
