"""The wording of tasks: writing a prompt, and reading one back."""

import re
from collections.abc import Sequence
from typing import Any

OUTPUT_MARK = "OUTPUT:"
TOLERANCE = 1e-9


def function_heading(name: str, parameters: Sequence[str], statement: str) -> str:
    return f"Write the AlienCode function `{name}({', '.join(parameters)})`. {statement}"


def function_prompt(heading: str, sample: dict[str, Any], expected: Any) -> str:
    given = ", ".join(f"{name} = {value!r}" for name, value in sample.items())
    return (
        f"{heading}\n\n"
        f"Sample: for {given} it delivers {expected!r}\n\n"
        "The function is run in the real language, on hidden inputs. They are passed to it and "
        "taken from it as real values, not written as literals; the sample shows real values too, "
        "as they print. Results are compared by type and value: a boolean is not a number, an "
        "integer is not a float, and a tuple is not a list. Floats may be off by "
        f"{TOLERANCE:g}. Whatever the program prints is ignored.\n\n"
        "Give the function, with any helpers that it needs, in one fenced code block. If several "
        "blocks define it, the last one counts."
    )


def prediction_prompt(program: str) -> str:
    return (
        "What does this program print when it is run in the real language?\n\n"
        f"```\n{program}\n```\n\n"
        f"Give one fenced block: first the line `{OUTPUT_MARK}`, then exactly the lines that the "
        "program prints. If you give several, the last one counts."
    )


def prediction_answer(output: str) -> str:
    return f"{OUTPUT_MARK}\n{output}"


def function_name_in(prompt: str) -> str | None:
    match = re.search(r"Write the AlienCode function `(\w+)\(", prompt)
    return match[1] if match else None


def program_in(prompt: str) -> str | None:
    match = re.search(r"^```\n(.*)\n```$", prompt, re.DOTALL | re.MULTILINE)
    return match[1] if match else None
