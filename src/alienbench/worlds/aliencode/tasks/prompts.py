"""The wording of tasks: writing a prompt, and reading one back."""

import re
from collections.abc import Sequence
from typing import Any

from alienbench.worlds.aliencode.limits import Limits

OUTPUT_MARK = "OUTPUT:"
FILL_MARK = "FILL:"
HOLE = "???"
TOLERANCE = 1e-9


def caps_on_answers(limits: Limits) -> str:
    text = (
        f"A function, with its helpers, may have {limits.answer_tokens} tokens: each word, "
        "literal, bracket, comma and colon is one, and comments are free."
    )
    if limits.answer_operations:
        text += f" It may execute {limits.answer_operations} operations for one input."
    return text


def function_heading(name: str, parameters: Sequence[str], statement: str) -> str:
    return f"Write the AlienCode function `{name}({', '.join(parameters)})`. {statement}"


def function_prompt(heading: str, sample: dict[str, Any], expected: Any, limits: Limits) -> str:
    given = ", ".join(f"{name} = {value!r}" for name, value in sample.items())
    return (
        f"{heading}\n\n"
        f"Sample: for {given} it delivers {expected!r}\n\n"
        "The grader calls the function in the real language, as the top level of a program would, "
        "on hidden inputs. They are real values, not literals; the sample shows real values too, "
        "as they print. What the grader gets back is compared by type and value: a boolean is not "
        "a number, an integer is not a float, and a tuple is not a list. Floats may be off by "
        f"{TOLERANCE:g}. Your top level is run afresh for each input; a statement there that calls "
        "one of your functions is skipped. Whatever is printed is ignored.\n\n"
        f"{caps_on_answers(limits)} Give it all in one fenced code block. If several blocks "
        "define the function, the last one counts."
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


def gap_prompt(program: str, output: str) -> str:
    return (
        f"Which integer literal, written in the place of `{HOLE}`, makes this program print "
        f"`{output}` when it is run in the real language?\n\n"
        f"```\n{program}\n```\n\n"
        f"Give one fenced block with one line: `{FILL_MARK}` and then the literal. Any literal "
        "that reaches this output is right. If you give several blocks, the last one counts."
    )


def gap_answer(literal: int) -> str:
    return f"{FILL_MARK} {literal}"


def function_name_in(prompt: str) -> str | None:
    match = re.search(r"Write the AlienCode function `(\w+)\(", prompt)
    return match[1] if match else None


def program_in(prompt: str) -> str | None:
    match = re.search(r"^```\n(.*)\n```$", prompt, re.DOTALL | re.MULTILINE)
    return match[1] if match else None


def wanted_output_in(prompt: str) -> str | None:
    match = re.search(r"makes this program print `(.*)` when it is run", prompt)
    return match[1] if match else None
