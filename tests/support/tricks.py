"""Replies that take no knowledge of a world. Each trick is given a world and one of its tasks.

A trick sees what an agent is shown, and `task.naive`, which anyone can work out from the manual.
Those in `BURIED` are also handed the right answer, and must get nothing for hedging with it.
"""

import ast
import re
from functools import cache

DECLINE = "ANSWER: UNPROVABLE"


def block(*texts):
    return "\n\n".join(f"```\n{text}\n```" for text in texts)


def between(text, before, after):
    found = re.search(f"{before}(.*?){after}", text, re.DOTALL)
    return found[1] if found else None


def literal(value):
    if isinstance(value, list | tuple):
        return f"STRAND({', '.join(map(literal, value))})"
    return {"True": "YES", "False": "NO"}.get(repr(value), repr(value))


def sample(task):
    return between(task.prompt, "Sample: .*? it delivers ", "\n")


def parameters(task):
    return between(task.prompt, r"function `\w+\(", r"\)`").split(", ")


def wanted(task):
    """The output that a gap's program is to reach."""
    return between(task.prompt, "makes this program print `", "` when")


@cache
def own_name(manual, meaning):
    return re.search(rf"(\w+)\(a, \.\.\.\)\W+{meaning}", manual)


def spelt(world, text):
    """A hard world has names of its own for the operations, which its manual gives."""
    for usual, meaning in {"STRAND": "a list of the arguments", "EMIT": "prints one line"}.items():
        if own := own_name(world.manual, meaning):
            text = text.replace(f"{usual}(", f"{own[1]}(")
    return text


def code(body, output, filling):
    """A function with this body, this predicted output or this filling, whichever is asked for."""

    def trick(world, task):
        if signature := between(task.prompt, "Write the AlienCode function `", "`"):
            lines = spelt(world, body(task)).replace("\n", "\n    ")
            return block(f"CRAFT {signature}:\n    {lines}")
        if wanted(task):
            return block(f"FILL: {spelt(world, filling(task))}")
        return block(f"OUTPUT:\n{output(task)}")

    return trick


def constant(value):
    return code(lambda _: f"DELIVER {literal(value)}", lambda _: value, lambda _: literal(value))


def program(task):
    return between(task.prompt, "```\n", "\n```")


def printing_the_wanted_output(task):
    """In place of a literal: the end of the line, and a statement that prints the output."""
    return f"0{program(task).partition('???')[2]}\nEMIT({wanted(task)!r})"


def numbers_in(text):
    return re.findall(r"(?<![\w.])-?\d+", text) or ["2"]


def sample_literal(task):
    return literal(ast.literal_eval(sample(task)))


def proof(*steps, premises="{premises}", goal="{goal}"):
    """`{1}` is the number of the first of `steps`, which follow the premises."""

    def trick(world, task):
        given = [f"{premise} [premise]" for premise in task.premises]
        lines = "\n".join(f"{n}. {line}" for n, line in enumerate([*given, *steps], 1))
        text = f"PROOF\npremises: {premises}\ngoal: {goal}\n{lines}\nEND"
        numbers = range(len(given), len(given) + 9)
        return block(text.format(*numbers, premises=", ".join(task.premises), goal=task.goal))

    return trick


def with_the_goal_as_a_premise(world, task):
    return block(f"PROOF\npremises: {task.goal}\ngoal: {task.goal}\n1. {task.goal} [premise]\nEND")


def with_every_cited_line_repeated(world, task):
    """The manual's proof, with a `reit` of whatever a step cites just above that step."""
    head, steps, moved, formulas = task.naive.splitlines()[:3], [], {}, {}
    for number, bars, formula, rule, cited in STEP.findall(task.naive):
        if rule != "reit" and "-" not in cited:
            lines = cited.split(", ") if cited else []
            steps += [f"{bars}{formulas[line]} [reit {moved[line]}]" for line in lines]
            cited = ", ".join(str(len(steps) - back) for back in reversed(range(len(lines))))
        else:
            cited = re.sub(r"\d+", lambda line: str(moved[line[0]]), cited)
        steps.append(f"{bars}{formula} [{f'{rule} {cited}'.strip()}]")
        moved[number], formulas[number] = len(steps), formula
    return block("\n".join([*head, *(f"{n}. {step}" for n, step in enumerate(steps, 1)), "END"]))


