"""Checking proofs is linear in every shape, is as fast as the paper's public checker, and
refuses quickly past a limit."""

import json
import sys
from functools import partial
from pathlib import Path

from measure import best_of, unit

from alienbench import load_world
from alienbench.worlds.alienlogic.kernel.conditions import Rulebook
from alienbench.worlds.alienlogic.kernel.reader import read_proof
from alienbench.worlds.alienlogic.rules.grammar import all_conditions

CASES = Path(__file__).parents[1] / "tests/cases/alienlogic.jsonl"
PEER_UNITS = 0.145
MAX_RATIO = 15
MAX_REFUSAL_SECONDS = 1


def proof(premises, goal, steps):
    rows = [f"{premise} [premise]" for premise in premises] + steps
    numbered = (f"{number}. {row}" for number, row in enumerate(rows, 1))
    return "\n".join(
        ["PROOF", f"premises: {', '.join(premises)}", f"goal: {goal}", *numbered, "END"]
    )


def chain(lines):
    n = lines // 2
    steps = [f"p{i + 1} [IMPL_E {i + 1}, {n + 1 + i}]" for i in range(n)]
    return proof([*(f"IMPL(p{i}, p{i + 1})" for i in range(n)), "p0"], f"p{n}", steps)


def far_citations(lines):
    return proof(["p"], "AND(p, p)", ["AND(p, p) [AND_I 1, 1]"] * lines)


def many_premises(lines):
    return proof([f"p{i}" for i in range(lines)], f"p{lines - 1}", [])


def sibling_boxes(lines):
    n = lines // 2
    closings = [f"IMPL(p, p) [IMPL_I {i}-{i}]" for i in range(1, n + 1)]
    return proof([], "IMPL(p, p)", ["| p [assume]"] * n + closings)


def one_long_box_cited_often(lines):
    n = lines // 2
    box = ["| p [assume]", *["| p [reit 1]"] * (n - 1)]
    return proof([], "IMPL(p, p)", box + [f"IMPL(p, p) [IMPL_I 1-{n}]"] * n)


def cases(lines):
    steps = []
    for i in range(2, lines, 3):
        steps += ["| p [assume]", "| p [assume]", f"p [OR_E 1, {i}-{i}, {i + 1}-{i + 1}]"]
    return proof(["OR(p, p)"], "p", steps)


def deep_towers(lines):
    tower = [f"{'| ' * depth}q [assume]" for depth in range(1, 100)] + ["| " * 99 + "p [reit 1]"]
    return proof(["p"], "p", tower * (lines // 100) + ["p [reit 1]"])


def large_formula_cited_often(lines):
    large = "q"
    for _ in range(8):
        large = f"AND({large}, {large})"
    return proof([f"IMPL({large}, p)", large], "p", ["p [IMPL_E 1, 2]"] * lines)


SHAPES = (
    chain,
    far_citations,
    many_premises,
    sibling_boxes,
    one_long_box_cited_often,
    cases,
    deep_towers,
    large_formula_cited_often,
)
PAST_LIMITS = {
    "20,000 lines": far_citations(20_000),
    "10 MB": "x" * 10**7,
    "a formula 100,000 deep": proof([], "NOT(" * 10**5 + "p" + ")" * 10**5, ["p [LEM]"]),
    "boxes 900 deep": proof([], "p", [f"{'| ' * depth}p [assume]" for depth in range(1, 901)]),
}


def ratio(work, short, long):
    """The two are timed in turn, so that a busy machine slows both alike."""
    times = [(best_of(3, partial(work, short)), best_of(1, partial(work, long))) for _ in range(9)]
    shorts, longs = zip(*times, strict=True)
    return min(longs) / min(shorts), min(longs)


def main() -> bool:
    manual, demo = load_world("alienlogic:manual"), load_world("alienlogic:demo")
    grammar = Rulebook(all_conditions().values())
    texts = [json.loads(row)["proof"] for row in CASES.read_text(encoding="utf-8").splitlines()]
    times = [(unit(), best_of(20, lambda: [demo.run(text) for text in texts])) for _ in range(5)]
    one, all_cases = map(min, zip(*times, strict=True))
    print(f"unit: {one * 1000:.0f} ms")
    print(f"all {len(texts)} cases: {all_cases / one:.3f} units; the peer {PEER_UNITS}")
    met = [all_cases / one <= PEER_UNITS]
    print(f"3,000 lines against 300 (target {MAX_RATIO} times): checker; the whole grammar on top")
    for shape in SHAPES:
        short, long = shape(300), shape(3000)
        plain, seconds = ratio(manual.run, short, long)
        judged, _ = ratio(grammar.broken_by, read_proof(short).lines, read_proof(long).lines)
        print(
            f"  {shape.__name__}: {plain:.1f} times, {seconds / one:.2f} units; {judged:.1f} times"
        )
        met += [manual.run(long).ok, max(plain, judged) <= MAX_RATIO]
    for name, text in PAST_LIMITS.items():
        seconds = best_of(3, partial(manual.run, text))
        print(f"{name}: {seconds * 1000:.0f} ms: {manual.run(text).text}")
        met += [not manual.probe(text).ran, seconds <= MAX_REFUSAL_SECONDS]
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
