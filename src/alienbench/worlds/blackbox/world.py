"""A blackbox world. It stores its tasks' outputs, so only probing and verifying run anything."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import ClassVar, Self

from alienbench.core import trust
from alienbench.core.errors import InputError
from alienbench.core.external import ExternalWorld
from alienbench.core.wording import clipped, counted
from alienbench.core.world import Frozen, Grade, Observation, Result, Task, Tool
from alienbench.worlds.blackbox import exams, predictions
from alienbench.worlds.blackbox.command import Command
from alienbench.worlds.blackbox.inputs import identity
from alienbench.worlds.blackbox.predictions import Prediction

_DEFAULT_EXAMS, _DEFAULT_PROBES = 5, 48  # those of a run with no options


class LeftOut(Frozen):
    input: str
    cause: str


class BlackboxWorld(ExternalWorld):
    """A blackbox as a world file gives it. Its command runs only with the user's permission."""

    kind: ClassVar[str] = "blackbox"
    _not_fingerprinted: ClassVar[frozenset[str]] = frozenset({"name", "folder"})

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

    @property
    def tool(self) -> Tool:  # type: ignore[override]
        what = "one line" if self.one_line else "this text"
        description = f"Run the real program with {what} as its standard input."
        return Tool("run_program", "input", f"{description} {predictions.WHAT_IS_OUTPUT}")

    @property
    def _program(self) -> Command:
        self._require_trust()
        return Command(self.command, self.folder, self.timeout, self.max_output)

    def _require_trust(self) -> None:
        trust.require_trust(self.name, self.command, self.folder)

    def without_paths(self) -> Self:
        return self.model_copy(update={"folder": "."})

    def run(self, text: str) -> Result:
        did = self._program.on(text)
        if did.fault:
            return Result(False, f"[no result: the program {did.fault}]")
        return Result(not did.rejected, did.output)

    def probe(self, text: str) -> Observation:
        # A program that reads line by line would take a whole file of inputs as one probe.
        if self.one_line and "\n" in identity(text):
            return Observation("Not run: an input is one line.", ran=False, units=0)
        did = self._program.on(text)
        if did.fault:
            return Observation(f"[no result: the program {did.fault}]", ran=False, units=0)
        return Observation(did.output or "[no output]", ran=True, units=1)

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
        return exams.unprobed([*map(_prediction, planned)], [*map(_prediction, spares)], probes)

    def floors(self, tasks: Sequence[Task]) -> dict[str, float]:
        asked = [*map(_prediction, tasks)]
        commonest = Counter(task.output for task in self.tasks).most_common(1)[0][0]
        hits = {
            "the commonest output": sum(task.output == commonest for task in asked),
            "echoing the input": sum(predictions.same_output(t.input, t.output) for t in asked),
        }
        return {strategy: 100 * count / len(asked) for strategy, count in hits.items()}

    def remarks(self) -> list[str]:
        lines = self._left_out_by_cause()
        if rejected := sum(task.rejected for task in self.tasks):
            lines.append(
                f"For {rejected:,} of {counted(len(self.tasks), 'task')}, the output to predict is "
                "an error message with an exit status"
            )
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
            if did.fault or did.output != task.output:
                now = did.fault or f"gave {clipped(did.output)!r}, not {clipped(task.output)!r}"
                return f"on {clipped(task.input)!r} the command {now}"
        return None

    def verify(self) -> list[str]:
        problems = self._left_out_by_cause()
        try:
            self.fresh_exams(_DEFAULT_EXAMS, None, _DEFAULT_PROBES)
        except InputError as shortage:
            problems = [str(shortage)]  # it names what was left out
        if drift := self.drift():
            problems.append(f"the stored outputs no longer hold: {drift}")
        return problems


class TrustedWorld(BlackboxWorld):
    """A blackbox from a TOML file that the user named. A subclass, as a file could set a field."""

    def _require_trust(self) -> None:
        pass


def _prediction(task: Task) -> Prediction:
    if not isinstance(task, Prediction):
        raise TypeError(f"{task.id} is not a blackbox task")
    return task
