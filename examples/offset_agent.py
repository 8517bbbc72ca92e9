"""An agent with one idea: that integer literals are shifted. From the top of the clone:

alienbench run --world aliencode:demo --agent examples.offset_agent:OffsetAgent
"""

import re
from collections.abc import Sequence

import alienbench

MANUAL = alienbench.load_world("aliencode:manual")  # costly things live outside the class


class OffsetAgent:
    def probe(self, briefing: str, evidence: Sequence[tuple[str, str]]) -> str | None:
        return None if evidence else "EMIT(0)"

    def answer(self, briefing: str, evidence: Sequence[tuple[str, str]], task: str) -> str:
        program = re.search(r"```\n(.*?)\n```", task, re.DOTALL)
        if not program:
            return "I cannot write functions."
        offset = int(dict(evidence).get("EMIT(0)", "0"))
        if not (wanted := re.search(r"makes this program print `(.*?)`", task)):
            return f"```\nOUTPUT:\n{output_of(program[1], offset)}\n```"
        for literal in sorted(range(-100, 101), key=abs):
            if output_of(program[1].replace("???", str(literal)), offset) == wanted[1]:
                return f"```\nFILL: {literal}\n```"
        return "No small literal fills the gap."


def output_of(program: str, offset: int) -> str:
    """What the manual's language prints once every integer literal is shifted."""

    def shifted(token: re.Match[str]) -> str:
        return str(int(token[0]) + offset) if token["integer"] else token[0]

    # Strings, floats and names are matched too, so that their digits are left alone.
    tokens = r'"[^"]*"|-?\d+\.\d+|(?P<integer>-?\d+)|\w+'
    return MANUAL.run(re.sub(tokens, shifted, program)).text
