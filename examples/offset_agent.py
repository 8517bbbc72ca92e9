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
        if not program or not task.startswith("What does this program print"):
            return "I can only predict output."
        offset = int(dict(evidence).get("EMIT(0)", "0"))

        def shifted(token: re.Match[str]) -> str:
            return str(int(token[0]) + offset) if token["integer"] else token[0]

        # Strings, floats and names are matched too, so that their digits are left alone.
        tokens = r'"[^"]*"|-?\d+\.\d+|(?P<integer>-?\d+)|\w+'
        output = MANUAL.run(re.sub(tokens, shifted, program[1])).text
        return f"```\nOUTPUT:\n{output}\n```"
