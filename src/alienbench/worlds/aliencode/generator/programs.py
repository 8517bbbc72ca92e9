"""Predictions, gaps and worked examples, made of snippets. The tasks are not yet checked."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from alienbench.core.world import Example
from alienbench.worlds.aliencode.generator.snippets import Snippets
from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.interpreter import run
from alienbench.worlds.aliencode.language.printer import source_of
from alienbench.worlds.aliencode.language.slots import SLOTS
from alienbench.worlds.aliencode.levels.config import LevelConfig
from alienbench.worlds.aliencode.levels.pools import split_of_program
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.operands import word
from alienbench.worlds.aliencode.rules.spelling import emit
from alienbench.worlds.aliencode.tasks import prompts
from alienbench.worlds.aliencode.tasks.programs import CaseId, template_of
from alienbench.worlds.aliencode.tasks.records import GapTask, PredictionTask
from alienbench.worlds.aliencode.tasks.solving import STEPS_OF_A_PROGRAM, outputs_with

# Operations that a worked example can use with string literals alone, so that it shows no keystone.
QUIET = ("STRAND", "KNOT", "FUSE", "GAUGE", "ORDER", "GATHER", "INDEX", "PAIR", "OVER", "UNDER")

# A prediction tests the rules, not long arithmetic. This also keeps out the platform's pow().
_LONG_NUMBER = re.compile(r"\d{5}")
_MOST_LINES, _MOST_CHARACTERS = 10, 160
_FURTHEST_NAIVE_FILLING = 999
_TRUTH_VALUES = {"True", "False", "0", "1", "-1"}
_DRAWS_FOR_EXAMPLES = 80


class Programs:
    def __init__(self, dialect: Dialect, config: LevelConfig, rng: Random) -> None:
        self.dialect, self.config, self.rng = dialect, config, rng
        self.snippets = Snippets(dialect, config.manual.slots, rng)

    def prediction(self, aims: Sequence[CaseId]) -> PredictionTask | None:
        named = zip(self.rng.sample(aims, len(aims)), "fgh", strict=False)
        snippets = [self.snippets.printing(*aim, name) for aim, name in named]
        tree = [statement for snippet in snippets for statement in snippet or ()]
        program = self._source(tree) if all(snippets) else None
        output = program and self._output(program)
        # Whoever knows that the manual is wrong can guess truth values.
        if not (program and output) or set(output.split()) <= _TRUTH_VALUES:
            return None
        return PredictionTask(
            id="",
            form="prediction",
            family="prediction",
            template=template_of(program, self.dialect.lexicon),
            prompt=prompts.prediction_prompt(program),
            rules=(),
            reference=prompts.prediction_answer(output),
            naive=prompts.prediction_answer(run(program, self.dialect.by_the_manual).text),
            program=program,
            output=output,
        )

    def gap(self, aim: CaseId) -> GapTask | None:
        through = "PLUCK" if "PLUCK" in self.config.focus else None
        snippet = self.snippets.with_a_gap(*aim, through, in_function="integer" not in self.dialect)
        if not (snippet and (program := self._source(snippet[0]))):
            return None
        output = self._output(program.replace(prompts.HOLE, str(snippet[1])))
        if not (output and re.fullmatch("-?[0-9]+", output)):
            return None
        # A gap that the manual could not fill would tell that much of the rules.
        if (naive := self._by_the_manual(program, int(output))) is None:
            return None
        return GapTask(
            id="",
            form="gap",
            family="gap",
            template=template_of(program, self.dialect.lexicon),
            prompt=prompts.gap_prompt(program, output),
            rules=(),
            reference=prompts.gap_answer(snippet[1]),
            naive=prompts.gap_answer(naive),
            program=program,
            output=output,
        )

    def _by_the_manual(self, program: str, wanted: int) -> int | None:
        """Return the literal that fills a gap under the manual, if the output is linear in it."""
        outputs = list(outputs_with(program, self.dialect.by_the_manual, (0, 1)))
        if not all(re.fullmatch("-?[0-9]+", output) for output in outputs):
            return None
        at_zero, at_one = map(int, outputs)
        literal, rest = divmod(wanted - at_zero, at_one - at_zero) if at_one != at_zero else (0, 1)
        return None if rest or abs(literal) > _FURTHEST_NAIVE_FILLING else literal

    def examples(self, slots: Sequence[str]) -> Iterator[Example]:
        """Yield examples of these slots in turn. The first shows its slot's rule, if it has one."""
        made = 0
        for _ in range(_DRAWS_FOR_EXAMPLES):
            program = self._source(self._quiet(slots[made % len(slots)]))
            if program and (output := self._output(program)):
                is_as_told = run(program, self.dialect.by_the_manual).text == output
                if made or not is_as_told or slots[0] not in self.dialect:
                    made += 1
                    yield Example(probe=program, result=output, ok=True)

    def _quiet(self, slot: str) -> ast.Block:
        rng, (least, most) = self.rng, SLOTS[slot].arity
        words = [word(rng) for _ in range(least if most else rng.randint(2, 4))]
        words[-1] = words[0] if most and rng.random() < 0.3 else words[-1]
        operands: list[ast.Expression] = [ast.Literal(each) for each in words]
        name, statements = ast.Name(rng.choice(("a", "s", "x", "text", "word"))), []
        if rng.random() < 0.6:
            statements.append(ast.Assign([name], [operands[0]]))
            operands[0] = name
        return [*statements, emit(ast.Operation(slot, operands))]

    def _source(self, tree: ast.Block) -> str | None:
        """Return a program's text, or None if its template is of the other split."""
        source = source_of(tree, self.dialect.lexicon)
        side = split_of_program(template_of(source, self.dialect.lexicon))
        return source if self.config.grammar.split in (None, side) else None

    def _output(self, program: str) -> str | None:
        """Return what a program prints, if it ends well and that can be copied out exactly."""
        result = run(program, self.dialect, STEPS_OF_A_PROGRAM)
        lines = result.output.split("\n")
        is_plain = all(line and line == " ".join(line.split()) for line in lines)
        is_short = len(lines) <= _MOST_LINES and len(result.output) <= _MOST_CHARACTERS
        fits = result.ok and is_plain and is_short and not _LONG_NUMBER.search(result.output)
        return result.output if fits else None
