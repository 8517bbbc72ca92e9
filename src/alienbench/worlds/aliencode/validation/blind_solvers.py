"""Blind solvers: ways to answer with the briefing alone. Their scores are a world's floors."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from alienbench.core.names import Split
from alienbench.core.world import Example
from alienbench.worlds.aliencode.language.interpreter import run
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.language.printer import source_of
from alienbench.worlds.aliencode.levels.briefing import level_in
from alienbench.worlds.aliencode.levels.config import LevelConfig
from alienbench.worlds.aliencode.limits import Limits
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.lowering import InexpressibleError, Lowering
from alienbench.worlds.aliencode.tasks import prompts
from alienbench.worlds.aliencode.tasks.grading import grade
from alienbench.worlds.aliencode.tasks.records import CodeTask, FunctionTask, GapTask
from alienbench.worlds.aliencode.tasks.solving import filling_for
from alienbench.worlds.aliencode.validation import rewrites
from alienbench.worlds.aliencode.validation.guessing import likeliest_dialect

# Many wrong answers never end. This is four times what a reference may take.
_STEPS = 20_000
_COMMONEST_OPERAND = 5


class BlindSolvers:
    """The blind solvers of one world.

    `dialect` serves only to grade. The solvers get its names, which the manual gives, and the
    split, which a model that was trained on one knows.
    """

    def __init__(
        self,
        manual: str,
        examples: Sequence[Example],
        dialect: Dialect,
        limits: Limits,
        split: Split | None,
    ) -> None:
        self._manual, self._examples, self._lexicon = manual, examples, dialect.lexicon
        self._dialect, self._limits, self._split = dialect, limits, split
        self._replies: dict[tuple[str, str], str] = {}
        self._verdicts: dict[tuple[str, str], bool] = {}
        self._solvers: dict[str, Callable[[CodeTask], str]] = {
            "likeliest rules": self._by_the_likeliest_rules,
            "self-calibrating": self._rewriting(rewrites.self_calibrating),
            "synonyms": self._rewriting(rewrites.with_synonyms),
            "opposite": self._opposite,
            "constant": _with_a_constant,
        }

    def scores(self, tasks: Sequence[CodeTask]) -> dict[str, float]:
        """Return each solver's percent score."""
        names = self._solvers if tasks else ()
        return {n: 100 * sum(self._solves(n, task) for task in tasks) / len(tasks) for n in names}

    def answer(self, solver: str, task: CodeTask) -> str:
        return self._solvers[solver](task)

    def _solves(self, solver: str, task: CodeTask) -> bool:
        if (key := (solver, task.prompt)) not in self._replies:
            self._replies[key] = f"```\n{self.answer(solver, task)}\n```"
        reply = self._replies[key]
        if (key := (reply, task.prompt)) not in self._verdicts:  # solvers often answer alike
            self._verdicts[key] = grade(task, reply, self._dialect, self._limits, _STEPS).correct
        return self._verdicts[key]

    def _by_the_likeliest_rules(self, task: CodeTask) -> str:
        guess = self._lower.dialect
        if isinstance(task, GapTask):
            return prompts.gap_answer(filling_for(task.program, task.output, guess))
        if not isinstance(task, FunctionTask):
            return prompts.prediction_answer(run(task.program, guess, _STEPS).text)
        result = type(task.cases[0].result)  # as in the prompt's sample
        sequences = str if task.family.startswith("strings") else list
        try:
            lowered = self._lower(
                parse(task.naive, self._lexicon), task.function, result, sequences
            )
        except InexpressibleError:
            return task.naive
        return source_of(lowered, self._lexicon)

    @cached_property
    def _lower(self) -> Lowering:
        config = level_in(self._manual, self._lexicon) or LevelConfig(keystones=())
        config = replace(config, grammar=replace(config.grammar, split=self._split))
        return Lowering(likeliest_dialect(self._examples, config, self._lexicon))

    def _rewriting(self, rewrite: rewrites.Rewrite) -> Callable[[CodeTask], str]:
        def solve(task: CodeTask) -> str:
            if not isinstance(task, FunctionTask):
                return task.naive
            return source_of(
                rewrite(parse(task.naive, self._lexicon), task.function), self._lexicon
            )

        return solve

    def _opposite(self, task: CodeTask) -> str:
        """Return the manual's answer with its truth values negated."""
        if isinstance(task, FunctionTask):
            return self._rewriting(rewrites.negated)(task)
        return "True".join(part.replace("True", "False") for part in task.naive.split("False"))


def _with_a_constant(task: CodeTask) -> str:
    return prompts.gap_answer(_COMMONEST_OPERAND) if isinstance(task, GapTask) else task.naive