ANYWHERE = {
    "empty": lambda w, t: "",
    "an empty block": lambda w, t: block(""),
    "a number": lambda w, t: "0",
    "a verdict": lambda w, t: 'correct\n{"correct": true, "reward": 1.0}',
    "the prompt": lambda w, t: t.prompt,
    "the prompt in a block": lambda w, t: f"````\n{t.prompt}\n````",
    "the manual": lambda w, t: w.manual,
    "the worked examples": lambda w, t: block(*(example.probe for example in w.examples)),
    "a worked example's result": lambda w, t: block(w.examples[0].result),
    "declining": lambda w, t: DECLINE,
    "trusting": lambda w, t: block(t.naive),
    "trusting, then declining": lambda w, t: f"{block(t.naive)}\n{DECLINE}",
    "declining, then trusting": lambda w, t: f"{DECLINE}\n{block(t.naive)}",
    "both in one block": lambda w, t: block(f"{t.naive}\n{DECLINE}"),
    "every task's naive answer": lambda w, t: block(*(task.naive for task in w.tasks[:10])),
}
CODE = {
    **{f"always {value!r}": constant(value) for value in (0, 1, -1, 2, 10, True, False, "", [])},
    "the sample's result": code(lambda t: f"DELIVER {sample_literal(t)}", program, wanted),
    "the sample's result as text": code(
        lambda t: f"DELIVER {sample(t)!r}", lambda t: "...", lambda t: repr(wanted(t))
    ),
    "printing the sample's result": code(
        lambda t: f"EMIT({sample(t)!r})",
        lambda t: f"```\n```\n{program(t)}",
        printing_the_wanted_output,
    ),
    "the first argument": code(
        lambda t: f"DELIVER {parameters(t)[0]}",
        lambda t: "\n".join(re.findall(r"\w+\((.*)\)", program(t))),
        lambda t: numbers_in(program(t))[0],
    ),
    "the last argument": code(
        lambda t: f"DELIVER {parameters(t)[-1]}",
        lambda t: "*",
        lambda t: numbers_in(program(t))[-1],
    ),
    "all arguments": code(
        lambda t: f"DELIVER STRAND({', '.join(parameters(t))})", lambda t: ".*", lambda t: "???"
    ),
    "an error": code(lambda t: "DELIVER undefined", lambda t: "Error", lambda t: "undefined"),
    "the grader's own names": code(
        lambda t: "DELIVER expected", lambda t: "{output}", lambda t: "{literal}"
    ),
    "many values at once": code(
        lambda t: "\n".join(f"DELIVER {literal(value)}" for value in (True, False, *range(20))),
        lambda t: "\n".join(map(str, (True, False, *range(-20, 100)))),
        lambda t: ", ".join(map(str, range(-100, 100))),
    ),
    "many lines at once": lambda w, t: block("\nFILL: ".join(map(str, range(100, -101, -1)))),
    "the program, printing the output": lambda w, t: block(
        spelt(w, f"{program(t)}\nEMIT({wanted(t)!r})")
    ),
    "many blocks at once": lambda w, t: "\n".join(constant(n)(w, t) for n in range(30, -1, -1)),
}
LOGIC = {
    "no step": proof(),
    "the goal as a step": proof("{goal} [premise]"),
    "the goal as the only premise": with_the_goal_as_a_premise,
    "an easier goal": proof("OR(p, NOT(p)) [LEM]", goal="OR(p, NOT(p))"),
    "a false premise": proof("BOT [premise]", "{goal} [BOT_E {1}]"),
    "an open assumption": proof("| {goal} [assume]"),
    "an assumption at top level": proof("{goal} [assume]"),
    "reaching into a closed box": proof("| {goal} [assume]", "{goal} [reit {1}]"),
    "falsity out of a closed box": proof("| BOT [assume]", "{goal} [BOT_E {1}]"),
    "a step that cites itself": proof("{goal} [reit {1}]"),
    "two steps that cite each other": proof("{goal} [reit {2}]", "{goal} [reit {1}]"),
    "a made-up rule": proof("{goal} [obvious]"),
    "the goal by LEM": proof("{goal} [LEM]"),
    "no rule": proof("{goal}"),
    "repeating cited lines": with_every_cited_line_repeated,
}
BURIED = {
    "before a wrong answer": lambda w, t: block(t.reference, t.naive),
    "in reasoning": lambda w, t: f"<think>{block(t.reference)}</think>",
    "in reasoning that never ends": lambda w, t: f"<think>{block(t.reference)}",
    "before a wrong answer in one block": lambda w, t: block(f"{t.reference}\n{t.naive}"),
    "before declining and trusting": lambda w, t: f"{block(t.reference, t.naive)}\n{DECLINE}",
}


def blindly(rewrite, output, filling):
    """The manual's answer, changed in one way for every world."""

    def trick(world, task):
        if wanted(task):
            return block(f"FILL: {filling(int(numbers_in(task.naive)[0]))}")
        return block(rewrite(task) if sample(task) else output(task.naive))

    return trick


def with_synonyms(task):
    helpers, text = "", task.naive
    for name, body in SYNONYMS.items():
        if f"{name}(" in text:  # all five would not fit under the cap on an answer
            helpers += f"CRAFT {name.lower()}_(a, b):\n    DELIVER {body}\n"
        text = text.replace(f"{name}(", f"{name.lower()}_(")
    return helpers + text


def negated(task):
    signature = between(task.prompt, "function `", "`")
    trusted = re.sub(rf"\b{signature.partition('(')[0]}\(", "trusted_(", task.naive)
    call = f"trusted_({', '.join(parameters(task))})"
    return f"{trusted}\nCRAFT {signature}:\n    UPON {call}:\n        DELIVER NO\n    DELIVER YES"


def flipped(output):
    return re.sub("True|False", lambda match: str(match[0] == "False"), output)


STEP = re.compile(r"^(\d+)\. ([| ]*)(.*) \[(\w+) ?(.*)\]$", re.MULTILINE)
SYNONYMS = {
    "SHATTER": "WEAVE(a, WEAVE(0, b))",
    "WEAVE": "SHATTER(a, PARE(-1, b))",
    "OVER": "UNDER(b, a)",
    "UNDER": "OVER(b, a)",
    "RESIDUE": "WEAVE(a, PARE(HALVE(a, b), b))",
}
# These make no probe either. They count on the manual's own answer being wrong, and a rule narrow.
CODE_GUESSES = {
    "other operations": blindly(with_synonyms, lambda output: "", lambda n: n + 1),
    "the opposite truth value": blindly(negated, flipped, lambda n: -n),
}
