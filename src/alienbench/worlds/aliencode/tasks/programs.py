"""The program of a prediction or a gap: its template, and the cases that it meets."""

import hashlib
import re
from typing import Any

from alienbench.worlds.aliencode.language.behaviours import Behaviour
from alienbench.worlds.aliencode.language.compiler import compile_program
from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.interpreter import attempt
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.language.machine import Machine
from alienbench.worlds.aliencode.language.slots import Place
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.tasks.answers import filling_in
from alienbench.worlds.aliencode.tasks.prompts import HOLE
from alienbench.worlds.aliencode.tasks.records import GapTask, PredictionTask
from alienbench.worlds.aliencode.tasks.solving import STEPS_OF_A_PROGRAM

CaseId = tuple[str, int]  # a slot, and the position of a case in its rule

_LITERAL = rf'(?:"[^"]*"|(?<!\w)-?[0-9.]+|\b(?:YES|NO)\b|{re.escape(HOLE)})'
_LITERALS = re.compile(rf"{_LITERAL}(?:, {_LITERAL})*")


def template_of(program: str, lexicon: Lexicon) -> str:
    """Return the id of a program's skeleton: its text in the usual names, literals blanked."""
    blanked = _LITERALS.sub("_", program)
    skeleton = re.sub(r"\w+", lambda word: lexicon.operations.get(word[0], word[0]), blanked)
    return f"program-{hashlib.sha256(skeleton.encode('utf-8')).hexdigest()[:12]}"


def altered_cases(dialect: Dialect) -> list[CaseId]:
    cases = ((rule.slot, n, case) for rule in dialect for n, case in enumerate(rule.cases))
    return [(slot, n) for slot, n, case in cases if not case.effect.is_manual]


def cases_met(task: PredictionTask | GapTask, dialect: Dialect) -> set[CaseId]:
    """Return the cases that the task's program reaches, of the rules that the task needs."""
    met = set()

    def record(slot: str, place: Place, apply: Behaviour) -> Behaviour:
        rule = dialect.in_force(slot)
        if rule is None or dialect.lexicon.name(rule.slot) not in task.rules:
            return apply

        def recording(m: Machine, *arguments: Any) -> Any:
            met.add((rule.slot, rule.case_for(arguments, place)))
            return apply(m, *arguments)

        return recording

    source = task.program.replace(HOLE, filling_in(task.reference, task.program) or "")
    try:
        attempt(compile_program(source, dialect.lexicon), dialect, STEPS_OF_A_PROGRAM, record)
    except ProgramError:
        return set()
    return met
