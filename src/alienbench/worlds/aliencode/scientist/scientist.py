"""The scientist's loop: propose a probe, learn from its result, and answer from the beliefs.

It learns from every probe in one way, whoever wrote it. The probe is cut into segments. A segment
is evidence about its last call, once the rules of all its other calls are settled. Until then it is
kept.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from alienbench.worlds.aliencode.discovery import wording
from alienbench.worlds.aliencode.language.interpreter import run
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.language.slots import SLOTS
from alienbench.worlds.aliencode.levels.briefing import level_in
from alienbench.worlds.aliencode.levels.config import LevelConfig
from alienbench.worlds.aliencode.levels.manual import lexicon_in
from alienbench.worlds.aliencode.limits import Limits, PrintPrice
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.grammar import Grammar
from alienbench.worlds.aliencode.rules.lowering import InexpressibleError, Lowering
from alienbench.worlds.aliencode.scientist.belief import Belief, prior_of
from alienbench.worlds.aliencode.scientist.evidence import calls_in, explaining
from alienbench.worlds.aliencode.scientist.planning import ProbePlan, best_plan
from alienbench.worlds.aliencode.scientist.segments import Segment, failing_line, segments_of
from alienbench.worlds.aliencode.tasks import prompts
from alienbench.worlds.aliencode.tasks.bank import FUNCTIONS, SHORT_FUNCTIONS
from alienbench.worlds.aliencode.tasks.solving import filling_for, lowered_solution

_FUNCTIONS = {template.name: template for template in (*FUNCTIONS, *SHORT_FUNCTIONS)}
_LEAST_CHANCE_OF_MANUAL = 0.05  # a named or hand-picked world may lack a keystone
# For a briefing that states no level: plain rules, and probes small enough for any tool.
_UNSTATED = LevelConfig(grammar=Grammar(cases=(0.9, 0.1), composed=0.02), keystones=())
_SMALL_PROBES = _UNSTATED.limits.model_copy(update={"printing": PrintPrice(units=5, in_a_loop=3)})


@dataclass(frozen=True, eq=False)
class CodeScientist:
    beliefs: Mapping[str, Belief]
    lexicon: Lexicon
    limits: Limits
    usable: tuple[str, ...]  # the slots that the manual describes
    told: Dialect | None = None
    waiting: tuple[Segment, ...] = ()

    @classmethod
    def beginning(cls, briefing: str, told: Dialect | None = None) -> Self:
        """Start from the grammar of the briefing's level, with both splits, or from `told` rules.

        It ignores the worked examples, which are built to show little.
        """
        lexicon = lexicon_in(briefing)
        level = level_in(briefing, lexicon)
        config = level or _UNSTATED
        # The rule of integers reaches into functions, so those are always open.
        closed = set(config.never_altered) - {"function_integer"}
        beliefs = {slot: prior_of(slot, config.grammar, 1.0) for slot in SLOTS}
        for slot in () if told else set(config.manual.slots) - closed:
            share = 1 if slot in config.keystones else config.altered / len(config.manual.slots)
            beliefs[slot] = prior_of(slot, config.grammar, max(1 - share, _LEAST_CHANCE_OF_MANUAL))
        limits = level.limits if level else _SMALL_PROBES
        return cls(beliefs, lexicon, limits, config.manual.slots, told)

    def propose(self) -> str | None:
        return self._plan.source if self._plan else None

    def after(self, probe: str, result: str) -> Self:
        beliefs = dict(self.beliefs)
        if self._plan and probe == self._plan.source:
            failed = failing_line(result)
            asked = [each for each in self._plan.asked if each[2] >= (failed or 0)]
            # An error hides the other results, so those calls may be asked again.
            for slot, call, _ in asked[:1] if failed else asked:
                beliefs[slot] = beliefs[slot].having_tried(call)
        settled = {slot for slot, belief in self.beliefs.items() if belief.is_settled}
        waiting = [*self.waiting, *segments_of(probe, result, self.lexicon)]
        dialect = self.dialect
        while True:
            waiting = _learn(waiting, beliefs, settled, dialect)
            now = {slot for slot, belief in beliefs.items() if belief.is_settled}
            if not waiting or now <= settled:
                return replace(self, beliefs=beliefs, waiting=tuple(waiting))
            settled, dialect = settled | now, _likeliest(beliefs, self.lexicon)

    def answer(self, prompt: str) -> str:
        if (targets := wording.targets_in(prompt, self.lexicon)) is not None:
            return wording.reply_of({slot: self._said_of(slot) for slot in targets}, self.lexicon)
        program, output = prompts.program_in(prompt), prompts.wanted_output_in(prompt)
        if program and output:
            answer = prompts.gap_answer(filling_for(program, output, self.dialect))
        elif program:
            answer = prompts.prediction_answer(run(program, self.dialect).output)
        elif not (answer := self._function_for(prompt)):
            return "This task is not in the bank that I know."
        return f"```\n{answer}\n```"

    @cached_property
    def dialect(self) -> Dialect:
        if self.told:
            return Dialect(self.told, self.lexicon)
        return _likeliest(self.beliefs, self.lexicon)

    def _said_of(self, slot: str) -> str:
        is_known = self.beliefs[slot].is_settled
        return wording.said_of(self.dialect.get(slot)) if is_known else wording.UNKNOWN

    def _function_for(self, prompt: str) -> str:
        template = _FUNCTIONS.get(prompts.function_name_in(prompt) or "")
        for values in template.choices() if template else ():
            assert template
            if f" {template.statement_for(values)}\n" in prompt:
                try:
                    return lowered_solution(template, values, self._lower)
                except InexpressibleError:
                    return self.lexicon.spell(template.solution_for(values))
        return ""

    @cached_property
    def _lower(self) -> Lowering:
        return Lowering(self.dialect, self.usable)

    @cached_property
    def _plan(self) -> ProbePlan | None:
        return best_plan(self.beliefs, self.dialect, self.limits)


def _likeliest(beliefs: Mapping[str, Belief], lexicon: Lexicon) -> Dialect:
    return Dialect(filter(None, (belief.likeliest for belief in beliefs.values())), lexicon)


def _learn(
    segments: list[Segment], beliefs: dict[str, Belief], settled: set[str], dialect: Dialect
) -> list[Segment]:
    """Update the beliefs from each segment that is ready. Return those that must wait."""
    waiting = []
    for whole in segments:
        is_divisible = len(whole.values) > 1 and "EMIT" in settled
        for segment in [whole, *whole.by_value(dialect)] if is_divisible else [whole]:
            if not (calls := calls_in(segment.program, dialect)):
                continue
            *earlier, (slot, call) = calls
            others = {other for other, _ in earlier}
            if others <= settled and slot not in others:
                belief = beliefs[slot]
                beliefs[slot] = belief.after(call, explaining(segment, dialect, belief.effects))
            elif not others <= settled and not (is_divisible and segment is whole):
                waiting.append(segment)
    return waiting
